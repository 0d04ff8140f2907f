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
  void Write(T value) {
    Store<T, kOrder>(Extend(sizeof(T)), value);
  }

  template <typename T>
  void WriteBig(T value) {
    Write<T, std::endian::big>(value);
  }

  void WriteVarint(uint64_t value) {
    for (; value >= 0x80; value >>= 7) Write(static_cast<uint8_t>(value | 0x80));
    Write(static_cast<uint8_t>(value));
  }

  // Adds `size` bytes for the caller to fill.
  uint8_t* Extend(size_t size) {
    if (size > buffer_.size() - size_) [[unlikely]] {
      Grow(size);
    }
    return buffer_.data() + std::exchange(size_, size_ + size);
  }

  void Reject(std::string_view cause) {
    if (!failed()) cause_ = cause;
  }

 private:
  [[gnu::noinline]] void Grow(size_t size) {
    buffer_.resize(std::max({size_t{64}, size_ + size, 2 * buffer_.size()}));
  }

  Buffer buffer_;
  size_t size_ = 0;
  std::string cause_;
};

}  // namespace wiretape
