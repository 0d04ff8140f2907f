#include "conformance/diff/lanes.h"

#include <algorithm>

namespace wiretape::diff {

void Losses::Add(uint64_t record) {
  // From then on, all that lies between two losses counts as lost too.
  constexpr size_t kMaxRanges = 1024;
  if (ranges_.size() < kMaxRanges) {
    ranges_.emplace_back(record, record);
  } else {
    ranges_.back().second = record;
  }
}

bool Losses::HasBetween(uint64_t first_record, uint64_t last_record) const {
  const auto range =
      std::ranges::lower_bound(ranges_, first_record, {}, &std::pair<uint64_t, uint64_t>::second);
  return range != ranges_.end() && range->first <= last_record;
}

void Connection::StartWaiting(Entity& entity) {
  if (!entity.opening || !entity.is_open()) return;
  waiting_by_kind[{entity.kind, entity.ordinal}] = &entity;
  waiting_by_opening[{*entity.opening, entity.ordinal}] = &entity;
}

void Connection::StopWaiting(const Entity& entity) {
  if (!entity.opening) return;
  waiting_by_kind.erase({entity.kind, entity.ordinal});
  waiting_by_opening.erase({*entity.opening, entity.ordinal});
}

}  // namespace wiretape::diff
