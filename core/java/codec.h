// Minecraft Java Edition. Read a decoded packet with minecraft::FieldsOf.
#pragma once

#include "core/codec.h"

namespace wiretape::java {

constexpr std::string_view kProtocol = "java";

constexpr int kWithConfiguration = 764;

// What a packet is, whatever its id.
enum class Kind : uint8_t {
  kOther,
  kHandshake,
  kCompress,
  kReconfigure,
  kCredential,
  kBundleDelimiter,
  kLogin,
  kRespawn,
  kSpawnEntity,
  kSpawnEntityLiving,
  kNamedEntitySpawn,
  kSpawnEntityPainting,
  kSpawnEntityExperienceOrb,
  kSpawnEntityWeather,
  kEntityDestroy,
  kEntityMetadata,
  kSetPassengers,
  kAttachEntity,
  kEntityVelocity,
  kEntity,
  kRelEntityMove,
  kEntityLook,
  kEntityMoveLook,
  kEntityTeleport,
  kSyncEntityPosition,
  kMoveMinecart,
  kEntityHeadRotation,
  kEntityStatus,
  kCollect,
};

inline Kind KindOf(const MessageType* type) {
  return type != nullptr ? static_cast<Kind>(type->kind) : Kind::kOther;
}

// Each numbers its metadata after the one before.
enum class Lineage : uint8_t { kEntity, kLiving, kPlayer };

struct IndexInfo {
  std::string_view name;
  std::string_view type;  // Empty if it cannot be relied on.
};

// Empty for an index that belongs to no class up to `lineage`.
IndexInfo DescribeIndex(int version, Lineage lineage, int64_t index);

bool IsPlayerType(int version, int64_t entity_type);

const Codec& GetCodec();

}  // namespace wiretape::java
