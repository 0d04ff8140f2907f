// Handles for the fields that Beta's state and rules read.
#pragma once

#include <optional>
#include <variant>

#include "core/beta/codec.h"
#include "core/minecraft/entity_fields.h"

namespace wiretape::beta {

using minecraft::AxesFields;
using minecraft::FacingFields;
using minecraft::MetadataFields;

// The server's login, which names the player, or a respawn, which does not.
struct DimensionFields {
  schema::OptionalField player;
  schema::Field dimension;
};

// Where the player is, from either end.
struct PlayerFields {
  AxesFields feet;
  schema::Field eye_y;
  std::optional<FacingFields> facing;
};

// A spawn, or a change to an entity. Each has those of these fields that it sets.
struct EntityFields {
  schema::Field entity;
  schema::OptionalField type;
  std::optional<AxesFields> position;
  std::optional<AxesFields> delta;
  std::optional<AxesFields> velocity;
  schema::OptionalField thrown_velocity;  // A tuple, which only a thrown object has.
  std::optional<FacingFields> facing;
  std::optional<MetadataFields> metadata;
  schema::OptionalField vehicle;
};

using PacketFields = std::variant<std::monostate, DimensionFields, PlayerFields, EntityFields>;

// Makes the handles of one packet type, when its layout is loaded.
PacketFields BindPacket(Id id, bool from_client, schema::Binder& fields);

// Null if the packet's fields are of another sort. The message must be decoded.
template <typename Fields>
const Fields* FieldsOf(const Message& message) {
  return std::get_if<Fields>(static_cast<const PacketFields*>(message.type->handles));
}

}  // namespace wiretape::beta
