// The three editions' parts in the suite.
#pragma once

#include "conformance/suite/case_builder.h"

namespace wiretape::minecraft {

extern const SuitePart kBedrockSuitePart;
extern const SuitePart kJavaSuitePart;
extern const SuitePart kBetaSuitePart;

}  // namespace wiretape::minecraft
