#include "core/nebula/rotation.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace wiretape::nebula {
namespace {

constexpr float kRange = 0.70710678F;  // No component but the largest can exceed it.

// `bits` is the width of each of the three components that are kept.
uint64_t Pack(Quaternion rotation, int bits) {
  const auto steps = static_cast<float>((1 << bits) - 1);
  rotation = Normalized(rotation);
  const auto magnitude = [](float component) { return std::abs(component); };
  const size_t largest = std::ranges::max_element(rotation, {}, magnitude) - rotation.begin();
  const float sign = rotation[largest] < 0 ? -1 : 1;
  uint64_t packed = largest;
  for (size_t i = 0; i < rotation.size(); ++i) {
    if (i == largest) continue;
    const float component = std::clamp(sign * rotation[i], -kRange, kRange);
    packed = packed << bits | std::lrint((component + kRange) / (2 * kRange) * steps);
  }
  return packed;
}

Quaternion Unpack(uint64_t packed, int bits) {
  const uint32_t steps = (1 << bits) - 1;
  int shift = 3 * bits;
  const size_t largest = packed >> shift & 3;
  Quaternion rotation{};
  float squares = 0;
  for (size_t i = 0; i < rotation.size(); ++i) {
    if (i == largest) continue;
    shift -= bits;
    const float share = static_cast<float>(packed >> shift & steps) / static_cast<float>(steps);
    rotation[i] = share * 2 * kRange - kRange;
    squares += rotation[i] * rotation[i];
  }
  rotation[largest] = std::sqrt(std::max(0.0F, 1 - squares));
  return rotation;
}

}  // namespace

Quaternion Normalized(Quaternion rotation) {
  float squares = 0;
  for (const float component : rotation) squares += component * component;
  if (squares == 0 || !std::isfinite(squares)) return kIdentity;
  for (float& component : rotation) component /= std::sqrt(squares);
  return rotation;
}

Quaternion FromEulerDegrees(Vec3 degrees) {
  std::array<double, 3> sine{};
  std::array<double, 3> cosine{};
  for (size_t axis = 0; axis < 3; ++axis) {
    sine[axis] = std::sin(degrees[axis] * std::numbers::pi / 360);
    cosine[axis] = std::cos(degrees[axis] * std::numbers::pi / 360);
  }
  const auto [sx, sy, sz] = sine;
  const auto [cx, cy, cz] = cosine;
  return {static_cast<float>(cy * sx * cz + sy * cx * sz),
          static_cast<float>(sy * cx * cz - cy * sx * sz),
          static_cast<float>(cy * cx * sz - sy * sx * cz),
          static_cast<float>(cy * cx * cz + sy * sx * sz)};
}

uint32_t PackRotation(Quaternion rotation) { return Pack(rotation, 10); }
Quaternion UnpackRotation(uint32_t packed) { return Unpack(packed, 10); }
uint64_t PackRotation48(Quaternion rotation) { return Pack(rotation, 15); }
Quaternion UnpackRotation48(uint64_t packed) { return Unpack(packed, 15); }

Vec3 ForwardOf(Quaternion rotation) {
  const auto [x, y, z, w] = rotation;
  return {2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)};
}

Vec3 UnpackDirection(uint16_t packed) {
  constexpr int kLastStep = 254;  // An even number, so that one step is exactly 0.
  const auto coordinate = [](int byte) {
    return static_cast<float>(std::min(byte, +kLastStep)) / kLastStep * 2 - 1;
  };
  const float x = coordinate(packed >> 8);
  const float y = coordinate(packed & 0xff);
  const float z = 1 - std::abs(x) - std::abs(y);
  Vec3 direction = {x, y, z};
  // The lower half of the octahedron is folded out over the corners.
  if (z < 0) direction = {std::copysign(1 - std::abs(y), x), std::copysign(1 - std::abs(x), y), z};
  const float length = std::hypot(direction[0], direction[1], direction[2]);
  for (float& component : direction) component /= length;
  return direction;
}

}  // namespace wiretape::nebula
