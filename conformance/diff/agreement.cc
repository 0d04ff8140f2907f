#include "conformance/diff/agreement.h"

#include <bit>
#include <cmath>

#include "conformance/diff/mix.h"

namespace wiretape::diff {
namespace {

// Entities are paired on each link by itself, so their labels must be too.
uint64_t KeyOfLabel(const Connection& connection, int side, uint64_t label) {
  return Mix(Mix(connection.link->id, side), label);
}

// The entity may have been spawned only after the number was read.
const Entity* EntityBehind(const Connection& connection, const Variable& number) {
  if (number.entity != nullptr) return number.entity;
  const auto found = connection.by_id.find(number.bits);
  return found != connection.by_id.end() ? found->second : nullptr;
}

bool MayCorrespond(const Entity& first, const Entity& second) {
  if (first.partner != nullptr || second.partner != nullptr) return first.partner == &second;
  // That one of them is missing is reported by itself.
  if (first.is_alone || second.is_alone) return true;
  return first.kind == second.kind || first.kind == 0 || second.kind == 0;
}

}  // namespace

void Pair(Both<Entity*> entities) {
  for (const int side : {0, 1}) {
    entities[side]->lanes[0].connection->StopWaiting(*entities[side]);
    entities[side]->partner = entities[1 - side];
  }
}

bool Agreement::IsClose(uint64_t one, uint64_t other) const {
  return one == other ||
         std::abs(std::bit_cast<double>(one) - std::bit_cast<double>(other)) <= tolerance_;
}

Both<const Variable*> Agreement::VariablesAt(Both<Statement*> statements, size_t index) const {
  return {&sides_[0]->VariableOf(*statements[0], index),
          &sides_[1]->VariableOf(*statements[1], index)};
}

bool Agreement::MayAgree(Both<Statement*> statements) const {
  const auto [first, second] = statements;
  if (first->fingerprint != second->fingerprint || first->variable_count != second->variable_count)
    return false;
  for (size_t i = 0; i < first->variable_count; ++i) {
    if (!MayAgree(*first->lane->connection, VariablesAt(statements, i))) return false;
  }
  return true;
}

bool Agreement::Accept(Both<Statement*> statements) {
  const auto [first, second] = statements;
  if (first->fingerprint != second->fingerprint || first->variable_count != second->variable_count)
    return false;
  for (size_t i = 0; i < first->variable_count; ++i) {
    if (!Accept(*first->lane->connection, VariablesAt(statements, i))) return false;
  }
  return true;
}

bool Agreement::MayAgree(const Connection& connection, Both<const Variable*> variables) const {
  const auto [first, second] = variables;
  switch (first->sort) {
    case Field::Sort::kNumber:
      return IsClose(first->bits, second->bits);
    case Field::Sort::kLabel:
      for (const int side : {0, 1}) {
        const uint64_t* known = labels_.Peek(KeyOfLabel(connection, side, variables[side]->bits));
        if (known != nullptr) return *known == variables[1 - side]->bits;
      }
      return true;
    case Field::Sort::kEntity:
    case Field::Sort::kSecondId:
      return MayCorrespond(*first->entity, *second->entity);
    case Field::Sort::kEntityOrNumber: {
      if (first->bits == second->bits) return true;
      const Entity* one = EntityBehind(connection, *first);
      const Entity* other = EntityBehind(*connection.partner, *second);
      return one != nullptr && other != nullptr && MayCorrespond(*one, *other);
    }
    default:
      return first->bits == second->bits;
  }
}

bool Agreement::Accept(const Connection& connection, Both<const Variable*> variables) {
  const auto [first, second] = variables;
  if (!MayAgree(connection, variables)) return false;
  if (first->sort == Field::Sort::kLabel) {
    for (const int side : {0, 1})
      labels_[KeyOfLabel(connection, side, variables[side]->bits)] = variables[1 - side]->bits;
  } else if (first->sort == Field::Sort::kEntity || first->sort == Field::Sort::kSecondId) {
    if (first->entity->is_open() && second->entity->is_open())
      Pair({first->entity, second->entity});
  }
  return true;
}

}  // namespace wiretape::diff
