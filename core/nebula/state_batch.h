// WorldState and GhostState: the poses of many entities at one tick.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "core/base/arena.h"
#include "core/nebula/codings.h"
#include "core/nebula/protocol.h"
#include "core/nebula/rotation.h"
#include "core/value/spelling.h"

namespace wiretape::nebula {

// The pose of one entity. When it is applied, an axis that is not sent keeps its old value, and a
// velocity that is not sent means zero.
struct StateEntry {
  // The bits of `fields`. Position, rotation and scale have one for each of x, y and z.
  static constexpr uint16_t kPosition = 0x0007;
  static constexpr uint16_t kRotation = 0x0038;
  static constexpr uint16_t kScale = 0x01c0;
  static constexpr uint16_t kVelocity = 0x0200;
  static constexpr uint16_t kHalves = 0x0800;        // Numbers have 16 bits, not 32.
  static constexpr uint16_t kAsQuaternion = 0x1000;  // The rotation is not Euler angles.
  static constexpr uint16_t kPacked = 0x2000;        // The quaternion takes 32 bits in all.
  static constexpr uint16_t kReliable = 0x4000;      // The entry travels reliably.
  // A full keyframe, as after a new epoch or container.
  static constexpr uint16_t kLocation = 0x8000;

  EntityId net_id = 0;
  uint32_t epoch = 0;   // The sender's count of the entity's changes of authority.
  Container container;  // The frame of the position and the rotation.
  uint16_t fields = 0;  // Which parts are sent, and how.
  Vec3 local_position{};
  Vec3 rotation_euler{};  // `fields` picks one of these three. Converting would lose bits.
  Quaternion rotation_quaternion = kIdentity;
  uint32_t rotation_packed = 0;
  Vec3 local_scale{};
  Vec3 velocity{};

  bool Has(uint16_t bits) const { return (fields & bits) != 0; }

  // Which of x, y and z are sent, in bits 0 to 2.
  unsigned Axes(uint16_t part) const { return (fields & part) >> std::countr_zero(part); }

  // What Nebula's reader computes from the rotation that was sent.
  Quaternion Rotation() const {
    if (!Has(kRotation)) return kIdentity;
    if (!Has(kAsQuaternion)) return FromEulerDegrees(rotation_euler);
    if (Has(kPacked)) return UnpackRotation(rotation_packed);
    return Has(kHalves) ? Normalized(rotation_quaternion) : rotation_quaternion;
  }
};

// The body of both messages.
struct StateBatch {
  uint32_t tick = 0;  // Within one epoch, a receiver drops an entry that is no newer than its last.
  uint16_t worker_index = 0;  // The worker that has authority over these entities.
  List<StateEntry> entries;
};

// The components whose bit is set, as halves or as floats. The others read as 0.
template <size_t kCount>
struct ComponentsCoding {
  using Type = std::array<float, kCount>;

  unsigned sent;
  bool halves;

  [[gnu::always_inline]] Type Read(ByteReader& in) const {
    Type components{};
#pragma GCC unroll 4
    for (size_t i = 0; i < kCount; ++i) {
      if ((sent >> i & 1) != 0) components[i] = halves ? kF16.Read(in) : kF32.Read(in);
    }
    return components;
  }

  [[gnu::always_inline]] void Write(ByteWriter& out, const Type& components) const {
#pragma GCC unroll 4
    for (size_t i = 0; i < kCount; ++i) {
      if ((sent >> i & 1) == 0) continue;
      if (halves) {
        kF16.Write(out, components[i]);
      } else {
        kF32.Write(out, components[i]);
      }
    }
  }
};

template <typename Io>
void Describe(Io& io, StateEntry& m) {
  io.Field("net_id", kNetId, m.net_id);
  io.Field("epoch", kU32, m.epoch);
  io.Field("container", kContainer, m.container);
  io.Field("fields", kU16, m.fields);

  const bool halves = m.Has(StateEntry::kHalves);
  const auto axes = [&](uint16_t part) { return ComponentsCoding<3>{m.Axes(part), halves}; };
  io.Field("local_position", axes(StateEntry::kPosition), m.local_position);
  if (m.Has(StateEntry::kRotation)) {
    if (!m.Has(StateEntry::kAsQuaternion)) {
      io.Field("rotation_euler", axes(StateEntry::kRotation), m.rotation_euler);
    } else if (m.Has(StateEntry::kPacked)) {
      io.Field("rotation_packed", kU32, m.rotation_packed);
    } else {
      io.Field("rotation_quaternion", ComponentsCoding<4>{0xf, halves}, m.rotation_quaternion);
    }
  }
  io.Computed("local_rotation", [&] { return ToValue(m.Rotation()); });
  io.Field("local_scale", axes(StateEntry::kScale), m.local_scale);
  io.When(m.Has(StateEntry::kVelocity),
          [&] { io.Field("velocity", Repeat<HalfCoding, 3>(), m.velocity); });
}

template <typename Io>
void Describe(Io& io, StateBatch& m) {
  io.Field("tick", kU32, m.tick);
  io.Field("worker_index", kU16, m.worker_index);
  io.Field("entries", ListOf{kU16, kStruct}, m.entries);
}

}  // namespace wiretape::nebula
