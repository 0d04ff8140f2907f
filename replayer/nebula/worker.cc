// The reference state of a worker: the entities that it simulates, its ghosts of its neighbours'
// entities, and the sessions of their players.

#include <algorithm>
#include <deque>
#include <map>
#include <optional>

#include "replayer/nebula/node_state.h"
#include "replayer/nebula/portals.h"
#include "replayer/nebula/replica.h"
#include "replayer/nebula/sessions.h"
#include "replayer/nebula/states.h"

namespace wiretape::nebula {
namespace {

constexpr std::string_view kHasAuthority = "this worker has authority";
constexpr std::string_view kLowerGeneration = "the session generation is lower";

constexpr uint32_t kMaxHops = 3;  // Also how many epochs old a call may be.
constexpr size_t kRememberedCalls = 4096;
constexpr int64_t kCallMemory = 10 * kSecond;  // 600 ticks, at the usual rate.

// An AuthorityRpc that has run, and must not run again if a copy arrives.
struct PastCall {
  uint64_t id;
  int64_t time_ns;
};

// An entity over which the worker has authority, or a ghost.
struct WorkerEntity : Replica {
  bool authority = false;
  bool handed_over = false;  // By this worker, which therefore passes requests on.
  uint32_t audience_generation = 0;
  uint32_t cohesion_group = 0;
  std::optional<float> cost_weight;
  Value extent;
  uint8_t update_interval = 1;
  uint8_t dormancy = 0;
  float sleep_when_unobserved = 0;

  void Take(const Spawn& spawn) {
    Overwrite(spawn);
    if (owner_client_id != 0) driver_client_id = 0;
    audience_generation = std::max(audience_generation, spawn.audience_generation);
    cohesion_group = spawn.cohesion_group;
    // A negative weight means that the sender has none.
    if (spawn.cost_weight >= 0) cost_weight = spawn.cost_weight;
  }

  void Take(const Transfer& transfer) {
    Take(transfer.entity);
    epoch = transfer.new_epoch;
    if (transfer.carries_extent) {
      extent = Value::Object({{"source", transfer.extent_source},
                              {"center", ToValue(transfer.extent_center)},
                              {"size", ToValue(transfer.extent_size)}});
    }
    update_interval = std::max<uint8_t>(transfer.update_interval, 1);
    dormancy = transfer.dormancy;
    sleep_when_unobserved = transfer.sleep_when_unobserved;
  }
};

class Worker : public NodeState {
 public:
  explicit Worker(std::optional<uint16_t> index) : NodeState(Role::kWorker), index_(index) {}

  EntitySnapshot SnapshotOf(EntityId id) const override {
    const WorkerEntity* entity = FindIn(entities_, id);
    EntitySnapshot snapshot = nebula::SnapshotOf(entity);
    snapshot.authority = entity != nullptr && entity->authority;
    return snapshot;
  }

  Value ReportEntity(EntityId id) const override {
    const auto* entity = FindIn(entities_, id);
    if (entity == nullptr) return {};
    Value report = entity->Report(id);
    report.Add("authority", entity->authority);
    report.Add("audience_generation", entity->audience_generation);
    report.Add("cohesion_group", entity->cohesion_group);
    report.Add("cost_weight", ToValue(entity->cost_weight));
    report.Add("extent", entity->extent);
    report.Add("update_interval", entity->update_interval);
    report.Add("dormancy", entity->dormancy);
    report.Add("sleep_when_unobserved", ToValue(entity->sleep_when_unobserved));
    return report;
  }

  Value ReportSome(EntityFilter keeps) const override {
    Value entities = ReportEntities(entities_, keeps);
    Value report = ReportOf(std::move(entities), "sessions", sessions_.Report());
    portals_.AddTo(report);
    return report;
  }

 private:
  void OnReceive(const Arrival& arrival) override {
    const Message& message = arrival.message;
    switch (IdOf(message)) {
      case Id::kHello:
        if (RoleNamed(arrival.peer.role) == Role::kGateway)
          sessions_.Link(arrival.peer, message.As<Hello>());
        arrival.Apply();
        return;
      case Id::kAuthorityTransfer:
        OnTransfer(arrival, message.As<Transfer>());
        return;
      case Id::kGhostSpawn:
        OnGhostSpawn(arrival, message.As<Spawn>());
        return;
      case Id::kGhostState:
        OnGhostState(arrival, message.As<StateBatch>());
        return;
      case Id::kServerRpc:
        OnRequest(arrival, message.As<Rpc>().client_id);
        return;
      case Id::kDriveInput:
        OnRequest(arrival, message.As<DriveInput>().client_id);
        return;
      case Id::kClientInput:
      case Id::kForwardInput:
        OnRequest(AboutPawn(arrival, message.As<Input>().client_id), message.As<Input>().client_id);
        return;
      case Id::kAuthorityRpc:
        OnCall(arrival, message.As<Call>());
        return;
      case Id::kSpawnPlayer:
        OnSpawnPlayer(arrival, message.As<SpawnPlayer>());
        return;
      case Id::kDespawnPlayer:
        OnDespawnPlayer(arrival, message.As<DespawnPlayer>());
        return;
      case Id::kPortalWarm:
        portals_.Receive(arrival, message.As<PortalWarm>());
        return;
      case Id::kPortalAdjacency:
        portals_.Receive(arrival, message.As<PortalAdjacency>());
        return;
      case Id::kClientRequestRouted:
        OnRoutedRequest(arrival, message.As<RoutedRequest>());
        return;
      default:
        if (arrival.entity_epoch) {
          OnGhostUpdate(arrival);
        } else {
          arrival.Apply();
        }
    }
  }

  void OnSpawnPlayer(const Arrival& arrival, const SpawnPlayer& spawn) {
    const bool is_current = sessions_.TakeOver(arrival.peer, spawn);
    DecideSession(AboutPawn(arrival, spawn.client_id), is_current, "the player is connected");
  }

  void OnDespawnPlayer(const Arrival& arrival, const DespawnPlayer& despawn) {
    const bool is_current = sessions_.Release(despawn);
    DecideSession(AboutPawn(arrival, despawn.client_id), is_current, "the player has left");
  }

  static void DecideSession(const Arrival& arrival, bool is_current, std::string_view effect) {
    if (is_current) {
      arrival.Apply(effect);
    } else {
      arrival.Drop(kLowerGeneration);
    }
  }

  // Why a spawn or a transfer may not replace what is held, or empty. Only authority resists an
  // equal epoch.
  static std::string_view WhyNotReplace(const WorkerEntity& entity, uint32_t epoch) {
    if (epoch < entity.epoch) return kLowerEpoch;
    if (epoch == entity.epoch && entity.authority)
      return "this worker has authority at the same epoch";
    return {};
  }

  void OnTransfer(const Arrival& arrival, const Transfer& transfer) {
    const auto [entry, created] = entities_.try_emplace(transfer.entity.net_id);
    WorkerEntity& entity = entry->second;
    // An unknown entity first becomes a ghost at the epoch of the embedded spawn.
    if (created) entity.Take(transfer.entity);
    const std::string_view why_not = WhyNotReplace(entity, transfer.new_epoch);
    if (!why_not.empty()) {
      arrival.Drop(why_not);
      return;
    }
    entity.Take(transfer);
    TakeAuthority(entry->first, entity);
    const bool has_adopted = sessions_.Adopt(transfer);
    arrival.Apply(has_adopted ? "takes authority" : "takes authority, but not the older session");
  }

  void OnGhostSpawn(const Arrival& arrival, const Spawn& spawn) {
    const auto [entry, created] = entities_.try_emplace(spawn.net_id);
    WorkerEntity& entity = entry->second;
    const std::string_view why_not = WhyNotReplace(entity, spawn.epoch);
    if (!why_not.empty()) {
      arrival.Drop(why_not);
      return;
    }
    entity.Take(spawn);
    NotePawn(spawn.net_id, entity);
    if (entity.authority) {
      entity.authority = false;
      arrival.Apply("gives up authority");
    } else {
      arrival.Apply(created ? "ghost created" : "ghost updated");
    }
  }

  void OnGhostState(const Arrival& arrival, const StateBatch& batch) {
    for (const StateEntry& entry : batch.entries) {
      const Arrival about = arrival.About(entry.net_id, entry.epoch);
      WorkerEntity* ghost = FindGhostOrDrop(about);
      if (ghost == nullptr) continue;
      const bool has_moved = ghost->MoveOrDrop(about, entry, batch.tick);
      if (has_moved) ghost->owner_worker = batch.worker_index;
    }
  }

  void OnGhostUpdate(const Arrival& arrival) {
    WorkerEntity* ghost = FindGhostOrDrop(arrival);
    if (ghost == nullptr) return;
    if (IdOf(arrival.message) == Id::kGhostDespawn) {
      Remove(*arrival.entity);
      arrival.Apply("ghost removed");
      return;
    }
    if (IdOf(arrival.message) == Id::kGhostSyncState) {
      ghost->audience_generation =
          std::max(ghost->audience_generation, arrival.message.As<Sync>().audience_generation);
    }
    ghost->Change(arrival.message);
    arrival.Apply();
  }

  // The ghost, unless the message is dropped.
  WorkerEntity* FindGhostOrDrop(const Arrival& arrival) {
    WorkerEntity* entity = FindIn(entities_, *arrival.entity);
    if (entity == nullptr) {
      arrival.Drop(kUnknownEntity);
    } else if (entity->authority) {
      arrival.Drop(kHasAuthority);
    } else if (arrival.entity_epoch->epoch < entity->epoch) {
      arrival.Drop(kLowerEpoch);
    } else {
      return entity;
    }
    return nullptr;
  }

  // Input or an RPC on behalf of a client. The epoch is not checked.
  void OnRequest(const Arrival& arrival, uint64_t client_id) {
    const Id id = IdOf(arrival.message);
    if (RoleNamed(arrival.peer.role) == Role::kGateway) {
      const bool may_learn = id != Id::kDriveInput;
      const bool is_admitted = sessions_.Admits(arrival.peer, client_id, may_learn);
      if (!is_admitted) {
        arrival.Drop("that gateway does not speak for the session");
        return;
      }
    }
    const WorkerEntity* entity = arrival.entity ? FindIn(entities_, *arrival.entity) : nullptr;
    if (entity == nullptr) {
      arrival.Drop(kUnknownEntity);
      return;
    }
    if (!entity->authority) {
      if (!entity->handed_over) {
        arrival.Drop("this worker has only a ghost");
        return;
      }
      if (WasSentByOwner(arrival, *entity)) {
        arrival.Drop("it would go back to its sender");
        return;
      }
      arrival.Forward("to the worker that it was handed to");
      return;
    }
    const uint64_t entitled =
        id == Id::kDriveInput ? entity->driver_client_id : entity->owner_client_id;
    if (client_id != 0 && client_id == entitled) {
      arrival.Apply();
      return;
    }
    arrival.Drop(id == Id::kDriveInput ? "the client is not the driver"
                                       : "the client is not the owner");
  }

  void OnCall(const Arrival& arrival, const Call& call) {
    const WorkerEntity* entity = FindIn(entities_, call.net_id);
    if (entity == nullptr) {
      arrival.Drop(kUnknownEntity);
      return;
    }
    if (call.epoch > entity->epoch) {
      arrival.Drop("the call's epoch is higher than the one held");
      return;
    }
    if (entity->epoch - call.epoch > kMaxHops) {
      arrival.Drop("the call is over three epochs old");
      return;
    }
    if (entity->authority) {
      RunOnce(arrival, call.call_id);
    } else if (call.hops >= kMaxHops) {
      arrival.Drop("the call has reached the hop limit");
    } else if (WasSentByOwner(arrival, *entity)) {
      arrival.Drop("there is no route");
    } else {
      arrival.Forward("to the owning worker");
    }
  }

  void OnRoutedRequest(const Arrival& arrival, const RoutedRequest& routed) {
    const WorkerEntity* entity = FindIn(entities_, routed.request.net_id);
    if (routed.request.args.size() > kLargestArguments) {
      arrival.Drop(kTooLarge);
    } else if (entity == nullptr) {
      arrival.Drop(kUnknownEntity);
    } else if (entity->authority) {
      arrival.Apply();
    } else if (routed.hops >= kMaxHops) {
      arrival.Drop("the request has reached the hop limit");
    } else if (WasSentByOwner(arrival, *entity)) {
      arrival.Drop("there is no route");
    } else {
      arrival.Forward("to the owning worker");
    }
  }

  void RunOnce(const Arrival& arrival, uint64_t call_id) {
    while (!calls_.empty() && Elapsed(calls_.front().time_ns, arrival.time_ns) > kCallMemory) {
      calls_.pop_front();
    }
    const bool has_run = std::ranges::find(calls_, call_id, &PastCall::id) != calls_.end();
    if (has_run) {
      arrival.Drop("the call has already run");
      return;
    }
    if (calls_.size() == kRememberedCalls) calls_.pop_front();
    calls_.push_back({call_id, arrival.time_ns});
    arrival.Apply();
  }

  static bool WasSentByOwner(const Arrival& arrival, const WorkerEntity& entity) {
    return RoleNamed(arrival.peer.role) == Role::kWorker && entity.owner_worker &&
           entity.owner_worker == WorkerIndex(arrival.peer.name);
  }

  void OnSendStates(const StateBatch& batch) {
    for (const StateEntry& entry : batch.entries) {
      WorkerEntity* entity = FindIn(entities_, entry.net_id);
      if (entity == nullptr || !entity->authority) continue;
      if (entity->WhyStale(entry, batch.tick).empty()) entity->Move(entry, batch.tick);
    }
  }

  // Only the worker with authority sends about an entity, so its messages show what it holds.
  void OnSend(const Endpoint& peer, const Message& message, int /*version*/) override {
    if (IdOf(message) == Id::kPortalLinks) portals_.OnSend(message.As<PortalLinks>());
    if (IsStateBatch(IdOf(message))) {
      OnSendStates(message.As<StateBatch>());
      return;
    }
    const std::optional<EntityEpoch> about = EntityEpochOf(message);
    if (!about) return;
    // A ghost's own late messages, recorded at their receivers, must not bring its authority back.
    WorkerEntity* entity = FindIn(entities_, about->net_id);
    if (entity != nullptr &&
        (about->epoch < entity->epoch || (about->epoch == entity->epoch && !entity->authority)))
      return;

    if (IdOf(message) == Id::kAuthorityTransfer) {
      WorkerEntity& given = entities_[about->net_id];
      given.Take(message.As<Transfer>());
      given.authority = false;
      given.handed_over = true;
      if (const auto receiver = WorkerIndex(peer.name)) given.owner_worker = receiver;
    } else if (const Spawn* spawn = SpawnIn(message)) {
      WorkerEntity& announced = entities_[about->net_id];
      announced.Take(*spawn);
      TakeAuthority(about->net_id, announced);
    } else if (entity != nullptr && entity->authority) {
      if (IdOf(message) == Id::kEntityDespawn) {
        Remove(about->net_id);
      } else {
        entity->Change(message);
      }
    }
  }

  void TakeAuthority(EntityId id, WorkerEntity& entity) {
    entity.authority = true;
    entity.handed_over = false;
    if (index_) entity.owner_worker = index_;
    NotePawn(id, entity);
  }

  // The wire does not say which of a player's entities is the pawn; it is the first to appear.
  void NotePawn(EntityId id, const WorkerEntity& entity) {
    if (entity.owner_client_id == 0) return;
    EntityId& pawn = pawns_[entity.owner_client_id];
    if (!entities_.contains(pawn)) pawn = id;
  }

  Arrival AboutPawn(const Arrival& arrival, uint64_t client_id) const {
    const EntityId* pawn = FindIn(pawns_, client_id);
    return pawn != nullptr ? arrival.About(*pawn) : arrival;
  }

  // The entity must be held. A session ends with its pawn.
  void Remove(EntityId id) {
    const uint64_t owner = entities_.at(id).owner_client_id;
    entities_.erase(id);
    if (const EntityId* pawn = FindIn(pawns_, owner); pawn == nullptr || *pawn != id) return;
    pawns_.erase(owner);
    sessions_.Erase(owner);
  }

  void OnDisconnect(const Endpoint& peer, Decisions& decisions) override {
    if (RoleNamed(peer.role) == Role::kGateway) {
      sessions_.Unlink(peer);
      return;
    }
    const std::optional<uint16_t> gone = WorkerIndex(peer.name);
    RemoveWhere(entities_, "ghost removed: the link to its owner ended", decisions,
                [&](const WorkerEntity& entity) {
                  return !entity.authority && gone && entity.owner_worker == gone;
                });
    std::erase_if(pawns_, [&](const auto& entry) { return !entities_.contains(entry.second); });
  }

  void Forget() override {
    entities_.clear();
    pawns_.clear();
    calls_.clear();
    sessions_ = {};
    portals_ = {};
  }

  std::optional<uint16_t> index_;
  std::map<EntityId, WorkerEntity> entities_;
  std::map<uint64_t, EntityId> pawns_;  // By client id.
  Sessions sessions_;
  WorkerPortals portals_;
  std::deque<PastCall> calls_;  // The oldest comes first.
};

}  // namespace

std::unique_ptr<AuthorityState> MakeWorker(const Endpoint& node) {
  return std::make_unique<Worker>(WorkerIndex(node.name));
}

}  // namespace wiretape::nebula
