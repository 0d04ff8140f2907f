// Minecraft Beta 1.7.3. Its layouts are in layouts/; packet_fields.h reads a decoded packet.
#pragma once

#include <cstdint>
#include <string_view>

#include "core/schema/schema_codec.h"

namespace wiretape::beta {

constexpr std::string_view kProtocol = "beta";
constexpr int kOnlyVersion = 14;

// What a riding client sends for both of its heights.
constexpr double kRidingHeight = -999;

// The packets that bear on entities.
enum class Id : uint8_t {
  kLogin = 0x01,
  kHandshake = 0x02,
  kRespawn = 0x09,
  kPlayerPosition = 0x0b,
  kPlayerPositionLook = 0x0d,
  kSpawnPlayer = 0x14,
  kSpawnItem = 0x15,
  kCollectItem = 0x16,
  kSpawnObject = 0x17,
  kSpawnMob = 0x18,
  kSpawnPainting = 0x19,
  kEntityVelocity = 0x1c,
  kDestroyEntity = 0x1d,
  kEntityMove = 0x1f,
  kEntityLook = 0x20,
  kEntityMoveLook = 0x21,
  kEntityTeleport = 0x22,
  kAttachEntity = 0x27,
  kEntityMetadata = 0x28,
  kLightning = 0x47,
};

// Any other packet gives a value that has no name here.
inline Id IdOf(const Message& message) { return static_cast<Id>(message.header); }

// Whether the packet creates an entity that stays until it is removed.
constexpr bool IsSpawn(Id id) {
  return id == Id::kSpawnPlayer || id == Id::kSpawnItem || id == Id::kSpawnObject ||
         id == Id::kSpawnMob || id == Id::kSpawnPainting;
}

// The one codec, which lasts as long as the program.
const schema::SchemaCodec& GetCodec();

}  // namespace wiretape::beta
