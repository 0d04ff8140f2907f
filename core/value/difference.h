// Where two values first differ.
#pragma once

#include <optional>
#include <string>

#include "core/value/value.h"

namespace wiretape {

// One place at which two values differ. A side that lacks the member or the item holds nothing.
struct Difference {
  std::string path;  // Such as "entries[3].epoch"; empty for the whole value.
  std::optional<Value> expected;
  std::optional<Value> actual;

  // "entries[3].epoch: expected 4, got 5". Of long strings it shows the part that differs.
  std::string ToString() const;
};

// Which members of an object must be on both sides.
enum class Members {
  kAll,       // Every one of either side.
  kExpected,  // Those of the expected value; the actual one may have more.
  kShared,    // None: only those that both have are compared.
};

// Judges two values that are not both objects or both lists. Null means equality.
using Sameness = bool (*)(const Value& expected, const Value& actual);

// Nothing if the values agree. Members are matched by name, and searched in the expected order.
std::optional<Difference> FirstDifference(const Value& expected, const Value& actual,
                                          Members members = Members::kAll, Sameness same = nullptr);

}  // namespace wiretape
