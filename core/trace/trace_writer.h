// Writes a trace as a stream.
#pragma once

#include <cstdint>
#include <memory>

#include "core/base/bytes.h"
#include "core/base/result.h"
#include "core/base/workers.h"
#include "core/io/output.h"
#include "core/trace/block.h"
#include "core/trace/chunk.h"
#include "core/trace/index.h"

namespace wiretape {

// The defaults write a trace that stands alone.
struct TraceOptions {
  size_t chunk_bytes = kMiB;  // A chunk ends once its payloads reach this. At most 16 MiB.
  FileHeader header;
  uint64_t first_record = 0;  // For a later part of a recording.
  // With several threads, each chunk is compressed while the next fills. Then an error comes one
  // chunk late, and ends the trace. They must outlive the writer.
  Workers* workers = &Workers::OneThread();
};

// The same records and options always give the same bytes. A failed write loses the chunk being
// built, and nothing else if the sink took none of it. The sink must outlive the writer.
class TraceWriter {
 public:
  explicit TraceWriter(ByteSink& sink, TraceOptions options = {});

  // Records are numbered as they are written; `record.number` is ignored.
  Status Write(const Record& record);

  // Ends the chunk, so that everything written so far can be read.
  Status Flush();

  // Flushes and writes the index. Write nothing afterwards. Without this call the trace reads as
  // one that was cut after its last whole chunk.
  Status Finish();

  // How many records are in the chunk being built.
  size_t buffered() const { return filling_->chunk.record_count(); }
  uint64_t next_record() const { return first_buffered_ + buffered(); }

 private:
  // A chunk that is not in the file yet.
  struct Draft {
    ChunkBuilder chunk;
    Totals totals;  // Without its links.
  };

  // Compresses and writes a draft, and empties it.
  Status Store(Draft& draft, uint64_t first_record);
  Status StoreInBackground();
  Status AwaitBackground();
  Status Emit(ByteView bytes);
  Status EmitFileHeaderOnce();

  ByteSink& sink_;
  TraceOptions options_;
  std::unique_ptr<Draft> filling_ = std::make_unique<Draft>();
  uint64_t first_buffered_;

  // While there is background work, these are its own.
  std::unique_ptr<Draft> storing_ = std::make_unique<Draft>();
  BlockPacker packer_;
  TraceIndex index_;
  uint64_t offset_ = 0;
  Status stored_in_background_;
  Job background_;
};

}  // namespace wiretape
