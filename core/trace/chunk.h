// A run of records to and from the columns of one FlatBuffer.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

#include "core/base/bytes.h"
#include "core/base/result.h"
#include "core/record/record.h"
#include "core/record/totals.h"
#include "core/trace/block.h"
#include "core/wire/byte_writer.h"

namespace wiretape {

constexpr size_t kMaxChunkLinks = 4096;
constexpr size_t kMaxChunkSchemas = 8;

// A number for each group of payloads. A payload's group is its first byte.
using PerGroup = std::array<size_t, 256>;

// Collects records, and packs them into one block. Payloads are stored by group, which puts
// messages of one type side by side, where they compress best.
class ChunkBuilder {
 public:
  // Copies the record. The caller ends the chunk at kMaxChunkRecords, kMaxChunkLinks and
  // kMaxChunkSchemas.
  void Add(const Record& record);

  size_t record_count() const { return entries_.size(); }
  size_t schema_count() const { return schemas_.size(); }
  size_t payload_bytes() const { return payloads_.size(); }
  // The links in order of first use, each with its messages in this chunk.
  std::span<const LinkTotals> links() const { return links_; }

  // The block, which lasts until the packer's next call.
  ByteView Pack(BlockPacker& packer, uint64_t first_record);
  void Clear();

 private:
  struct Entry {
    int64_t time_delta_ns;
    uint32_t size;
    uint16_t link_and_sender;  // Twice the link's place in `links_`, plus the sender.
    uint8_t flags;
    uint8_t group = 0;  // It is set when the chunk is packed.
  };

  uint32_t IndexOf(const Link& link);
  // Returns how many bytes each group has.
  PerGroup AssignGroups();
  void GatherPayloads(const PerGroup& group_bytes, uint8_t* to) const;

  std::vector<Entry> entries_;
  ByteWriter payloads_;
  ByteWriter column_;
  int64_t first_time_ns_ = 0;
  int64_t last_time_ns_ = 0;
  bool whole_microseconds_ = true;  // Every step in time so far is one, so the unit can be larger.
  std::vector<LinkTotals> links_;
  std::map<uint64_t, const SchemaFile*> schemas_;  // Those of the links, by their hashes.
  std::unordered_map<const Link*, uint32_t> index_of_link_;
  std::array<uint16_t, 1024> guessed_index_{};  // By link id; it spares most lookups.
};

// The records point into `links` and into the FlatBuffer.
struct Chunk {
  std::vector<std::shared_ptr<const Link>> links;
  std::vector<Record> records;
};

// Replaces the content of `chunk`, numbering its records from `first_record`. It takes any bytes,
// and verifies all of them. After an error, the records must not be used.
Status ReadChunk(ByteView flatbuffer, uint64_t first_record, uint32_t record_count, Chunk& chunk);

}  // namespace wiretape
