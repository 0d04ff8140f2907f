// Writing one message or packet.
#pragma once

#include <algorithm>
#include <string>

#include "core/base/bytes.h"

namespace wiretape {

// Remembers its first failure, so the caller checks once. Reuse it to keep its memory.
class ByteWriter {
 public:
  size_t size() const { return size_; }

  // The view lasts until the next write.
  ByteView bytes() const { return {buffer_.data(), size_}; }

  bool failed() const { return !cause_.empty(); }
  const std::string& cause() const { return cause_; }

  void Clear() {
    size_ = 0;
    cause_.clear();
  }

  void Truncate(size_t size) { size_ = size; }

  void Append(ByteView bytes) {
    if (!bytes.empty()) std::memcpy(Extend(bytes.size()), bytes.data(), bytes.size());
  }

  template <typename T, std::endian kOrder = std::endian::little>
  [[gnu::always_inline]] void Write(T value) {
    Store<T, kOrder>(Extend(sizeof(T)), value);
  }

  template <typename T>
  void WriteBig(T value) {
    Write<T, std::endian::big>(value);
  }

  [[gnu::always_inline]] void WriteVarint(uint64_t value) {
    constexpr size_t kLongest = 10;
    const size_t start = size_;
    uint8_t* to = Extend(kLongest);
    size_t size = 0;
    for (; value >= 0x80; value >>= 7) to[size++] = static_cast<uint8_t>(value | 0x80);
    to[size] = static_cast<uint8_t>(value);
    size_ = start + size + 1;
  }

  // Adds `size` bytes for the caller to fill.
  [[gnu::always_inline]] uint8_t* Extend(size_t size) {
    if (size > room_ - size_) [[unlikely]] {
      Grow(size);
    }
    return buffer_.data() + std::exchange(size_, size_ + size);
  }

  void Reject(std::string_view cause) {
    if (!failed()) cause_ = cause;
  }

 private:
  [[gnu::noinline, gnu::cold]] void Grow(size_t size) {
    room_ = std::max({size_t{64}, size_ + size, 2 * room_});
    buffer_.resize(room_);
  }

  Buffer buffer_;
  size_t room_ = 0;  // The size of the buffer.
  size_t size_ = 0;
  std::string cause_;
};

}  // namespace wiretape
