// The part in the conformance suite of a protocol that a user's schema defines.
#pragma once

#include "conformance/suite/suite_part.h"

namespace wiretape::loaded {

// Adds round trips, refusals, other versions' messages and the cases about state. It fails for a
// message of which no valid one can be made, since a certificate would say nothing about that.
Status AddCases(CaseBuilder& builder);

inline constexpr SuitePart kSuitePart = {.add_all_cases = AddCases};

}  // namespace wiretape::loaded
