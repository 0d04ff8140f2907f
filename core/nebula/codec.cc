#include "core/nebula/codec.h"

#include <array>
#include <string_view>

#include "core/nebula/messages.h"
#include "core/wire/layout_of.h"

namespace wiretape::nebula {
namespace {

// A direction between two roles, as one bit of a set.
constexpr uint16_t Path(Role from, Role to) {
  return 1 << (4 * static_cast<int>(from) + static_cast<int>(to));
}

constexpr uint16_t kClientToGateway = Path(Role::kClient, Role::kGateway);
constexpr uint16_t kGatewayToClient = Path(Role::kGateway, Role::kClient);
constexpr uint16_t kGatewayToWorker = Path(Role::kGateway, Role::kWorker);
constexpr uint16_t kWorkerToGateway = Path(Role::kWorker, Role::kGateway);
constexpr uint16_t kWorkerToWorker = Path(Role::kWorker, Role::kWorker);
constexpr uint16_t kUp = kClientToGateway | kGatewayToWorker;
constexpr uint16_t kDown = kWorkerToGateway | kGatewayToClient;

struct Row {
  Id id;
  std::string_view name;
  const Layout* layout;
  uint16_t paths;  // The directions in which a real peer sends it.
  int since = kOldestVersion;
  int layout_until = kNewestVersion;  // Later versions changed it, and it is opaque there.
};

constexpr auto kRows = std::to_array<Row>({
    {Id::kHello, "Hello", &kLayoutOf<Hello>,
     kClientToGateway | kGatewayToWorker | kWorkerToGateway | kWorkerToWorker},
    {Id::kWelcome, "Welcome", &kLayoutOf<Welcome>, kGatewayToClient},
    {Id::kPing, "Ping", &kLayoutOf<Ping>, kClientToGateway | kGatewayToWorker | kWorkerToWorker},
    {Id::kPong, "Pong", &kLayoutOf<Pong>, kGatewayToClient | kWorkerToGateway | kWorkerToWorker},
    {Id::kJoinStatus, "JoinStatus", &kLayoutOf<JoinStatus>, kGatewayToClient},
    {Id::kJoinRejected, "JoinRejected", &kLayoutOf<JoinRejected>, kGatewayToClient},
    {Id::kGatewayDraining, "GatewayDraining", &kLayoutOf<Draining>, kGatewayToClient},
    {Id::kSessionReplaced, "SessionReplaced", &kLayoutOf<Replaced>, kGatewayToClient},
    {Id::kKicked, "Kicked", &kLayoutOf<Kicked>, kGatewayToClient, kWithKicks},
    {Id::kEntitySpawn, "EntitySpawn", &kLayoutOf<Spawn>, kDown},
    {Id::kEntityDespawn, "EntityDespawn", &kLayoutOf<Despawn>, kDown},
    {Id::kEntityVars, "EntityVars", &kLayoutOf<Vars>, kDown},
    {Id::kEntityRpc, "EntityRpc", &kLayoutOf<Rpc>, kDown},
    {Id::kWorldState, "WorldState", &kLayoutOf<StateBatch>, kDown, kOldestVersion, 29},
    {Id::kOwnerState, "OwnerState", &kLayoutOf<OwnerState>, kDown, kOldestVersion, 28},
    {Id::kContainerOwnership, "ContainerOwnership", &kLayoutOf<Ownership>, kGatewayToClient,
     kOldestVersion, 26},
    {Id::kEntityState, "EntityState", &kLayoutOf<Sync>, kDown},
    {Id::kBatch, "Batch", &kLayoutOf<Batch>, kGatewayToClient},
    {Id::kInstancePrepare, "InstancePrepare", &kLayoutOf<Instance>, kDown | kWorkerToWorker,
     kOldestVersion, 27},
    {Id::kClientInput, "ClientInput", &kLayoutOf<Input>, kUp},
    {Id::kServerRpc, "ServerRpc", &kLayoutOf<Rpc>, kUp | kWorkerToWorker},
    {Id::kInstanceReady, "InstanceReady", &kLayoutOf<Instance>, kUp | kWorkerToWorker,
     kOldestVersion, 27},
    {Id::kClientFocusHint, "ClientFocusHint", &kLayoutOf<FocusHint>, kClientToGateway},
    {Id::kGoodbye, "Goodbye", &kLayoutOf<Goodbye>, kClientToGateway, kWithKicks},
    {Id::kDriveInput, "DriveInput", &kLayoutOf<DriveInput>, kUp | kWorkerToWorker, kWithDrivers},
    {Id::kSpawnPlayer, "SpawnPlayer", &kLayoutOf<SpawnPlayer>, kGatewayToWorker},
    {Id::kDespawnPlayer, "DespawnPlayer", &kLayoutOf<DespawnPlayer>,
     kGatewayToWorker | kWorkerToWorker},
    {Id::kEndSession, "EndSession", &kLayoutOf<EndSession>, kWorkerToGateway},
    {Id::kInterestSubscribe, "InterestSubscribe", &kLayoutOf<Subscribe>, kGatewayToWorker},
    {Id::kInterestResync, "InterestResync", &kLayoutOf<Resync>, kWorkerToGateway},
    {Id::kEntityRedirect, "EntityRedirect", &kLayoutOf<Redirect>, kWorkerToGateway},
    {Id::kEntityForget, "EntityForget", &kLayoutOf<Forget>, kWorkerToGateway},
    {Id::kSyncAudience, "SyncAudience", &kLayoutOf<Audience>, kWorkerToGateway, kWithAudiences},
    {Id::kEntityMaps, "EntityMaps", &kLayoutOf<Maps>, kDown, kWithMaps},
    {Id::kKickPlayer, "KickPlayer", &kLayoutOf<KickPlayer>, kWorkerToGateway, kWithKicks},
    {Id::kGhostSpawn, "GhostSpawn", &kLayoutOf<Spawn>, kWorkerToWorker},
    {Id::kGhostState, "GhostState", &kLayoutOf<StateBatch>, kWorkerToWorker, kOldestVersion, 29},
    {Id::kGhostVars, "GhostVars", &kLayoutOf<Vars>, kWorkerToWorker},
    {Id::kGhostDespawn, "GhostDespawn", &kLayoutOf<Despawn>, kWorkerToWorker},
    {Id::kAuthorityTransfer, "AuthorityTransfer", &kLayoutOf<Transfer>, kWorkerToWorker},
    {Id::kForwardInput, "ForwardInput", &kLayoutOf<Input>, kWorkerToWorker},
    {Id::kAuthorityRpc, "AuthorityRpc", &kLayoutOf<Call>, kWorkerToWorker},
    {Id::kGhostSyncState, "GhostSyncState", &kLayoutOf<Sync>, kWorkerToWorker},
    {Id::kWorkerMessage, "WorkerMessage", &kLayoutOf<WorkerMessage>, kWorkerToWorker},
    {Id::kAuthorityRpcReply, "AuthorityRpcReply", &kLayoutOf<CallReply>, kWorkerToWorker},
    {Id::kGhostMaps, "GhostMaps", &kLayoutOf<Maps>, kWorkerToWorker, kWithMaps},
});

const Row* FindRow(Id id) {
  static constexpr auto kById = [] {
    std::array<const Row*, 256> by_id{};
    for (const Row& row : kRows) by_id[static_cast<uint8_t>(row.id)] = &row;
    return by_id;
  }();
  return kById[static_cast<uint8_t>(id)];
}

MessageMark MarkOfMessage(Id id) {
  switch (id) {
    case Id::kHello:
    case Id::kWelcome:
      return MessageMark::kHello;
    case Id::kEntitySpawn:
    case Id::kGhostSpawn:
      return MessageMark::kSpawn;
    case Id::kAuthorityTransfer:
    case Id::kEntityRedirect:
      return MessageMark::kTransfer;
    case Id::kSyncAudience:
      return MessageMark::kAttach;
    case Id::kEntityDespawn:
    case Id::kGhostDespawn:
    case Id::kEntityForget:
      return MessageMark::kRemove;
    default:
      return MessageMark::kNone;
  }
}

Codec::Traits MakeTraits() {
  Codec::Traits traits{.name = kProtocol,
                       .roles = {Name(Role::kWorker), Name(Role::kGateway), Name(Role::kClient)},
                       .reference_version = kReferenceVersion,
                       .keeps_tail = true};
  for (int version = kOldestVersion; version <= kNewestVersion; ++version) {
    traits.versions.push_back(version);
  }
  return traits;
}

class NebulaCodec : public Codec {
 public:
  NebulaCodec() : Codec(MakeTraits()) {
    for (int version = kOldestVersion; version <= kReferenceVersion; ++version)
      catalogs_[version - kOldestVersion].has_every_id = true;
    for (const Row& row : kRows) {
      const auto id = static_cast<uint8_t>(row.id);
      for (int version = row.since; version <= kNewestVersion; ++version) {
        catalogs_[version - kOldestVersion].Add(
            {.id = id,
             .name = row.name,
             .layout = version <= row.layout_until ? row.layout : nullptr,
             .kind = id,
             .mark = MarkOfMessage(row.id)});
      }
    }
  }

  const Catalog* CatalogFor(Context context) const override {
    const bool known = context.version >= kOldestVersion && context.version <= kNewestVersion;
    return known ? &catalogs_[context.version - kOldestVersion] : nullptr;
  }

  // Servers refuse a peer of another version, so only a gateway and its clients ever differ.
  bool PromisesTolerance(const MessageType& type, int writer, int reader) const override {
    const uint16_t paths = FindRow(static_cast<Id>(type.id))->paths;
    return ((paths & kGatewayToClient) != 0 && GatewayAccepts(writer, reader)) ||
           ((paths & kClientToGateway) != 0 && GatewayAccepts(reader, writer));
  }

 private:
  std::array<Catalog, kNewestVersion - kOldestVersion + 1> catalogs_;
};

}  // namespace

const Codec& GetCodec() {
  static const NebulaCodec kCodec;
  return kCodec;
}

bool MayTravel(Id id, Role from, Role to) {
  const Row* row = FindRow(id);
  return row != nullptr && (row->paths & Path(from, to)) != 0;
}

std::optional<int> FirstVersionWith(Id id) {
  const Row* row = FindRow(id);
  return row != nullptr ? std::optional(row->since) : std::nullopt;
}

}  // namespace wiretape::nebula
