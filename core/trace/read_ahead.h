// Decompresses the blocks that a reader is about to reach, on other threads.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>

#include "core/base/bytes.h"
#include "core/base/result.h"
#include "core/base/workers.h"
#include "core/io/input.h"
#include "core/trace/block.h"

namespace wiretape {

// It only guesses which blocks will be wanted, so a reader gets the same with it as without. The
// workers must outlive it.
class ReadAhead {
 public:
  explicit ReadAhead(Workers& workers) : workers_(workers) {}

  // Starts on the blocks from the input's present offset up to `stop_offset`. It consumes nothing,
  // and leaves a pipe alone, since the next block may not have been written yet.
  void Start(Input& input, uint64_t stop_offset);

  // As BlockUnpacker::Unpack, for the block whose header is at that offset.
  Result<ByteView> Unpack(uint64_t offset, const BlockHeader& header, ByteView body,
                          Buffer& storage);

 private:
  struct Block {
    uint64_t offset = 0;
    BlockHeader header;
    Buffer body;
    BlockUnpacker unpacker;
    Buffer storage;
    Result<ByteView> flatbuffer;
    Job unpacking;
  };

  void StartBlock(uint64_t offset, const BlockHeader& header, ByteView body);

  Workers& workers_;
  BlockUnpacker unpacker_;
  std::deque<std::unique_ptr<Block>> started_;  // Each follows the one before in the input.
  std::unique_ptr<Block> spare_;
};

}  // namespace wiretape
