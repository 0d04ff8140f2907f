// A FlatBuffer to and from the checksummed zstd frame that is a block's body.
#pragma once

#include <memory>

#include "core/trace/format.h"

struct ZSTD_CCtx_s;
struct ZSTD_DCtx_s;

namespace wiretape {

class BlockPacker {
 public:
  BlockPacker();

  // The header, with its sizes and checksum filled in, and the body. It lasts until the next call.
  // `sections` are ascending offsets at which the bytes change in kind; each is coded by itself.
  ByteView Pack(BlockHeader header, ByteView flatbuffer, std::span<const size_t> sections = {});

 private:
  std::unique_ptr<ZSTD_CCtx_s, size_t (*)(ZSTD_CCtx_s*)> context_;
  Buffer block_;
};

class BlockUnpacker {
 public:
  BlockUnpacker();

  // Returns the part of `storage` that holds the FlatBuffer.
  Result<ByteView> Unpack(const BlockHeader& header, ByteView body, Buffer& storage);

 private:
  std::unique_ptr<ZSTD_DCtx_s, size_t (*)(ZSTD_DCtx_s*)> context_;
};

}  // namespace wiretape
