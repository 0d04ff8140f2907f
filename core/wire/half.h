// IEEE 754 binary16.
#pragma once

#include <bit>
#include <cstdint>

namespace wiretape {

// A half has 1 bit of sign, 5 of exponent and 10 of fraction. A float has 1, 8 and 23.
namespace half_bits {

constexpr uint32_t kSign = 0x8000;
constexpr uint32_t kMagnitude = 0x7fff;
constexpr uint32_t kInfinity = 0x7c00;
constexpr uint32_t kSmallestNormal = 0x0400;
constexpr uint32_t kFraction = 0x03ff;
constexpr uint32_t kQuietNan = 0x0200;  // In the fraction.

constexpr int kSignShift = 16;      // From a half's sign to a float's.
constexpr int kFractionShift = 13;  // From a half's fraction to a float's.

// The rest are the bits of floats.
constexpr uint32_t kFloatMagnitude = 0x7fffffff;
constexpr uint32_t kFloatInfinity = 0x7f800000;
constexpr uint32_t kExponentBiasGap = (127 - 15) << 23;
constexpr auto kTooLarge = std::bit_cast<uint32_t>(0x1p16F);
constexpr auto kSmallestNormalAsFloat = std::bit_cast<uint32_t>(0x1p-14F);

}  // namespace half_bits

// Exact. Unlike a hardware conversion it keeps a signalling NaN, so every half survives the trip.
[[gnu::always_inline]] inline float HalfToFloat(uint16_t half) {
  using namespace half_bits;
  const uint32_t sign = (half & kSign) << kSignShift;
  const uint32_t magnitude = half & kMagnitude;
  if (magnitude >= kInfinity) {
    return std::bit_cast<float>(sign | kFloatInfinity | magnitude << kFractionShift);
  }
  // Both forms are computed, because a zero velocity is too common and too random for a branch.
  const auto subnormal = std::bit_cast<uint32_t>(static_cast<float>(magnitude) * 0x1p-24F);
  const uint32_t normal = (magnitude << kFractionShift) + kExponentBiasGap;
  return std::bit_cast<float>(sign | (magnitude >= kSmallestNormal ? normal : subnormal));
}

// Rounds to nearest, ties to even. A value too large becomes infinity, and a NaN stays one.
[[gnu::always_inline]] inline uint16_t FloatToHalf(float value) {
  using namespace half_bits;
  const auto bits = std::bit_cast<uint32_t>(value);
  const uint32_t sign = (bits >> kSignShift) & kSign;
  const uint32_t magnitude = bits & kFloatMagnitude;
  if (magnitude > kFloatInfinity) {
    const uint32_t payload = (magnitude >> kFractionShift) & kFraction;
    return sign | kInfinity | (payload != 0 ? payload : kQuietNan);
  }
  if (magnitude >= kTooLarge) return sign | kInfinity;
  if (magnitude < kSmallestNormalAsFloat) {
    // The last place of a float near 0.5 is worth one subnormal half, so the addition rounds.
    const float rounded = std::bit_cast<float>(magnitude) + 0.5F;
    return sign | (std::bit_cast<uint32_t>(rounded) - std::bit_cast<uint32_t>(0.5F));
  }
  constexpr uint32_t kJustUnderATie = (1U << (kFractionShift - 1)) - 1;
  const uint32_t odd = (magnitude >> kFractionShift) & 1;
  return sign | (magnitude - kExponentBiasGap + kJustUnderATie + odd) >> kFractionShift;
}

}  // namespace wiretape
