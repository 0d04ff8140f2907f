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
    : sink_(sink), options_(options), first_buffered_(options.first_record) {}

Status TraceWriter::Write(const Record& record) {
  if (record.payload.size() > kMaxRecordBytes) {
    return Fail("record {} has {} bytes, over the limit of {} MiB", next_record(),
                record.payload.size(), kMaxRecordBytes / kMiB);
  }
  chunk_.Add(record);
  pending_.AddKindAndTime(record);
  const bool full = chunk_.payload_bytes() >= options_.chunk_bytes ||
                    chunk_.record_count() == kMaxChunkRecords ||
                    chunk_.links().size() == kMaxChunkLinks;
  return full ? Flush() : Status();
}

Status TraceWriter::Flush() {
  Status written = EmitFileHeaderOnce();
  if (chunk_.record_count() == 0) return written;
  const ChunkEntry entry{offset_, first_buffered_, pending_.earliest_ns, pending_.latest_ns};
  if (written) written = Emit(chunk_.Pack(packer_, first_buffered_));
  if (written) {
    if (index_.chunks.size() == kMaxIndexEntries) MergeNeighbours(index_.chunks);
    index_.chunks.push_back(entry);
    index_.totals.Add(pending_);
    for (const LinkTotals& used : chunk_.links())
      index_.totals.AddLink(*used.link, used.messages, used.bytes);
    first_buffered_ = next_record();
  }
  pending_ = {};
  chunk_.Clear();
  return written;
}

Status TraceWriter::Finish() {
  if (Status flushed = Flush(); !flushed) return flushed;
  const BlockHeader header{.type = BlockType::kIndex, .first_record = next_record()};
  Buffer end = ToBuffer(packer_.Pack(header, index_.Encode()));
  Append(end, Trailer{offset_}.Encode());
  return Emit(end);
}

Status TraceWriter::Emit(ByteView bytes) {
  Status written = sink_.Write(bytes);
  if (written) offset_ += bytes.size();
  return written;
}

Status TraceWriter::EmitFileHeaderOnce() {
  return offset_ == 0 ? Emit(options_.header.Encode()) : Status();
}

}  // namespace wiretape
