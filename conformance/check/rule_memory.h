// What a rule remembers, in bounded memory and without ever forgetting in silence.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "conformance/check/findings.h"
#include "core/base/recent_map.h"

namespace wiretape {

// A map that keeps at least the `capacity` most recently used entries that have not ended, and
// never more than twice as many entries in all. When it is full, those that have ended go first,
// which costs nothing. If others must go too, it keeps a hash of each one's key. Only when such a
// key is asked for again has the rule missed something, and then the findings are told.
//
// A reference to a value lasts until its key is erased or any key is added.
template <typename Key, typename Mapped>
class RuleMemory {
 public:
  // Beyond this many hashes, any key that it lacks is taken for a forgotten one.
  static constexpr size_t kMaxHashes = 1'000'000;

  // Whether later traffic can no longer concern the entry. It must not change this memory.
  using HasEnded = std::function<bool(const Key&, const Mapped&)>;

  // `what` is a plural for the user, such as "entities". `findings` must outlive it.
  RuleMemory(Findings& findings, std::string_view what, size_t capacity, HasEnded has_ended)
      : findings_(findings),
        description_(fmt::format("{}, over the limit of {}", what, capacity)),
        capacity_(capacity),
        has_ended_(std::move(has_ended)),
        entries_(capacity) {}

  // Null if the key is not there.
  Mapped* Find(const Key& key) {
    Mapped* found = entries_.Find(key);
    if (found == nullptr && !has_reported_ && WasForgotten(key)) [[unlikely]] {
      findings_.NoteForgotten(description_);
      has_reported_ = true;
    }
    return found;
  }

  // Adds the key with a default value if it is not there.
  Mapped& operator[](const Key& key) {
    if (Mapped* found = Find(key)) return *found;
    if (entries_.size() >= 2 * capacity_) MakeRoom();
    return entries_[key];
  }

  // Find, for a caller that misses nothing if the entry is gone. It does not count as using it.
  const Mapped* Peek(const Key& key) const { return entries_.Peek(key); }

  // Whether the key was dropped before it had ended.
  bool WasForgotten(const Key& key) const {
    return has_lost_hashes_ || std::ranges::binary_search(forgotten_, std::hash<Key>()(key));
  }

  // Whether any entry has had to go, even one that had ended.
  bool has_made_room() const { return has_made_room_; }

  void Erase(const Key& key) { entries_.Erase(key); }
  bool empty() const { return entries_.size() == 0 && forgotten_.empty(); }

 private:
  // It frees at least a quarter of the room, so its cost for each added key is constant.
  [[gnu::noinline]] void MakeRoom() {
    has_made_room_ = true;
    entries_.EraseIf(has_ended_);
    const auto sorted = std::ssize(forgotten_);
    entries_.KeepMostRecent(capacity_ + capacity_ / 2, [&](const Key& key) {
      if (forgotten_.size() < kMaxHashes) {
        forgotten_.push_back(std::hash<Key>()(key));
      } else {
        has_lost_hashes_ = true;
      }
    });
    std::sort(forgotten_.begin() + sorted, forgotten_.end());
    std::inplace_merge(forgotten_.begin(), forgotten_.begin() + sorted, forgotten_.end());
  }

  Findings& findings_;
  std::string description_;
  size_t capacity_;
  HasEnded has_ended_;
  RecentMap<Key, Mapped> entries_;
  std::vector<size_t> forgotten_;  // Sorted.
  bool has_made_room_ = false;
  bool has_lost_hashes_ = false;
  bool has_reported_ = false;
};

}  // namespace wiretape
