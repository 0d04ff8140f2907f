#include "core/java/packet_fields.h"

#include <string_view>

namespace wiretape::java {
namespace {

using schema::Binder;
using schema::View;
using schema::Wanted;

constexpr int kWithDoubles = 107;
constexpr int kWithKeepFlags = 761;
constexpr int kWithPackedVelocity = 773;

// With doubles for positions, a move counts 4096ths of a block.
constexpr double kDeltaUnit = 4096;

double PositionUnit(int version) { return version < kWithDoubles ? minecraft::kFixedPoint : 1; }

WorldFields BindWorld(Binder& fields) {
  WorldFields world{.name = fields.Optional("world_name", Wanted::kBytes),
                    .state = fields.Optional("world_state", Wanted::kFields)};
  if (world.state.field) {
    world.name_in_state = fields.Inside(*world.state.field).Required("name", Wanted::kBytes);
  } else if (!world.name.field) {
    world.dimension = {fields.Required("dimension", Wanted::kInteger)};
  }
  return world;
}

VelocityFields BindVelocity(int version, Binder& fields) {
  const bool is_packed = version >= kWithPackedVelocity;
  return {fields.Optional("velocity", is_packed ? Wanted::kNative : Wanted::kList), is_packed};
}

SpawnFields BindSpawn(int version, Binder& fields) {
  SpawnFields spawn{.entity = fields.Required("entity_id", Wanted::kInteger),
                    .type = fields.Optional("type", Wanted::kInteger),
                    .position = AxesFields::IfPresent(fields, ""),
                    .position_unit = PositionUnit(version),
                    .facing = FacingFields::IfPresent(fields),
                    // Its name on the wire is a misnomer.
                    .head_yaw = fields.Optional("head_pitch", Wanted::kInteger),
                    .velocity = BindVelocity(version, fields),
                    .metadata = MetadataFields::IfPresent(fields)};
  if (!spawn.position) spawn.location = {fields.Required("location", Wanted::kNative)};
  for (const std::string_view name : {"object_uuid", "entity_uuid", "player_uuid"}) {
    if (fields.Has(name)) spawn.uuid = fields.Optional(name, Wanted::kBytes);
  }
  return spawn;
}

TeleportFields BindTeleport(Kind kind, int version, Binder& fields) {
  const std::optional<AxesFields> velocity = AxesFields::IfPresent(fields, "d");
  return {.position = AxesFields(fields, ""),
          .position_unit = PositionUnit(version),
          .facing = FacingFields(fields),
          .velocity = velocity,
          .relative = fields.Optional("flags", Wanted::kInteger),
          .sets_delta_base = kind == Kind::kSyncPosition || !velocity};
}

MinecartFields BindMinecart(Binder& fields) {
  const schema::Field steps = fields.Required("steps", Wanted::kList);
  Binder step = fields.Inside(steps);
  return {steps, AxesFields(step, ""), AxesFields(step, "v"), FacingFields(step)};
}

decltype(UpdateFields::change) BindChange(Kind kind, int version, Binder& fields) {
  switch (kind) {
    case Kind::kMetadata:
      return MetadataFields(fields);
    case Kind::kVelocity:
      return BindVelocity(version, fields);
    case Kind::kMove:
      return MoveFields{AxesFields::IfPresent(fields, "d_"),
                        version < kWithDoubles ? minecraft::kFixedPoint : kDeltaUnit,
                        FacingFields::IfPresent(fields)};
    case Kind::kTeleport:
    case Kind::kSyncPosition:
      return BindTeleport(kind, version, fields);
    case Kind::kMoveMinecart:
      return BindMinecart(fields);
    case Kind::kTurnHead:
      return HeadFields{fields.Required("head_yaw", Wanted::kInteger)};
    case Kind::kPassengers:
      return PassengerFields{fields.Required("passengers", Wanted::kList)};
    case Kind::kAttach:
      return AttachFields{fields.Required("vehicle_id", Wanted::kInteger),
                          fields.Optional("leash", Wanted::kInteger)};
    default:
      return std::monostate();
  }
}

}  // namespace

std::string WorldFields::Read(View packet) const {
  if (const std::optional<View> inner = packet[state])
    return std::string((*inner)[name_in_state].bytes());
  if (const std::optional<View> text = packet[name]) return std::string(text->bytes());
  return std::to_string(packet[dimension]->integer());
}

Vector VelocityFields::Read(View packet) const {
  const std::optional<View> value = packet[velocity];
  if (!value) return {};
  return minecraft::Scaled(minecraft::VectorOf(*value), is_packed ? 1 : minecraft::kVelocityUnit);
}

Vector SpawnFields::Position(View packet) const {
  if (!position) return minecraft::VectorOf(*packet[location]);
  return minecraft::Scaled(position->Read(packet), position_unit);
}

PacketFields BindPacket(Kind kind, int version, Binder& fields) {
  if (IsSpawn(kind)) return BindSpawn(version, fields);
  switch (kind) {
    case Kind::kPlayerInfo: {
      const schema::Field players = fields.Required("data", Wanted::kList);
      return PlayerInfoFields{fields.Required("action", Wanted::kEnumOrFlags), players,
                              fields.Inside(players).Required("uuid", Wanted::kBytes)};
    }
    case Kind::kPlayerRemove:
      return PlayerRemoveFields{fields.Required("players", Wanted::kList)};
    case Kind::kLogin:
      return LoginFields{fields.Required("entity_id", Wanted::kInteger), BindWorld(fields)};
    case Kind::kRespawn:
      // `copy_metadata` was a bool, until it became flags of which the second means this.
      return RespawnFields{.world = BindWorld(fields),
                           .copy_metadata = fields.Optional("copy_metadata", Wanted::kInteger),
                           .keeps_metadata = version < kWithKeepFlags ? 1 : 2};
    case Kind::kRemove:
      return RemoveFields{fields.Required("entity_ids", Wanted::kList)};
    case Kind::kCollect:
      return UpdateFields{fields.Required("collected_entity_id", Wanted::kInteger)};
    default:
      if (kind < Kind::kMetadata) return std::monostate();
      return UpdateFields{fields.Required("entity_id", Wanted::kInteger),
                          BindChange(kind, version, fields)};
  }
}

}  // namespace wiretape::java
