// The effects of the packets that Java Edition has kept from Beta.
#pragma once

#include <cstdint>
#include <optional>

#include "core/codec/message.h"
#include "core/minecraft/entity_fields.h"
#include "replayer/minecraft/world.h"

namespace wiretape::minecraft {

// The vehicle that attach_entity names to make the rider dismount.
constexpr int64_t kNoVehicle = -1;

// Applies a spawn, and gives null at the limit of entities. If the packet has no `type`, because it
// spawns only one sort of entity, its name serves as the type.
inline Entity* Spawn(World& world, const Message& message, int64_t id,
                     const std::optional<schema::View>& type) {
  return world.Spawn(id, id, type ? Value(type->integer()) : Value(message.name()));
}

// Sets the yaw and the pitch, if the packet has them.
inline void Turn(Entity& entity, const std::optional<FacingFields>& fields, schema::View packet) {
  if (!fields) return;
  const Facing facing = fields->Read(packet);
  entity.yaw = facing.yaw;
  entity.pitch = facing.pitch;
}

// Applies attach_entity. The rider leaves its vehicle even if the new one is unknown.
inline void Attach(World& world, const Entity& rider, int64_t vehicle) {
  world.Unseat(rider.handle);
  if (vehicle == kNoVehicle) return;
  const Entity* live_vehicle = world.Touch(vehicle);
  if (live_vehicle != nullptr) world.Seat(rider.handle, vehicle);
}

// Sets the indices that the packet lists, and keeps the others.
inline void SetMetadata(World& world, Entity& entity, const MetadataFields& fields,
                        schema::View packet) {
  fields.ForEach(packet, [&](const MetadataEntry& entry) {
    world.SetMetadata(entity, entry.index, entry.type, [&] { return entry.value.Show(); });
  });
}

}  // namespace wiretape::minecraft
