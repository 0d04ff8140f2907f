// The fixed-size parts of a trace file. docs/trace-format.md is the specification.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "core/base/bytes.h"

namespace wiretape {

constexpr uint16_t kFormatVersion = 1;

// These start the file, each block and the trailer. After damage, a reader searches for the second.
constexpr std::string_view kFileMagic = "\x89WTAPE\r\n";
constexpr std::string_view kSyncMark = "\xf7WTBLK\x1a\x9c";
constexpr std::string_view kEndMark = "\xf7WTEND\x1a\x9c";

constexpr size_t kMaxBlockBytes = 64 * kMiB;  // Compressed or not.
constexpr size_t kMaxChunkRecords = 1 << 18;

// Files of one recording share an id, and count their parts from 0. A file that stands alone has 0.
struct FileHeader {
  static constexpr size_t kSize = 32;

  uint16_t version = kFormatVersion;
  uint32_t part = 0;
  uint64_t recording = 0;

  std::array<uint8_t, kSize> Encode() const;

  // Nothing if the bytes are too few, or fail their checksum.
  static std::optional<FileHeader> Decode(ByteView bytes);
};

enum class BlockType : uint16_t { kChunk = 1, kIndex = 2 };

// What precedes each block's body. It has a checksum of its own, so its sizes can be trusted.
struct BlockHeader {
  static constexpr size_t kSize = 48;

  uint16_t version = kFormatVersion;
  BlockType type = BlockType::kChunk;
  uint32_t record_count = 0;
  uint64_t first_record = 0;  // Of the index: how many records the trace has.
  uint32_t stored_size = 0;   // Of the body, as it lies in the file.
  uint32_t plain_size = 0;    // Of the body, decompressed.
  uint64_t body_checksum = 0;

  std::array<uint8_t, kSize> Encode() const;
  // Nothing if the bytes are too few, lack the mark, or fail their checksum.
  static std::optional<BlockHeader> Decode(ByteView bytes);
};

// The last bytes of a finished trace, which lead to the index.
struct Trailer {
  static constexpr size_t kSize = 16;

  uint64_t index_offset = 0;

  std::array<uint8_t, kSize> Encode() const;
  // Nothing if the bytes are too few, or lack the mark. There is no checksum.
  static std::optional<Trailer> Decode(ByteView bytes);
};

// Where a chunk lies, and what it holds.
struct ChunkEntry {
  uint64_t offset = 0;
  uint64_t first_record = 0;
  int64_t earliest_ns = INT64_MAX;
  int64_t latest_ns = INT64_MIN;
};

}  // namespace wiretape
