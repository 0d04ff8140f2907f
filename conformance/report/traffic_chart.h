// How many messages of each type passed over time.
#pragma once

#include <map>
#include <vector>

#include "conformance/report/axis.h"
#include "core/codec/message.h"
#include "core/value/value.h"

namespace wiretape {

// Counts an input's messages in at most kBuckets equal parts of its axis. A batch counts as its
// parts.
class TrafficChart {
 public:
  static constexpr size_t kBuckets = 120;

  explicit TrafficChart(const Axis& axis);

  void Add(double place, const Message& message);

  // As page/chart.js describes it, with the types in order of name.
  Value Json() const;

 private:
  using Counts = std::vector<uint64_t>;

  Axis axis_;
  size_t buckets_;
  std::map<const MessageType*, Counts> by_type_;
};

}  // namespace wiretape
