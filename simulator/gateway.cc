// A simulated gateway. It caches the workers' entities, and shows each client those near its pawn.

#include "core/nebula/blobs.h"
#include "core/nebula/entity_epoch.h"
#include "simulator/world.h"

namespace wiretape::nebula {
namespace {

constexpr float kViewRadius = 30;
constexpr size_t kBatchBytes = 1100;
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

struct ConnectedClient {
  Port port;
  uint64_t client_id = 0;  // 0 until its Hello.
  uint64_t generation = 0;
  bool joined = false;                       // A worker has announced its pawn.
  std::map<EntityId, uint16_t> view_counts;  // How often each entity has come into its view.
  std::vector<Buffer> batch;                 // Reliable messages that wait for the end of the tick.
  size_t batch_bytes = 0;
  std::vector<StateEntry> entries;
};

class SimulatedGateway : public Server {
 public:
  SimulatedGateway(World& world, int number)
      : Server(Role::kGateway, number, fmt::format("g{}", number)),
        world_(world),
        incarnation_(world.random.Next()) {}

  void Link(Node& peer, Port port) override {
    if (peer.endpoint.role == Name(Role::kClient)) {
      clients_[peer.index] = {std::move(port)};
      return;
    }
    network().Send(port, Id::kHello,
                   Hello{.version = kReferenceVersion,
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

  void Receive(Node& from, const Message& message) override {
    arena_.Reset();
    if (from.endpoint.role == Name(Role::kClient)) {
      FromClient(from.index, message);
      return;
    }
    if (IdOf(message) == Id::kWorldState) {
      OnStates(from.index, message.As<StateBatch>());
      return;
    }
    if (message.entities.empty()) return;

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
      OnUpdate(entity->second, message);
    }
  }

  void Tick() override {
    for (auto& [number, client] : clients_) {
      if (client.client_id != 0 && (world_.tick + number) % kTicksPerViewUpdate == 0)
        UpdateView(number, client);
      FlushBatch(client);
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
                             false, kReferenceVersion});
    } else if (IdOf(message) == Id::kPing) {
      network().Send(client.port, Id::kPong, Pong{message.As<Ping>().client_time, world_.tick},
                     Delivery::kSequenced);
    } else if (IdOf(message) == Id::kClientInput && client.joined) {
      network().Send(WorkerOf(client), Id::kClientInput,
                     Input{client.client_id, message.As<Input>().frames}, Delivery::kSequenced);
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
    for (const StateEntry& entry : batch.entries) {
      const auto found = entities_.find(entry.net_id);
      if (found == entities_.end()) continue;
      CachedEntity& entity = found->second;
      if (entity.owner != worker ||
          std::pair(entry.epoch, batch.tick) <= std::pair(entity.epoch, entity.last_tick))
        continue;
      entity.epoch = entry.epoch;
      entity.last_tick = batch.tick;
      entity.position = entry.local_position;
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

  void OnUpdate(CachedEntity& entity, const Message& message) {
    const Id id = IdOf(message);
    if (id == Id::kEntityRedirect) entity.owner = message.As<Redirect>().new_worker_index;
    if (id == Id::kSyncAudience) entity.audience = ToBuffer(message.As<Audience>().sets);
    if (id == Id::kEntityVars) entity.vars = ToBuffer(message.As<Vars>().vars);
    for (const int viewer : entity.viewers) {
      ConnectedClient& client = clients_.at(viewer);
      if (id == Id::kEntityRpc) {
        Enqueue(client, id, message.As<Rpc>());
      } else if (id == Id::kEntityVars) {
        Vars vars = message.As<Vars>();
        if (world_.InjectsBug(Bug::kStaleRelay)) vars.epoch = 0;
        Enqueue(client, id, vars);
      } else if (id == Id::kEntityState) {
        Sync sync = message.As<Sync>();
        sync.chunks = ChunksFor(client, entity, sync.chunks);
        if (sync.audience_generation == 0 || !world_.InjectsBug(Bug::kLeakAudience))
          sync.audience_generation = 0;
        Enqueue(client, id, sync);
      } else if (id == Id::kOwnerState && client.client_id == entity.owner_client_id) {
        network().SendBytes(client.port, message.bytes, Delivery::kSequenced);
      }
    }
    for (auto& [number, client] : clients_) {
      if (id == Id::kOwnerState && client.joined && client.client_id != entity.owner_client_id &&
          world_.InjectsBug(Bug::kLeakOwnerState)) {
        Enqueue(client, id, message.As<OwnerState>());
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
        ForClient(GetCodec().Decode({kReferenceVersion}, entity.spawn, arena_).As<Spawn>());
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
        SendSpawn(client, entity, view_count);
      } else {
        entity.viewers.erase(number);
        Enqueue(client, Id::kEntityDespawn, Despawn{id, entity.epoch, view_count});
      }
    }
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
    client.batch.push_back(ToBuffer(network().Encoded(id, body)));
    client.batch_bytes += client.batch.back().size();
    if (client.batch_bytes >= kBatchBytes) FlushBatch(client);
  }

  void FlushBatch(ConnectedClient& client) {
    std::vector<ByteView> items(client.batch.begin(), client.batch.end());
    if (!items.empty()) network().Send(client.port, Id::kBatch, Batch{items});
    client.batch.clear();
    client.batch_bytes = 0;
  }

  World& world_;
  uint32_t incarnation_;
  std::map<int, Port> workers_;
  std::map<int, ConnectedClient> clients_;
  std::map<EntityId, CachedEntity> entities_;
  Arena arena_;
};

}  // namespace

std::unique_ptr<Server> MakeSimulatedGateway(World& world, int index) {
  return std::make_unique<SimulatedGateway>(world, index);
}

}  // namespace wiretape::nebula
