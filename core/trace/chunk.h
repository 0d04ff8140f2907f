// A run of records to and from the columns of one FlatBuffer.
#pragma once

#include <memory>
#include <unordered_map>
#include <vector>

#include "core/trace/record.h"
#include "core/trace/totals.h"
#include "core/wire/byte_writer.h"

namespace wiretape {

constexpr size_t kMaxChunkLinks = 4096;

class ChunkBuilder {
 public:
  void Add(const Record& record);

  size_t record_count() const { return flags_.size(); }
  size_t link_count() const { return links_.size(); }
  size_t payload_bytes() const { return payloads_.size(); }

  // Returns the FlatBuffer, adds each link's share to `totals`, and starts the next chunk.
  Buffer Finish(Totals& totals);

 private:
  uint32_t IndexOf(const Link& link);

  ByteWriter time_deltas_;
  ByteWriter link_indices_;
  ByteWriter lengths_;
  ByteWriter flags_;
  ByteWriter payloads_;
  int64_t last_time_ns_ = 0;
  std::vector<LinkTotals> links_;
  std::unordered_map<const Link*, uint32_t> index_of_link_;
};

// The records point into `links` and into the FlatBuffer.
struct Chunk {
  std::vector<std::shared_ptr<const Link>> links;
  std::vector<Record> records;
};

// Verifies all of the FlatBuffer before it yields any record.
Status ReadChunk(ByteView flatbuffer, uint64_t first_record, uint32_t record_count, Chunk& chunk);

}  // namespace wiretape
