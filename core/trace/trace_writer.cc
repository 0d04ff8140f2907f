#include "core/trace/trace_writer.h"

namespace wiretape {
namespace {

// Keeps the index within a block, at the cost of coarser seeking.
constexpr size_t kMaxIndexEntries = 1 << 18;

void MergeNeighbours(std::vector<ChunkEntry>& entries) {
  for (size_t i = 0; i < entries.size() / 2; ++i) {
    const ChunkEntry second = entries[2 * i + 1];
    entries[i] = entries[2 * i];
    entries[i].earliest_ns = std::min(entries[i].earliest_ns, second.earliest_ns);
    entries[i].latest_ns = std::max(entries[i].latest_ns, second.latest_ns);
  }
  entries.resize(entries.size() / 2);
}

}  // namespace

TraceWriter::TraceWriter(ByteSink& sink, TraceOptions options)
    : sink_(sink), options_(options), entry_{.first_record = options.first_record} {}

Status TraceWriter::Write(const Record& record) {
  if (record.payload.size() > kMaxRecordBytes) {
    return Fail("record {} has {} bytes, over the limit of {} MiB", next_record(),
                record.payload.size(), kMaxRecordBytes / kMiB);
  }
  chunk_.Add(record);
  index_.totals.AddKindAndTime(record);
  if (record.kind != RecordKind::kDamage) {
    entry_.earliest_ns = std::min(entry_.earliest_ns, record.time_ns);
    entry_.latest_ns = std::max(entry_.latest_ns, record.time_ns);
  }
  const bool full = chunk_.payload_bytes() >= options_.chunk_bytes ||
                    chunk_.record_count() == kMaxChunkRecords ||
                    chunk_.link_count() == kMaxChunkLinks;
  return full ? Flush() : Status();
}

Status TraceWriter::Flush() {
  if (Status started = EmitFileHeaderOnce(); !started || chunk_.record_count() == 0) return started;
  const BlockHeader header{.record_count = static_cast<uint32_t>(chunk_.record_count()),
                           .first_record = entry_.first_record};
  entry_.offset = offset_;
  if (index_.chunks.size() == kMaxIndexEntries) MergeNeighbours(index_.chunks);
  index_.chunks.push_back(std::exchange(entry_, {.first_record = next_record()}));
  return Emit(packer_.Pack(header, chunk_.Finish(index_.totals)));
}

Status TraceWriter::Finish() {
  if (Status flushed = Flush(); !flushed) return flushed;
  const Trailer trailer{offset_};
  const BlockHeader header{.type = BlockType::kIndex, .first_record = next_record()};
  if (Status written = Emit(packer_.Pack(header, index_.Encode())); !written) return written;
  return Emit(trailer.Encode());
}

Status TraceWriter::Emit(ByteView bytes) {
  offset_ += bytes.size();
  return sink_.Write(bytes);
}

Status TraceWriter::EmitFileHeaderOnce() {
  return offset_ == 0 ? Emit(options_.header.Encode()) : Status();
}

}  // namespace wiretape
