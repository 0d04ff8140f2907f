// Judging a testee's values: strict about what they mean, and easy about how they are spelt.
#pragma once

#include "core/value/difference.h"

namespace wiretape {

// In place of a number, or a list of them, that is computed and so need only be close.
Value Near(const Value& numbers, double within);

// The testee may add members, give a 64-bit integer as a number, print a float with fewer digits,
// spell any NaN "NaN", use upper-case hex, and give null for what is empty.
std::optional<Difference> CompareValues(const Value& expected, const Value& actual);

// Compares the members named in `keys` of each entity, in any order, and for `with_sessions` the
// sessions too. A missing, extra or repeated entity is a difference.
std::optional<Difference> CompareStates(const Value& expected, const Value& actual,
                                        std::span<const std::string_view> keys, bool with_sessions);

}  // namespace wiretape
