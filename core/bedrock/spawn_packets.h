// The packets that create and remove entities.
//
// A spawn gives both ids of its entity: the runtime id, which most updates use, and the unique id,
// which removals and links use. The two are unrelated numbers.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/base/arena.h"
#include "core/base/bytes.h"
#include "core/bedrock/actor_data.h"
#include "core/bedrock/structures.h"

namespace wiretape::bedrock {

// Creates any entity but a player, a dropped item or a painting.
struct AddActor {
  int64_t unique_id = 0;
  uint64_t runtime_id = 0;
  std::string_view actor_type;  // Such as "minecraft:boat".
  Vec3 position{};
  Vec3 velocity{};
  float pitch = 0;
  float yaw = 0;
  float head_yaw = 0;
  float body_yaw = 0;
  List<SpawnAttribute> attributes;      // Numbers with a range, such as its health.
  List<DataEntry> data;                 // Its flags, name, size and the like.
  Properties properties;                // Values that its actor type defines.
  List<ActorLink> links;                // Who rides what. The other end may not exist yet.
  std::optional<BlockSeat> block_seat;  // Set if it sits on a block.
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

// Creates another player. The local one comes from StartGame.
struct AddPlayer {
  ByteView uuid;          // The player's id beyond this session.
  std::string_view name;  // The player's name.
  uint64_t runtime_id = 0;
  std::string_view platform_chat_id;
  Vec3 position{};
  Vec3 velocity{};
  float pitch = 0;
  float yaw = 0;
  float head_yaw = 0;
  Item item;  // What the player holds.
  int32_t game_mode = 0;
  List<DataEntry> data;   // Its flags, name, size and the like.
  Properties properties;  // Values that its actor type defines.
  int64_t unique_id = 0;  // Here it has a fixed width, unlike in the other spawns.
  uint8_t permission = 0;
  uint8_t command_permission = 0;
  List<AbilityLayer> ability_layers;
  List<ActorLink> links;                // Who rides what. The other end may not exist yet.
  std::optional<BlockSeat> block_seat;  // Set if the player sits on a block.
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

// Creates an item that lies in the world.
struct AddItemActor {
  int64_t unique_id = 0;
  uint64_t runtime_id = 0;
  Item item;
  Vec3 position{};
  Vec3 velocity{};
  List<DataEntry> data;  // Its flags, name, size and the like.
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

// Creates a painting.
struct AddPainting {
  int64_t unique_id = 0;
  uint64_t runtime_id = 0;
  Vec3 position{};
  int32_t direction = 0;
  std::string_view motif;  // Which picture it shows.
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
  uint64_t seed = 0;  // Of the world. Redaction removes it.
  int16_t biome_type = 0;
  std::string_view biome_name;
  int32_t dimension = 0;  // 0 the overworld, 1 the nether, 2 the end. Others are legal.
  ByteView rest;          // Kept as bytes.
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

// Removes an entity, with every link that it is part of. It may only have left the player's view.
struct RemoveActor {
  int64_t unique_id = 0;
};

template <typename Io>
void Describe(Io& io, RemoveActor& m) {
  io.Field("unique_id", kUniqueId, m.unique_id);
}

// Moves the player to another dimension. Every other entity is gone, without a RemoveActor.
struct ChangeDimension {
  int32_t dimension = 0;  // As in StartGame.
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
