// Hands bytes from threads that must not wait to one thread that may.
#pragma once

#include <mutex>
#include <utility>
#include <vector>

#include "core/base/bytes.h"

namespace wiretape {

// Posting costs a copy, and never an allocation or a system call: the reader polls. When it is
// full, it drops everything until the reader comes, so a loss always lies at the end of a batch.
template <typename Header>
class Mailbox {
 public:
  // What was posted between two calls of Take.
  class Batch {
   public:
    // Calls `visit` with each header and its bytes, in the order of posting.
    void ForEach(auto visit) const {
      ByteView rest = bytes_;
      for (const auto& [header, size] : items_) {
        visit(header, rest.first(size));
        rest = rest.subspan(size);
      }
    }

    size_t size() const { return items_.size(); }

    // How many items were dropped after the last of this batch.
    uint64_t dropped() const { return dropped_; }

   private:
    friend Mailbox;

    std::vector<std::pair<Header, size_t>> items_;
    Buffer bytes_;
    uint64_t dropped_ = 0;
  };

  // Each limit holds twice: for the batch that fills, and for the one being read.
  Mailbox(size_t max_items, size_t max_bytes) : max_items_(max_items), max_bytes_(max_bytes) {
    for (Batch* batch : {&filling_, &taken_}) {
      batch->items_.reserve(max_items);
      batch->bytes_.reserve(max_bytes);
    }
  }

  // Copies the bytes. Returns false if the item was dropped. Any thread may call it.
  bool Post(Header header, ByteView bytes) {
    const std::lock_guard lock(mutex_);
    if (filling_.dropped_ > 0 || filling_.items_.size() >= max_items_ ||
        bytes.size() > max_bytes_ - filling_.bytes_.size()) {
      ++filling_.dropped_;
      return false;
    }
    filling_.items_.emplace_back(std::move(header), bytes.size());
    Append(filling_.bytes_, bytes);
    return true;
  }

  // Posts a header that must not be lost. The caller must bound how often it does so.
  void PostBeyondLimits(Header header) {
    const std::lock_guard lock(mutex_);
    filling_.items_.emplace_back(std::move(header), 0);
  }

  // Returns all that was posted since the last call. It lasts until the next, so only one thread
  // may take.
  const Batch& Take() {
    taken_.items_.clear();
    taken_.bytes_.clear();
    taken_.dropped_ = 0;
    const std::lock_guard lock(mutex_);
    std::swap(filling_, taken_);
    return taken_;
  }

 private:
  size_t max_items_;
  size_t max_bytes_;
  std::mutex mutex_;
  Batch filling_;
  Batch taken_;
};

}  // namespace wiretape
