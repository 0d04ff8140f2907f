#include "core/schema/node.h"

#include <algorithm>

namespace wiretape::schema {
namespace {

bool Relates(int64_t subject, Relation relation, int64_t operand) {
  switch (relation) {
    case Relation::kEqual:
      return subject == operand;
    case Relation::kUnequal:
      return subject != operand;
    case Relation::kLess:
      return subject < operand;
    case Relation::kAtMost:
      return subject <= operand;
    case Relation::kGreater:
      return subject > operand;
    case Relation::kAtLeast:
      return subject >= operand;
  }
  return false;
}

}  // namespace

std::string_view Names::NameOf(int64_t number) const {
  const auto entry = std::ranges::lower_bound(entries, number, {}, &Entry::number);
  return entry != entries.end() && entry->number == number ? entry->name : std::string_view();
}

std::optional<int64_t> Names::NumberOf(std::string_view name) const {
  const auto entry = std::ranges::find(entries, name, &Entry::name);
  return entry != entries.end() ? std::optional(entry->number) : std::nullopt;
}

Node* Match::Search(const Slot& subject_slot) const {
  const int64_t number = NumberAt(subject, subject_slot);
  for (const Case& one : cases) {
    const bool fits =
        is_on_text ? one.text == subject_slot.bytes() : number >= one.first && number <= one.last;
    if (fits) return one.node;
  }
  return otherwise;
}

std::vector<Node*> Match::Choices() const {
  std::vector<Node*> choices;
  const auto add = [&](Node* choice) {
    if (std::ranges::count(choices, choice) == 0) choices.push_back(choice);
  };
  for (const Case& one : cases) add(one.node);
  add(otherwise);
  add(if_absent);
  return choices;
}

bool Passes(const Test& test, const Slot& slot) {
  if (test.text) return (slot.bytes() == *test.text) == (test.relation == Relation::kEqual);
  return Relates(NumberAt(test.subject, slot), test.relation, test.number);
}

bool Holds(std::span<const Test> condition, const Scope* scope) {
  return std::ranges::any_of(condition, [&](const Test& test) {
    const Slot* slot = Resolve(test.subject, scope);
    return slot != nullptr && Passes(test, *slot);
  });
}

int64_t StatedLength(const Length& length, const Scope* scope) {
  if (length.bound == Bound::kFixed) return length.number;
  const Slot* slot = Resolve(length.field, scope);
  int64_t count = slot != nullptr ? NumberAt(length.field, *slot) : 0;
  const bool overflows = __builtin_mul_overflow(count, length.factor, &count) ||
                         __builtin_add_overflow(count, length.number, &count);
  return overflows ? -1 : count;
}

}  // namespace wiretape::schema
