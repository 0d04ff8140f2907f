// Joins IPv4 and IPv6 fragments.
#pragma once

#include <map>
#include <optional>

#include "recorder/network/packet.h"

namespace wiretape {

class Defragmenter {
 public:
  static constexpr size_t kMaxPendingDatagrams = 1024;

  struct Key {
    Address from;
    Address to;
    uint32_t id;
    uint8_t protocol;

    auto operator<=>(const Key&) const = default;
  };

  // Returns the whole payload once this fragment completes it; it lasts until the next call. Where
  // fragments overlap, the first copy wins.
  std::optional<ByteView> Add(const Key& key, int64_t time_ns, size_t offset, bool more,
                              ByteView bytes);

  // Datagrams that lack a fragment.
  uint64_t incomplete() const { return abandoned_ + pending_.size(); }

 private:
  struct Partial {
    int64_t started_ns = 0;
    Buffer bytes;
    std::vector<bool> filled;
    size_t filled_count = 0;
    std::optional<size_t> size;
  };

  std::map<Key, Partial> pending_;
  Buffer whole_;
  uint64_t abandoned_ = 0;
};

}  // namespace wiretape
