// A queue of many small items, for which std::deque would call the allocator every few items.
#pragma once

#include <cstddef>
#include <vector>

namespace wiretape::diff {

// An item keeps its address until it is popped. It is destroyed later, with the rest of its block.
template <typename T, size_t kBlockItems = 1024>
class BlockQueue {
 public:
  bool empty() const { return size_ == 0; }
  size_t size() const { return size_; }

  // The index counts from the front.
  T& operator[](size_t index) {
    const size_t place = first_ + index;
    return blocks_[place / kBlockItems][place % kBlockItems];
  }
  const T& operator[](size_t index) const { return const_cast<BlockQueue&>(*this)[index]; }
  T& front() { return (*this)[0]; }
  const T& front() const { return (*this)[0]; }

  T& Push(T item) {
    if (blocks_.empty() || blocks_.back().size() == kBlockItems)
      blocks_.emplace_back().reserve(kBlockItems);
    ++size_;
    return blocks_.back().emplace_back(std::move(item));
  }

  // There must be that many.
  void Pop(size_t count = 1) {
    size_ -= count;
    first_ += count;
    if (first_ < kBlockItems) return;
    blocks_.erase(blocks_.begin(), blocks_.begin() + first_ / kBlockItems);
    first_ %= kBlockItems;
  }

 private:
  std::vector<std::vector<T>> blocks_;
  size_t first_ = 0;  // The front's place in the first block.
  size_t size_ = 0;
};

}  // namespace wiretape::diff
