// The three editions' parts in the suite.
#pragma once

#include "conformance/suite/case_builder.h"

namespace wiretape::minecraft {

SuitePart BedrockSuitePart();
SuitePart JavaSuitePart();
SuitePart BetaSuitePart();

}  // namespace wiretape::minecraft
