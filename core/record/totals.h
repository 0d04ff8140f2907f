// What a run of records adds up to.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <memory>

#include "core/record/record.h"

namespace wiretape {

constexpr size_t kMaxListedLinks = 1000;

// The messages of one link, in both directions, and the bytes of their payloads.
struct LinkTotals {
  std::shared_ptr<const Link> link;
  uint64_t messages = 0;
  uint64_t bytes = 0;
};

// Counts, sizes and the span of time. Its memory is bounded however many links there are.
struct Totals {
  std::array<uint64_t, kRecordKinds> by_kind{};  // How many records there are of each RecordKind.
  uint64_t message_bytes = 0;
  uint64_t unread_bytes = 0;  // Raw or encrypted.
  // Damage has no time of its own. Without any other record, the earliest is after the latest.
  int64_t earliest_ns = INT64_MAX;
  int64_t latest_ns = INT64_MIN;
  std::map<uint32_t, LinkTotals> links;  // By id; the first kMaxListedLinks.
  bool has_more_links = false;  // Some are not listed. Their messages still count in the sums.

  void Add(const Record& record);
  void Add(const Totals& other);

  // Add, in two halves, for a caller that sums each link's records itself.
  void AddKindAndTime(const Record& record) {
    ++by_kind[static_cast<size_t>(record.kind)];
    if (!record.is_message()) {
      if (HoldsWireBytes(record.kind)) unread_bytes += record.payload.size();
      if (record.kind == RecordKind::kDamage) return;
    }
    earliest_ns = std::min(earliest_ns, record.time_ns);
    latest_ns = std::max(latest_ns, record.time_ns);
  }
  void AddLink(const Link& link, uint64_t messages, uint64_t bytes);

  uint64_t count(RecordKind kind) const { return by_kind[static_cast<size_t>(kind)]; }
  uint64_t records() const;
  uint64_t losses() const;  // The records for which IsLoss holds.
};

}  // namespace wiretape
