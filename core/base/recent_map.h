// A map that forgets what was not used lately, so that memory stays flat on endless input.
#pragma once

#include <tsl/robin_set.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

namespace wiretape {

// Keeps at least the `capacity` most recently used keys, and never more than twice as many. Finding
// a key and adding one both count as using it. What is forgotten depends only on the order of use.
//
// A reference to a value lasts until its key is erased or any key is added.
template <typename Key, typename Mapped>
class RecentMap {
 public:
  // A capacity of 0 counts as 1.
  explicit RecentMap(size_t capacity) : capacity_(std::max<size_t>(capacity, 1)) {}

  // Null if the key was never added, or has been erased or forgotten.
  Mapped* Find(const Key& key) {
    const auto found = entries_.find(key);
    if (found == entries_.end()) return nullptr;
    Entry& entry = **found;
    ++uses_;
    entry.last_use = uses_;
    return &entry.mapped;
  }

  // Find, which does not count as using the key.
  const Mapped* Peek(const Key& key) const {
    const auto found = entries_.find(key);
    return found != entries_.end() ? &(*found)->mapped : nullptr;
  }

  size_t size() const { return entries_.size(); }

  // Adds the key with a default value if it is not there, which may make the map forget others.
  Mapped& operator[](const Key& key) {
    Mapped* found = Find(key);
    return found != nullptr ? *found : Insert(key);
  }

  // Does nothing if the key is not there.
  void Erase(const Key& key) { entries_.erase(key); }

  // Of the entries for which `picks(key, value)` holds, erases all but the `count` most recently
  // used, and calls `on_erase(key)` for each. It takes time in proportion to the size.
  template <typename Picks, typename OnErase>
  void EraseOldestIf(size_t count, Picks picks, OnErase on_erase) {
    std::vector<std::pair<uint64_t, Key>> picked;
    for (const EntryPointer& entry : entries_) {
      if (picks(entry->key, entry->mapped)) picked.emplace_back(entry->last_use, entry->key);
    }
    if (picked.size() <= count) return;
    const auto oldest_kept = picked.end() - static_cast<std::ptrdiff_t>(count);
    std::nth_element(picked.begin(), oldest_kept, picked.end(),
                     [](const auto& one, const auto& other) { return one.first < other.first; });
    for (auto entry = picked.begin(); entry != oldest_kept; ++entry) {
      on_erase(entry->second);
      entries_.erase(entry->second);
    }
  }

  // Forgets all but the `count` most recently used keys, and calls `on_forget(key)` for each of the
  // others. `count` must not be 0. It takes time in proportion to the size.
  template <typename OnForget>
  void KeepMostRecent(size_t count, OnForget on_forget) {
    if (entries_.size() <= count) return;
    std::vector<uint64_t> last_uses;
    last_uses.reserve(entries_.size());
    for (const EntryPointer& entry : entries_) last_uses.push_back(entry->last_use);
    const auto oldest_kept = last_uses.end() - static_cast<std::ptrdiff_t>(count);
    std::nth_element(last_uses.begin(), oldest_kept, last_uses.end());
    EraseEntriesIf([&](const Entry& entry) {
      const bool is_forgotten = entry.last_use < *oldest_kept;
      if (is_forgotten) on_forget(entry.key);
      return is_forgotten;
    });
  }

  // The keys, in no particular order. Listing them does not count as using them.
  std::vector<Key> Keys() const {
    std::vector<Key> keys;
    keys.reserve(entries_.size());
    for (const EntryPointer& entry : entries_) keys.push_back(entry->key);
    return keys;
  }

 private:
  struct Entry {
    Key key;
    uint64_t last_use;
    Mapped mapped = Mapped();
  };
  using EntryPointer = std::unique_ptr<Entry>;

  // std::hash of an integer is that integer, and the table looks only at the low bits. Without
  // mixing, ids that differ only in their high bits would all collide.
  struct MixedHash {
    size_t operator()(const Key& key) const {
      constexpr uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
      const uint64_t bits = std::hash<Key>()(key);
      return ((bits ^ (bits >> 32)) * kGoldenRatio) >> 32;
    }
    size_t operator()(const EntryPointer& entry) const { return (*this)(entry->key); }
  };

  struct SameKey {
    using is_transparent = void;

    bool operator()(const EntryPointer& entry, const Key& key) const { return entry->key == key; }
    bool operator()(const EntryPointer& entry, const EntryPointer& other) const {
      return entry->key == other->key;
    }
  };

  // The key is a copy, because the caller's may lie in a value that is about to be forgotten.
  [[gnu::noinline]] Mapped& Insert(Key key) {
    if (entries_.size() >= 2 * capacity_) KeepMostRecent(capacity_, [](const Key& /*key*/) {});
    ++uses_;
    EntryPointer entry(new Entry{std::move(key), uses_});
    Mapped& mapped = entry->mapped;
    entries_.insert(std::move(entry));
    return mapped;
  }

  template <typename Picks>
  void EraseEntriesIf(Picks picks) {
    auto entry = entries_.begin();
    while (entry != entries_.end()) {
      if (picks(**entry)) {
        entry = entries_.erase(entry);
      } else {
        ++entry;
      }
    }
  }

  size_t capacity_;
  uint64_t uses_ = 0;
  // The table has only a hash and a pointer for each entry. So it stays in the processor's cache
  // for longer, and growing it moves no value.
  tsl::robin_set<EntryPointer, MixedHash, SameKey, std::allocator<EntryPointer>, /*StoreHash=*/true>
      entries_;
};

}  // namespace wiretape
