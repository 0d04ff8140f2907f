// Nebula's part in the suite.
#pragma once

#include "conformance/suite/case_builder.h"

namespace wiretape::nebula {

// Besides the generated cases, it has every mix of trailing sections, unknown tails, and the
// states.
extern const SuitePart kSuitePart;

// Adds cases about the values at and beside the limits of a spawn's and a transfer's fields. The
// two arguments are the fields that every version has.
void AddEdgeCases(CaseBuilder& builder, const Value& spawn, const Value& transfer);

// Adds a case for every cell of the tables in docs/nebula.md that say what each role accepts and
// drops, and one for each bug that Nebula's own receivers have had.
void AddStateCases(CaseBuilder& builder);

// The same for the far markers of a gateway and a client, in the versions that have them.
void AddMarkerCases(CaseBuilder& builder);

}  // namespace wiretape::nebula
