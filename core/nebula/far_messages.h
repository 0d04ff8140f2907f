// The far tier. A marker is the pose, and little else, of a large entity that lies beyond a
// client's view. Every node keeps markers apart from its replicas.
#pragma once

#include <cstdint>
#include <string_view>

#include "core/base/arena.h"
#include "core/base/result.h"
#include "core/nebula/codings.h"
#include "core/nebula/protocol.h"
#include "core/nebula/rotation.h"
#include "core/value/spelling.h"

namespace wiretape::nebula {

// One marker's whole state, or the news that it is gone.
struct FarEntry {
  enum Kind : uint8_t { kState, kGone };

  // The bits of its byte of flags. A writer sets each exactly when its field is not 0.
  static constexpr uint8_t kHasOwner = 1;
  static constexpr uint8_t kHasInstance = 2;
  static constexpr uint8_t kHasClass = 4;
  static constexpr uint8_t kHasSlot = 8;
  static constexpr uint8_t kHasAge = 16;
  static constexpr uint8_t kFromReplica = 32;

  EntityId net_id = 0;
  uint32_t epoch = 0;  // It may be 0 in a gateway's kGone.
  uint8_t kind = kState;
  uint16_t prefab_id = 0;
  uint8_t interest_group = 0;
  float radius = 0;       // In metres.
  float update_rate = 0;  // States a second.
  uint64_t owner_client_id = 0;
  uint64_t instance_id = 0;  // Its scope; 0 for the public world.
  uint8_t far_class = 0;
  uint16_t slot = 0;          // The number by which FarPoses will name it. Only to a client.
  uint16_t age_ms = 0;        // How old the pose is. Only to a client.
  bool from_replica = false;  // It stands in for a replica that is about to be despawned.
  Vec3d position{};           // Absolute within its scope.
  uint32_t rotation_packed = kPackedIdentity;
  Vec3 velocity{};

  uint8_t Flags() const {
    return (owner_client_id != 0 ? kHasOwner : 0) | (instance_id != 0 ? kHasInstance : 0) |
           (far_class != 0 ? kHasClass : 0) | (slot != 0 ? kHasSlot : 0) |
           (age_ms != 0 ? kHasAge : 0) | (from_replica ? kFromReplica : 0);
  }
};

// The one enum of which Nebula's reader refuses unknown values.
struct FarKindCoding {
  using Type = uint8_t;
  static constexpr std::string_view kSpelling = "u8, at most 1";

  uint8_t Read(ByteReader& in) const {
    const auto kind = in.Read<uint8_t>();
    if (kind > FarEntry::kGone) in.Reject("the kind is neither 0, a state, nor 1, gone");
    return kind;
  }
  void Write(ByteWriter& out, uint8_t kind) const { out.Write(kind); }
  Status Load(const Value& value, uint8_t& kind, Arena& arena) const;
};

// The byte of flags. `from_replica` has no bytes but its bit here.
struct FarFlagsCoding {
  using Type = uint8_t;
  static constexpr std::string_view kSpelling = "u8";

  bool& from_replica;
  bool knows_from_replica;

  uint8_t Read(ByteReader& in) const {
    const auto flags = in.Read<uint8_t>();
    from_replica = knows_from_replica && (flags & FarEntry::kFromReplica) != 0;
    return flags;
  }
  void Write(ByteWriter& out, uint8_t flags) const { out.Write(flags); }
};

// Milliseconds on the wire, and seconds in JSON.
struct AgeCoding : Fixed<uint16_t> {
  static constexpr std::string_view kSpelling = "u16 of thousandths";

  Value Show(uint16_t milliseconds) const;
  Status Load(const Value& value, uint16_t& milliseconds, Arena& arena) const;
};

template <typename Io>
void DescribeState(Io& io, FarEntry& m) {
  const bool has_classes = io.Since(kWithFarClasses);
  const uint8_t known_flags =
      has_classes ? UINT8_MAX : FarEntry::kHasOwner | FarEntry::kHasInstance;
  uint8_t flags = m.Flags() & known_flags;
  const auto has = [&](uint8_t flag) { return (flags & flag) != 0; };
  io.Framing("flags", FarFlagsCoding{m.from_replica, has_classes}, flags);
  io.Field("prefab_id", kU16, m.prefab_id);
  io.Field("interest_group", kU8, m.interest_group);
  io.Field("radius", kF32, m.radius);
  io.Field("update_rate", kF32, m.update_rate);
  When(io, has(FarEntry::kHasOwner), "flags & 1",
       [&] { io.Field("owner_client_id", kU64, m.owner_client_id); });
  When(io, has(FarEntry::kHasInstance), "flags & 2",
       [&] { io.Field("instance_id", kU64, m.instance_id); });
  if (has_classes) {
    When(io, has(FarEntry::kHasClass), "flags & 4",
         [&] { io.Field("far_class", kU8, m.far_class); });
    When(io, has(FarEntry::kHasSlot), "flags & 8", [&] { io.Field("slot", kU16, m.slot); });
    When(io, has(FarEntry::kHasAge), "flags & 16", [&] { io.Field("age", AgeCoding(), m.age_ms); });
    io.Derived("from_replica", kBool, m.from_replica);
  }
  io.ExpectCanonical(flags == (m.Flags() & known_flags),
                     "a flag is set that is unknown, or whose field is 0");
  io.Field("x", kF64, m.position[0]);
  io.Field("y", kF64, m.position[1]);
  io.Field("z", kF64, m.position[2]);
  io.Field("rotation_packed", kU32, m.rotation_packed);
  io.Computed("rotation", [&] { return ToValue(UnpackRotation(m.rotation_packed)); });
  io.Field("velocity", kHalfVec3, m.velocity);
}

template <typename Io>
void Describe(Io& io, FarEntry& m) {
  io.Field("net_id", kNetId, m.net_id);
  io.Field("epoch", kU32, m.epoch);
  io.Field("kind", FarKindCoding(), m.kind);
  OnlyIf(io, m.kind == FarEntry::kState, "kind is 0", [&] { DescribeState(io, m); });
}

// From a worker to a gateway, and from there to the clients that are to hold the markers.
struct FarEntities {
  List<FarEntry> entries;
};

template <typename Io>
void Describe(Io& io, FarEntities& m) {
  io.Field("entries", ListOf{kU16, kStruct}, m.entries);
}

// A new pose for the marker in a slot.
struct FarPose {
  uint16_t slot = 0;
  bool upright = false;  // It has a `facing` in place of a rotation.
  // From the position in the slot's last FarEntry. Offsets do not add up.
  std::array<int32_t, 3> offset_cm{};
  uint16_t facing = 0;
  uint32_t rotation_packed = kPackedIdentity;
  Vec3 velocity{};

  Quaternion Rotation() const { return upright ? kIdentity : UnpackRotation(rotation_packed); }
  Vec3 Forward() const { return upright ? UnpackDirection(facing) : ForwardOf(Rotation()); }
};

// The slot in 15 bits, below the bit that is `upright`.
struct SlotCoding {
  using Type = uint16_t;
  static constexpr std::string_view kSpelling = "u16, whose top bit is upright";
  static constexpr uint16_t kUpright = 0x8000;

  bool& upright;

  uint16_t Read(ByteReader& in) const {
    const auto bits = in.Read<uint16_t>();
    upright = (bits & kUpright) != 0;
    return bits & ~kUpright;
  }
  void Write(ByteWriter& out, uint16_t slot) const {
    out.Write<uint16_t>(upright ? slot | kUpright : slot);
  }
  Status Load(const Value& value, uint16_t& slot, Arena& arena) const;
};

// Centimetres in three bytes on the wire, and metres in JSON. Loading rounds and clamps, as
// Nebula's writer does.
struct OffsetCoding {
  using Type = int32_t;
  static constexpr std::string_view kSpelling = "i24 of hundredths";

  int32_t Read(ByteReader& in) const {
    const auto low = in.Read<uint16_t>();
    return in.Read<int8_t>() * (1 << 16) + low;
  }
  void Write(ByteWriter& out, int32_t centimetres) const {
    out.Write(static_cast<uint16_t>(centimetres));
    out.Write(static_cast<int8_t>(centimetres >> 16));
  }
  Value Show(int32_t centimetres) const { return centimetres * 0.01; }
  Status Load(const Value& value, int32_t& centimetres, Arena& arena) const;
};

template <typename Io>
void Describe(Io& io, FarPose& m) {
  io.Field("slot", SlotCoding{m.upright}, m.slot);
  io.Derived("upright", kBool, m.upright);
  io.Field("dx", OffsetCoding(), m.offset_cm[0]);
  io.Field("dy", OffsetCoding(), m.offset_cm[1]);
  io.Field("dz", OffsetCoding(), m.offset_cm[2]);
  OnlyIf(io, m.upright, "upright", [&] { io.Field("facing", kU16, m.facing); });
  OnlyIf(io, !m.upright, "not upright",
         [&] { io.Field("rotation_packed", kU32, m.rotation_packed); });
  io.Computed("rotation", [&] { return ToValue(m.Rotation()); });
  io.Computed("forward", [&] { return ToValue(m.Forward()); });
  io.Field("velocity", kHalfVec3, m.velocity);
}

// A gateway's short form for markers of which only the pose has changed.
struct FarPoses {
  List<FarPose> poses;
};

template <typename Io>
void Describe(Io& io, FarPoses& m) {
  if (io.from_client()) {
    io.TreatRestAsOpaque("from a client, this id is a request of an early build of version 32");
    return;
  }
  io.Field("poses", ListOf{kU16, kStruct}, m.poses);
}

}  // namespace wiretape::nebula
