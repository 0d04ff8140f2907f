#include "core/trace/trace_writer.h"

#include <algorithm>
#include <utility>
#include <vector>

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
  ChunkBuilder& chunk = filling_->chunk;
  chunk.Add(record);
  filling_->totals.AddKindAndTime(record);
  const bool full =
      chunk.payload_bytes() >= options_.chunk_bytes || chunk.record_count() == kMaxChunkRecords ||
      chunk.links().size() == kMaxChunkLinks || chunk.schema_count() == kMaxChunkSchemas;
  if (!full) return {};
  return options_.workers->threads() > 1 ? StoreInBackground() : Flush();
}

Status TraceWriter::Flush() {
  if (Status earlier = AwaitBackground(); !earlier) return earlier;
  const uint64_t next = next_record();
  Status stored = Store(*filling_, first_buffered_);
  if (stored) first_buffered_ = next;
  return stored;
}

Status TraceWriter::StoreInBackground() {
  // Handing over a tiny chunk costs more than storing it.
  constexpr size_t kLeastBytes = 64 * kKiB;
  if (filling_->chunk.payload_bytes() < kLeastBytes) return Flush();
  if (Status earlier = AwaitBackground(); !earlier) return earlier;
  const uint64_t first = first_buffered_;
  first_buffered_ = next_record();
  std::swap(filling_, storing_);
  background_ =
      options_.workers->Start([this, first] { stored_in_background_ = Store(*storing_, first); });
  return {};
}

Status TraceWriter::AwaitBackground() {
  background_.Wait();
  return std::exchange(stored_in_background_, {});
}

Status TraceWriter::Store(Draft& draft, uint64_t first_record) {
  auto& [chunk, totals] = draft;
  Status written = EmitFileHeaderOnce();
  if (chunk.record_count() == 0) return written;
  const ChunkEntry entry{.offset = offset_,
                         .first_record = first_record,
                         .earliest_ns = totals.earliest_ns,
                         .latest_ns = totals.latest_ns};
  if (written) written = Emit(chunk.Pack(packer_, first_record));
  if (written) {
    if (index_.chunks.size() == kMaxIndexEntries) MergeNeighbours(index_.chunks);
    index_.chunks.push_back(entry);
    index_.totals.Add(totals);
    for (const LinkTotals& used : chunk.links())
      index_.totals.AddLink(*used.link, used.messages, used.bytes);
  }
  totals = {};
  chunk.Clear();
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
