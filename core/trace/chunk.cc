#include "core/trace/chunk.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>

#include "core/trace/stored_link.h"
#include "core/wire/codings.h"

namespace wiretape {
namespace {

// The upper seven bits of a record's flags hold a message's phase, or this plus an event's kind.
constexpr unsigned kFirstEventCode = 16;

constexpr int64_t kMicrosecond = 1000;

// A smaller group gains less from entropy tables of its own than they cost.
constexpr size_t kLeastBytesOfASection = 8 * kKiB;

uint8_t FlagsOf(const Record& record) {
  const unsigned code = record.is_message() ? static_cast<unsigned>(record.phase)
                                            : kFirstEventCode + static_cast<unsigned>(record.kind);
  return code << 1 | static_cast<unsigned>(record.delivery);
}

// Sets the delivery, the kind and the phase. Returns false if the flags mean nothing.
bool ApplyFlags(uint8_t flags, Record& record) {
  const unsigned code = flags >> 1;
  const bool event = code > kFirstEventCode;
  record.delivery = static_cast<Delivery>(flags & 1);
  record.kind = event ? static_cast<RecordKind>(code - kFirstEventCode) : RecordKind::kMessage;
  record.phase = event ? Phase::kPlay : static_cast<Phase>(code);
  return event ? code - kFirstEventCode < kRecordKinds : record.phase <= Phase::kConfiguration;
}

ByteView Column(const flatbuffers::Vector<uint8_t>* column) {
  return column != nullptr ? ByteView(column->data(), column->size()) : ByteView();
}

PerGroup StartsOf(const PerGroup& sizes) {
  PerGroup starts;
  std::exclusive_scan(sizes.begin(), sizes.end(), starts.begin(), size_t{0});
  return starts;
}

// The copy that an earlier link has, if it is the same, so that a long trace keeps only one.
std::shared_ptr<const SchemaFile> SchemaOf(const stored::Schema& table,
                                           std::span<const std::shared_ptr<const Link>> earlier) {
  std::shared_ptr<const SchemaFile> schema = LoadSchema(table);
  if (schema == nullptr) return nullptr;
  for (const std::shared_ptr<const Link>& link : earlier) {
    if (link->schema != nullptr && link->schema->hash == schema->hash) return link->schema;
  }
  return schema;
}

// Most chunks repeat the links of the one before, and those are kept: it saves the allocations,
// and lets a reader's caches know a link by its address.
Status ReadLinks(const stored::Chunk& table, Chunk& chunk) {
  if (table.links() == nullptr || table.links()->size() > kMaxChunkLinks) {
    return Fail("its table of links is missing or too long");
  }
  const auto id_of = [](const std::shared_ptr<const Link>& link) { return link->id; };
  std::vector<std::shared_ptr<const Link>> known = std::exchange(chunk.links, {});
  std::ranges::sort(known, {}, id_of);
  chunk.links.reserve(table.links()->size());
  std::map<const stored::Schema*, std::shared_ptr<const SchemaFile>> schemas;
  for (const stored::Link* stored : *table.links()) {
    std::shared_ptr<const SchemaFile> schema;
    if (stored->schema() != nullptr) {
      std::shared_ptr<const SchemaFile>& shared = schemas[stored->schema()];
      if (shared == nullptr) shared = SchemaOf(*stored->schema(), known);
      if (shared == nullptr || schemas.size() > kMaxChunkSchemas)
        return Fail("its schemas are too long or too many");
      schema = shared;
    }
    const auto found = std::ranges::lower_bound(known, stored->id(), {}, id_of);
    const bool is_known =
        found != known.end() && Describes(*stored, **found) && (*found)->schema == schema;
    auto link = is_known ? *found : LoadLink(stored, schema);
    if (link == nullptr) return Fail("a link's name is too long");
    chunk.links.push_back(std::move(link));
  }
  return {};
}

// Where each group's payloads start, and one more entry for the end of the last.
using GroupOffsets = std::array<size_t, std::tuple_size_v<PerGroup> + 1>;

// Nothing unless the sizes of the groups add up to the payloads.
std::optional<GroupOffsets> GroupBounds(const stored::Chunk& table) {
  GroupOffsets bounds{};
  ByteReader sizes(Column(table.group_sizes()));
  for (size_t i = 1; i < bounds.size(); ++i)
    bounds[i] = bounds[i - 1] + sizes.ReadVarint<uint32_t>();
  if (sizes.failed() || sizes.remaining() > 0 || bounds.back() != Column(table.payloads()).size())
    return std::nullopt;
  return bounds;
}

}  // namespace

uint32_t ChunkBuilder::IndexOf(const Link& link) {
  uint16_t& guess = guessed_index_[link.id % guessed_index_.size()];
  if (guess < links_.size() && links_[guess].link.get() == &link) return guess;
  const auto [entry, added] = index_of_link_.try_emplace(&link, links_.size());
  // Holding the link keeps its address from being used for another.
  if (added) links_.push_back({link.shared_from_this()});
  if (added && link.schema != nullptr) schemas_.emplace(link.schema->hash, link.schema.get());
  guess = entry->second;
  return guess;
}

void ChunkBuilder::Add(const Record& record) {
  const uint32_t index = IndexOf(*record.link);
  const auto size = static_cast<uint32_t>(record.payload.size());
  if (record.is_message()) {
    ++links_[index].messages;
    links_[index].bytes += size;
  }
  if (entries_.empty()) {
    first_time_ns_ = record.time_ns;
    last_time_ns_ = record.time_ns;
  }
  const int64_t delta_ns = Elapsed(last_time_ns_, record.time_ns);
  last_time_ns_ = record.time_ns;
  whole_microseconds_ &= delta_ns % kMicrosecond == 0;
  entries_.push_back({.time_delta_ns = delta_ns,
                      .size = size,
                      .link_and_sender = static_cast<uint16_t>(index << 1 | record.sender),
                      .flags = FlagsOf(record)});
  payloads_.Append(record.payload);
}

// Add could do this, but would then wait for each payload to arrive from memory.
PerGroup ChunkBuilder::AssignGroups() {
  PerGroup group_bytes{};
  const uint8_t* payload = payloads_.bytes().data();
  for (Entry& entry : entries_) {
    entry.group = entry.size > 0 ? *payload : 0;
    group_bytes[entry.group] += entry.size;
    payload += entry.size;
  }
  return group_bytes;
}

void ChunkBuilder::GatherPayloads(const PerGroup& group_bytes, uint8_t* to) const {
  PerGroup next = StartsOf(group_bytes);
  const uint8_t* from = payloads_.bytes().data();
  for (const Entry& entry : entries_) {
    std::copy_n(from, entry.size, to + next[entry.group]);
    from += entry.size;
    next[entry.group] += entry.size;
  }
}

ByteView ChunkBuilder::Pack(BlockPacker& packer, uint64_t first_record) {
  // A generous guess at the size spares the builder from growing.
  constexpr size_t kBytesPerRecord = 16;
  constexpr size_t kBytesPerLink = 256;
  flatbuffers::FlatBufferBuilder builder(payloads_.size() + kBytesPerRecord * record_count() +
                                         kBytesPerLink * links_.size() + kKiB);
  uint8_t* gathered = nullptr;
  const auto payloads = builder.CreateUninitializedVector(payloads_.size(), &gathered);
  const PerGroup group_bytes = AssignGroups();
  GatherPayloads(group_bytes, gathered);

  // A FlatBuffer grows towards its start, so sections are noted by their distance from its end.
  std::vector<size_t> sections;
  size_t distance = 0;
  for (auto size = group_bytes.rbegin(); size != group_bytes.rend(); ++size) {
    distance += *size;
    if (*size >= kLeastBytesOfASection) sections.push_back(distance);
  }
  const auto column = [&](const auto& items, auto write) {
    sections.push_back(builder.GetSize());
    column_.Clear();
    for (const auto& item : items) write(item);
    return builder.CreateVector(column_.bytes().data(), column_.size());
  };
  const auto groups = column(entries_, [&](const Entry& entry) { column_.Write(entry.group); });
  const auto flags = column(entries_, [&](const Entry& entry) { column_.Write(entry.flags); });
  const auto lengths =
      column(entries_, [&](const Entry& entry) { column_.WriteVarint(entry.size); });
  const auto senders =
      column(entries_, [&](const Entry& entry) { column_.WriteVarint(entry.link_and_sender); });
  const auto time_deltas = column(entries_, [&](const Entry& entry) {
    Zigzag<int64_t>().Write(
        column_, whole_microseconds_ ? entry.time_delta_ns / kMicrosecond : entry.time_delta_ns);
  });
  const auto group_sizes = column(group_bytes, [&](size_t size) { column_.WriteVarint(size); });

  std::vector<flatbuffers::Offset<stored::Link>> links;
  links.reserve(links_.size());
  std::map<uint64_t, flatbuffers::Offset<stored::Schema>> schemas;
  for (const auto& [hash, schema] : schemas_) schemas[hash] = StoreSchema(builder, *schema);
  for (const LinkTotals& used : links_) {
    const SchemaFile* schema = used.link->schema.get();
    links.push_back(StoreLink(builder, *used.link, schema != nullptr ? schemas[schema->hash] : 0));
  }
  builder.Finish(stored::CreateChunk(
      builder, first_time_ns_, whole_microseconds_ ? kMicrosecond : 1, time_deltas, senders,
      lengths, flags, groups, group_sizes, payloads, builder.CreateVector(links)));

  for (size_t& section : sections) section = builder.GetSize() - section;
  std::ranges::sort(sections);
  if (builder.GetSize() < kLeastBytesOfASection) sections.clear();
  return packer.Pack(
      {.record_count = static_cast<uint32_t>(record_count()), .first_record = first_record},
      {builder.GetBufferPointer(), builder.GetSize()}, sections);
}

void ChunkBuilder::Clear() {
  entries_.clear();
  payloads_.Clear();
  whole_microseconds_ = true;
  links_.clear();
  schemas_.clear();
  index_of_link_.clear();
}

Status ReadChunk(ByteView flatbuffer, uint64_t first_record, uint32_t record_count, Chunk& chunk) {
  flatbuffers::Verifier verifier(flatbuffer.data(), flatbuffer.size());
  if (!stored::VerifyChunkBuffer(verifier)) return Fail("its FlatBuffer is not valid");
  const stored::Chunk& table = *stored::GetChunk(flatbuffer.data());
  if (Status read = ReadLinks(table, chunk); !read) return read;

  const auto uneven = [] { return Fail("its columns differ in length"); };
  const ByteView flags = Column(table.flags());
  const ByteView groups = Column(table.groups());
  const auto bounds = GroupBounds(table);
  if (!bounds || flags.size() != record_count || groups.size() != record_count) return uneven();
  ByteReader time_deltas(Column(table.time_deltas()));
  ByteReader senders(Column(table.senders()));
  ByteReader lengths(Column(table.lengths()));
  const uint8_t* payloads = Column(table.payloads()).data();

  chunk.records.resize(record_count);
  std::array next = *bounds;
  auto time_ns = static_cast<uint64_t>(table.first_time_ns());
  const uint64_t time_unit_ns = table.time_unit_ns();
  for (size_t i = 0; i < record_count; ++i) {
    Record& record = chunk.records[i];
    const auto sender = senders.ReadVarint<uint32_t>();
    const size_t link_index = sender >> 1;
    const bool has_valid_flags = ApplyFlags(flags[i], record);
    if (link_index >= chunk.links.size() || !has_valid_flags) {
      return Fail("a record's link or flags are out of range");
    }
    const size_t size = lengths.ReadVarint<uint32_t>();
    size_t& start = next[groups[i]];
    if (size > (*bounds)[groups[i] + 1] - start || size > kMaxRecordBytes) return uneven();
    time_ns += time_unit_ns * static_cast<uint64_t>(Zigzag<int64_t>().Read(time_deltas));
    record.number = first_record + i;
    record.time_ns = static_cast<int64_t>(time_ns);
    record.link = chunk.links[link_index].get();
    record.sender = sender & 1;
    record.payload = {payloads + start, size};
    start += size;
  }
  for (const ByteReader* column : {&time_deltas, &senders, &lengths}) {
    if (column->failed() || column->remaining() > 0) return uneven();
  }
  if (!std::equal(bounds->begin() + 1, bounds->end(), next.begin())) return uneven();
  return {};
}

}  // namespace wiretape
