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

// The entity that had the id when it was read, and the one that has it now. An entity may be named
// just before its spawn, when its id is still unknown or that of an ended life.
Both<const Entity*> EntitiesBehind(const Connection& connection, const Variable& reference) {
  const Entity* then = reference.entity;
  if (then != nullptr && !then->has_ended) return {then, nullptr};
  return {then, connection.Find(SpaceOf(reference.sort), reference.bits)};
}

bool MayCorrespond(const Entity& first, const Entity& second) {
  if (first.partner != nullptr || second.partner != nullptr) return first.partner == &second;
  // That one of them is missing is reported by itself.
  if (first.is_alone || second.is_alone) return true;
  return first.kind == second.kind || first.kind == 0 || second.kind == 0;
}

bool MayReferToOne(const Connection& connection, Both<const Variable*> references) {
  for (const Entity* first : EntitiesBehind(connection, *references[0])) {
    for (const Entity* second : EntitiesBehind(*connection.partner, *references[1])) {
      if (first != nullptr && second != nullptr && MayCorrespond(*first, *second)) return true;
    }
  }
  return false;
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
      return MayReferToOne(connection, variables);
    case Field::Sort::kEntityOrNumber:
      return first->bits == second->bits || MayReferToOne(connection, variables);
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
    if (first->entity->is_open() && second->entity->is_open() &&
        MayCorrespond(*first->entity, *second->entity))
      Pair({first->entity, second->entity});
  }
  return true;
}

}  // namespace wiretape::diff
