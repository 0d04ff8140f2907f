#include "core/base/hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace wiretape {

uint64_t Hash(ByteView bytes, uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

}  // namespace wiretape
