// Judging a testee's values: strict about what they mean, and easy about how they are spelt.
#pragma once

#include <optional>
#include <span>

#include "core/value/difference.h"
#include "replayer/state_model.h"

namespace wiretape {

// Makes an expected value for a number, or a list of them, that is computed and so need only be
// close. Beyond a size of 100 the tolerance grows in proportion, as a float's rounding does.
Value Near(const Value& numbers, double within);

// The first difference that matters. The testee may add members, give a 64-bit integer as a number,
// print a float with fewer digits, spell any NaN "NaN", use upper-case hex, and give null for what
// is empty.
std::optional<Difference> CompareValues(const Value& expected, const Value& actual);

// Compares the items of one list of two states by their ids, in any order. A missing, extra or
// repeated item is a difference.
std::optional<Difference> CompareLists(const Value& expected, const Value& actual,
                                       const ComparedList& list);

// The same for the entities, which every state must list.
std::optional<Difference> CompareStates(const Value& expected, const Value& actual,
                                        std::span<const ComparedKey> entity_keys);

}  // namespace wiretape
