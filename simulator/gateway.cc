// A simulated gateway. It caches the workers' entities, and shows each client those near its pawn.

#include "core/nebula/blobs.h"
#include "core/nebula/entity_epoch.h"
#include "simulator/connected_client.h"
#include "simulator/world.h"

namespace wiretape::nebula {
namespace {

constexpr float kViewRadius = 30;
constexpr uint32_t kTicksPerViewUpdate = 15;

struct CachedEntity {
  Buffer spawn;  // The last one, as it came.
  uint32_t epoch = 0;
  uint32_t last_tick = 0;
  int owner = 0;
  uint64_t owner_client_id = 0;
  Vec3 position{};
  Buffer vars;
  Buffer audience;
  std::set<int> viewers;
};

class SimulatedGateway : public Server {
 public:
  SimulatedGateway(World& world, int number)
      : Server(Role::kGateway, number, fmt::format("g{}", number)),
        world_(world),
        incarnation_(world.random.Next()) {}

  void Link(Node& peer, Port port) override {
    if (peer.endpoint.role == Name(Role::kClient)) {
      clients_[peer.index] = {.port = port, .markers = FarView(port.version())};
      return;
    }
    network().Send(port, Id::kHello,
                   Hello{.version = static_cast<uint16_t>(world_.options.version),
                         .role = static_cast<uint8_t>(Role::kGateway),
                         .id = endpoint.name,
                         .incarnation = incarnation_});
    workers_[peer.index] = std::move(port);
  }

  void Unlink(Node& peer) override {
    if (peer.endpoint.role == Name(Role::kWorker)) {
      workers_.erase(peer.index);
      for (auto entity = entities_.begin(); entity != entities_.end();) {
        entity = entity->second.owner == peer.index ? Remove(entity) : std::next(entity);
      }
      return;
    }
    const ConnectedClient client = std::move(clients_.extract(peer.index).mapped());
    for (auto& [id, entity] : entities_) entity.viewers.erase(peer.index);
    if (client.client_id != 0)
      network().Send(WorkerOf(client), Id::kDespawnPlayer,
                     DespawnPlayer{client.client_id, client.generation});
  }

  void Receive(Node& from, const Message& message, Delivery delivery) override {
    arena_.Reset();
    if (from.endpoint.role == Name(Role::kClient)) {
      FromClient(from.index, message);
      return;
    }
    switch (IdOf(message)) {
      case Id::kWorldState:
        OnStates(from.index, message.As<StateBatch>());
        return;
      case Id::kFarEntities:
        markers_.Receive(from.index, message.As<FarEntities>(), world_.tick);
        return;
      case Id::kEntityDespawn:
        markers_.OnDespawn(from.index, message.As<Despawn>());
        break;
      default:
        break;
    }
    if (message.entities.empty()) {
      OnNewsForClients(from.index, message);
      return;
    }

    const EntityId id = *message.subject();
    const std::optional<EntityEpoch> about = EntityEpochOf(message);
    auto entity = entities_.find(id);
    if (entity != entities_.end() && about && about->epoch < entity->second.epoch) return;
    if (IdOf(message) == Id::kEntitySpawn) {
      OnSpawn(from.index, message);
      return;
    }
    if (entity == entities_.end() || entity->second.owner != from.index) return;
    if (IdOf(message) == Id::kEntityDespawn) {
      Remove(entity);
    } else {
      OnUpdate(entity->second, message, delivery);
    }
  }

  void Tick() override {
    markers_.Expire(world_.tick);
    for (auto& [number, client] : clients_) {
      if (client.client_id != 0 && (world_.tick + number) % kTicksPerViewUpdate == 0)
        UpdateView(number, client);
      client.FlushBatch(network());
    }
  }

 private:
  Network& network() { return world_.network; }

  Port WorkerOf(const ConnectedClient& client) {
    const auto holder = world_.holder.find(world_.pawn_of[client.client_id]);
    const auto worker =
        holder != world_.holder.end() ? workers_.find(holder->second) : workers_.begin();
    return worker != workers_.end() ? worker->second : Port();
  }

  void FromClient(int number, const Message& message) {
    ConnectedClient& client = clients_.at(number);
    if (IdOf(message) == Id::kHello) {
      client.client_id = uint64_t{0x5eed} << 32 | (number + 1);
      client.generation = world_.tick;
      const std::string identity = IdentityOf(client.client_id);
      network().Send(client.port, Id::kWelcome,
                     Welcome{client.client_id, kTicksPerSecond, world_.tick, identity, "", "",
                             false, static_cast<uint16_t>(client.port.version())});
      if (world_.Has(kWithInstancePoses)) client.EnqueueContainers(network());
    } else if (IdOf(message) == Id::kPing) {
      network().Send(client.port, Id::kPong, Pong{message.As<Ping>().client_time, world_.tick},
                     Delivery::kSequenced);
    } else if (IdOf(message) == Id::kClientInput && client.joined) {
      network().Send(WorkerOf(client), Id::kClientInput,
                     Input{client.client_id, message.As<Input>().frames}, Delivery::kSequenced);
    } else if (IdOf(message) == Id::kInstanceReady) {
      network().Send(WorkerOf(client), Id::kInstanceReady, message.As<Instance>());
    } else if (IdOf(message) == Id::kPortalWarm) {
      PortalWarm warm = message.As<PortalWarm>();
      warm.client_id = client.client_id;
      network().Send(PortTo(link_owners_[warm.link_id]), Id::kPortalWarm, warm);
    } else if (IdOf(message) == Id::kClientRequest) {
      OnRequest(number, client, message.As<ClientRequest>());
    }
  }

  Port PortTo(int worker) const {
    const auto found = workers_.find(worker);
    return found != workers_.end() ? found->second : Port();
  }

  void OnRequest(int number, ConnectedClient& client, const ClientRequest& request) {
    const auto entity = entities_.find(request.net_id);
    if (entity == entities_.end() || !entity->second.viewers.contains(number)) {
      const auto outcome =
          entity == entities_.end() ? RequestReply::kUnknownEntity : RequestReply::kNotInView;
      Enqueue(client, Id::kClientRequestReply,
              RequestReply{client.client_id, request.call_id, outcome});
      return;
    }
    const std::string identity = IdentityOf(client.client_id);
    TokenClaim claim{"role", "player"};
    RoutedRequest routed{.client_id = client.client_id,
                         .identity = identity,
                         .claims = {&claim, 1},
                         .request = request};
    if (const auto pawn = entities_.find(world_.pawn_of[client.client_id]);
        pawn != entities_.end()) {
      routed.pawn_net_id = pawn->first;
      routed.has_pawn_position = true;
      routed.pawn_position = pawn->second.position;
    }
    network().Send(PortTo(entity->second.owner), Id::kClientRequestRouted, routed);
  }

  // A worker's message that is about no entity.
  void OnNewsForClients(int worker, const Message& message) {
    const Id id = IdOf(message);
    if (id == Id::kPortalLinks) {
      for (const PortalLink& link : message.As<PortalLinks>().upserts)
        link_owners_[link.link_id] = worker;
    }
    for (auto& [number, client] : clients_) {
      if (client.client_id == 0) continue;
      if (id == Id::kPortals) Enqueue(client, id, message.As<Portals>());
      if (id == Id::kPortalLinks) client.EnqueueLinks(network(), message.As<PortalLinks>());
      if (id == Id::kClientRequestReply && message.As<RequestReply>().client_id == client.client_id)
        Enqueue(client, id, message.As<RequestReply>());
    }
  }

  void OnSpawn(int worker, const Message& message) {
    const auto& spawn = message.As<Spawn>();
    CachedEntity& entity = entities_[spawn.net_id];
    entity = {.spawn = ToBuffer(message.bytes),
              .epoch = spawn.epoch,
              .owner = worker,
              .owner_client_id = spawn.owner_client_id,
              .position = spawn.local_position,
              .vars = ToBuffer(spawn.vars),
              .audience = ToBuffer(spawn.audience),
              .viewers = std::move(entity.viewers)};
    for (const int viewer : entity.viewers) SendSpawn(clients_.at(viewer), entity, 0);
    for (auto& [number, client] : clients_) {
      if (client.client_id == spawn.owner_client_id &&
          (spawn.flags & Spawn::kOwnerDisconnected) == 0)
        client.joined = true;
    }
  }

  void OnStates(int worker, const StateBatch& batch) {
    for (StateEntry entry : batch.entries) {
      const auto found = entities_.find(entry.net_id);
      if (found == entities_.end()) continue;
      CachedEntity& entity = found->second;
      if (entity.owner != worker ||
          std::pair(entry.epoch, batch.tick) <= std::pair(entity.epoch, entity.last_tick))
        continue;
      entity.epoch = entry.epoch;
      entity.last_tick = batch.tick;
      entity.position = entry.local_position;
      // A client of an older version gets the rotation in 32 bits.
      if ((entry.ext & StateEntry::kPackedFinely) != 0)
        entry.rotation_packed = PackRotation(entry.Rotation());
      for (const int viewer : entity.viewers) clients_.at(viewer).entries.push_back(entry);
    }
    for (auto& [number, client] : clients_) {
      if (client.entries.empty()) continue;
      const StateBatch seen{batch.tick, batch.worker_index, client.entries};
      if (client.entries.front().Has(StateEntry::kReliable)) {
        Enqueue(client, Id::kWorldState, seen);
      } else {
        network().Send(client.port, Id::kWorldState, seen, Delivery::kSequenced);
      }
      client.entries.clear();
    }
  }

  void OnUpdate(CachedEntity& entity, const Message& message, Delivery delivery) {
    const Id id = IdOf(message);
    if (id == Id::kEntityRedirect) entity.owner = message.As<Redirect>().new_worker_index;
    if (id == Id::kSyncAudience) entity.audience = ToBuffer(message.As<Audience>().sets);
    if (id == Id::kEntityVars) entity.vars = ToBuffer(message.As<Vars>().vars);
    for (const int viewer : entity.viewers) {
      ConnectedClient& client = clients_.at(viewer);
      if (id == Id::kEntityRpc && delivery == Delivery::kSequenced) {
        network().Send(client.port, id, message.As<Rpc>(), delivery);
      } else if (id == Id::kEntityRpc) {
        Enqueue(client, id, message.As<Rpc>());
      } else if (id == Id::kInstancePrepare && client.client_id == entity.owner_client_id) {
        Enqueue(client, id, message.As<Instance>());
      } else if (id == Id::kEntityVars) {
        Vars vars = message.As<Vars>();
        const bool is_faulty = world_.InjectsBug(Bug::kStaleRelay);
        if (is_faulty) vars.epoch = 0;
        Relay(client, id, vars, is_faulty);
      } else if (id == Id::kEntityState) {
        Sync sync = message.As<Sync>();
        sync.chunks = ChunksFor(client, entity, sync.chunks);
        const bool is_faulty =
            sync.audience_generation != 0 && world_.InjectsBug(Bug::kLeakAudience);
        if (!is_faulty) sync.audience_generation = 0;
        Relay(client, id, sync, is_faulty);
      } else if (id == Id::kOwnerState && client.client_id == entity.owner_client_id) {
        network().Send(client.port, id, message.As<OwnerState>(), Delivery::kSequenced);
      }
    }
    for (auto& [number, client] : clients_) {
      if (id == Id::kOwnerState && client.joined && client.client_id != entity.owner_client_id &&
          world_.InjectsBug(Bug::kLeakOwnerState)) {
        Relay(client, id, message.As<OwnerState>(), /*is_faulty=*/true);
      }
    }
  }

  // The envelope without the chunks that this client may not see.
  ByteView ChunksFor(const ConnectedClient& client, const CachedEntity& entity, ByteView envelope) {
    const List<MemberSet> sets = ReadAudienceSets(entity.audience, arena_);
    const bool member = !sets.empty() && std::ranges::count(sets[0].clients, client.client_id) > 0;
    List<Chunk> allowed;
    for (const Chunk& chunk : ReadEnvelope(envelope, arena_)) {
      if (chunk.behaviour_index == kOwnerBehaviour && client.client_id != entity.owner_client_id)
        continue;
      if (chunk.behaviour_index != kCustomBehaviour || member) arena_.Append(allowed) = chunk;
    }
    return arena_.Copy(WriteEnvelope(allowed));
  }

  void SendSpawn(ConnectedClient& client, const CachedEntity& entity, uint16_t view_seq) {
    Spawn spawn =
        ForClient(GetCodec().Decode({world_.options.version}, entity.spawn, arena_).As<Spawn>());
    spawn.epoch = entity.epoch;
    spawn.owner_worker_index = entity.owner;
    spawn.local_position = entity.position;
    spawn.vars = entity.vars;
    spawn.state = ChunksFor(client, entity, spawn.state);
    spawn.view_seq = view_seq;
    Enqueue(client, Id::kEntitySpawn, spawn);
  }

  void UpdateView(int number, ConnectedClient& client) {
    arena_.Reset();
    const auto pawn = entities_.find(world_.pawn_of[client.client_id]);
    client.joined = client.joined && pawn != entities_.end() &&
                    pawn->second.owner_client_id == client.client_id;
    if (!client.joined) {
      const std::string identity = IdentityOf(client.client_id);
      network().Send(
          WorkerOf(client), Id::kSpawnPlayer,
          SpawnPlayer{client.client_id, {}, "player", false, identity, client.generation});
      return;
    }
    const Vec3 eye = pawn->second.position;
    for (auto& [id, entity] : entities_) {
      const bool near = std::abs(entity.position[0] - eye[0]) < kViewRadius &&
                        std::abs(entity.position[2] - eye[2]) < kViewRadius;
      if (near == entity.viewers.contains(number)) continue;
      uint16_t& view_count = client.view_counts[id];
      if (near) {
        entity.viewers.insert(number);
        ++view_count;
        client.markers.Forget(id);
        SendSpawn(client, entity, view_count);
      } else {
        entity.viewers.erase(number);
        if (const std::optional<FarEntry> marker =
                markers_.StandInFor(client.markers, id, entity.epoch))
          client.EnqueueMarkers(network(), {.entries = {*marker}});
        Enqueue(client, Id::kEntityDespawn, Despawn{id, entity.epoch, view_count});
      }
    }
    const auto is_far = [&](const FarEntry& marker) {
      const auto entity = entities_.find(marker.net_id);
      const bool is_in_view = entity != entities_.end() && entity->second.viewers.contains(number);
      return !is_in_view && marker.owner_client_id != client.client_id;
    };
    client.EnqueueMarkers(network(), markers_.UpdateOf(client.markers, is_far));
  }

  std::map<EntityId, CachedEntity>::iterator Remove(
      std::map<EntityId, CachedEntity>::iterator entity) {
    for (const int viewer : entity->second.viewers) {
      ConnectedClient& client = clients_.at(viewer);
      Enqueue(client, Id::kEntityDespawn,
              Despawn{entity->first, entity->second.epoch, client.view_counts[entity->first]});
    }
    return entities_.erase(entity);
  }

  void Enqueue(ConnectedClient& client, Id id, const auto& body) {
    client.Enqueue(network(), id, body);
  }

  // A bug must reach the wire, even if the client leaves before the end of the tick.
  void Relay(ConnectedClient& client, Id id, const auto& body, bool is_faulty) {
    Enqueue(client, id, body);
    if (is_faulty) client.FlushBatch(network());
  }

  World& world_;
  uint32_t incarnation_;
  std::map<int, Port> workers_;
  std::map<int, ConnectedClient> clients_;
  std::map<EntityId, CachedEntity> entities_;
  FarRelay markers_;
  std::map<uint64_t, int> link_owners_;  // The worker of each portal link.
  Arena arena_;
};

}  // namespace

std::unique_ptr<Server> MakeSimulatedGateway(World& world, int index) {
  return std::make_unique<SimulatedGateway>(world, index);
}

}  // namespace wiretape::nebula
