// The packets that change an entity.
//
// `tick` is no server clock. It echoes the client's latest input if the packet is about the local
// player or a vehicle that it drives, and is otherwise 0.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/base/arena.h"
#include "core/bedrock/actor_data.h"
#include "core/bedrock/structures.h"

namespace wiretape::bedrock {

// Sets the listed keys and properties. The others keep their values, and nothing deletes one.
struct SetActorData {
  uint64_t runtime_id = 0;
  List<DataEntry> data;  // If a key is repeated, the last value wins.
  Properties properties;
  uint64_t tick = 0;
};

template <typename Io>
void Describe(Io& io, SetActorData& m) {
  io.Field("runtime_id", kRuntimeId, m.runtime_id);
  io.Field("data", kList, m.data);
  io.Field("properties", kStruct, m.properties);
  io.Field("tick", kVarU64, m.tick);
}

// Seats or unseats one rider.
struct SetActorLink {
  ActorLink link;
};

template <typename Io>
void Describe(Io& io, SetActorLink& m) {
  io.Field("link", kStruct, m.link);
}

// Sets an entity's velocity.
struct SetActorMotion {
  uint64_t runtime_id = 0;
  Vec3 velocity{};
  uint64_t tick = 0;
};

template <typename Io>
void Describe(Io& io, SetActorMotion& m) {
  io.Field("runtime_id", kRuntimeId, m.runtime_id);
  io.Field("velocity", kVec3, m.velocity);
  io.Field("tick", kVarU64, m.tick);
}

// Replaces the listed attributes, by name.
struct UpdateAttributes {
  uint64_t runtime_id = 0;
  List<Attribute> attributes;
  uint64_t tick = 0;
};

template <typename Io>
void Describe(Io& io, UpdateAttributes& m) {
  io.Field("runtime_id", kRuntimeId, m.runtime_id);
  io.Field("attributes", kList, m.attributes);
  io.Field("tick", kVarU64, m.tick);
}

// An entity picks up an item. This does not remove the item; a RemoveActor does.
struct TakeItemActor {
  uint64_t item_runtime_id = 0;
  uint64_t taker_runtime_id = 0;
};

template <typename Io>
void Describe(Io& io, TakeItemActor& m) {
  io.Field("item_runtime_id", kRuntimeId, m.item_runtime_id);
  io.Field("taker_runtime_id", kRelatedRuntimeId, m.taker_runtime_id);
}

// Sets the block that an entity sits on, if any.
struct SetPassengerOfBlock {
  int64_t unique_id = 0;
  std::optional<BlockSeat> block_seat;
};

template <typename Io>
void Describe(Io& io, SetPassengerOfBlock& m) {
  io.Field("unique_id", kUniqueId, m.unique_id);
  io.Field("block_seat", OptionalOf{kStruct}, m.block_seat);
}

// Sets an entity's position and rotation. An angle counts 256ths of a turn.
struct MoveActorAbsolute {
  uint64_t runtime_id = 0;
  // 1: on the ground. 2: a teleport. 4: move even a local entity. 8: force completion. The game's
  // server sets spare bits too.
  uint8_t flags = 0;
  Vec3 position{};  // A player's is at the height of the eyes.
  uint8_t pitch = 0;
  uint8_t yaw = 0;
  uint8_t head_yaw = 0;
};

template <typename Io>
void Describe(Io& io, MoveActorAbsolute& m) {
  io.Field("runtime_id", kRuntimeId, m.runtime_id);
  io.Field("flags", kU8, m.flags);
  io.Field("position", kVec3, m.position);
  io.Field("pitch", kU8, m.pitch);
  io.Field("yaw", kU8, m.yaw);
  io.Field("head_yaw", kU8, m.head_yaw);
}

// Sets parts of an entity's position and rotation. Its values are absolute, despite the name, and
// an absent one is unchanged. An angle counts 256ths of a turn.
struct MoveActorDelta {
  uint64_t runtime_id = 0;
  // Only before kWithRepeatedType. Bits 0 to 5 say which values follow. 0x40: on the ground. 0x80:
  // a teleport. 0x100: move even a local entity.
  uint16_t flags = 0;
  std::optional<float> x;
  std::optional<float> y;
  std::optional<float> z;
  std::optional<uint8_t> pitch;
  std::optional<uint8_t> yaw;
  std::optional<uint8_t> head_yaw;
  bool on_ground = false;  // From kWithRepeatedType on, these four stand in for `flags`.
  bool force_move = false;
  bool force_move_local = false;
  bool force_completion = false;
  uint64_t lerp_ticks = 0;
};

template <typename Io>
void Describe(Io& io, MoveActorDelta& m) {
  io.Field("runtime_id", kRuntimeId, m.runtime_id);
  const bool flagged = !io.Since(kWithRepeatedType);
  if (flagged) io.Field("flags", kU16, m.flags);
  const auto part = [&](std::string_view name, const auto& coding, auto& value, int bit) {
    if (!flagged) {
      io.Field(name, OptionalOf{coding}, value);
      return;
    }
    const bool present = (m.flags >> bit & 1) != 0;
    io.Maybe(name, coding, value, present);
    io.Require(present || !value, "a value is given, but its bit in `flags` is not set");
  };
  part("x", kF32, m.x, 0);
  part("y", kF32, m.y, 1);
  part("z", kF32, m.z, 2);
  part("pitch", kU8, m.pitch, 3);
  part("yaw", kU8, m.yaw, 4);
  part("head_yaw", kU8, m.head_yaw, 5);
  if (flagged) return;
  io.Field("on_ground", kBool, m.on_ground);
  io.Field("force_move", kBool, m.force_move);
  io.Field("force_move_local", kBool, m.force_move_local);
  io.Field("force_completion", kBool, m.force_completion);
  if (io.Since(kWithLerpTicks)) io.Field("lerp_ticks", kVarU64, m.lerp_ticks);
}

// Why a player was teleported.
struct Teleport {
  int32_t cause = 0;
  int32_t source_type = 0;
};

template <typename Io>
void Describe(Io& io, Teleport& m) {
  io.Field("cause", kI32, m.cause);
  io.Field("source_type", kI32, m.source_type);
}

// Sets a player's position and rotation.
struct MovePlayer {
  uint64_t runtime_id = 0;
  Vec3 position{};  // At the height of the eyes, 1.62 above the feet.
  float pitch = 0;
  float yaw = 0;
  float head_yaw = 0;
  uint8_t mode = 0;  // 0 a normal move, 1 a reset, 2 a teleport, 3 only a turn.
  bool on_ground = false;
  uint64_t vehicle_runtime_id = 0;   // What the player rides.
  std::optional<Teleport> teleport;  // Before kWithRepeatedType, it is there exactly in mode 2.
  uint64_t tick = 0;
};

template <typename Io>
void Describe(Io& io, MovePlayer& m) {
  io.Field("runtime_id", kRuntimeId, m.runtime_id);
  io.Field("position", kVec3, m.position);
  io.Field("pitch", kF32, m.pitch);
  io.Field("yaw", kF32, m.yaw);
  io.Field("head_yaw", kF32, m.head_yaw);
  io.Field("mode", kU8, m.mode);
  io.Field("on_ground", kBool, m.on_ground);
  io.Field("vehicle_runtime_id", kVarU64, m.vehicle_runtime_id);
  constexpr uint8_t kTeleportMode = 2;
  if (io.Since(kWithRepeatedType)) {
    io.Field("teleport", OptionalOf{kStruct}, m.teleport);
  } else {
    io.Maybe("teleport", kStruct, m.teleport, m.mode == kTeleportMode);
  }
  io.Field("tick", kVarU64, m.tick);
}

}  // namespace wiretape::bedrock
