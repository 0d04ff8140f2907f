#include "recorder/raknet/seen_numbers.h"

#include <algorithm>
#include <iterator>

namespace wiretape::raknet {

SeenNumbers::SeenNumbers(bool from_start) {
  if (from_start) runs_[-1] = 0;
}

int64_t SeenNumbers::Unwrapped(uint32_t value) const {
  return has_begun() ? highest() + Ahead(value, highest()) : value;
}

bool SeenNumbers::Add(int64_t number) {
  const auto after = runs_.upper_bound(number);
  auto run = after == runs_.begin() ? runs_.end() : std::prev(after);
  if (run != runs_.end() && number < run->second) return false;
  if (run == runs_.end() || run->second < number) run = runs_.emplace_hint(after, number, number);
  ++run->second;
  if (after != runs_.end() && after->first == run->second) {
    run->second = after->second;
    runs_.erase(after);
  }
  if (runs_.size() > kMaxRuns) {
    const auto second = std::next(runs_.begin());
    runs_.begin()->second = second->second;
    runs_.erase(second);
  }
  return true;
}

void SeenNumbers::FillHoles() {
  if (has_begun()) runs_ = {{runs_.begin()->first, highest() + 1}};
}

int64_t SeenNumbers::NextMissing(int64_t number) const {
  if (!has_begun()) return INT64_MAX;
  const auto after = runs_.upper_bound(number);
  const auto run = after == runs_.begin() ? after : std::prev(after);
  return std::max(number, run->second);
}

}  // namespace wiretape::raknet
