// Seeded random numbers that are the same with every compiler, which <random>'s distributions
// are not.
#pragma once

#include <cstdint>

#include "core/base/bytes.h"

namespace wiretape {

// SplitMix64. Draw one number per statement: the order of function arguments is unspecified.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  uint64_t Next() {
    state_ += 0x9e3779b97f4a7c15;
    uint64_t mixed = state_;
    mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
    return mixed ^ (mixed >> 31);
  }

  // From 0 up to `bound`, which is excluded and must not be 0.
  uint64_t Below(uint64_t bound) { return Next() % bound; }

  // Both ends are included.
  int64_t Between(int64_t low, int64_t high) {
    return low + static_cast<int64_t>(Below(high - low + 1));
  }

  // From 0 up to 1, which is excluded.
  double Fraction() { return static_cast<double>(Next() >> 11) * 0x1p-53; }
  bool OneIn(uint64_t count) { return Below(count) == 0; }

  // `items` must not be empty.
  template <typename Range>
  auto& Pick(Range& items) {
    return items[Below(std::size(items))];
  }

  Buffer Bytes(size_t size) {
    Buffer bytes(size);
    for (uint8_t& byte : bytes) byte = static_cast<uint8_t>(Next());
    return bytes;
  }

 private:
  uint64_t state_;
};

}  // namespace wiretape
