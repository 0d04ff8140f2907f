// Keeps a comparison's memory bounded, by letting go of links and entities in pairs.
#pragma once

#include <cstddef>
#include <cstdint>

#include "conformance/diff/agreement.h"

namespace wiretape::diff {

// Forgets the links and entities that have ended, and to which neither side holds a statement. If
// a side then has more than `limit` of them, it forgets live ones too. What comes up again is
// paired afresh. Returns how many live ones it forgot.
uint64_t ForgetIdle(Both<Side*> sides, size_t limit);

}  // namespace wiretape::diff
