// Nebula's part in the suite.
#pragma once

#include "conformance/suite/case_builder.h"

namespace wiretape::nebula {

extern const SuitePart kSuitePart;

// Every cell of the accept and drop tables, and the receivers' bugs that upstream has had.
void AddStateCases(CaseBuilder& builder);

}  // namespace wiretape::nebula
