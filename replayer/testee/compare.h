// Judging a testee's values: strict about what they mean, and easy about how they are spelt.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/value/difference.h"
#include "replayer/state_model.h"

namespace wiretape {

// Makes an expected value for a number, or a list of them, that is computed and so need only be
// close. Beyond a size of 100 `within` grows in proportion, as a float's rounding does. The
// tolerance is never below `at_least`.
Value Near(const Value& numbers, double within, double at_least = 0);

// The first difference that matters. The testee may add members, give a 64-bit integer as a number,
// print a float with fewer digits, spell any NaN "NaN", use upper-case hex, and give null for what
// is empty.
std::optional<Difference> CompareValues(const Value& expected, const Value& actual);

// Compares the items of one list of two states by their ids, in any order. A missing, extra or
// repeated item is a difference.
std::optional<Difference> CompareLists(const Value& expected, const Value& actual,
                                       const ComparedList& list);

// A difference in one key of one entity, or in whether it is held.
struct EntityDifference {
  std::string id;        // Empty if the state has no list of entities at all.
  std::string_view key;  // Empty if only one side holds the entity.
  Difference difference;
};

// Every difference between the entities of two states. Numbers that are computed may be off by
// `tolerance`, if that is more than their key allows.
std::vector<EntityDifference> EntityDifferences(const Value& expected, const Value& actual,
                                                std::span<const ComparedKey> entity_keys,
                                                double tolerance);

// An item's "id" as text, however it is spelt.
std::string IdOf(const Value& item);

// The first difference in the entities, which every state must list.
std::optional<Difference> CompareStates(const Value& expected, const Value& actual,
                                        std::span<const ComparedKey> entity_keys);

}  // namespace wiretape
