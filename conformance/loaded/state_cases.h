// The cases about state of a protocol that a user's schema defines. They follow from its marks.
#pragma once

#include "conformance/suite/case_builder.h"

namespace wiretape::loaded {

// For each role that the testee claims: what it does with each message about an entity that it
// holds or does not hold, at a lower, an equal and a higher epoch.
void AddStateCases(CaseBuilder& builder);

}  // namespace wiretape::loaded
