// WorldState and GhostState: the poses of many entities at one tick.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <string_view>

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

  // The bits of `ext`.
  static constexpr uint8_t kSpins = 1;         // It has an angular velocity.
  static constexpr uint8_t kPackedFinely = 2;  // A packed quaternion takes 48 bits.

  EntityId net_id = 0;
  uint32_t epoch = 0;   // The sender's count of the entity's changes of authority.
  Container container;  // The frame of the position and the rotation.
  uint16_t fields = 0;  // Which parts are sent, and how.
  uint8_t ext = 0;      // More of the same.
  Vec3 local_position{};
  Vec3 rotation_euler{};  // The bits pick one of these four. Converting would lose bits.
  Quaternion rotation_quaternion = kIdentity;
  uint32_t rotation_packed = 0;
  uint64_t rotation_packed48 = 0;
  Vec3 local_scale{};
  Vec3 velocity{};
  Vec3 angular_velocity{};  // In radians a second.

  bool Has(uint16_t bits) const { return (fields & bits) != 0; }

  // Which of x, y and z are sent, in bits 0 to 2.
  unsigned Axes(uint16_t part) const { return (fields & part) >> std::countr_zero(part); }

  // What Nebula's reader computes from the rotation that was sent.
  Quaternion Rotation() const {
    if (!Has(kRotation)) return kIdentity;
    if (!Has(kAsQuaternion)) return FromEulerDegrees(rotation_euler);
    if (Has(kPacked) && (ext & kPackedFinely) != 0) return UnpackRotation48(rotation_packed48);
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
  static constexpr std::string_view kSpelling = kCount == 3 ? "axes" : "4 x real";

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

// The upper 16 bits, and then the lower 32. That is no little-endian integer of 48 bits.
struct Packed48Coding {
  using Type = uint64_t;
  static constexpr std::string_view kSpelling = "u16 of bits 47-32, then u32 of bits 31-0";

  uint64_t Read(ByteReader& in) const {
    const uint64_t upper = in.Read<uint16_t>();
    return upper << 32 | in.Read<uint32_t>();
  }
  void Write(ByteWriter& out, uint64_t bits) const {
    out.Write(static_cast<uint16_t>(bits >> 32));
    out.Write(static_cast<uint32_t>(bits));
  }
  Status Load(const Value& value, uint64_t& bits, Arena& /*arena*/) const {
    const Result<uint64_t> loaded = IntegerFromValue(value, 0, (uint64_t{1} << 48) - 1);
    if (!loaded) return Forward(loaded);
    bits = *loaded;
    return {};
  }
};

// The one form of the rotation that the entry's bits select.
template <typename Io>
[[gnu::always_inline]] inline void DescribeRotation(Io& io, StateEntry& m, bool has_ext) {
  const bool halves = m.Has(StateEntry::kHalves);
  const bool is_euler = !m.Has(StateEntry::kAsQuaternion);
  const bool is_packed = !is_euler && m.Has(StateEntry::kPacked);
  const bool is_fine = has_ext && (m.ext & StateEntry::kPackedFinely) != 0;
  OnlyIf(io, is_euler, "not fields & 0x1000", [&] {
    io.Field("rotation_euler", ComponentsCoding<3>{m.Axes(StateEntry::kRotation), halves},
             m.rotation_euler);
  });
  OnlyIf(io, !is_euler && !is_packed, "fields & 0x3000 is 0x1000", [&] {
    io.Field("rotation_quaternion", ComponentsCoding<4>{0xf, halves}, m.rotation_quaternion);
  });
  OnlyIf(io, is_packed && !is_fine,
         has_ext ? "fields & 0x3000 is 0x3000, and not ext & 2" : "fields & 0x3000 is 0x3000",
         [&] { io.Field("rotation_packed", kU32, m.rotation_packed); });
  if (!has_ext) return;
  OnlyIf(io, is_packed && is_fine, "fields & 0x3000 is 0x3000, and ext & 2",
         [&] { io.Field("rotation_packed48", Packed48Coding(), m.rotation_packed48); });
}

template <typename Io>
void Describe(Io& io, StateEntry& m) {
  io.Field("net_id", kNetId, m.net_id);
  io.Field("epoch", kU32, m.epoch);
  io.Field("container", kContainer, m.container);
  io.Field("fields", kU16, m.fields);
  const bool has_ext = io.Since(kWithSpin);
  if (has_ext) io.Field("ext", kU8, m.ext);

  const bool halves = m.Has(StateEntry::kHalves);
  const auto axes = [&](uint16_t part) { return ComponentsCoding<3>{m.Axes(part), halves}; };
  io.Field("local_position", axes(StateEntry::kPosition), m.local_position);
  OnlyIf(io, m.Has(StateEntry::kRotation), "fields & 0x38",
         [&] { DescribeRotation(io, m, has_ext); });
  io.Computed("local_rotation", [&] { return ToValue(m.Rotation()); });
  io.Field("local_scale", axes(StateEntry::kScale), m.local_scale);
  When(io, m.Has(StateEntry::kVelocity), "fields & 0x200",
       [&] { io.Field("velocity", kHalfVec3, m.velocity); });
  if (!has_ext) return;
  When(io, (m.ext & StateEntry::kSpins) != 0, "ext & 1",
       [&] { io.Field("angular_velocity", kHalfVec3, m.angular_velocity); });
}

template <typename Io>
void Describe(Io& io, StateBatch& m) {
  io.Field("tick", kU32, m.tick);
  io.Field("worker_index", kU16, m.worker_index);
  io.Field("entries", ListOf{kU16, kStruct}, m.entries);
}

}  // namespace wiretape::nebula
