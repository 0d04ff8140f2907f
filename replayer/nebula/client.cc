// The reference state of a client: the entities that its gateway has shown it.

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "core/base/text.h"
#include "replayer/nebula/markers.h"
#include "replayer/nebula/node_state.h"
#include "replayer/nebula/replica.h"
#include "replayer/nebula/states.h"

namespace wiretape::nebula {
namespace {

// A container that is made while the game runs is named by this and its id.
constexpr std::string_view kRuntimePrefix = "rt_";

class Client : public NodeState {
 public:
  Client() : NodeState(Role::kClient) {}

  EntitySnapshot SnapshotOf(EntityId id) const override {
    return nebula::SnapshotOf(FindIn(entities_, id));
  }

  Value ReportEntity(EntityId id) const override {
    const auto* entity = FindIn(entities_, id);
    if (entity == nullptr) return {};
    const uint16_t* view = FindIn(views_, id);
    Value report = entity->Report(id);
    report.Add("view_seq", view != nullptr ? *view : 0);
    return report;
  }

  Value ReportSome(EntityFilter keeps) const override {
    Value entities = ReportEntities(entities_, keeps);
    Value report = ReportOf(std::move(entities), "client_id", ToValue(client_id_));
    markers_.AddTo(report);
    return report;
  }

 private:
  void OnReceive(const Arrival& arrival) override {
    const Id id = IdOf(arrival.message);
    if (id == Id::kWelcome) dismissed_ = false;
    if (dismissed_) {
      arrival.Drop("the gateway has ended the link");
      return;
    }
    switch (id) {
      case Id::kWelcome:
        client_id_ = arrival.message.As<Welcome>().client_id;
        arrival.Apply();
        return;
      case Id::kGatewayDraining:
      case Id::kSessionReplaced:
      case Id::kKicked:
        for (const auto& [net_id, entity] : entities_)
          arrival.About(net_id).Apply("removed: the link ends");
        Forget();
        dismissed_ = true;
        arrival.Apply("the link ends");
        return;
      case Id::kEntitySpawn:
        OnSpawn(arrival, arrival.message.As<Spawn>());
        return;
      case Id::kEntityDespawn:
        OnDespawn(arrival, arrival.message.As<Despawn>());
        return;
      case Id::kWorldState:
        OnState(arrival, arrival.message.As<StateBatch>());
        return;
      case Id::kContainerOwnership:
        OnOwnership(arrival, arrival.message.As<Ownership>());
        return;
      case Id::kFarEntities:
        markers_.Receive(arrival, arrival.message.As<FarEntities>(),
                         [&](EntityId entity) { return entities_.contains(entity); });
        return;
      case Id::kFarPoses:
        markers_.Receive(arrival, arrival.message.As<FarPoses>());
        return;
      default:
        if (arrival.entity_epoch) {
          OnUpdate(arrival);
        } else {
          arrival.Apply();
        }
    }
  }

  void OnSpawn(const Arrival& arrival, const Spawn& spawn) {
    views_[spawn.net_id] = std::max(views_[spawn.net_id], spawn.view_seq);
    if (Replica* known = FindIn(entities_, spawn.net_id)) {
      if (spawn.epoch < known->epoch) {
        arrival.Drop(kLowerEpoch);
        return;
      }
      if (spawn.epoch > known->epoch) known->last_tick.reset();
      known->Update(spawn);
      markers_.OnSpawn(spawn.net_id);
      arrival.Apply("updated");
      return;
    }
    if (const EntityId* user = FindIn(scene_users_, spawn.scene_id))
      Remove(arrival, *user, "removed: another entity took its scene object");
    if (spawn.scene_id != 0) scene_users_[spawn.scene_id] = spawn.net_id;
    entities_[spawn.net_id].Overwrite(spawn);
    markers_.OnSpawn(spawn.net_id);
    arrival.Apply("created");
  }

  void OnDespawn(const Arrival& arrival, const Despawn& despawn) {
    const uint16_t* view = FindIn(views_, despawn.net_id);
    if (despawn.view_seq != 0 && view != nullptr && despawn.view_seq < *view) {
      arrival.Drop("it is for an earlier view");
      return;
    }
    views_.erase(despawn.net_id);
    const Replica* entity = FindCurrentOrDrop(arrival);
    if (entity == nullptr) return;
    scene_users_.erase(entity->scene_id);
    entities_.erase(despawn.net_id);
    arrival.Apply("removed");
    markers_.OnDespawn(arrival);
  }

  void OnState(const Arrival& arrival, const StateBatch& batch) {
    for (const StateEntry& entry : batch.entries) {
      const Arrival about = arrival.About(entry.net_id, entry.epoch);
      Replica* entity = FindIn(entities_, entry.net_id);
      if (entity == nullptr) {
        about.Drop(kUnknownEntity);
        continue;
      }
      const bool has_moved = entity->MoveOrDrop(about, entry, batch.tick);
      if (has_moved) entity->owner_worker = batch.worker_index;
    }
  }

  void OnUpdate(const Arrival& arrival) {
    Replica* entity = FindCurrentOrDrop(arrival);
    if (entity == nullptr) return;
    if (IdOf(arrival.message) == Id::kOwnerState) {
      // Without the Welcome, trust the gateway to have sent it to the right client.
      const uint64_t self = client_id_.value_or(arrival.message.As<OwnerState>().owner_client_id);
      if (self == 0 || (entity->owner_client_id != self && entity->driver_client_id != self)) {
        arrival.Drop("this client neither owns nor drives the entity");
        return;
      }
      entity->epoch = arrival.entity_epoch->epoch;
    }
    entity->Change(arrival.message);
    arrival.Apply();
  }

  void OnOwnership(const Arrival& arrival, const Ownership& ownership) {
    std::set<uint64_t> withdrawn;
    // A complete list withdraws every container that it does not name.
    if ((ownership.flags & Ownership::kComplete) != 0) withdrawn.swap(runtime_containers_);
    for (const Lease& lease : ownership.upserts) {
      if (const auto id = RuntimeContainer(lease.container_id.value_or(""))) {
        runtime_containers_.insert(*id);
        withdrawn.erase(*id);
      }
    }
    for (const std::string_view name : ownership.removes) {
      if (const auto id = RuntimeContainer(name)) {
        runtime_containers_.erase(*id);
        withdrawn.insert(*id);
      }
    }
    arrival.Apply();
    if (withdrawn.empty()) return;
    std::vector<EntityId> inside;
    for (const auto& [id, entity] : entities_) {
      const bool is_inside =
          entity.container.index == Container::kRuntime && withdrawn.contains(entity.container.id);
      if (is_inside && entity.owner_client_id != client_id_) inside.push_back(id);
    }
    for (const EntityId id : inside) Remove(arrival, id, "removed: its container was withdrawn");
  }

  static std::optional<uint64_t> RuntimeContainer(std::string_view name) {
    if (!name.starts_with(kRuntimePrefix)) return std::nullopt;
    return ParseNumber<uint64_t>(name.substr(kRuntimePrefix.size()));
  }

  // The entity, unless the message is dropped for being about none or being too old.
  Replica* FindCurrentOrDrop(const Arrival& arrival) {
    Replica* entity = FindIn(entities_, arrival.entity_epoch->net_id);
    if (entity != nullptr && arrival.entity_epoch->epoch >= entity->epoch) return entity;
    arrival.Drop(entity == nullptr ? kUnknownEntity : kLowerEpoch);
    return nullptr;
  }

  // Removes an entity that is held, with a decision.
  void Remove(const Arrival& arrival, EntityId id, std::string_view why) {
    arrival.About(id).Apply(why);
    scene_users_.erase(entities_.at(id).scene_id);
    views_.erase(id);
    entities_.erase(id);
  }

  void OnSend(const Endpoint& /*peer*/, const Message& message, int /*version*/) override {
    if (IdOf(message) == Id::kHello) Forget();
  }

  void OnDisconnect(const Endpoint& /*peer*/, Decisions& decisions) override {
    RemoveWhere(entities_, "removed: the link ended", decisions,
                [](const Replica& /*any*/) { return true; });
    Forget();
  }

  void Forget() override {
    entities_.clear();
    scene_users_.clear();
    views_.clear();
    markers_ = {};
    runtime_containers_.clear();
    client_id_.reset();
    dismissed_ = false;
  }

  std::map<EntityId, Replica> entities_;
  std::map<EntityId, uint16_t> views_;  // The highest view_seq: how often it has come into view.
  std::map<uint32_t, EntityId> scene_users_;  // By scene_id, which is never 0.
  ClientMarkers markers_;
  std::set<uint64_t> runtime_containers_;
  std::optional<uint64_t> client_id_;  // Its own, from the Welcome.
  bool dismissed_ = false;  // The gateway has told it to go, and the link has yet to close.
};

}  // namespace

std::unique_ptr<AuthorityState> MakeClient() { return std::make_unique<Client>(); }

}  // namespace wiretape::nebula
