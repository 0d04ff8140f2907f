#include "conformance/report/traffic_chart.h"

#include <algorithm>
#include <functional>

namespace wiretape {

TrafficChart::TrafficChart(const Axis& axis)
    : axis_(axis),
      buckets_(axis.is_time() ? kBuckets : std::min(static_cast<size_t>(axis.length()), kBuckets)) {
}

void TrafficChart::Add(double place, const Message& message) {
  const auto buckets = static_cast<double>(buckets_);
  const auto bucket = static_cast<size_t>(std::min(place * buckets / axis_.length(), buckets - 1));
  for (const Message& unit : message.units()) {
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
  return Value::Object(
      {{"unit", axis_.is_time() ? "s" : "records"}, {"span", axis_.length()}, {"types", types}});
}

}  // namespace wiretape
