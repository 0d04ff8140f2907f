// How many messages of each type passed over time, and where traffic is missing.
#pragma once

#include <map>
#include <vector>

#include "core/codec/message.h"
#include "core/record/totals.h"
#include "core/value/value.h"

namespace wiretape {

// Counts an input's records in at most kBuckets equal parts of its length. A batch counts as its
// parts.
class TrafficChart {
 public:
  static constexpr size_t kBuckets = 120;

  // `totals` are those of the records to come. If they share one time, their order is the axis.
  explicit TrafficChart(const Totals& totals);

  // `message` is null for an event.
  void Add(const Record& record, const Message* message);

  // As page/chart.js describes it, with the types in order of name.
  Value Json() const;

 private:
  using Counts = std::vector<uint64_t>;

  size_t BucketOf(const Record& record) const;

  int64_t earliest_ns_;
  bool by_time_;
  double span_;  // The length of the axis, in nanoseconds or in records.
  size_t buckets_;
  uint64_t seen_ = 0;
  std::map<const MessageType*, Counts> by_type_;
  Counts gaps_;
};

}  // namespace wiretape
