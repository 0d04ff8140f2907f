#include "core/trace/block.h"

#include <zstd.h>

#include <algorithm>
#include <cstdint>

#include "core/base/hash.h"

namespace wiretape {
namespace {

// The fastest strategy, with a table large enough to remember a whole chunk: a server sends the
// same entries to many clients, thousands of messages apart.
constexpr int kCompressionLevel = 1;
constexpr int kWindowLog = 22;
constexpr int kHashLog = 16;
constexpr int kShortestMatch = 6;

// What ending a section can add: a zstd block's header, and the rounding of the bound.
constexpr size_t kSectionOverhead = 128;

}  // namespace

BlockPacker::BlockPacker() : context_(ZSTD_createCCtx(), ZSTD_freeCCtx) {
  ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_compressionLevel, kCompressionLevel);
  ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_windowLog, kWindowLog);
  ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_hashLog, kHashLog);
  ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_minMatch, kShortestMatch);
}

ByteView BlockPacker::Pack(BlockHeader header, ByteView flatbuffer,
                           std::span<const size_t> sections) {
  const size_t bound =
      ZSTD_compressBound(flatbuffer.size()) + kSectionOverhead * (sections.size() + 1);
  block_.resize(std::max(block_.size(), BlockHeader::kSize + bound));
  uint8_t* body = &block_[BlockHeader::kSize];

  // With room for the bound, each call takes all of its input, and cannot fail.
  ZSTD_CCtx_setPledgedSrcSize(context_.get(), flatbuffer.size());
  ZSTD_outBuffer out{body, bound, 0};
  ZSTD_inBuffer in{flatbuffer.data(), 0, 0};
  for (const size_t start : sections) {
    in.size = start;
    ZSTD_compressStream2(context_.get(), &out, &in, ZSTD_e_flush);
  }
  in.size = flatbuffer.size();
  ZSTD_compressStream2(context_.get(), &out, &in, ZSTD_e_end);
  header.stored_size = out.pos;
  header.plain_size = flatbuffer.size();
  header.body_checksum = Hash({body, header.stored_size});
  std::ranges::copy(header.Encode(), block_.begin());
  return {block_.data(), BlockHeader::kSize + header.stored_size};
}

BlockUnpacker::BlockUnpacker() : context_(ZSTD_createDCtx(), ZSTD_freeDCtx) {}

Result<ByteView> BlockUnpacker::Unpack(const BlockHeader& header, ByteView body, Buffer& storage) {
  if (Hash(body) != header.body_checksum) return Fail("its checksum is wrong");
  storage.resize(std::max<size_t>(storage.size(), header.plain_size));
  const size_t size = ZSTD_decompressDCtx(context_.get(), storage.data(), header.plain_size,
                                          body.data(), body.size());
  if (size != header.plain_size) return Fail("it does not decompress to its stated size");
  return ByteView(storage).first(size);
}

}  // namespace wiretape
