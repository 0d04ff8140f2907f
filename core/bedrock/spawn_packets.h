// The packets that create and remove entities.
#pragma once

#include "core/bedrock/actor_data.h"
#include "core/bedrock/structures.h"

namespace wiretape::bedrock {

struct AddActor {
  int64_t unique_id = 0;
  uint64_t runtime_id = 0;
  std::string_view actor_type;
  Vec3 position{};
  Vec3 velocity{};
  float pitch = 0;
  float yaw = 0;
  float head_yaw = 0;
  float body_yaw = 0;
  List<SpawnAttribute> attributes;
  List<DataEntry> data;
  Properties properties;
  List<ActorLink> links;
  std::optional<BlockSeat> block_seat;
};

template <typename Io>
void Describe(Io& io, AddActor& m) {
  io.Field("unique_id", kUniqueId, m.unique_id);
  io.Field("runtime_id", kRuntimeId, m.runtime_id);
  io.Field("actor_type", kIdentifier, m.actor_type);
  io.Field("position", kVec3, m.position);
  io.Field("velocity", kVec3, m.velocity);
  io.Field("pitch", kF32, m.pitch);
  io.Field("yaw", kF32, m.yaw);
  io.Field("head_yaw", kF32, m.head_yaw);
  io.Field("body_yaw", kF32, m.body_yaw);
  io.Field("attributes", kList, m.attributes);
  io.Field("data", kList, m.data);
  io.Field("properties", kStruct, m.properties);
  io.Field("links", kList, m.links);
  if (io.Since(kWithBlockSeats)) io.Field("block_seat", OptionalOf{kStruct}, m.block_seat);
}

struct AddPlayer {
  ByteView uuid;
  std::string_view name;
  uint64_t runtime_id = 0;
  std::string_view platform_chat_id;
  Vec3 position{};
  Vec3 velocity{};
  float pitch = 0;
  float yaw = 0;
  float head_yaw = 0;
  Item item;
  int32_t game_mode = 0;
  List<DataEntry> data;
  Properties properties;
  int64_t unique_id = 0;
  uint8_t permission = 0;
  uint8_t command_permission = 0;
  List<AbilityLayer> ability_layers;
  List<ActorLink> links;
  std::optional<BlockSeat> block_seat;
  std::string_view device_id;
  int32_t platform = 0;
};

template <typename Io>
void Describe(Io& io, AddPlayer& m) {
  io.Field("uuid", kUuid, m.uuid);
  io.Field("name", kString, m.name);
  io.Field("runtime_id", kRuntimeId, m.runtime_id);
  io.Field("platform_chat_id", kString, m.platform_chat_id);
  io.Field("position", kVec3, m.position);
  io.Field("velocity", kVec3, m.velocity);
  io.Field("pitch", kF32, m.pitch);
  io.Field("yaw", kF32, m.yaw);
  io.Field("head_yaw", kF32, m.head_yaw);
  io.Field("item", kStruct, m.item);
  io.Field("game_mode", kVarI32, m.game_mode);
  io.Field("data", kList, m.data);
  io.Field("properties", kStruct, m.properties);
  io.Field("unique_id", kFixedUniqueId, m.unique_id);
  io.Field("permission", kU8, m.permission);
  io.Field("command_permission", kU8, m.command_permission);
  io.Field("ability_layers", kList, m.ability_layers);
  io.Field("links", kList, m.links);
  if (io.Since(kWithBlockSeats)) io.Field("block_seat", OptionalOf{kStruct}, m.block_seat);
  io.Field("device_id", kString, m.device_id);
  io.Field("platform", kI32, m.platform);
}

struct AddItemActor {
  int64_t unique_id = 0;
  uint64_t runtime_id = 0;
  Item item;
  Vec3 position{};
  Vec3 velocity{};
  List<DataEntry> data;
  bool from_fishing = false;
};

template <typename Io>
void Describe(Io& io, AddItemActor& m) {
  io.Field("unique_id", kUniqueId, m.unique_id);
  io.Field("runtime_id", kRuntimeId, m.runtime_id);
  io.Field("item", kStruct, m.item);
  io.Field("position", kVec3, m.position);
  io.Field("velocity", kVec3, m.velocity);
  io.Field("data", kList, m.data);
  io.Field("from_fishing", kBool, m.from_fishing);
}

struct AddPainting {
  int64_t unique_id = 0;
  uint64_t runtime_id = 0;
  Vec3 position{};
  int32_t direction = 0;
  std::string_view motif;
};

template <typename Io>
void Describe(Io& io, AddPainting& m) {
  io.Field("unique_id", kUniqueId, m.unique_id);
  io.Field("runtime_id", kRuntimeId, m.runtime_id);
  io.Field("position", kVec3, m.position);
  io.Field("direction", kVarI32, m.direction);
  io.Field("motif", kIdentifier, m.motif);
}

// Creates the local player. What follows the dimension changes in most releases.
struct StartGame {
  int64_t unique_id = 0;
  uint64_t runtime_id = 0;
  int32_t game_mode = 0;
  Vec3 position{};
  float pitch = 0;
  float yaw = 0;
  uint64_t seed = 0;
  int16_t biome_type = 0;
  std::string_view biome_name;
  int32_t dimension = 0;
  ByteView rest;
};

template <typename Io>
void Describe(Io& io, StartGame& m) {
  io.Field("unique_id", kUniqueId, m.unique_id);
  io.Field("runtime_id", kRuntimeId, m.runtime_id);
  io.Field("game_mode", kVarI32, m.game_mode);
  io.Field("position", kVec3, m.position);
  io.Field("pitch", kF32, m.pitch);
  io.Field("yaw", kF32, m.yaw);
  io.Field("seed", MarkAs<Mark::kPersonal>(kU64), m.seed);
  io.Field("biome_type", kI16, m.biome_type);
  io.Field("biome_name", kString, m.biome_name);
  io.Field("dimension", kVarI32, m.dimension);
  io.Field("rest", kRest, m.rest);
}

struct RemoveActor {
  int64_t unique_id = 0;
};

template <typename Io>
void Describe(Io& io, RemoveActor& m) {
  io.Field("unique_id", kUniqueId, m.unique_id);
}

// Removes every entity but the local player.
struct ChangeDimension {
  int32_t dimension = 0;
  Vec3 position{};
  bool respawn = false;
  std::optional<uint32_t> loading_screen_id;
};

template <typename Io>
void Describe(Io& io, ChangeDimension& m) {
  io.Field("dimension", kVarI32, m.dimension);
  io.Field("position", kVec3, m.position);
  io.Field("respawn", kBool, m.respawn);
  if (io.Since(kWithAngularVelocity))
    io.Field("loading_screen_id", OptionalOf{kU32}, m.loading_screen_id);
}

}  // namespace wiretape::bedrock
