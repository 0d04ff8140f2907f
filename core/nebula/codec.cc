#include "core/nebula/codec.h"

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "core/nebula/layout_printer.h"
#include "core/nebula/meanings.h"
#include "core/nebula/messages.h"
#include "core/nebula/players.h"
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

// What can be done with one struct.
struct Body {
  const Layout* layout;
  std::string (*print)(int version);
};

template <typename T>
constexpr Body kBody = {&kLayoutOf<T>, PrintLayoutOf<T>};

struct Row {
  Id id;
  std::string_view name;
  Body body;
  uint16_t paths;  // The directions in which a real peer sends it.
  int since = kOldestVersion;
};

constexpr auto kRows = std::to_array<Row>({
    {Id::kHello, "Hello", kBody<Hello>,
     kClientToGateway | kGatewayToWorker | kWorkerToGateway | kWorkerToWorker},
    {Id::kWelcome, "Welcome", kBody<Welcome>, kGatewayToClient},
    {Id::kPing, "Ping", kBody<Ping>, kClientToGateway | kGatewayToWorker | kWorkerToWorker},
    {Id::kPong, "Pong", kBody<Pong>, kGatewayToClient | kWorkerToGateway | kWorkerToWorker},
    {Id::kJoinStatus, "JoinStatus", kBody<JoinStatus>, kGatewayToClient},
    {Id::kJoinRejected, "JoinRejected", kBody<JoinRejected>, kGatewayToClient},
    {Id::kGatewayDraining, "GatewayDraining", kBody<Draining>, kGatewayToClient},
    {Id::kSessionReplaced, "SessionReplaced", kBody<Replaced>, kGatewayToClient},
    {Id::kKicked, "Kicked", kBody<Kicked>, kGatewayToClient, kWithKicks},
    {Id::kEntitySpawn, "EntitySpawn", kBody<Spawn>, kDown},
    {Id::kEntityDespawn, "EntityDespawn", kBody<Despawn>, kDown},
    {Id::kEntityVars, "EntityVars", kBody<Vars>, kDown},
    {Id::kEntityRpc, "EntityRpc", kBody<Rpc>, kDown},
    {Id::kWorldState, "WorldState", kBody<StateBatch>, kDown},
    {Id::kOwnerState, "OwnerState", kBody<OwnerState>, kDown},
    {Id::kContainerOwnership, "ContainerOwnership", kBody<Ownership>, kGatewayToClient},
    {Id::kEntityState, "EntityState", kBody<Sync>, kDown},
    {Id::kBatch, "Batch", kBody<Batch>, kGatewayToClient},
    {Id::kInstancePrepare, "InstancePrepare", kBody<Instance>, kDown | kWorkerToWorker},
    {Id::kClientInput, "ClientInput", kBody<Input>, kUp},
    {Id::kServerRpc, "ServerRpc", kBody<Rpc>, kUp | kWorkerToWorker},
    {Id::kInstanceReady, "InstanceReady", kBody<Instance>, kUp | kWorkerToWorker},
    {Id::kClientFocusHint, "ClientFocusHint", kBody<FocusHint>, kClientToGateway},
    {Id::kGoodbye, "Goodbye", kBody<Goodbye>, kClientToGateway, kWithKicks},
    {Id::kDriveInput, "DriveInput", kBody<DriveInput>, kUp | kWorkerToWorker, kWithDrivers},
    {Id::kFarEntities, "FarEntities", kBody<FarEntities>, kDown, kWithMarkers},
    {Id::kPortals, "Portals", kBody<Portals>, kDown, kWithPortals},
    {Id::kPortalLinks, "PortalLinks", kBody<PortalLinks>, kDown, kWithPortals},
    {Id::kPortalWarm, "PortalWarm", kBody<PortalWarm>, kUp, kWithPortals},
    {Id::kSpawnPlayer, "SpawnPlayer", kBody<SpawnPlayer>, kGatewayToWorker},
    {Id::kDespawnPlayer, "DespawnPlayer", kBody<DespawnPlayer>, kGatewayToWorker | kWorkerToWorker},
    {Id::kEndSession, "EndSession", kBody<EndSession>, kWorkerToGateway},
    {Id::kInterestSubscribe, "InterestSubscribe", kBody<Subscribe>, kGatewayToWorker},
    {Id::kInterestResync, "InterestResync", kBody<Resync>, kWorkerToGateway},
    {Id::kEntityRedirect, "EntityRedirect", kBody<Redirect>, kWorkerToGateway},
    {Id::kEntityForget, "EntityForget", kBody<Forget>, kWorkerToGateway},
    {Id::kSyncAudience, "SyncAudience", kBody<Audience>, kWorkerToGateway, kWithAudiences},
    {Id::kEntityMaps, "EntityMaps", kBody<Maps>, kDown, kWithMaps},
    {Id::kKickPlayer, "KickPlayer", kBody<KickPlayer>, kWorkerToGateway, kWithKicks},
    {Id::kGhostSpawn, "GhostSpawn", kBody<Spawn>, kWorkerToWorker},
    {Id::kGhostState, "GhostState", kBody<StateBatch>, kWorkerToWorker},
    {Id::kGhostVars, "GhostVars", kBody<Vars>, kWorkerToWorker},
    {Id::kGhostDespawn, "GhostDespawn", kBody<Despawn>, kWorkerToWorker},
    {Id::kAuthorityTransfer, "AuthorityTransfer", kBody<Transfer>, kWorkerToWorker},
    {Id::kForwardInput, "ForwardInput", kBody<Input>, kWorkerToWorker},
    {Id::kAuthorityRpc, "AuthorityRpc", kBody<Call>, kWorkerToWorker},
    {Id::kGhostSyncState, "GhostSyncState", kBody<Sync>, kWorkerToWorker},
    {Id::kWorkerMessage, "WorkerMessage", kBody<WorkerMessage>, kWorkerToWorker},
    {Id::kAuthorityRpcReply, "AuthorityRpcReply", kBody<CallReply>, kWorkerToWorker},
    {Id::kGhostMaps, "GhostMaps", kBody<Maps>, kWorkerToWorker, kWithMaps},
    {Id::kPortalAdjacency, "PortalAdjacency", kBody<PortalAdjacency>, kWorkerToWorker,
     kWithPortals},
    {Id::kPortalHandoff, "PortalHandoff", kBody<PortalHandoff>, kWorkerToWorker, kWithPortals},
    {Id::kFarPoses, "FarPoses", kBody<FarPoses>, kGatewayToClient, kWithFarClasses},
    {Id::kClientRequest, "ClientRequest", kBody<ClientRequest>, kClientToGateway, kWithRequests},
    {Id::kClientRequestRouted, "ClientRequestRouted", kBody<RoutedRequest>,
     kGatewayToWorker | kWorkerToWorker, kWithRequests},
    {Id::kClientRequestReply, "ClientRequestReply", kBody<RequestReply>, kDown, kWithRequests},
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

// The version in which the layout first differed from that of 25, or one beyond the newest.
int FirstChangeAfter25(const Row& row) {
  switch (row.id) {
    case Id::kContainerOwnership:
      return kWithInstancePoses;
    case Id::kInstancePrepare:
    case Id::kInstanceReady:
      return kWithPortals;
    case Id::kOwnerState:
      return kWithEvents;
    case Id::kWorldState:
    case Id::kGhostState:
      return kWithSpin;
    default:
      return row.since > kWithDrivers ? row.since : kNewestVersion + 1;
  }
}

// A gateway writes these in the layout of each client's own version, once that differs from its
// own.
bool IsRewrittenFor(Id id, int gateway, int client) {
  const auto lies_between = [&](int change) { return client < change && change <= gateway; };
  return (id == Id::kWorldState && lies_between(kWithSpin)) ||
         (id == Id::kFarEntities && lies_between(kWithFarClasses));
}

Codec::Traits MakeTraits() {
  Codec::Traits traits{.name = kProtocol,
                       .roles = {Name(Role::kWorker), Name(Role::kGateway), Name(Role::kClient)},
                       .reference_version = kReferenceVersion,
                       .keeps_tail = true,
                       .meanings = kMeanings};
  for (int version = kOldestVersion; version <= kNewestVersion; ++version) {
    traits.versions.push_back(version);
  }
  return traits;
}

class NebulaCodec : public Codec {
 public:
  NebulaCodec() : Codec(MakeTraits()) {
    for (Catalog& catalog : catalogs_) catalog.has_every_id = true;
    for (const Row& row : kRows) {
      const auto id = static_cast<uint8_t>(row.id);
      for (int version = row.since; version <= kNewestVersion; ++version) {
        catalogs_[version - kOldestVersion].Add(
            {.id = id,
             .name = row.name,
             .layout = row.body.layout,
             .kind = id,
             // Nebula renumbered these four, and its code was not read in its final form.
             .is_unconfirmed = row.id >= Id::kFarPoses,
             .has_late_layout = version >= FirstChangeAfter25(row),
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
    const auto id = static_cast<Id>(type.id);
    if (IsRewrittenFor(id, writer, reader)) return false;
    const uint16_t paths = FindRow(id)->paths;
    return ((paths & kGatewayToClient) != 0 && GatewayAccepts(writer, reader)) ||
           ((paths & kClientToGateway) != 0 && GatewayAccepts(reader, writer));
  }

  void ForEachPlayer(Context /*context*/, const Message& unit, PlayerVisitor visit) const override {
    ForEachPlayerIn(unit, visit);
  }

  std::optional<std::string> SpellLayout(Context context, const MessageType& type) const override {
    return FindRow(static_cast<Id>(type.id))->body.print(context.version);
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
