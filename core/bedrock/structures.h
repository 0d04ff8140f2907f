// The structures that several packets share.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/base/arena.h"
#include "core/base/bytes.h"
#include "core/bedrock/codings.h"

namespace wiretape::bedrock {

// One value of an entity, of those that its actor type defines.
struct IntProperty {
  uint32_t index = 0;  // Its place in the table that SyncActorProperty sends for the type.
  int32_t value = 0;
};

template <typename Io>
void Describe(Io& io, IntProperty& m) {
  io.Field("index", kVarU32, m.index);
  io.Field("value", kVarI32, m.value);
}

// The same, for a float.
struct FloatProperty {
  uint32_t index = 0;
  float value = 0;
};

template <typename Io>
void Describe(Io& io, FloatProperty& m) {
  io.Field("index", kVarU32, m.index);
  io.Field("value", kF32, m.value);
}

// The properties that a packet sets. Any others keep their values.
struct Properties {
  List<IntProperty> ints;
  List<FloatProperty> floats;
};

template <typename Io>
void Describe(Io& io, Properties& m) {
  io.Field("ints", kList, m.ints);
  io.Field("floats", kList, m.floats);
}

// Seats a rider on a vehicle, in place of any earlier one, or unseats it. Both ids are unique ids.
struct ActorLink {
  int64_t vehicle_id = 0;
  int64_t rider_id = 0;
  uint8_t type = 0;  // 0 unseats the rider, 1 gives it control, and 2 makes it a passenger.
  bool immediate = false;
  bool rider_initiated = false;
  float angular_velocity = 0;
};

template <typename Io>
void Describe(Io& io, ActorLink& m) {
  io.Field("vehicle_id", kUniqueId, m.vehicle_id);
  io.Field("rider_id", kRelatedUniqueId, m.rider_id);
  io.Field("type", kU8, m.type);
  io.Field("immediate", kBool, m.immediate);
  io.Field("rider_initiated", kBool, m.rider_initiated);
  if (io.Since(kWithAngularVelocity)) io.Field("angular_velocity", kF32, m.angular_velocity);
}

// Where and how an entity sits on a block.
struct BlockSeat {
  BlockPos block_pos{};
  Vec3 offset{};
  float rotation = 0;
  float rotation_limit = 0;
  uint8_t emote = 0;  // 0 standing, 1 riding, 2 lying.
};

template <typename Io>
void Describe(Io& io, BlockSeat& m) {
  io.Field("block_pos", kBlockPos, m.block_pos);
  io.Field("offset", kVec3, m.offset);
  io.Field("rotation", kF32, m.rotation);
  io.Field("rotation_limit", kF32, m.rotation_limit);
  io.Field("emote", kU8, m.emote);
}

// A stack of items.
struct Item {
  int32_t network_id = 0;  // The kind of item; 0 for none.
  uint16_t count = 0;
  uint32_t aux = 0;
  std::optional<int32_t> stack_id;
  int64_t block_runtime_id = 0;
  ByteView user_data;  // It holds NBT of another dialect, and is kept as bytes.
};

template <typename Io>
void Describe(Io& io, Item& m) {
  const bool modern = io.Since(kWithRepeatedType);
  if (modern) {
    io.Field("network_id", kI16, m.network_id);
  } else {
    io.Field("network_id", kVarI32, m.network_id);
  }
  if (!modern && m.network_id == 0) return;
  io.Field("count", kU16, m.count);
  io.Field("aux", kVarU32, m.aux);
  io.Field("stack_id", OptionalOf{kVarI32}, m.stack_id);
  if (modern) {
    io.Field("block_runtime_id", kVarU32, m.block_runtime_id);
  } else {
    io.Field("block_runtime_id", kVarI32, m.block_runtime_id);
  }
  io.Field("user_data", kBytes, m.user_data);
}

// An attribute as AddActor gives it: a named number with a range, which the value may well leave.
struct SpawnAttribute {
  std::string_view name;  // Such as "minecraft:health".
  float min = 0;
  float value = 0;
  float max = 0;
};

template <typename Io>
void Describe(Io& io, SpawnAttribute& m) {
  io.Field("name", kIdentifier, m.name);
  io.Field("min", kF32, m.min);
  io.Field("value", kF32, m.value);
  io.Field("max", kF32, m.max);
}

// An adjustment to an Attribute.
struct Modifier {
  std::string_view id;
  std::string_view name;
  float amount = 0;
  int32_t operation = 0;
  int32_t operand = 0;
  bool serializable = false;
};

template <typename Io>
void Describe(Io& io, Modifier& m) {
  io.Field("id", kString, m.id);
  io.Field("name", kString, m.name);
  io.Field("amount", kF32, m.amount);
  io.Field("operation", kI32, m.operation);
  io.Field("operand", kI32, m.operand);
  io.Field("serializable", kBool, m.serializable);
}

// An attribute as UpdateAttributes gives it. Its value comes after the maximum, unlike that of a
// SpawnAttribute.
struct Attribute {
  float min = 0;
  float max = 0;
  float value = 0;
  float default_min = 0;
  float default_max = 0;
  float default_value = 0;
  std::string_view name;  // Such as "minecraft:health".
  List<Modifier> modifiers;
};

template <typename Io>
void Describe(Io& io, Attribute& m) {
  io.Field("min", kF32, m.min);
  io.Field("max", kF32, m.max);
  io.Field("value", kF32, m.value);
  if (io.Since(kWithDefaultRange)) io.Field("default_min", kF32, m.default_min);
  if (io.Since(kWithDefaultRange)) io.Field("default_max", kF32, m.default_max);
  io.Field("default", kF32, m.default_value);
  io.Field("name", kIdentifier, m.name);
  io.Field("modifiers", kList, m.modifiers);
}

// One layer of a player's abilities, with the speeds that go with it.
struct AbilityLayer {
  uint16_t layer = 0;
  uint32_t set = 0;
  uint32_t values = 0;
  float fly_speed = 0;
  float vertical_fly_speed = 0;
  float walk_speed = 0;
};

template <typename Io>
void Describe(Io& io, AbilityLayer& m) {
  io.Field("layer", kU16, m.layer);
  io.Field("set", kU32, m.set);
  io.Field("values", kU32, m.values);
  io.Field("fly_speed", kF32, m.fly_speed);
  if (io.Since(kWithVerticalFlight)) io.Field("vertical_fly_speed", kF32, m.vertical_fly_speed);
  io.Field("walk_speed", kF32, m.walk_speed);
}

}  // namespace wiretape::bedrock
