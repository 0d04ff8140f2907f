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
// never more than twice as many entries in all. Of those that have ended it keeps the latest
// kEndedKept, for messages that trail an end, so its size follows what is live and not how long the
// recording is. When it is full, all that have ended go first. If others must go too, it keeps a
// hash of each one's key. Only when such a key is asked for again has the rule missed something,
// and then the findings are told.
//
// A reference to a value lasts until its key is erased or any key is added.
template <typename Key, typename Mapped>
class RuleMemory {
 public:
  // Beyond this many hashes, any key that it lacks is taken for a forgotten one.
  static constexpr size_t kMaxHashes = 1'000'000;

  static constexpr size_t kEndedKept = 5000;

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
    if (entries_.size() >= next_sweep_) Sweep(kEndedKept);
    return entries_[key];
  }

  // Find, for a caller that misses nothing if the entry is gone. It does not count as using it.
  const Mapped* Peek(const Key& key) const { return entries_.Peek(key); }

  // Whether the key was dropped before it had ended.
  bool WasForgotten(const Key& key) const {
    return has_lost_hashes_ || std::ranges::binary_search(forgotten_, std::hash<Key>()(key));
  }

  // False if no entry with this key has ever had to go, even one that had ended. Otherwise it most
  // likely has; the more have gone, the more often that is wrong.
  bool MayHaveDropped(const Key& key) const {
    return WasForgotten(key) || (!dropped_.empty() && dropped_[BitOf(key)]);
  }

  void Erase(const Key& key) { entries_.Erase(key); }
  bool empty() const { return entries_.size() == 0 && forgotten_.empty(); }

 private:
  static constexpr int kBitsOfAnIndex = 23;

  static size_t BitOf(const Key& key) {
    constexpr uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
    const uint64_t hash = std::hash<Key>()(key);
    return ((hash ^ (hash >> 32)) * kGoldenRatio) >> (64 - kBitsOfAnIndex);
  }

  // The next sweep waits until the map has grown by half, so its cost for each added key is
  // constant.
  [[gnu::noinline]] void Sweep(size_t ended_kept) {
    entries_.EraseOldestIf(ended_kept, std::cref(has_ended_), [&](const Key& key) {
      dropped_.resize(size_t{1} << kBitsOfAnIndex);
      dropped_[BitOf(key)] = true;
    });
    if (!dropped_.empty()) {
      findings_.NoteLeftAlone(fmt::format(
          "the past of any entity or link that came back after {} others had ended", kEndedKept));
    }
    next_sweep_ = entries_.size() + std::max(entries_.size() / 2, kEndedKept);
  }

  // It frees at least a quarter of the room, so its cost for each added key is constant.
  [[gnu::noinline]] void MakeRoom() {
    Sweep(/*ended_kept=*/0);
    std::vector<size_t> added;
    entries_.KeepMostRecent(capacity_ + capacity_ / 2, [&](const Key& key) {
      if (forgotten_.size() + added.size() < kMaxHashes) {
        added.push_back(std::hash<Key>()(key));
      } else {
        has_lost_hashes_ = true;
      }
    });
    std::ranges::sort(added);
    std::vector<size_t> merged(forgotten_.size() + added.size());
    std::ranges::merge(forgotten_, added, merged.begin());
    forgotten_ = std::move(merged);
  }

  Findings& findings_;
  std::string description_;
  size_t capacity_;
  HasEnded has_ended_;
  RecentMap<Key, Mapped> entries_;
  std::vector<size_t> forgotten_;  // Sorted.
  std::vector<bool> dropped_;      // By BitOf, for those that had ended. Empty until there is one.
  size_t next_sweep_ = 2 * kEndedKept;
  bool has_lost_hashes_ = false;
  bool has_reported_ = false;
};

}  // namespace wiretape
