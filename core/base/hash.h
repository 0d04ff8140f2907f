// XXH3, for checksums and digests. Not for use against an adversary.
#pragma once

#include <cstdint>

#include "core/base/bytes.h"

namespace wiretape {

// The result is stored in traces, so it is the same on every machine and in every release.
uint64_t Hash(ByteView bytes, uint64_t seed = 0);

}  // namespace wiretape
