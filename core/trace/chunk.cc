#include "core/trace/chunk.h"

#include "core/trace/stored_link.h"
#include "core/wire/codings.h"

namespace wiretape {
namespace {

// The upper six bits of a record's flags hold a message's phase, or this plus an event's kind.
constexpr unsigned kFirstEventCode = 16;

uint8_t FlagsOf(const Record& record) {
  const unsigned code = record.is_message() ? static_cast<unsigned>(record.phase)
                                            : kFirstEventCode + static_cast<unsigned>(record.kind);
  return code << 2 | static_cast<unsigned>(record.delivery) << 1 | record.sender;
}

bool ApplyFlags(uint8_t flags, Record& record) {
  const unsigned code = flags >> 2;
  const bool event = code > kFirstEventCode;
  record.sender = flags & 1;
  record.delivery = static_cast<Delivery>(flags >> 1 & 1);
  record.kind = event ? static_cast<RecordKind>(code - kFirstEventCode) : RecordKind::kMessage;
  record.phase = event ? Phase::kPlay : static_cast<Phase>(code);
  return event ? code - kFirstEventCode < kRecordKinds : record.phase <= Phase::kConfiguration;
}

ByteReader Column(const flatbuffers::Vector<uint8_t>* column) {
  return ByteReader(column != nullptr ? ByteView(column->data(), column->size()) : ByteView());
}

}  // namespace

uint32_t ChunkBuilder::IndexOf(const Link& link) {
  const auto [entry, added] = index_of_link_.try_emplace(&link, links_.size());
  // Holding the link keeps its address from being used for another.
  if (added) links_.push_back({link.shared_from_this()});
  return entry->second;
}

void ChunkBuilder::Add(const Record& record) {
  const uint32_t index = IndexOf(*record.link);
  if (record.is_message()) {
    ++links_[index].messages;
    links_[index].bytes += record.payload.size();
  }
  Zigzag<int64_t>().Write(time_deltas_, Elapsed(last_time_ns_, record.time_ns));
  last_time_ns_ = record.time_ns;
  link_indices_.WriteVarint(index);
  lengths_.WriteVarint(record.payload.size());
  flags_.Write(FlagsOf(record));
  payloads_.Append(record.payload);
}

Buffer ChunkBuilder::Finish(Totals& totals) {
  flatbuffers::FlatBufferBuilder builder(payloads_.size() + 16 * record_count() + kKiB);
  const auto column = [&](ByteWriter& bytes) {
    const auto vector = builder.CreateVector(bytes.bytes().data(), bytes.size());
    bytes.Clear();
    return vector;
  };
  const auto payloads = column(payloads_);
  const auto flags = column(flags_);
  const auto lengths = column(lengths_);
  const auto link_indices = column(link_indices_);
  const auto time_deltas = column(time_deltas_);

  std::vector<flatbuffers::Offset<stored::Link>> links;
  for (const LinkTotals& used : links_) {
    links.push_back(StoreLink(builder, *used.link));
    totals.AddLink(*used.link, used.messages, used.bytes);
  }
  builder.Finish(stored::CreateChunk(builder, time_deltas, link_indices, lengths, flags, payloads,
                                     builder.CreateVector(links)));
  links_.clear();
  index_of_link_.clear();
  last_time_ns_ = 0;
  return ToBuffer({builder.GetBufferPointer(), builder.GetSize()});
}

Status ReadChunk(ByteView flatbuffer, uint64_t first_record, uint32_t record_count, Chunk& chunk) {
  flatbuffers::Verifier verifier(flatbuffer.data(), flatbuffer.size());
  if (!stored::VerifyChunkBuffer(verifier)) return Fail("its FlatBuffer is not valid");
  const stored::Chunk& table = *stored::GetChunk(flatbuffer.data());
  if (table.links() == nullptr || table.links()->size() > kMaxChunkLinks) {
    return Fail("its table of links is missing or too long");
  }
  chunk.links.clear();
  for (const stored::Link* link : *table.links()) {
    if (!chunk.links.emplace_back(LoadLink(link))) return Fail("a link's name is too long");
  }

  std::array columns = {Column(table.time_deltas()), Column(table.link_indices()),
                        Column(table.lengths()), Column(table.flags()), Column(table.payloads())};
  auto& [time_deltas, link_indices, lengths, flags, payloads] = columns;
  chunk.records.resize(record_count);
  int64_t time_ns = 0;
  for (Record& record : chunk.records) {
    const auto link = link_indices.ReadVarint<uint32_t>();
    if (link >= chunk.links.size() || !ApplyFlags(flags.Read<uint8_t>(), record)) {
      return Fail("a record's link or flags are out of range");
    }
    record.number = first_record++;
    record.time_ns = time_ns = Shifted(time_ns, Zigzag<int64_t>().Read(time_deltas));
    record.link = chunk.links[link].get();
    record.payload = payloads.Take(lengths.ReadVarint<uint32_t>());
  }
  for (const ByteReader& column : columns) {
    if (column.failed() || column.remaining() > 0) return Fail("its columns differ in length");
  }
  return {};
}

}  // namespace wiretape
