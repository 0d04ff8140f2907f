// Folding numbers into a 64-bit hash, which stands for them in a comparison.
#pragma once

#include <cstdint>

namespace wiretape::diff {

// The result depends on the order of the two. Results may be added up, where order is not to count.
constexpr uint64_t Mix(uint64_t hash, uint64_t number) {
  uint64_t mixed = ((hash ^ (hash >> 29)) * 0x9e3779b97f4a7c15) + number + 1;
  mixed = (mixed ^ (mixed >> 32)) * 0xd6e8feb86659fd93;
  return mixed ^ (mixed >> 32);
}

}  // namespace wiretape::diff
