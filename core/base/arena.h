// Memory for one decoded message. Messages are plain structs of numbers and views, so decoding
// allocates nothing once the arena is warm, and nothing needs destroying.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <type_traits>
#include <vector>

#include "core/base/bytes.h"

namespace wiretape {

// A view of items that an arena, or the caller, owns. Unlike std::span it can hold its own type.
template <typename T>
class List {
 public:
  List() = default;
  List(T* items, size_t size) : items_(items), size_(size) {}
  List(std::vector<T>& items) : List(items.data(), items.size()) {}

  T* begin() const { return items_; }
  T* end() const { return items_ + size_; }
  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T& operator[](size_t index) const { return items_[index]; }

 private:
  T* items_ = nullptr;
  size_t size_ = 0;
};

// Hands out memory from large blocks, and takes it all back at once. Only trivially destructible
// types may live in it. It is for one thread at a time.
class Arena {
 public:
  // Ends the life of everything allocated, and keeps the memory.
  void Reset() {
    used_ = 0;
    used_earlier_ = 0;
    if (blocks_.size() > 1) blocks_.erase(blocks_.begin(), blocks_.end() - 1);
  }

  // How many bytes have been handed out since Reset.
  size_t used_bytes() const { return used_earlier_ + used_; }

  // A value-initialised T, which lasts until Reset.
  template <typename T>
  T& New() {
    return *new (Allocate<T>(1)) T{};
  }

  // `size` value-initialised items, which last until Reset.
  template <typename T>
  List<T> NewList(size_t size) {
    if (size == 0) return {};
    T* items = Allocate<T>(size);
    std::uninitialized_value_construct_n(items, size);
    return {items, size};
  }

  // Adds a default item to a list that only this function has grown. Earlier items may move.
  template <typename T>
  T& Append(List<T>& list) {
    constexpr size_t kFirstCapacity = 8;
    const size_t size = list.size();
    T* items = list.begin();
    // The capacity is not stored: it doubles, so a list is full when its size is a power of two.
    const bool is_full = size == 0 || (size >= kFirstCapacity && std::has_single_bit(size));
    if (is_full) {
      items = Allocate<T>(std::max(kFirstCapacity, 2 * size));
      std::uninitialized_copy(list.begin(), list.end(), items);
    }
    list = {items, size + 1};
    return *new (items + size) T{};
  }

  // The copy lasts until Reset.
  ByteView Copy(ByteView bytes) {
    auto* copy = Allocate<uint8_t>(bytes.size());
    std::copy_n(bytes.data(), bytes.size(), copy);
    return {copy, bytes.size()};
  }

 private:
  template <typename T>
  T* Allocate(size_t count) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= kAlignment);
    const size_t size = (count * sizeof(T) + kAlignment - 1) & ~(kAlignment - 1);
    if (size >= capacity_ - used_) AddBlock(size);
    std::byte* start = last_block_ + used_;
    used_ += size;
    return reinterpret_cast<T*>(start);
  }

  [[gnu::noinline]] void AddBlock(size_t size) {
    used_earlier_ += used_;
    used_ = 0;
    capacity_ = std::max(
        {kFirstBlockBytes, size + kAlignment, std::min(2 * capacity_, kLargestUsualBlockBytes)});
    last_block_ =
        blocks_.emplace_back(std::make_unique_for_overwrite<std::byte[]>(capacity_)).get();
  }

  static constexpr size_t kAlignment = 8;
  static constexpr size_t kFirstBlockBytes = 16 * kKiB;
  static constexpr size_t kLargestUsualBlockBytes = 4 * kMiB;

  std::vector<std::unique_ptr<std::byte[]>> blocks_;
  std::byte* last_block_ = nullptr;
  size_t capacity_ = 0;  // Of the last block.
  size_t used_ = 0;      // Of the last block.
  size_t used_earlier_ = 0;
};

}  // namespace wiretape
