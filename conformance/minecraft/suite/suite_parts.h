// The three editions' parts in the suite.
#pragma once

#include "conformance/suite/case_builder.h"

namespace wiretape::minecraft {

// The games refuse many values that their layouts allow, so in each of these only ids and
// quantities are varied in required cases. Each adds cases about a client's state. Bedrock and Java
// also add other versions' vectors, which are only recommended.
extern const SuitePart kBedrockSuitePart;
extern const SuitePart kJavaSuitePart;
extern const SuitePart kBetaSuitePart;

}  // namespace wiretape::minecraft
