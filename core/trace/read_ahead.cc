#include "core/trace/read_ahead.h"

#include <algorithm>
#include <optional>
#include <utility>

namespace wiretape {
namespace {

// These two bound the memory. A larger block is left to the reader.
constexpr size_t kMostBlocksAhead = 8;
constexpr size_t kLargestBlockAhead = 4 * kMiB;

// Handing over a smaller one costs more than unpacking it.
constexpr size_t kSmallestBlockAhead = 32 * kKiB;

bool IsWorthReadingAhead(const BlockHeader& header) {
  return header.type == BlockType::kChunk && header.plain_size >= kSmallestBlockAhead &&
         header.plain_size <= kLargestBlockAhead && header.stored_size <= kLargestBlockAhead;
}

}  // namespace

void ReadAhead::Start(Input& input, uint64_t stop_offset) {
  if (workers_.threads() == 1 || !input.size()) return;
  if (!started_.empty() && started_.front()->offset != input.offset()) started_.clear();
  while (started_.size() < std::min<size_t>(workers_.threads(), kMostBlocksAhead)) {
    const Block* last = started_.empty() ? nullptr : started_.back().get();
    const uint64_t offset =
        last != nullptr ? last->offset + BlockHeader::kSize + last->body.size() : input.offset();
    const uint64_t body_offset = offset + BlockHeader::kSize;
    // Looking past the end would make the input end, though the file may still grow.
    if (offset >= stop_offset || body_offset > input.size()) break;

    const size_t body_start = body_offset - input.offset();
    const ByteView start = input.Peek(body_start);
    if (start.size() < body_start) break;
    const std::optional<BlockHeader> header =
        BlockHeader::Decode(start.subspan(body_start - BlockHeader::kSize));
    if (!header || !IsWorthReadingAhead(*header)) break;
    if (body_offset + header->stored_size > input.size()) break;

    const ByteView whole = input.Peek(body_start + header->stored_size);
    if (whole.size() < body_start + header->stored_size) break;
    StartBlock(offset, *header, whole.subspan(body_start, header->stored_size));
  }
  spare_.reset();
}

void ReadAhead::StartBlock(uint64_t offset, const BlockHeader& header, ByteView body) {
  if (spare_ == nullptr) spare_ = std::make_unique<Block>();
  Block& block = *started_.emplace_back(std::move(spare_));
  block.offset = offset;
  block.header = header;
  block.body.assign(body.begin(), body.end());
  block.unpacking = workers_.Start([&block] {
    block.flatbuffer = block.unpacker.Unpack(block.header, block.body, block.storage);
  });
}

Result<ByteView> ReadAhead::Unpack(uint64_t offset, const BlockHeader& header, ByteView body,
                                   Buffer& storage) {
  if (started_.empty() || started_.front()->offset != offset)
    return unpacker_.Unpack(header, body, storage);
  spare_ = std::move(started_.front());
  started_.pop_front();
  spare_->unpacking.Wait();
  storage.swap(spare_->storage);
  return spare_->flatbuffer;
}

}  // namespace wiretape
