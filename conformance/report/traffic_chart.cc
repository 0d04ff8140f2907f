#include "conformance/report/traffic_chart.h"

#include <algorithm>
#include <functional>

namespace wiretape {
namespace {

// Unsigned, since the times of an input may be further apart than int64_t can say.
double NanosecondsBetween(int64_t earlier_ns, int64_t later_ns) {
  return static_cast<double>(static_cast<uint64_t>(Elapsed(earlier_ns, later_ns)));
}

}  // namespace

TrafficChart::TrafficChart(const Totals& totals)
    : earliest_ns_(totals.earliest_ns),
      by_time_(totals.earliest_ns < totals.latest_ns),
      span_(by_time_ ? NanosecondsBetween(earliest_ns_, totals.latest_ns)
                     : static_cast<double>(std::max<uint64_t>(totals.records(), 1))),
      buckets_(by_time_ ? kBuckets : std::clamp<uint64_t>(totals.records(), 1, kBuckets)),
      gaps_(buckets_) {}

size_t TrafficChart::BucketOf(const Record& record) const {
  // The time of damage may lie outside that of the records.
  const int64_t time_ns = std::max(record.time_ns, earliest_ns_);
  const double position =
      by_time_ ? NanosecondsBetween(earliest_ns_, time_ns) : static_cast<double>(seen_);
  const auto buckets = static_cast<double>(buckets_);
  return static_cast<size_t>(std::min(position * buckets / span_, buckets - 1));
}

void TrafficChart::Add(const Record& record, const Message* message) {
  const size_t bucket = BucketOf(record);
  ++seen_;
  if (IsLoss(record.kind)) ++gaps_[bucket];
  if (message == nullptr) return;
  for (const Message& unit : message->units()) {
    Counts& counts = by_type_.try_emplace(unit.type, buckets_).first->second;
    ++counts[bucket];
  }
}

Value TrafficChart::Json() const {
  // Each version and direction has its own type for a message, and they share a row.
  std::map<std::string_view, Counts> by_name;
  for (const auto& [type, counts] : by_type_) {
    Counts& sum =
        by_name.try_emplace(type != nullptr ? type->name : "(unknown)", buckets_).first->second;
    std::ranges::transform(sum, counts, sum.begin(), std::plus());
  }
  Value types = Value::Array();
  for (const auto& [name, counts] : by_name)
    types.Push(Value::Object({{"name", name}, {"counts", Value::ArrayOf(counts)}}));
  return Value::Object({{"unit", by_time_ ? "s" : "records"},
                        {"span", by_time_ ? span_ / kSecond : span_},
                        {"types", types},
                        {"gaps", Value::ArrayOf(gaps_)}});
}

}  // namespace wiretape
