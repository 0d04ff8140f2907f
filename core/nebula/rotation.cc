#include "core/nebula/rotation.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace wiretape::nebula {
namespace {

constexpr float kRange = 0.70710678F;  // No component but the largest can exceed it.
constexpr uint32_t kSteps = 1023;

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

uint32_t PackRotation(Quaternion rotation) {
  rotation = Normalized(rotation);
  const auto magnitude = [](float component) { return std::abs(component); };
  const uint32_t largest = std::ranges::max_element(rotation, {}, magnitude) - rotation.begin();
  const float sign = rotation[largest] < 0 ? -1 : 1;
  uint32_t packed = largest;
  for (uint32_t i = 0; i < rotation.size(); ++i) {
    if (i == largest) continue;
    const float component = std::clamp(sign * rotation[i], -kRange, kRange);
    packed = packed << 10 | std::lrint((component + kRange) / (2 * kRange) * kSteps);
  }
  return packed;
}

Quaternion UnpackRotation(uint32_t packed) {
  const uint32_t largest = packed >> 30;
  Quaternion rotation{};
  float squares = 0;
  int shift = 30;
  for (uint32_t i = 0; i < rotation.size(); ++i) {
    if (i == largest) continue;
    shift -= 10;
    rotation[i] = static_cast<float>((packed >> shift) & kSteps) / kSteps * 2 * kRange - kRange;
    squares += rotation[i] * rotation[i];
  }
  rotation[largest] = std::sqrt(std::max(0.0F, 1 - squares));
  return rotation;
}

}  // namespace wiretape::nebula
