// Where two values first differ.
#pragma once

#include <optional>
#include <string>

#include "core/value/value.h"

namespace wiretape {

struct Difference {
  std::string path;  // Such as "entries[3].epoch"; empty for the whole value.
  std::optional<Value> expected;
  std::optional<Value> actual;

  // "entries[3].epoch: expected 4, got 5"
  std::string ToString() const;
};

// Which members of an object must be on both sides.
enum class Members { kAll, kExpected, kShared };

// Judges two values that are not both objects or both lists. Null means equality.
using Sameness = bool (*)(const Value& expected, const Value& actual);

std::optional<Difference> FirstDifference(const Value& expected, const Value& actual,
                                          Members members = Members::kAll, Sameness same = nullptr);

}  // namespace wiretape
