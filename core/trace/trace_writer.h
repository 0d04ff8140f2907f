// Writes a trace as a stream.
#pragma once

#include "core/io/output.h"
#include "core/trace/block.h"
#include "core/trace/chunk.h"
#include "core/trace/index.h"

namespace wiretape {

struct TraceOptions {
  size_t chunk_bytes = kMiB;  // A chunk ends once its payloads reach this. At most 16 MiB.
  FileHeader header;
  uint64_t first_record = 0;  // For a later part of a recording.
};

// The same records and options always give the same bytes. After an error, drop the writer.
class TraceWriter {
 public:
  explicit TraceWriter(ByteSink& sink, TraceOptions options = {});

  // Records are numbered as they are written; `record.number` is ignored.
  Status Write(const Record& record);

  // Ends the chunk, so that everything written so far can be read.
  Status Flush();

  // Flushes and writes the index.
  Status Finish();

  const Totals& totals() const { return index_.totals; }  // Complete after Flush.
  uint64_t bytes_written() const { return offset_; }
  uint64_t next_record() const { return entry_.first_record + chunk_.record_count(); }

 private:
  Status Emit(ByteView bytes);
  Status EmitFileHeaderOnce();

  ByteSink& sink_;
  TraceOptions options_;
  ChunkBuilder chunk_;
  BlockPacker packer_;
  ChunkEntry entry_;  // Of the chunk being built.
  TraceIndex index_;
  uint64_t offset_ = 0;
};

}  // namespace wiretape
