// A map that forgets what was not used lately, so that memory stays flat on endless input.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

namespace wiretape {

// Keeps at least the `capacity` most recently used keys, and at most twice as many. What is
// forgotten depends only on the order of use. A reference lasts until a key is added.
template <typename Key, typename Mapped>
class RecentMap {
 public:
  explicit RecentMap(size_t capacity) : capacity_(capacity) {}

  Mapped* Find(const Key& key) {
    if (slots_.empty()) return nullptr;
    Slot& slot = slots_[Probe(key)];
    if (slot.entry == nullptr) return nullptr;
    if (!slot.young) {
      slot.young = true;
      ++young_;
    }
    return &slot.entry->mapped;
  }

  Mapped& operator[](const Key& key) {
    Mapped* found = Find(key);
    return found != nullptr ? *found : Insert(key);
  }

  void Erase(const Key& key) {
    if (slots_.empty()) return;
    size_t at = Probe(key);
    if (slots_[at].entry == nullptr) return;
    young_ -= slots_[at].young ? 1 : 0;
    --size_;
    slots_[at].entry.reset();
    // The entries that were pushed past this slot must not be cut off by the hole.
    while (slots_[at = After(at)].entry != nullptr) Place(std::exchange(slots_[at], {}));
  }

  // In no particular order.
  std::vector<Key> Keys() const {
    std::vector<Key> keys;
    for (const Slot& slot : slots_) {
      if (slot.entry != nullptr) keys.push_back(slot.entry->key);
    }
    return keys;
  }

 private:
  struct Entry {
    Key key;
    Mapped mapped;
  };

  // Open addressing, at most half full: the rules look up several keys for each message.
  struct Slot {
    std::unique_ptr<Entry> entry;
    uint32_t hash = 0;
    bool young = false;  // Used since the map last forgot.
  };

  static uint32_t HashOf(const Key& key) {
    const uint64_t bits = std::hash<Key>()(key);
    return (bits ^ bits >> 32) * 0x9e3779b97f4a7c15 >> 32;
  }

  size_t Home(uint32_t hash) const { return hash & (slots_.size() - 1); }
  size_t After(size_t at) const { return (at + 1) & (slots_.size() - 1); }

  // The key's slot, or else an empty one.
  size_t Probe(const Key& key) const {
    const uint32_t hash = HashOf(key);
    size_t at = Home(hash);
    while (slots_[at].entry != nullptr && (slots_[at].hash != hash || slots_[at].entry->key != key))
      at = After(at);
    return at;
  }

  Entry& Place(Slot slot) {
    size_t at = Home(slot.hash);
    while (slots_[at].entry != nullptr) at = After(at);
    slots_[at] = std::move(slot);
    return *slots_[at].entry;
  }

  [[gnu::noinline]] Mapped& Insert(const Key& key) {
    if (young_ >= capacity_) ForgetTheOld();
    if (2 * size_ >= slots_.size()) Rebuild(std::max<size_t>(16, 2 * slots_.size()));
    ++size_;
    ++young_;
    return Place({std::make_unique<Entry>(Entry{key, Mapped()}), HashOf(key), true}).mapped;
  }

  void ForgetTheOld() {
    for (Slot& slot : slots_) {
      if (!std::exchange(slot.young, false)) slot.entry.reset();
    }
    size_ = std::exchange(young_, 0);
    Rebuild(slots_.size());
  }

  void Rebuild(size_t slot_count) {
    for (Slot& slot : std::exchange(slots_, std::vector<Slot>(slot_count))) {
      if (slot.entry != nullptr) Place(std::move(slot));
    }
  }

  size_t capacity_;
  std::vector<Slot> slots_;
  size_t size_ = 0;
  size_t young_ = 0;
};

}  // namespace wiretape
