// Joins IPv4 and IPv6 fragments.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "core/base/bytes.h"
#include "recorder/network/packet.h"

namespace wiretape {

// Fragments may come in any order, and any number of times. A datagram is abandoned if it is still
// incomplete after 30 seconds, or if it is the oldest when kMaxPendingDatagrams are waiting.
class Defragmenter {
 public:
  static constexpr size_t kMaxPendingDatagrams = 256;

  // What the fragments of one datagram have in common. The ports of the addresses are 0.
  struct Key {
    Address from;
    Address to;
    uint32_t id;
    uint8_t protocol;

    auto operator<=>(const Key&) const = default;
  };

  // `offset` is in bytes, and `more` is the header's "more fragments" flag. Returns the whole
  // payload once this fragment completes it; the view lasts until the next call. Where fragments
  // overlap, the first copy wins. A fragment that reaches past 65,535 bytes is ignored.
  std::optional<ByteView> Add(const Key& key, int64_t time_ns, size_t offset, bool more,
                              ByteView bytes);

  // How many datagrams were abandoned, or still lack a fragment.
  uint64_t incomplete() const { return abandoned_ + pending_.size(); }

 private:
  struct Partial {
    int64_t started_ns = 0;
    Buffer bytes;
    std::vector<bool> filled;  // Which of the bytes have arrived.
    size_t filled_count = 0;
    std::optional<size_t> size;  // Known once the last fragment has arrived.
  };

  std::map<Key, Partial> pending_;
  Buffer whole_;
  uint64_t abandoned_ = 0;
};

}  // namespace wiretape
