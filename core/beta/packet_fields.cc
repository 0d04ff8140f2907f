#include "core/beta/packet_fields.h"

namespace wiretape::beta {
namespace {

using schema::Wanted;

EntityFields BindEntity(Id id, schema::Binder& fields) {
  if (id == Id::kCollectItem) return {fields.Required("item_entity_id", Wanted::kInteger)};
  const bool has_position = IsSpawn(id) || id == Id::kEntityTeleport;
  return {.entity = fields.Required("entity_id", Wanted::kInteger),
          .type = fields.Optional("type", Wanted::kInteger),
          .position = has_position ? std::optional(AxesFields(fields, "")) : std::nullopt,
          .delta = AxesFields::IfPresent(fields, "d"),
          .velocity = AxesFields::IfPresent(fields, "v"),
          .thrown_velocity = fields.Optional("velocity", Wanted::kList),
          .facing = FacingFields::IfPresent(fields),
          .metadata = MetadataFields::IfPresent(fields),
          .vehicle = fields.Optional("vehicle_id", Wanted::kInteger)};
}

}  // namespace

PacketFields BindPacket(Id id, bool from_client, schema::Binder& fields) {
  if (id == Id::kPlayerPosition || id == Id::kPlayerPositionLook) {
    return PlayerFields{AxesFields(fields, {"x", "feet_y", "z"}),
                        fields.Required("eye_y", Wanted::kNumber), FacingFields::IfPresent(fields)};
  }
  // Lightning is never removed, so it is not kept.
  if (from_client || id == Id::kLightning) return std::monostate();
  if (id == Id::kLogin || id == Id::kRespawn) {
    return DimensionFields{fields.Optional("entity_id", Wanted::kInteger),
                           fields.Required("dimension", Wanted::kInteger)};
  }
  if (id == Id::kCollectItem || fields.Has("entity_id")) return BindEntity(id, fields);
  return std::monostate();
}

}  // namespace wiretape::beta
