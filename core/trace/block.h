// A FlatBuffer to and from the checksummed zstd frame that is a block's body.
#pragma once

#include <memory>
#include <span>

#include "core/base/bytes.h"
#include "core/base/result.h"
#include "core/trace/format.h"

struct ZSTD_CCtx_s;
struct ZSTD_DCtx_s;

namespace wiretape {

// Compresses blocks. Reuse it, to keep zstd's tables and the buffer.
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

// Checks and decompresses blocks. Reuse it, to keep zstd's state.
class BlockUnpacker {
 public:
  BlockUnpacker();

  // Returns the part of `storage` that holds the FlatBuffer. Fails if the checksum or the size is
  // not the header's. The caller has checked the header's sizes against kMaxBlockBytes.
  Result<ByteView> Unpack(const BlockHeader& header, ByteView body, Buffer& storage);

 private:
  std::unique_ptr<ZSTD_DCtx_s, size_t (*)(ZSTD_DCtx_s*)> context_;
};

}  // namespace wiretape
