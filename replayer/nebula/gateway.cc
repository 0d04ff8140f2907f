#include "replayer/nebula/node_state.h"
#include "replayer/nebula/replica.h"
#include "replayer/nebula/states.h"

namespace wiretape::nebula {
namespace {

constexpr std::string_view kWrongSender = "the sender is not the owner";

struct CachedEntity : Replica {
  uint32_t audience_generation = 0;
};

// A player who is connected here.
struct Player {
  uint64_t generation = 0;
  EntityId pawn = 0;
};

class Gateway : public NodeState {
 public:
  Gateway() : NodeState(Role::kGateway) {}

  EntitySnapshot SnapshotOf(EntityId id) const override {
    return nebula::SnapshotOf(FindIn(entities_, id));
  }

  Value Report() const override {
    Value entities = Value::Array();
    for (const auto& [id, entity] : entities_) {
      entities.Push(entity.Report(id)).Add("audience_generation", entity.audience_generation);
    }
    Value sessions = Value::Array();
    for (const auto& [id, player] : players_) {
      sessions.Push(
          Value::Object({{"id", Value::Wide(id)}, {"generation", Value::Wide(player.generation)}}));
    }
    return ReportOf(std::move(entities), "sessions", std::move(sessions));
  }

 private:
  void OnReceive(const Arrival& arrival) override {
    const Message& message = arrival.message;
    switch (IdOf(message)) {
      case Id::kEntitySpawn:
        return OnSpawn(arrival, message.As<Spawn>());
      case Id::kWorldState:
        return OnState(arrival, message.As<StateBatch>());
      case Id::kEntityRedirect:
        if (CachedEntity* entity = FindOwnedOrDrop(arrival)) {
          entity->owner_worker = message.As<Redirect>().new_worker_index;
          arrival.Apply("has a new owner");
        }
        return;
      case Id::kEndSession:
        return OnSessionEnd(arrival, message.As<EndSession>().client_id,
                            message.As<EndSession>().generation);
      case Id::kKickPlayer:
        return OnSessionEnd(arrival, message.As<KickPlayer>().client_id,
                            message.As<KickPlayer>().generation);
      case Id::kServerRpc:
      case Id::kClientInput:
      case Id::kDriveInput:
        return OnRequest(arrival);
      default:
        return arrival.entity_epoch ? OnUpdate(arrival) : arrival.Apply();
    }
  }

  // There is no check of the sender: an equal epoch from another worker takes over.
  void OnSpawn(const Arrival& arrival, const Spawn& spawn) {
    const auto [entry, created] = entities_.try_emplace(spawn.net_id);
    CachedEntity& entity = entry->second;
    if (spawn.epoch < entity.epoch) return arrival.Drop(kLowerEpoch);
    const std::optional<uint16_t> sender = WorkerIndex(arrival.peer.name);
    const bool same_owner = entity.owner_worker == sender;
    entity.Overwrite(spawn);
    entity.owner_worker = sender;
    entity.audience_generation = spawn.audience_generation;
    if (Player* player = FindIn(players_, spawn.owner_client_id);
        player != nullptr && !HasPawn(*player)) {
      player->pawn = spawn.net_id;
    }
    arrival.Apply(created ? "created" : same_owner ? "updated" : "the sender is now the owner");
  }

  void OnState(const Arrival& arrival, const StateBatch& batch) {
    for (const StateEntry& entry : batch.entries) {
      const Arrival about = arrival.About(entry.net_id, entry.epoch);
      CachedEntity* entity = FindOwnedOrDrop(about);
      if (entity == nullptr) continue;
      if (const std::string_view stale = entity->WhyStale(entry, batch.tick); !stale.empty()) {
        about.Drop(stale);
        continue;
      }
      entity->Move(entry, batch.tick);
      about.Apply();
    }
  }

  void OnUpdate(const Arrival& arrival) {
    CachedEntity* entity = FindOwnedOrDrop(arrival);
    if (entity == nullptr) return;
    const Id id = IdOf(arrival.message);
    if (id == Id::kSyncAudience) {
      const uint32_t generation = arrival.message.As<Audience>().generation;
      if (generation < entity->audience_generation)
        return arrival.Drop("the audience generation is lower");
      entity->audience_generation = generation;
    }
    const Player* owner = FindIn(players_, entity->owner_client_id);
    if (id == Id::kEntityForget && owner != nullptr && owner->pawn == *arrival.entity) {
      return arrival.Drop("it is the pawn of a client connected here");
    }
    if (IsRemoval(id)) {
      entities_.erase(*arrival.entity);
      return arrival.Apply("removed");
    }
    entity->Change(arrival.message);
    arrival.Apply();
  }

  void OnSessionEnd(const Arrival& arrival, uint64_t client_id, uint64_t generation) {
    const Player* player = FindIn(players_, client_id);
    if (player == nullptr) return arrival.Drop("the client is not connected here");
    if (generation < player->generation) return arrival.Drop("the session generation is lower");
    players_.erase(client_id);
    arrival.Apply("closes the client's link");
  }

  void OnRequest(const Arrival& arrival) {
    const uint64_t* client_id = FindIn(client_ids_, arrival.peer.name);
    const Id id = IdOf(arrival.message);
    const CachedEntity* entity =
        id == Id::kClientInput ? nullptr : FindIn(entities_, *arrival.entity);
    if (id != Id::kClientInput && entity == nullptr) return arrival.Drop(kUnknownEntity);
    if (client_id == nullptr)
      return arrival.Forward("unchecked, as the client's Welcome was not recorded");

    if (id == Id::kClientInput) {
      const Player* player = FindIn(players_, *client_id);
      if (player == nullptr || !HasPawn(*player)) return arrival.Drop("the client has no pawn");
      return arrival.About(player->pawn).Forward("to the owning worker");
    }
    if (id == Id::kServerRpc && entity->owner_client_id != *client_id)
      return arrival.Drop("the client is not the owner");
    if (id == Id::kDriveInput &&
        (entity->driver_client_id != *client_id || entity->owner_client_id != 0)) {
      return arrival.Drop("the client is not the driver");
    }
    arrival.Forward("to the owning worker");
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
  void OnSend(const Endpoint& peer, const Message& message) override {
    if (IdOf(message) == Id::kWelcome) {
      Admit(client_ids_[peer.name] = message.As<Welcome>().client_id);
    } else if (IdOf(message) == Id::kSpawnPlayer) {
      Admit(message.As<SpawnPlayer>().client_id).generation = message.As<SpawnPlayer>().generation;
    } else if (IdOf(message) == Id::kDespawnPlayer) {
      const auto& despawn = message.As<DespawnPlayer>();
      const Player* player = FindIn(players_, despawn.client_id);
      if (player != nullptr && despawn.generation >= player->generation)
        players_.erase(despawn.client_id);
    }
  }

  Player& Admit(uint64_t client_id) {
    Player& player = players_[client_id];
    for (auto entity = entities_.begin(); entity != entities_.end() && !HasPawn(player); ++entity) {
      if (client_id != 0 && entity->second.owner_client_id == client_id)
        player.pawn = entity->first;
    }
    return player;
  }

  void OnDisconnect(const Endpoint& peer, Decisions& decisions) override {
    if (RoleNamed(peer.role) == Role::kClient) {
      const auto gone = client_ids_.extract(peer.name);
      const auto is_back = [&](const auto& entry) { return entry.second == gone.mapped(); };
      if (gone && std::ranges::none_of(client_ids_, is_back)) players_.erase(gone.mapped());
      return;
    }
    RemoveWhere(
        entities_, "removed: the link to its owner ended", decisions,
        [&](const CachedEntity& entity) { return entity.owner_worker == WorkerIndex(peer.name); });
  }

  void Forget() override {
    entities_.clear();
    players_.clear();
    client_ids_.clear();
  }

  std::map<EntityId, CachedEntity> entities_;
  std::map<uint64_t, Player> players_;
  std::map<std::string, uint64_t> client_ids_;  // By the name of the client's end.
};

}  // namespace

std::unique_ptr<AuthorityState> MakeGateway() { return std::make_unique<Gateway>(); }

}  // namespace wiretape::nebula
