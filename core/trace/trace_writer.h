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

// The same records and options always give the same bytes. A failed write loses the chunk being
// built, and nothing else if the sink took none of it.
class TraceWriter {
 public:
  explicit TraceWriter(ByteSink& sink, TraceOptions options = {});

  // Records are numbered as they are written; `record.number` is ignored.
  Status Write(const Record& record);

  // Ends the chunk, so that everything written so far can be read.
  Status Flush();

  // Flushes and writes the index.
  Status Finish();

  const Totals& totals() const { return index_.totals; }  // Of what has been flushed.
  size_t buffered() const { return chunk_.record_count(); }
  uint64_t next_record() const { return first_buffered_ + chunk_.record_count(); }

 private:
  Status Emit(ByteView bytes);
  Status EmitFileHeaderOnce();

  ByteSink& sink_;
  TraceOptions options_;
  ChunkBuilder chunk_;
  BlockPacker packer_;
  uint64_t first_buffered_;
  Totals pending_;  // Of the chunk being built, without its links.
  TraceIndex index_;
  uint64_t offset_ = 0;
};

}  // namespace wiretape
