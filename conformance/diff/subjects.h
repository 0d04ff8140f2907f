// Which entity a statement is about, and which ones it refers to. Each function makes the entity if
// the connection has not named it yet.
#pragma once

#include <span>

#include "conformance/diff/lanes.h"
#include "conformance/diff/splitter.h"

namespace wiretape::diff {

// Null if no field is a subject.
const Field* FirstSubject(std::span<const Field> fields);

// The entity in whose lane the statement belongs, or null. A topic counts as an entity.
Entity* SubjectOf(Connection& connection, const StatementFields& fields);

// The entity that a field refers to, or null. A number that may be no id makes none.
Entity* EntityNamedBy(Connection& connection, const Field& field);

// The sum of the fields of one meaning, which does not depend on their order. Nothing if it has
// none.
std::optional<uint64_t> SumOf(const StatementFields& fields, Meaning meaning);

}  // namespace wiretape::diff
