// Nebula's message ids, roles and versions.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/codec/message.h"

namespace wiretape::nebula {

constexpr std::string_view kProtocol = "nebula";

constexpr int kOldestVersion = 18;
constexpr int kReferenceVersion = 25;  // For where the user names none.
constexpr int kNewestVersion = 33;

// The versions that changed a layout.
constexpr int kWithCrossing = 19;
constexpr int kWithAudiences = 20;
constexpr int kWithMaps = 21;
constexpr int kWithClaims = 22;
constexpr int kWithKicks = 23;
constexpr int kWithDormancy = 24;
constexpr int kWithDrivers = 25;
constexpr int kWithMarkers = 26;
constexpr int kWithInstancePoses = 27;
constexpr int kWithPortals = 28;
constexpr int kWithEvents = 29;
constexpr int kWithSpin = 30;
constexpr int kWithDroppedTicks = 31;
constexpr int kWithFarClasses = 32;
constexpr int kWithRequests = 33;

// The first byte of each message.
enum class Id : uint8_t {
  kHello = 1,
  kWelcome,
  kPing,
  kPong,
  kJoinStatus,
  kJoinRejected,
  kGatewayDraining,
  kSessionReplaced,
  kKicked,
  kEntitySpawn,
  kEntityDespawn,
  kEntityVars,
  kEntityRpc,
  kWorldState,
  kOwnerState,
  kContainerOwnership,
  kEntityState,
  kBatch,
  kInstancePrepare,
  kClientInput,
  kServerRpc,
  kInstanceReady,
  kClientFocusHint,
  kGoodbye,
  kDriveInput,
  kFarEntities,
  kPortals,
  kPortalLinks,
  kPortalWarm,
  kSpawnPlayer,
  kDespawnPlayer,
  kEndSession,
  kInterestSubscribe,
  kInterestResync,
  kEntityRedirect,
  kEntityForget,
  kSyncAudience,
  kEntityMaps,
  kKickPlayer,
  kGhostSpawn,
  kGhostState,
  kGhostVars,
  kGhostDespawn,
  kAuthorityTransfer,
  kForwardInput,
  kAuthorityRpc,
  kGhostSyncState,
  kWorkerMessage,
  kAuthorityRpcReply,
  kGhostMaps,
  kPortalAdjacency,
  kPortalHandoff,
  kFarPoses,
  kClientRequest,
  kClientRequestRouted,
  kClientRequestReply,
};

inline Id IdOf(const Message& message) { return static_cast<Id>(message.header); }

// Workers simulate the world, and gateways relay between them and the clients. Numbered as in
// Hello.
enum class Role : uint8_t { kUnknown, kClient, kGateway, kWorker };

// The role as links spell it. An unknown role has the empty name, and an unknown name gives
// kUnknown.
std::string_view Name(Role role);
Role RoleNamed(std::string_view name);

// Whether a gateway of one version lets in a client of another.
bool GatewayAccepts(int gateway, int client);

// A worker's name is its index. One that a capture names by address has none.
std::optional<uint16_t> WorkerIndex(std::string_view name);

// A net id starts with the index of the worker that made it.
constexpr uint16_t CreatorOf(EntityId net_id) { return net_id >> 48; }

}  // namespace wiretape::nebula
