#include <deque>

#include "replayer/nebula/node_state.h"
#include "replayer/nebula/replica.h"
#include "replayer/nebula/sessions.h"
#include "replayer/nebula/states.h"

namespace wiretape::nebula {
namespace {

constexpr std::string_view kHasAuthority = "this worker has authority";
constexpr std::string_view kLowerGeneration = "the session generation is lower";

constexpr uint32_t kMaxHops = 3;  // Also how many epochs old a call may be.
constexpr size_t kRememberedCalls = 4096;
constexpr int64_t kCallMemory = 10 * kSecond;  // 600 ticks.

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

  Value Report() const override {
    Value entities = Value::Array();
    for (const auto& [id, entity] : entities_) {
      Value& report = entities.Push(entity.Report(id));
      report.Add("authority", entity.authority);
      report.Add("audience_generation", entity.audience_generation);
      report.Add("cohesion_group", entity.cohesion_group);
      report.Add("cost_weight", ToValue(entity.cost_weight));
      report.Add("extent", entity.extent);
      report.Add("update_interval", entity.update_interval);
      report.Add("dormancy", entity.dormancy);
      report.Add("sleep_when_unobserved", ToValue(entity.sleep_when_unobserved));
    }
    return ReportOf(std::move(entities), "sessions", sessions_.Report());
  }

 private:
  void OnReceive(const Arrival& arrival) override {
    const Message& message = arrival.message;
    switch (IdOf(message)) {
      case Id::kHello:
        if (RoleNamed(arrival.peer.role) == Role::kGateway)
          sessions_.Link(arrival.peer, message.As<Hello>());
        return arrival.Apply();
      case Id::kAuthorityTransfer:
        return OnTransfer(arrival, message.As<Transfer>());
      case Id::kGhostSpawn:
        return OnGhostSpawn(arrival, message.As<Spawn>());
      case Id::kGhostState:
        return OnGhostState(arrival, message.As<StateBatch>());
      case Id::kServerRpc:
        return OnRequest(arrival, message.As<Rpc>().client_id);
      case Id::kDriveInput:
        return OnRequest(arrival, message.As<DriveInput>().client_id);
      case Id::kClientInput:
      case Id::kForwardInput:
        return OnRequest(AboutPawn(arrival, message.As<Input>().client_id),
                         message.As<Input>().client_id);
      case Id::kAuthorityRpc:
        return OnCall(arrival, message.As<Call>());
      case Id::kSpawnPlayer: {
        const auto& spawn = message.As<SpawnPlayer>();
        const Arrival about = AboutPawn(arrival, spawn.client_id);
        return sessions_.TakeOver(arrival.peer, spawn) ? about.Apply("the player is connected")
                                                       : about.Drop(kLowerGeneration);
      }
      case Id::kDespawnPlayer: {
        const auto& despawn = message.As<DespawnPlayer>();
        const Arrival about = AboutPawn(arrival, despawn.client_id);
        return sessions_.Release(despawn) ? about.Apply("the player has left")
                                          : about.Drop(kLowerGeneration);
      }
      default:
        return arrival.entity_epoch ? OnGhostUpdate(arrival) : arrival.Apply();
    }
  }

  // Whether a spawn or a transfer may replace what is held. Only authority resists an equal epoch.
  static bool MayReplace(const Arrival& arrival, const WorkerEntity& entity) {
    if (arrival.entity_epoch->epoch < entity.epoch) {
      arrival.Drop(kLowerEpoch);
    } else if (arrival.entity_epoch->epoch == entity.epoch && entity.authority) {
      arrival.Drop("this worker has authority at the same epoch");
    } else {
      return true;
    }
    return false;
  }

  void OnTransfer(const Arrival& arrival, const Transfer& transfer) {
    const auto [entry, created] = entities_.try_emplace(transfer.entity.net_id);
    WorkerEntity& entity = entry->second;
    if (created) entity.Take(transfer.entity);
    if (!MayReplace(arrival, entity)) return;
    entity.Take(transfer);
    TakeAuthority(entry->first, entity);
    arrival.Apply(sessions_.Adopt(transfer) ? "takes authority"
                                            : "takes authority, but not the older session");
  }

  void OnGhostSpawn(const Arrival& arrival, const Spawn& spawn) {
    const auto [entry, created] = entities_.try_emplace(spawn.net_id);
    WorkerEntity& entity = entry->second;
    if (!MayReplace(arrival, entity)) return;
    entity.Take(spawn);
    NotePawn(spawn.net_id, entity);
    arrival.Apply(std::exchange(entity.authority, false) ? "gives up authority"
                  : created                              ? "ghost created"
                                                         : "ghost updated");
  }

  void OnGhostState(const Arrival& arrival, const StateBatch& batch) {
    for (const StateEntry& entry : batch.entries) {
      const Arrival about = arrival.About(entry.net_id, entry.epoch);
      WorkerEntity* ghost = FindGhostOrDrop(about);
      if (ghost == nullptr) continue;
      if (const std::string_view stale = ghost->WhyStale(entry, batch.tick); !stale.empty()) {
        about.Drop(stale);
        continue;
      }
      ghost->Move(entry, batch.tick);
      ghost->owner_worker = batch.worker_index;
      about.Apply();
    }
  }

  void OnGhostUpdate(const Arrival& arrival) {
    WorkerEntity* ghost = FindGhostOrDrop(arrival);
    if (ghost == nullptr) return;
    if (IdOf(arrival.message) == Id::kGhostDespawn) {
      Remove(*arrival.entity);
      return arrival.Apply("ghost removed");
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
    if (entity != nullptr && !entity->authority && arrival.entity_epoch->epoch >= entity->epoch)
      return entity;
    arrival.Drop(entity == nullptr   ? kUnknownEntity
                 : entity->authority ? kHasAuthority
                                     : kLowerEpoch);
    return nullptr;
  }

  // Input or an RPC on behalf of a client. The epoch is not checked.
  void OnRequest(const Arrival& arrival, uint64_t client_id) {
    const Id id = IdOf(arrival.message);
    if (RoleNamed(arrival.peer.role) == Role::kGateway &&
        !sessions_.Admits(arrival.peer, client_id, id != Id::kDriveInput)) {
      return arrival.Drop("that gateway does not speak for the session");
    }
    const WorkerEntity* entity = arrival.entity ? FindIn(entities_, *arrival.entity) : nullptr;
    if (entity == nullptr) return arrival.Drop(kUnknownEntity);
    if (!entity->authority) {
      if (!entity->handed_over) return arrival.Drop("this worker has only a ghost");
      if (WasSentByOwner(arrival, *entity)) return arrival.Drop("it would go back to its sender");
      return arrival.Forward("to the worker that it was handed to");
    }
    const uint64_t entitled =
        id == Id::kDriveInput ? entity->driver_client_id : entity->owner_client_id;
    if (client_id != 0 && client_id == entitled) return arrival.Apply();
    arrival.Drop(id == Id::kDriveInput ? "the client is not the driver"
                                       : "the client is not the owner");
  }

  void OnCall(const Arrival& arrival, const Call& call) {
    const WorkerEntity* entity = FindIn(entities_, call.net_id);
    if (entity == nullptr) return arrival.Drop(kUnknownEntity);
    if (call.epoch > entity->epoch)
      return arrival.Drop("the call's epoch is higher than the one held");
    if (entity->epoch - call.epoch > kMaxHops)
      return arrival.Drop("the call is over three epochs old");
    if (!entity->authority) {
      if (call.hops >= kMaxHops) return arrival.Drop("the call has reached the hop limit");
      return WasSentByOwner(arrival, *entity) ? arrival.Drop("there is no route")
                                              : arrival.Forward("to the owning worker");
    }
    while (!calls_.empty() && Elapsed(calls_.front().second, arrival.time_ns) > kCallMemory)
      calls_.pop_front();
    if (std::ranges::any_of(calls_, [&](const auto& ran) { return ran.first == call.call_id; })) {
      return arrival.Drop("the call has already run");
    }
    if (calls_.size() == kRememberedCalls) calls_.pop_front();
    calls_.emplace_back(call.call_id, arrival.time_ns);
    arrival.Apply();
  }

  static bool WasSentByOwner(const Arrival& arrival, const WorkerEntity& entity) {
    return RoleNamed(arrival.peer.role) == Role::kWorker && entity.owner_worker &&
           entity.owner_worker == WorkerIndex(arrival.peer.name);
  }

  void OnSend(const Endpoint& peer, const Message& message) override {
    if (IsStateBatch(IdOf(message))) {
      const auto& batch = message.As<StateBatch>();
      for (const StateEntry& entry : batch.entries) {
        WorkerEntity* entity = FindIn(entities_, entry.net_id);
        if (entity != nullptr && entity->authority && entity->WhyStale(entry, batch.tick).empty()) {
          entity->Move(entry, batch.tick);
        }
      }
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
      IdOf(message) == Id::kEntityDespawn ? Remove(about->net_id) : entity->Change(message);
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

  void Remove(EntityId id) {
    const uint64_t owner = entities_.extract(id).mapped().owner_client_id;
    if (const EntityId* pawn = FindIn(pawns_, owner); pawn == nullptr || *pawn != id) return;
    pawns_.erase(owner);
    sessions_.Erase(owner);
  }

  void OnDisconnect(const Endpoint& peer, Decisions& decisions) override {
    if (RoleNamed(peer.role) == Role::kGateway) return sessions_.Unlink(peer);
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
  }

  std::optional<uint16_t> index_;
  std::map<EntityId, WorkerEntity> entities_;
  std::map<uint64_t, EntityId> pawns_;  // By client id.
  Sessions sessions_;
  std::deque<std::pair<uint64_t, int64_t>> calls_;  // Ids that have run, and when.
};

}  // namespace

std::unique_ptr<AuthorityState> MakeWorker(const Endpoint& node) {
  return std::make_unique<Worker>(WorkerIndex(node.name));
}

}  // namespace wiretape::nebula
