#include "core/trace/block.h"

#include <zstd.h>

#include <algorithm>

#include "core/base/hash.h"

namespace wiretape {
namespace {

constexpr int kCompressionLevel = 1;

}  // namespace

BlockPacker::BlockPacker() : context_(ZSTD_createCCtx(), ZSTD_freeCCtx) {}

ByteView BlockPacker::Pack(BlockHeader header, ByteView flatbuffer) {
  const size_t bound = ZSTD_compressBound(flatbuffer.size());
  block_.resize(std::max(block_.size(), BlockHeader::kSize + bound));
  uint8_t* body = &block_[BlockHeader::kSize];
  // With room for the bound, compression cannot fail.
  header.stored_size = ZSTD_compressCCtx(context_.get(), body, bound, flatbuffer.data(),
                                         flatbuffer.size(), kCompressionLevel);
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
