#include "conformance/report/traffic_chart.h"

namespace wiretape {

TrafficChart::TrafficChart(const Totals& totals)
    : earliest_ns_(totals.earliest_ns),
      by_time_(totals.earliest_ns < totals.latest_ns),
      span_(static_cast<double>(by_time_
                                    ? static_cast<uint64_t>(Elapsed(earliest_ns_, totals.latest_ns))
                                    : std::max<uint64_t>(totals.records(), 1))),
      buckets_(by_time_ ? kBuckets : std::clamp<uint64_t>(totals.records(), 1, kBuckets)),
      gaps_(buckets_) {}

void TrafficChart::Add(const Record& record, const Message* message) {
  // The time of damage may lie outside that of the records.
  const int64_t time_ns = std::max(record.time_ns, earliest_ns_);
  const auto place = static_cast<double>(
      by_time_ ? static_cast<uint64_t>(Elapsed(earliest_ns_, time_ns)) : seen_++);
  const auto last = static_cast<double>(buckets_ - 1);
  const auto bucket = static_cast<size_t>(std::min(place * (last + 1) / span_, last));
  if (IsLoss(record.kind)) ++gaps_[bucket];
  if (message == nullptr) return;
  for (const Message& unit : message->units())
    ++by_type_.try_emplace(unit.type, buckets_).first->second[bucket];
}

Value TrafficChart::Json() const {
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
