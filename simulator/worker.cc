// A simulated worker. It moves the entities of its zone, and hands over those that leave it.

#include <cmath>

#include "simulator/actor.h"
#include "simulator/portal_keeper.h"

namespace wiretape::nebula {
namespace {

constexpr float kGhostMargin = 15;  // So near the edge, the neighbour gets a ghost.
constexpr uint32_t kGraceTicks = 30 * kTicksPerSecond;  // How long a pawn outlasts its player.
constexpr uint32_t kTicksPerUpdate = 3;
constexpr uint32_t kTicksPerMarker = kTicksPerSecond / 2;

class SimulatedWorker : public Server {
 public:
  SimulatedWorker(World& world, int number)
      : Server(Role::kWorker, number, std::to_string(number)),
        world_(world),
        id_(fmt::format("w{}", number)) {
    Restart();
  }

  void Restart() override {
    std::erase_if(world_.holder, [&](const auto& entry) { return entry.second == index; });
    std::erase_if(world_.pawn_of,
                  [&](const auto& entry) { return !world_.holder.contains(entry.second); });
    actors_.clear();
    incarnation_ = world_.random.Next();
    counter_ = 0;
    is_populated_ = false;
    portals_.emplace(world_, index);
  }

  void Link(Node& peer, Port port) override {
    const bool gateway = peer.endpoint.role == Name(Role::kGateway);
    network().Send(port, Id::kHello,
                   Hello{.version = static_cast<uint16_t>(world_.options.version),
                         .role = static_cast<uint8_t>(Role::kWorker),
                         .id = id_,
                         .index = static_cast<uint32_t>(index),
                         .incarnation = incarnation_});
    if (gateway) {
      for (const auto& [id, actor] : actors_) Announce(actor, port);
    }
    std::map<int, Peer>& peers = gateway ? gateways_ : workers_;
    peers[peer.index].port = std::move(port);
  }

  void Unlink(Node& peer) override {
    workers_.erase(peer.index);
    for (auto& [id, actor] : actors_) actor.ghosts.erase(peer.index);
  }

  void Receive(Node& from, const Message& message, Delivery /*delivery*/) override {
    switch (IdOf(message)) {
      case Id::kHello:
        if (from.endpoint.role == Name(Role::kGateway)) {
          gateways_[from.index].key =
              fmt::format("{}#{}", *message.As<Hello>().id, message.As<Hello>().incarnation);
        }
        return;
      case Id::kAuthorityTransfer:
        Take(message.As<Transfer>());
        return;
      case Id::kSpawnPlayer:
        OnJoin(gateways_[from.index], message.As<SpawnPlayer>());
        return;
      case Id::kDespawnPlayer:
        OnLeave(from, message.As<DespawnPlayer>());
        return;
      case Id::kClientInput:
        PawnOrPassOn(from, message.As<Input>(), Id::kForwardInput, Delivery::kSequenced);
        return;
      case Id::kPortalHandoff:
        portals_->Adopt(message.As<PortalHandoff>(), Surroundings());
        return;
      case Id::kClientRequestRouted:
        OnRequest(message.As<RoutedRequest>());
        return;
      default:
        return;
    }
  }

  void Tick() override {
    arena_.Reset();
    Populate();
    auto actor = actors_.begin();
    while (actor != actors_.end()) {
      const bool stays = Step(actor->second);
      actor = stays ? std::next(actor) : actors_.erase(actor);
    }
    for (auto& [number, peer] : gateways_)
      world_.SendStates(peer.port, Id::kWorldState, index, peer.entries, Delivery::kSequenced);
    for (auto& [number, peer] : workers_)
      world_.SendStates(peer.port, Id::kGhostState, index, peer.entries, Delivery::kSequenced);
    if (world_.Has(kWithPortals) && world_.AboutEverySeconds(2)) portals_->Step(Surroundings());
  }

 private:
  struct Peer {
    Port port;
    std::string key;
    std::vector<StateEntry> entries;
  };

  Network& network() { return world_.network; }
  float left_edge() const { return kZoneWidth * static_cast<float>(index - 1); }

  bool InjectsBug(Bug bug) { return index == world_.options.culprit && world_.InjectsBug(bug); }

  PortalKeeper::Surroundings Surroundings() const {
    PortalKeeper::Surroundings around;
    for (const auto& [number, gateway] : gateways_) around.gateways.push_back(gateway.port);
    for (const auto& [number, worker] : workers_) around.workers.push_back(worker.port);
    for (const auto& [id, actor] : actors_) {
      if (actor.spawn.owner_client_id != 0) around.pawns[actor.spawn.owner_client_id] = id;
    }
    return around;
  }

  void SendToGateways(Id id, const auto& body, Delivery delivery = Delivery::kReliable) {
    for (const auto& [number, gateway] : gateways_)
      network().Send(gateway.port, id, body, delivery);
  }

  // It does not know the sessions of other workers' pawns, so every gateway gets the reply.
  void OnRequest(RoutedRequest routed) {
    constexpr uint8_t kMostHops = 3;
    const EntityId id = routed.request.net_id;
    const auto holder = world_.holder.find(id);
    const bool has_route = holder != world_.holder.end() && workers_.contains(holder->second);
    if (!actors_.contains(id) && has_route && routed.hops < kMostHops) {
      ++routed.hops;
      network().Send(workers_[holder->second].port, Id::kClientRequestRouted, routed);
      return;
    }
    const auto outcome = actors_.contains(id) ? RequestReply::kHandled : RequestReply::kUnreachable;
    SendToGateways(Id::kClientRequestReply,
                   RequestReply{routed.client_id, routed.request.call_id, outcome});
  }

  // A worker that has just started fills its zone at once. Later it slowly replaces what despawns.
  void Populate() {
    if (is_populated_) {
      while (std::ssize(world_.holder) < world_.options.entities && world_.random.OneIn(8))
        SpawnUnowned();
      return;
    }
    const int share = world_.options.entities / world_.options.workers;
    while (std::ssize(actors_) < share) SpawnUnowned();
    is_populated_ = true;
  }

  // After a restart the ids repeat. One that is still alive elsewhere would break a real mesh.
  EntityId NextFreeId() {
    constexpr int kCreatorShift = 48;
    while (true) {
      ++counter_;
      const EntityId id = EntityId{static_cast<uint16_t>(index)} << kCreatorShift | counter_;
      if (!world_.holder.contains(id)) return id;
    }
  }

  Actor& Create() {
    const EntityId id = NextFreeId();
    world_.holder[id] = index;
    Actor& actor = actors_[id];
    Spawn& spawn = actor.spawn;
    spawn.net_id = id;
    spawn.prefab_id = world_.random.Below(12);
    const bool is_restored_from_save = world_.random.OneIn(10);
    spawn.epoch = is_restored_from_save ? world_.random.Between(2, 9) : 1;
    spawn.owner_worker_index = index;
    spawn.container = {0};
    spawn.local_position = {left_edge() + world_.Uniform(0, kZoneWidth), 0,
                            world_.Uniform(0, kZoneWidth)};
    spawn.local_scale = {1, 1, 1};
    spawn.cost_weight = 1;
    actor.vars = Buffer(24);
    actor.vars[0] = 100;
    Steer(actor);
    return actor;
  }

  void SpawnUnowned() {
    Actor& actor = Create();
    actor.dormant = world_.random.OneIn(5);
    actor.spawn.audience_generation = world_.Has(kWithAudiences) && world_.random.OneIn(6) ? 1 : 0;
    if (world_.random.OneIn(15)) {
      Actor& partner = Create();
      actor.dormant = false;
      partner.spawn.local_position = actor.spawn.local_position;
      partner.spawn.velocity = actor.spawn.velocity;
      actor.spawn.cohesion_group = world_.random.Next() | 1;
      partner.spawn.cohesion_group = actor.spawn.cohesion_group;
      Announce(partner);
    }
    Announce(actor);
  }

  void Steer(Actor& actor) {
    actor.yaw = world_.Uniform(0, 360);
    const float speed = world_.Uniform(4, 30);
    const Quaternion half_turn = FromEulerDegrees({0, 2 * actor.yaw, 0});
    actor.spawn.velocity = {std::round(half_turn[1] * speed * 8) / 8, 0,
                            std::round(half_turn[3] * speed * 8) / 8};
  }

  void OnJoin(const Peer& gateway, const SpawnPlayer& join) {
    EntityId& id = world_.pawn_of[join.client_id];
    const bool here = actors_.contains(id) && actors_[id].spawn.owner_client_id == join.client_id;
    if (!here && world_.holder.contains(id)) return;  // The gateway asks again.
    Actor& pawn = here ? actors_[id] : Create();
    id = pawn.spawn.net_id;
    if (join.generation < pawn.session_generation) return;
    pawn.spawn.owner_client_id = join.client_id;
    pawn.session_generation = join.generation;
    pawn.session_gateway = gateway.key;
    pawn.orphan_until.reset();
    Announce(pawn);
  }

  void OnLeave(const Node& from, const DespawnPlayer& leave) {
    Actor* pawn = PawnOrPassOn(from, leave, Id::kDespawnPlayer, Delivery::kReliable);
    if (pawn == nullptr || leave.generation < pawn->session_generation) return;
    pawn->orphan_until = world_.tick + kGraceTicks;
    Announce(*pawn);
  }

  // The client's pawn, if it is here. If another worker has it, a gateway's request is sent there.
  Actor* PawnOrPassOn(const Node& from, const auto& request, Id as, Delivery delivery) {
    const EntityId id = world_.pawn_of[request.client_id];
    if (actors_.contains(id))
      return actors_[id].spawn.owner_client_id == request.client_id ? &actors_[id] : nullptr;
    const auto holder = world_.holder.find(id);
    if (holder != world_.holder.end() && workers_.contains(holder->second) &&
        from.endpoint.role == Name(Role::kGateway)) {
      network().Send(workers_[holder->second].port, as, request, delivery);
    }
    return nullptr;
  }

  void Announce(const Actor& actor, const Port& gateway) {
    Spawn spawn = actor.Body(arena_);
    spawn.owner_claims = {};
    network().Send(gateway, Id::kEntitySpawn, spawn);
  }

  void Announce(const Actor& actor) {
    for (const auto& [number, gateway] : gateways_) Announce(actor, gateway.port);
  }

  void Publish(const Actor& actor, Id to_gateways, Id to_ghosts, const auto& body) {
    SendToGateways(to_gateways, body);
    for (const int ghost : actor.ghosts) network().Send(workers_[ghost].port, to_ghosts, body);
  }

  bool IsDueToDespawn(const Actor& actor) {
    if (actor.orphan_until) return world_.tick >= *actor.orphan_until;
    return actor.spawn.owner_client_id == 0 && world_.AboutEverySeconds(90);
  }

  // Runs one tick of the actor, and returns whether it stays on this worker.
  bool Step(Actor& actor) {
    Spawn& spawn = actor.spawn;
    if (IsDueToDespawn(actor)) {
      Publish(actor, Id::kEntityDespawn, Id::kGhostDespawn, Despawn{spawn.net_id, spawn.epoch});
      world_.holder.erase(spawn.net_id);
      world_.pawn_of.erase(spawn.owner_client_id);
      return false;
    }
    if (world_.Has(kWithMarkers) && actor.is_large() &&
        (world_.tick + spawn.net_id) % kTicksPerMarker == 0) {
      FarEntry marker = actor.Marker();
      SendToGateways(Id::kFarEntities, FarEntities{{&marker, 1}});
    }
    if (actor.dormant) return true;
    Move(actor);
    SendOccasionalMessages(actor);
    const float x = spawn.local_position[0] - left_edge();
    KeepGhost(actor, index - 1, x < kGhostMargin);
    KeepGhost(actor, index + 1, x > kZoneWidth - kGhostMargin);
    if ((x < 0 || x > kZoneWidth) && world_.tick >= actor.settled_at) {
      const int neighbour = x < 0 ? index - 1 : index + 1;
      if (workers_.contains(neighbour)) return HandOver(actor, neighbour);
      spawn.velocity[0] = std::copysign(spawn.velocity[0], -x);
    }
    if ((world_.tick + spawn.net_id) % kTicksPerUpdate != 0) return true;
    for (auto& [number, gateway] : gateways_) gateway.entries.push_back(actor.Entry());
    for (const int ghost : actor.ghosts) workers_[ghost].entries.push_back(actor.Entry());
    if (spawn.owner_client_id == 0 || actor.orphan_until) return true;
    for (const auto& [number, gateway] : gateways_) {
      if (gateway.key != actor.session_gateway) continue;
      network().Send(gateway.port, Id::kOwnerState, OwnerStateOf(actor), Delivery::kSequenced);
    }
    return true;
  }

  // Now and then it has an event, or ticks that were skipped. Older versions leave those out.
  OwnerState OwnerStateOf(const Actor& pawn) const {
    static constexpr std::array<uint8_t, 12> kOneEvent = {1, 0, 0, 0, 0, 0, 7};
    const Spawn& spawn = pawn.spawn;
    const uint32_t tick = world_.tick;
    OwnerState state{spawn.net_id,          spawn.epoch,     tick,     tick - 4, 2,
                     spawn.owner_client_id, spawn.container, pawn.vars};
    const uint32_t second = tick / kTicksPerSecond;
    if (second % 3 == 0) state.events = kOneEvent;
    if (second % 4 == 0) {
      state.dropped_from = second * kTicksPerSecond - 2;
      state.dropped_to = state.dropped_from + 1;
    }
    return state;
  }

  void Move(Actor& actor) {
    Vec3& position = actor.spawn.local_position;
    Vec3& velocity = actor.spawn.velocity;
    if (actor.spawn.cohesion_group == 0 && world_.AboutEverySeconds(4)) Steer(actor);
    for (size_t axis = 0; axis < position.size(); ++axis)
      position[axis] += velocity[axis] / kTicksPerSecond;
    if (position[2] < 0 || position[2] > kZoneWidth)
      velocity[2] = std::copysign(velocity[2], -position[2]);
  }

  void SendOccasionalMessages(Actor& actor) {
    Spawn& spawn = actor.spawn;
    if (!world_.random.OneIn(40)) return;
    const uint64_t choice = world_.random.Below(40);
    if (choice < 16) {
      const uint8_t value = world_.random.Below(100);
      world_.random.Pick(actor.vars) = value;
      Publish(actor, Id::kEntityVars, Id::kGhostVars, Vars{spawn.net_id, spawn.epoch, actor.vars});
    } else if (choice < 32) {
      Publish(actor, Id::kEntityState, Id::kGhostSyncState,
              Sync{spawn.net_id, spawn.epoch, world_.tick, spawn.container, true,
                   actor.Chunks(arena_), spawn.audience_generation});
    } else if (choice < 36) {
      const Rpc rpc{spawn.net_id,
                    spawn.epoch,
                    kPublicBehaviour,
                    0x9e3779b9U * spawn.prefab_id,
                    0,
                    0,
                    ByteView(actor.vars).first(4)};
      const bool is_sequenced = world_.Has(kWithEvents) && choice % 2 == 0;
      SendToGateways(Id::kEntityRpc, rpc,
                     is_sequenced ? Delivery::kSequenced : Delivery::kReliable);
    } else if (choice == 36 && world_.random.OneIn(4)) {
      spawn.epoch += world_.random.Between(1, 5);  // The game applies a saved record.
      PublishLocation(actor);
    } else if (spawn.audience_generation != 0 && !world_.pawn_of.empty()) {
      actor.members = {std::next(world_.pawn_of.begin(),
                                 world_.random.Between(0, std::ssize(world_.pawn_of) - 1))
                           ->first};
      ++spawn.audience_generation;
      const Audience audience{spawn.net_id, spawn.epoch, spawn.audience_generation,
                              actor.AudienceSets(arena_)};
      SendToGateways(Id::kSyncAudience, audience);
    }

    const Port& gateway = gateways_.begin()->second.port;
    if (InjectsBug(Bug::kEpochRegression))
      network().Send(gateway, Id::kEntityVars, Vars{spawn.net_id, spawn.epoch - 1, actor.vars});
    if (spawn.owner_client_id != 0 && world_.InjectsBug(Bug::kLeakClaims)) {
      network().Send(gateway, Id::kEntitySpawn, actor.Body(arena_));
    }
    if (InjectsBug(Bug::kTruncatedMessage)) {
      network().SendBytes(gateway, network().Encoded(gateway, Id::kEntitySpawn, spawn).first(40),
                          Delivery::kReliable);
    }
  }

  void PublishLocation(const Actor& actor) {
    StateEntry entry = actor.Entry(StateEntry::kReliable | StateEntry::kLocation);
    Publish(actor, Id::kWorldState, Id::kGhostState,
            StateBatch{world_.tick, static_cast<uint16_t>(index), {&entry, 1}});
  }

  void KeepGhost(Actor& actor, int worker, bool wanted) {
    if (!workers_.contains(worker) || wanted == actor.ghosts.contains(worker)) return;
    if (wanted) {
      actor.ghosts.insert(worker);
      network().Send(workers_[worker].port, Id::kGhostSpawn, actor.Body(arena_));
    } else {
      actor.ghosts.erase(worker);
      network().Send(workers_[worker].port, Id::kGhostDespawn,
                     Despawn{actor.spawn.net_id, actor.spawn.epoch});
    }
  }

  // Returns whether this worker keeps the actor too, which only a bug makes it do.
  bool HandOver(Actor& actor, int receiver) {
    Transfer transfer{.entity = actor.Body(arena_),
                      .handover_state = actor.vars,
                      .session_generation = actor.session_generation,
                      .session_gateway = actor.session_gateway,
                      .crossing = true};
    ++transfer.entity.epoch;
    transfer.new_epoch = transfer.entity.epoch;
    transfer.entity.owner_worker_index = receiver;
    arena_.Append(transfer.ghost_workers) = id_;
    for (const int ghost : actor.ghosts) {
      arena_.Append(transfer.ghost_workers) =
          AsText(arena_.Copy(AsBytes(fmt::format("w{}", ghost))));
    }
    if (actor.orphan_until) {
      transfer.session_orphan = kReleased;
      transfer.session_reclaim_remaining =
          static_cast<float>(*actor.orphan_until - world_.tick) / kTicksPerSecond;
    }
    if (InjectsBug(Bug::kTransferMismatch)) --transfer.entity.epoch;
    if (InjectsBug(Bug::kWrongReceiver)) transfer.entity.owner_worker_index = index;
    network().Send(workers_[receiver].port, Id::kAuthorityTransfer, transfer);
    if (InjectsBug(Bug::kDoubleTransfer))
      network().Send(workers_[receiver].port, Id::kAuthorityTransfer, transfer);
    world_.holder[actor.spawn.net_id] = receiver;
    for (const auto& [number, gateway] : gateways_) {
      if (gateway.key != actor.session_gateway) continue;
      network().Send(gateway.port, Id::kEntityRedirect,
                     Redirect{actor.spawn.net_id, static_cast<uint16_t>(receiver)});
    }

    const bool splits = InjectsBug(Bug::kSplitBrain);
    if (splits) ++actor.spawn.epoch;
    if (!splits && !InjectsBug(Bug::kKeepsPublishing)) return false;
    actor.settled_at = UINT32_MAX;
    return true;
  }

  void Take(const Transfer& transfer) {
    const EntityId id = transfer.entity.net_id;
    if (actors_.contains(id) && actors_[id].spawn.epoch >= transfer.new_epoch) return;
    Actor& actor = actors_[id];
    actor = Actor::From(transfer, world_.tick);
    actor.spawn.owner_worker_index = index;
    std::erase_if(actor.ghosts, [&](int ghost) { return !workers_.contains(ghost); });
    for (const int ghost : actor.ghosts)
      network().Send(workers_[ghost].port, Id::kGhostSpawn, actor.Body(arena_));
    Announce(actor);
    PublishLocation(actor);
  }

  World& world_;
  std::string id_;
  uint32_t incarnation_ = 0;
  uint64_t counter_ = 0;
  bool is_populated_ = false;
  std::map<EntityId, Actor> actors_;
  std::map<int, Peer> workers_;
  std::map<int, Peer> gateways_;
  std::optional<PortalKeeper> portals_;  // Made anew at each start.
  Arena arena_;
};

}  // namespace

std::unique_ptr<Server> MakeSimulatedWorker(World& world, int index) {
  return std::make_unique<SimulatedWorker>(world, index);
}

}  // namespace wiretape::nebula
