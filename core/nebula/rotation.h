// Nebula's arithmetic for rotations.
#pragma once

#include <cstdint>

#include "core/wire/codings.h"

namespace wiretape::nebula {

constexpr Quaternion kIdentity = {0, 0, 0, 1};

// Scales it to length 1. One that is zero or not finite becomes the identity.
Quaternion Normalized(Quaternion rotation);

// Turns about z, then x, then y.
Quaternion FromEulerDegrees(Vec3 degrees);

// Two bits name the largest component, which is left out; the other three take ten bits each.
uint32_t PackRotation(Quaternion rotation);
Quaternion UnpackRotation(uint32_t packed);
constexpr uint32_t kPackedIdentity = 0xe0080200;

// The same with fifteen bits each. Bit 47 is unused.
uint64_t PackRotation48(Quaternion rotation);
Quaternion UnpackRotation48(uint64_t packed);

// Where the rotation turns the z axis.
Vec3 ForwardOf(Quaternion rotation);

// A direction as a point on an octahedron, with x in the high byte and y in the low one.
Vec3 UnpackDirection(uint16_t packed);

}  // namespace wiretape::nebula
