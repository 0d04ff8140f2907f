// Where a record lies between the start of an input and its end.
#pragma once

#include <algorithm>
#include <cstdint>

#include "core/record/totals.h"

namespace wiretape {

// It counts seconds from the earliest record. If all records share one time, it counts records.
class Axis {
 public:
  explicit Axis(const Totals& totals)
      : earliest_ns_(totals.earliest_ns),
        is_time_(totals.earliest_ns < totals.latest_ns),
        length_(is_time_ ? SecondsUpTo(totals.latest_ns)
                         : static_cast<double>(std::max<uint64_t>(totals.records(), 1))) {}

  bool is_time() const { return is_time_; }
  double length() const { return length_; }

  // From 0 to the length. Give it each record once, in order.
  double Place(const Record& record) {
    const auto ordinal = static_cast<double>(seen_);
    ++seen_;
    // The time of damage may lie outside that of the records.
    return is_time_ ? std::min(SecondsUpTo(std::max(record.time_ns, earliest_ns_)), length_)
                    : ordinal;
  }

 private:
  // Unsigned, since the times of an input may be further apart than int64_t can say.
  double SecondsUpTo(int64_t time_ns) const {
    return static_cast<double>(static_cast<uint64_t>(Elapsed(earliest_ns_, time_ns))) / kSecond;
  }

  int64_t earliest_ns_;
  bool is_time_;
  double length_;
  uint64_t seen_ = 0;
};

}  // namespace wiretape
