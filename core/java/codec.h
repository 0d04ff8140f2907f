// Minecraft Java Edition. Its layouts are in layouts/; packet_fields.h reads a decoded packet.
#pragma once

#include <cstdint>
#include <string_view>

#include "core/schema/schema_codec.h"

namespace wiretape::java {

constexpr std::string_view kProtocol = "java";

// The first version with a configuration phase between login and play.
constexpr int kWithConfiguration = 764;

// The name of the server in a ReplayMod recording, to whose packets the mod adds some of its own.
constexpr std::string_view kReplayModServer = "replaymod";

// What a packet does, whatever its id.
enum class Kind : uint8_t {
  kOther,

  // These steer the connection.
  kHandshake,
  kCompress,
  kReconfigure,

  // These say which players the client knows of.
  kPlayerInfo,
  kPlayerRemove,

  // From here on they bear on the client's entities.
  kBundleDelimiter,
  kLogin,
  kRespawn,
  kSpawnEntity,
  kSpawnLiving,
  kSpawnPlayer,
  kSpawnOther,
  kRemove,
  kMetadata,
  kPassengers,
  kAttach,
  kVelocity,
  kMove,
  kTeleport,
  kSyncPosition,
  kMoveMinecart,
  kTurnHead,
  kAnimate,
  kCollect,
};

// The type may be null, as that of an unknown packet is.
inline Kind KindOf(const MessageType* type) {
  return type != nullptr ? static_cast<Kind>(type->kind) : Kind::kOther;
}

constexpr bool IsSpawn(Kind kind) {
  return kind >= Kind::kSpawnEntity && kind <= Kind::kSpawnOther;
}

// The one codec, which lasts as long as the program.
const schema::SchemaCodec& GetCodec();

}  // namespace wiretape::java
