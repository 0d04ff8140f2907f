// Writing one message or packet.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>

#include "core/base/bytes.h"
#include "core/wire/bit_order.h"

namespace wiretape {

// Appends to a buffer that grows as needed. It remembers its first failure and goes on writing, so
// the caller checks once, and then discards the bytes. Reuse it to keep its memory.
class ByteWriter {
 public:
  ByteWriter() = default;
  ByteWriter(const ByteWriter&) = delete;
  ByteWriter& operator=(const ByteWriter&) = delete;

  size_t size() const { return at_ - buffer_.data(); }
  // The view lasts until the next write.
  ByteView bytes() const { return {buffer_.data(), size()}; }

  bool failed() const { return !cause_.empty(); }
  const std::string& cause() const { return cause_; }

  // Forgets the bytes and any failure.
  void Clear() {
    at_ = buffer_.data();
    cause_.clear();
    SetBitOrder(BitOrder::kNoStream);
  }
  // Keeps the first `size` bytes, which must have been written.
  void Truncate(size_t size) { at_ = buffer_.data() + size; }

  // Moves the bytes from `from` on, so that they start at the earlier offset `to`.
  void MoveEndBack(size_t from, size_t to) {
    std::rotate(buffer_.data() + to, buffer_.data() + from, at_);
  }

  void Append(ByteView bytes) {
    if (!bytes.empty()) std::memcpy(Extend(bytes.size()), bytes.data(), bytes.size());
  }

  template <typename T, std::endian kOrder = std::endian::little>
  [[gnu::always_inline]] void Write(T value) {
    auto bits = std::bit_cast<BitsOf<T>>(value);
    if constexpr (kOrder != std::endian::native) bits = std::byteswap(bits);
    // A store of uint8_t might change any object, and so would make the compiler load all anew.
    using Octets = std::array<char8_t, sizeof(T)>;
    new (Extend(sizeof(T))) Octets(std::bit_cast<Octets>(bits));
  }

  template <typename T>
  void WriteBig(T value) {
    Write<T, std::endian::big>(value);
  }

  // Seven bits a byte, lowest first, in as few bytes as possible.
  [[gnu::always_inline]] void WriteVarint(uint64_t value) {
    while (value >= 0x80) {
      Write(static_cast<uint8_t>(value | 0x80));
      value >>= 7;
    }
    Write(static_cast<uint8_t>(value));
  }

  // These three are the reverse of ByteReader's. Bytes may follow bits only after Align.
  void SetBitOrder(BitOrder order) {
    Align();
    bit_order_ = order;
  }
  void Align() { free_bits_ = 0; }
  [[gnu::noinline]] void WriteBits(uint64_t value, int count) {
    for (int i = 0; i < count; ++i) {
      if (free_bits_ == 0) {
        Write<uint8_t>(0);
        free_bits_ = 8;
      }
      --free_bits_;
      const bool is_high_first = bit_order_ == BitOrder::kHighFirst;
      const uint64_t bit = value >> (is_high_first ? count - 1 - i : i) & 1;
      at_[-1] |= bit << (is_high_first ? free_bits_ : 7 - free_bits_);
    }
  }
  BitOrder bit_order() const { return bit_order_; }

  // Adds `size` bytes for the caller to fill.
  [[gnu::always_inline]] uint8_t* Extend(size_t size) {
    if (size > static_cast<size_t>(end_ - at_)) [[unlikely]] {
      at_ = Grow(size);
    }
    uint8_t* start = at_;
    at_ += size;
    return start;
  }

  // Notes that a value cannot be written. `cause` must not be empty.
  [[gnu::noinline, gnu::cold]] void Reject(std::string_view cause) {
    if (!failed()) cause_ = cause;
  }

 private:
  [[gnu::noinline, gnu::cold]] uint8_t* Grow(size_t more) {
    constexpr size_t kFirstCapacity = 64;
    const size_t used = size();
    buffer_.resize(std::max({kFirstCapacity, used + more, 2 * buffer_.size()}));
    end_ = buffer_.data() + buffer_.size();
    return buffer_.data() + used;
  }

  Buffer buffer_;
  uint8_t* at_ = nullptr;
  uint8_t* end_ = nullptr;
  std::string cause_;
  BitOrder bit_order_ = BitOrder::kNoStream;
  int free_bits_ = 0;  // In the last byte.
};

}  // namespace wiretape
