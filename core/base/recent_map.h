// A map that forgets what was not used lately, so that memory stays flat on endless input.
#pragma once

#include <cstddef>
#include <unordered_map>
#include <utility>

namespace wiretape {

// Keeps at least the `capacity` most recently used keys, and at most twice as many. What is
// forgotten depends only on the order of use. A reference lasts until a key is added.
template <typename Key, typename Mapped>
class RecentMap {
 public:
  explicit RecentMap(size_t capacity) : capacity_(capacity) {}

  Mapped* Find(const Key& key) {
    if (const auto found = young_.find(key); found != young_.end()) return &found->second;
    auto node = old_.extract(key);
    return node ? &young_.insert(std::move(node)).position->second : nullptr;
  }

  Mapped& operator[](const Key& key) {
    if (Mapped* found = Find(key)) return *found;
    if (young_.size() >= capacity_) old_ = std::exchange(young_, {});
    return young_[key];
  }

  void Erase(const Key& key) {
    young_.erase(key);
    old_.erase(key);
  }

 private:
  size_t capacity_;
  std::unordered_map<Key, Mapped> young_;
  std::unordered_map<Key, Mapped> old_;
};

}  // namespace wiretape
