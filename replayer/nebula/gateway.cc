// The reference state of a gateway: its cache of the workers' entities, and its players.

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "replayer/nebula/markers.h"
#include "replayer/nebula/node_state.h"
#include "replayer/nebula/portals.h"
#include "replayer/nebula/replica.h"
#include "replayer/nebula/states.h"

namespace wiretape::nebula {
namespace {

constexpr std::string_view kWrongSender = "the sender is not the owner";
constexpr std::string_view kUnchecked = "unchecked, as the client's Welcome was not recorded";

struct CachedEntity : Replica {
  uint32_t audience_generation = 0;
};

// A player who is connected here.
struct Player {
  uint64_t generation = 0;
  EntityId pawn = 0;  // It counts only while that entity is cached.
};

class Gateway : public NodeState {
 public:
  Gateway() : NodeState(Role::kGateway) {}

  EntitySnapshot SnapshotOf(EntityId id) const override {
    return nebula::SnapshotOf(FindIn(entities_, id));
  }

  Value ReportEntity(EntityId id) const override {
    const auto* entity = FindIn(entities_, id);
    if (entity == nullptr) return {};
    Value report = entity->Report(id);
    report.Add("audience_generation", entity->audience_generation);
    return report;
  }

  Value ReportSome(EntityFilter keeps) const override {
    Value entities = ReportEntities(entities_, keeps);
    Value sessions = Value::Array();
    for (const auto& [id, player] : players_) {
      sessions.Push(
          Value::Object({{"id", Value::Wide(id)}, {"generation", Value::Wide(player.generation)}}));
    }
    Value report = ReportOf(std::move(entities), "sessions", std::move(sessions));
    markers_.AddTo(report);
    portals_.AddTo(report);
    return report;
  }

 private:
  void OnReceive(const Arrival& arrival) override {
    markers_.Expire(arrival.time_ns);
    const Message& message = arrival.message;
    switch (IdOf(message)) {
      case Id::kEntitySpawn:
        OnSpawn(arrival, message.As<Spawn>());
        return;
      case Id::kWorldState:
        OnState(arrival, message.As<StateBatch>());
        return;
      case Id::kEntityRedirect:
        OnRedirect(arrival, message.As<Redirect>());
        return;
      case Id::kEndSession:
        OnSessionEnd(arrival, message.As<EndSession>().client_id,
                     message.As<EndSession>().generation);
        return;
      case Id::kKickPlayer:
        OnSessionEnd(arrival, message.As<KickPlayer>().client_id,
                     message.As<KickPlayer>().generation);
        return;
      case Id::kServerRpc:
      case Id::kDriveInput:
        OnEntityRequest(arrival);
        return;
      case Id::kClientInput:
        OnInput(arrival);
        return;
      case Id::kEntityDespawn:
        markers_.OnDespawn(arrival, message.As<Despawn>());
        OnUpdate(arrival);
        return;
      case Id::kFarEntities:
        markers_.Receive(arrival, message.As<FarEntities>());
        return;
      case Id::kPortals:
        portals_.Receive(arrival, message.As<Portals>());
        return;
      case Id::kPortalLinks:
        portals_.Receive(arrival, message.As<PortalLinks>());
        return;
      case Id::kPortalWarm:
        portals_.Receive(arrival, message.As<PortalWarm>(), ClientIdOf(arrival.peer));
        return;
      case Id::kInstanceReady:
        OnInstanceReady(arrival, message.As<Instance>());
        return;
      case Id::kClientRequest:
        OnClientRequest(arrival, message.As<ClientRequest>());
        return;
      case Id::kClientRequestReply:
        OnRequestReply(arrival, message.As<RequestReply>());
        return;
      default:
        if (arrival.entity_epoch) {
          OnUpdate(arrival);
        } else {
          arrival.Apply();
        }
    }
  }

  void OnRedirect(const Arrival& arrival, const Redirect& redirect) {
    CachedEntity* entity = FindOwnedOrDrop(arrival);
    if (entity == nullptr) return;
    entity->owner_worker = redirect.new_worker_index;
    arrival.Apply("has a new owner");
  }

  // There is no check of the sender: an equal epoch from another worker takes over.
  void OnSpawn(const Arrival& arrival, const Spawn& spawn) {
    const auto [entry, created] = entities_.try_emplace(spawn.net_id);
    CachedEntity& entity = entry->second;
    if (spawn.epoch < entity.epoch) {
      arrival.Drop(kLowerEpoch);
      return;
    }
    const std::optional<uint16_t> sender = WorkerIndex(arrival.peer.name);
    const bool same_owner = entity.owner_worker == sender;
    entity.Overwrite(spawn);
    entity.owner_worker = sender;
    entity.audience_generation = spawn.audience_generation;
    if (Player* player = FindIn(players_, spawn.owner_client_id);
        player != nullptr && !HasPawn(*player)) {
      player->pawn = spawn.net_id;
    }
    if (created) {
      arrival.Apply("created");
    } else {
      arrival.Apply(same_owner ? "updated" : "the sender is now the owner");
    }
  }

  void OnState(const Arrival& arrival, const StateBatch& batch) {
    for (const StateEntry& entry : batch.entries) {
      const Arrival about = arrival.About(entry.net_id, entry.epoch);
      CachedEntity* entity = FindOwnedOrDrop(about);
      if (entity != nullptr) entity->MoveOrDrop(about, entry, batch.tick);
    }
  }

  void OnUpdate(const Arrival& arrival) {
    CachedEntity* entity = FindOwnedOrDrop(arrival);
    if (entity == nullptr) return;
    const Id id = IdOf(arrival.message);
    if (id == Id::kSyncAudience) {
      const uint32_t generation = arrival.message.As<Audience>().generation;
      if (generation < entity->audience_generation) {
        arrival.Drop("the audience generation is lower");
        return;
      }
      entity->audience_generation = generation;
    }
    const Player* owner = FindIn(players_, entity->owner_client_id);
    if (id == Id::kEntityForget && owner != nullptr && owner->pawn == *arrival.entity) {
      arrival.Drop("it is the pawn of a client connected here");
      return;
    }
    if (IsRemoval(id)) {
      entities_.erase(*arrival.entity);
      arrival.Apply("removed");
      return;
    }
    entity->Change(arrival.message);
    arrival.Apply();
  }

  void OnSessionEnd(const Arrival& arrival, uint64_t client_id, uint64_t generation) {
    const Player* player = FindIn(players_, client_id);
    if (player == nullptr) {
      arrival.Drop("the client is not connected here");
      return;
    }
    if (generation < player->generation) {
      arrival.Drop("the session generation is lower");
      return;
    }
    players_.erase(client_id);
    arrival.Apply("closes the client's link");
  }

  // Input names no entity: it is for the client's pawn.
  void OnInput(const Arrival& arrival) {
    const uint64_t* client_id = FindIn(client_ids_, arrival.peer.name);
    if (client_id == nullptr) {
      arrival.Forward(kUnchecked);
      return;
    }
    const Player* player = FindIn(players_, *client_id);
    if (player == nullptr || !HasPawn(*player)) {
      arrival.Drop("the client has no pawn");
      return;
    }
    arrival.About(player->pawn).Forward("to the owning worker");
  }

  // A ServerRpc or a DriveInput. The epoch is not checked.
  void OnEntityRequest(const Arrival& arrival) {
    const CachedEntity* entity = FindIn(entities_, *arrival.entity);
    if (entity == nullptr) {
      arrival.Drop(kUnknownEntity);
      return;
    }
    const uint64_t* client_id = FindIn(client_ids_, arrival.peer.name);
    if (client_id == nullptr) {
      arrival.Forward(kUnchecked);
      return;
    }

    const Id id = IdOf(arrival.message);
    if (id == Id::kServerRpc && entity->owner_client_id != *client_id) {
      arrival.Drop("the client is not the owner");
      return;
    }
    if (id == Id::kDriveInput &&
        (entity->driver_client_id != *client_id || entity->owner_client_id != 0)) {
      arrival.Drop("the client is not the driver");
      return;
    }
    arrival.Forward("to the owning worker");
  }

  void OnInstanceReady(const Arrival& arrival, const Instance& ready) {
    // What a gateway checks is known only from the version with portals on.
    if (arrival.version < kWithPortals) {
      arrival.Apply();
      return;
    }
    const std::optional<uint64_t> client_id = ClientIdOf(arrival.peer);
    const Player* player = client_id ? FindIn(players_, *client_id) : nullptr;
    if (!client_id) {
      arrival.Forward(kUnchecked);
    } else if (player == nullptr || !HasPawn(*player) || player->pawn != ready.entity_id) {
      arrival.Drop("the entity is not the client's pawn");
    } else if (entities_.at(player->pawn).owner_worker.value_or(ready.source_worker) !=
               ready.source_worker) {
      arrival.Drop("it answers another worker than the pawn's owner");
    } else {
      arrival.Forward("to the owning worker");
    }
  }

  // The limits on a client's and an entity's rate are the game's, so they are not applied.
  void OnClientRequest(const Arrival& arrival, const ClientRequest& request) {
    const std::set<EntityId>* view = FindIn(views_, arrival.peer.name);
    if (request.args.size() > kLargestArguments) {
      arrival.Drop(kTooLarge);
    } else if (!entities_.contains(request.net_id)) {
      arrival.Drop(kUnknownEntity);
    } else if (view == nullptr) {
      arrival.Forward(kUnchecked);
    } else if (!view->contains(request.net_id)) {
      arrival.Drop("the entity is not in the client's view");
    } else {
      arrival.Forward("to the owning worker");
    }
  }

  void OnRequestReply(const Arrival& arrival, const RequestReply& reply) {
    if (players_.contains(reply.client_id)) {
      arrival.Forward("to the client");
    } else {
      arrival.Drop("the client is not connected here");
    }
  }

  std::optional<uint64_t> ClientIdOf(const Endpoint& client) const {
    const uint64_t* id = FindIn(client_ids_, client.name);
    return id != nullptr ? std::optional(*id) : std::nullopt;
  }

  // The entity, unless the message is dropped. A higher epoch does not excuse a wrong sender.
  CachedEntity* FindOwnedOrDrop(const Arrival& arrival) {
    CachedEntity* entity = FindIn(entities_, *arrival.entity);
    const std::optional<uint16_t> sender = WorkerIndex(arrival.peer.name);
    if (entity == nullptr) {
      arrival.Drop(kUnknownEntity);
    } else if (arrival.entity_epoch && arrival.entity_epoch->epoch < entity->epoch) {
      arrival.Drop(kLowerEpoch);
    } else if (sender && entity->owner_worker && sender != entity->owner_worker) {
      arrival.Drop(kWrongSender);
    } else {
      return entity;
    }
    return nullptr;
  }

  bool HasPawn(const Player& player) const { return entities_.contains(player.pawn); }

  // A capture of the worker links alone still shows who is connected.
  void OnSend(const Endpoint& peer, const Message& message, int version) override {
    if (version >= kWithRequests) FollowView(peer, message);
    if (IdOf(message) == Id::kWelcome) {
      const uint64_t client_id = message.As<Welcome>().client_id;
      client_ids_[peer.name] = client_id;
      Admit(client_id);
    } else if (IdOf(message) == Id::kSpawnPlayer) {
      const auto& spawn = message.As<SpawnPlayer>();
      Admit(spawn.client_id).generation = spawn.generation;
    } else if (IdOf(message) == Id::kDespawnPlayer) {
      const auto& despawn = message.As<DespawnPlayer>();
      const Player* player = FindIn(players_, despawn.client_id);
      if (player != nullptr && despawn.generation >= player->generation)
        players_.erase(despawn.client_id);
    }
  }

  void FollowView(const Endpoint& client, const Message& sent) {
    if (IdOf(sent) == Id::kWelcome) views_[client.name] = {};
    std::set<EntityId>* view = FindIn(views_, client.name);
    if (view == nullptr || RoleNamed(client.role) != Role::kClient) return;
    if (IdOf(sent) == Id::kEntitySpawn) view->insert(sent.As<Spawn>().net_id);
    if (IdOf(sent) == Id::kEntityDespawn) view->erase(sent.As<Despawn>().net_id);
  }

  // A player who comes back may have a pawn in the cache already.
  Player& Admit(uint64_t client_id) {
    Player& player = players_[client_id];
    if (client_id == 0 || HasPawn(player)) return player;
    const auto is_own = [&](const auto& entry) {
      return entry.second.owner_client_id == client_id;
    };
    const auto first_own = std::ranges::find_if(entities_, is_own);
    if (first_own != entities_.end()) player.pawn = first_own->first;
    return player;
  }

  void OnDisconnect(const Endpoint& peer, Decisions& decisions) override {
    if (RoleNamed(peer.role) == Role::kClient) {
      views_.erase(peer.name);
      const auto gone = client_ids_.extract(peer.name);
      // The player may have connected again before the old link timed out.
      const auto is_back = [&](const auto& entry) { return entry.second == gone.mapped(); };
      if (gone && std::ranges::none_of(client_ids_, is_back)) players_.erase(gone.mapped());
      return;
    }
    portals_.OnDisconnect(peer);
    RemoveWhere(
        entities_, "removed: the link to its owner ended", decisions,
        [&](const CachedEntity& entity) { return entity.owner_worker == WorkerIndex(peer.name); });
  }

  void Forget() override {
    entities_.clear();
    players_.clear();
    client_ids_.clear();
    views_.clear();
    markers_ = {};
    portals_ = {};
  }

  std::map<EntityId, CachedEntity> entities_;
  std::map<uint64_t, Player> players_;
  std::map<std::string, uint64_t> client_ids_;  // By the name of the client's end.
  // Likewise: the replicas of each client that can send requests, and whose Welcome was recorded.
  std::map<std::string, std::set<EntityId>> views_;
  GatewayMarkers markers_;
  GatewayPortals portals_;
};

}  // namespace

std::unique_ptr<AuthorityState> MakeGateway() { return std::make_unique<Gateway>(); }

}  // namespace wiretape::nebula
