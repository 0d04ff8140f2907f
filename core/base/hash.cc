#include "core/base/hash.h"

// The inlined code needs the compiler's own intrinsics, which clang-tidy comes without.
#ifndef __clang_analyzer__
#define XXH_INLINE_ALL
#endif
#include <xxhash.h>

namespace wiretape {

uint64_t Hash(ByteView bytes, uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

}  // namespace wiretape
