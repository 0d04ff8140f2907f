// IEEE 754 binary16.
#pragma once

#include <bit>
#include <cstdint>

namespace wiretape {

// Exact. Unlike a hardware conversion it keeps a signalling NaN, so every half survives the trip.
[[gnu::always_inline]] inline float HalfToFloat(uint16_t half) {
  const uint32_t sign = (half & 0x8000U) << 16;
  const uint32_t magnitude = half & 0x7fffU;
  if (magnitude >= 0x7c00) return std::bit_cast<float>(sign | 0x7f800000 | magnitude << 13);
  // Both forms are computed, because a zero velocity is too common and too random for a branch.
  const auto subnormal = std::bit_cast<uint32_t>(static_cast<float>(magnitude) * 0x1p-24F);
  const uint32_t normal = (magnitude << 13) + 0x38000000;
  return std::bit_cast<float>(sign | (magnitude >= 0x0400 ? normal : subnormal));
}

// Rounds to nearest, ties to even.
[[gnu::always_inline]] inline uint16_t FloatToHalf(float value) {
  const auto bits = std::bit_cast<uint32_t>(value);
  const uint32_t sign = (bits >> 16) & 0x8000;
  const uint32_t magnitude = bits & 0x7fffffff;
  if (magnitude > 0x7f800000) {
    const uint32_t payload = (magnitude >> 13) & 0x3ff;
    return sign | 0x7c00 | (payload != 0 ? payload : 0x200);
  }
  if (magnitude >= 0x47800000) return sign | 0x7c00;
  if (magnitude < 0x38800000) {
    // The last place of a float near 0.5 is worth one subnormal half, so the addition rounds.
    return sign | (std::bit_cast<uint32_t>(std::bit_cast<float>(magnitude) + 0.5F) - 0x3f000000);
  }
  const uint32_t odd = (magnitude >> 13) & 1;
  return sign | (magnitude - 0x38000000 + 0xfff + odd) >> 13;
}

}  // namespace wiretape
