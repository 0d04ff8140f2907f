// Handles for the fields that states and rules read, with the differences between versions settled.
//
//   if (const auto* spawn = std::get_if<SpawnFields>(&FieldsOf(message)))
//     Use(spawn->Position(schema::ViewOf(message)));
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>

#include "core/java/codec.h"
#include "core/minecraft/entity_fields.h"

namespace wiretape::java {

using minecraft::AxesFields;
using minecraft::FacingFields;
using minecraft::MetadataFields;
using minecraft::Vector;

// Which world the player is in. One of the three is there.
struct WorldFields {
  schema::OptionalField name;
  schema::OptionalField state;
  schema::Field name_in_state;
  schema::OptionalField dimension;

  // The world's name, or in early versions the dimension's number in decimal.
  std::string Read(schema::View packet) const;
};

// An entity's velocity, in either of its forms.
struct VelocityFields {
  schema::OptionalField velocity;
  bool is_packed = false;  // Else it counts 8000ths of a block a tick.

  // In blocks a tick; zero if it is absent.
  Vector Read(schema::View packet) const;
};

// The packet that starts play: the player's own entity, and its world.
struct LoginFields {
  schema::Field entity;
  WorldFields world;
};

// The packet that brings the player back to life, or into another world.
struct RespawnFields {
  WorldFields world;
  schema::OptionalField copy_metadata;
  int64_t keeps_metadata = 0;  // The bit of `copy_metadata` that says so.
};

// Any packet that creates an entity. Each has those of these fields that it sets.
struct SpawnFields {
  schema::Field entity;
  schema::OptionalField type;
  schema::OptionalField uuid;
  std::optional<AxesFields> position;  // A painting has a `location` instead.
  schema::OptionalField location;
  double position_unit = 1;  // How many of the position's units make a block.
  std::optional<FacingFields> facing;
  schema::OptionalField head_yaw;
  VelocityFields velocity;
  std::optional<MetadataFields> metadata;

  // In blocks.
  Vector Position(schema::View packet) const;
};

// The list of the ids that are removed.
struct RemoveFields {
  schema::Field entities;
};

// A move by a small distance, a turn, both or neither.
struct MoveFields {
  std::optional<AxesFields> delta;
  double delta_unit = 1;  // How many of the delta's units make a block.
  std::optional<FacingFields> facing;
};

// A move to a stated place.
struct TeleportFields {
  AxesFields position;
  double position_unit = 1;
  FacingFields facing;
  std::optional<AxesFields> velocity;
  schema::OptionalField relative;  // Its bits say which of the values are added to the old ones.
  bool sets_delta_base = true;     // Later moves then count from here.
};

// A minecart's path, as a list of steps.
struct MinecartFields {
  schema::Field steps;
  AxesFields position;  // This and the next two are of a step.
  AxesFields velocity;
  FacingFields facing;
};

// Where the head looks, apart from the body.
struct HeadFields {
  schema::Field yaw;
};

// The whole list of those who ride the entity.
struct PassengerFields {
  schema::Field passengers;
};

// What the entity rides, or is leashed to.
struct AttachFields {
  schema::Field vehicle;
  schema::OptionalField is_leash;  // After 1.8 it always is.
};

// A packet about one entity that is already there. One that only animates it has no change.
struct UpdateFields {
  schema::Field entity;
  std::variant<std::monostate, MetadataFields, VelocityFields, MoveFields, TeleportFields,
               MinecartFields, HeadFields, PassengerFields, AttachFields>
      change;
};

// A change to the client's list of players.
struct PlayerInfoFields {
  schema::Field action;
  schema::Field players;
  schema::Field uuid;  // Of a player.

  bool AddsPlayers(schema::View packet) const { return packet[action].Says("add_player"); }
  bool RemovesPlayers(schema::View packet) const { return packet[action].Says("remove_player"); }
  bool UpdatesOnlyLatency(schema::View packet) const {
    return packet[action].SaysOnly("update_latency");
  }
};

// The players who leave that list.
struct PlayerRemoveFields {
  schema::Field uuids;
};

using PacketFields = std::variant<std::monostate, LoginFields, RespawnFields, SpawnFields,
                                  RemoveFields, UpdateFields, PlayerInfoFields, PlayerRemoveFields>;

// Makes the handles of one packet type, when its layout is loaded.
PacketFields BindPacket(Kind kind, int version, schema::Binder& fields);

// The message must be decoded.
inline const PacketFields& FieldsOf(const Message& message) {
  static constexpr PacketFields kNone;
  const void* handles = message.type->handles;
  return handles != nullptr ? *static_cast<const PacketFields*>(handles) : kNone;
}

}  // namespace wiretape::java
