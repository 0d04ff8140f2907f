// XXH3, for checksums and digests. Not for use against an adversary.
#pragma once

#include <cstdint>

#include "core/base/bytes.h"

namespace wiretape {

uint64_t Hash(ByteView bytes, uint64_t seed = 0);

}  // namespace wiretape
