#include "conformance/nebula/suite/suite_part.h"
#include "core/nebula/protocol.h"
#include "replayer/nebula/states.h"

namespace wiretape::nebula {
namespace {

using LinkEvents = std::vector<LinkEvent>;

LinkEvents operator+(LinkEvents first, const LinkEvents& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

// Builds cases about one entity. Its id and epoch come from the seed, so they cannot be learnt.
class StateCases {
 public:
  explicit StateCases(CaseBuilder& builder) : builder_(builder) {
    Random random = builder.RandomFor("stories");
    id_ = (uint64_t{1} << 48) + random.Between(1, 1 << 20);
    held_epoch_ = static_cast<int>(random.Between(10, 1 << 20));
  }

  void AddWorker() {
    const LinkEvents ghost =
        EntityMessage("worker:1", "GhostSpawn", held_epoch_, "'owner_client_id':501");
    const LinkEvents authority =
        EntityMessage("worker:1", "AuthorityTransfer", held_epoch_, "'owner_client_id':501");
    for (const auto& [held_as, start] :
         {std::pair{"unknown", LinkEvents()}, {"ghost", ghost}, {"authority", authority}}) {
      for (const char* message : {"AuthorityTransfer", "GhostSpawn", "GhostState", "GhostVars",
                                  "GhostMaps", "GhostSyncState", "GhostDespawn"}) {
        AddForEachEpoch("worker:2", held_as, start, "worker:3", message);
      }
      AddForEachEpoch("worker:2", held_as, start, "gateway:g", "ServerRpc", "'client_id':501");
      for (const int age : {-1, 0, 3, 4})
        Add("worker:2", fmt::format("{}/AuthorityRpc/age{:+}", held_as, age),
            start + EntityMessage("worker:3", "AuthorityRpc", held_epoch_ - age));
    }
    AddTicks("worker:2", ghost, "worker:1", "GhostState", "GhostSpawn");
    const LinkEvents call = EntityMessage("worker:3", "AuthorityRpc", held_epoch_);
    Add("worker:2", "call-runs-once", authority + call + call);
    Add("worker:2", "call-at-hop-limit",
        ghost + EntityMessage("worker:3", "AuthorityRpc", held_epoch_, "'hops':3"));
    Add("worker:2", "rpc-from-stranger",
        authority + EntityMessage("gateway:g", "ServerRpc", held_epoch_, "'client_id':502"));
    LinkEvents hands_over = EntityMessage("worker:3", "AuthorityTransfer", held_epoch_ + 1,
                                          "'owner_client_id':501,'owner_worker_index':3");
    hands_over[0].received = false;
    Add("worker:2", "passes-on-after-handover",
        authority + hands_over +
            EntityMessage("gateway:g", "ServerRpc", held_epoch_, "'client_id':501") +
            From("gateway:g", "ClientInput", "'client_id':501"));
    Add("worker:2", "input-for-a-ghost",
        ghost + From("gateway:g", "ClientInput", "'client_id':501"));
    Add("worker:2", "ghosts-go-with-their-link", ghost + LinkEvents{{true, "worker:1"}});
    Add("worker:2", "removal-is-forgotten",
        ghost + EntityMessage("worker:1", "GhostDespawn", held_epoch_) +
            EntityMessage("worker:1", "GhostSpawn", 1));
    AddDriving(
        "worker:2",
        EntityMessage("worker:1", "AuthorityTransfer", held_epoch_, "'driver_client_id':501"),
        "gateway:g");
    AddSessions();
  }

  void AddGateway() {
    const LinkEvents cached = EntityMessage("worker:1", "EntitySpawn", held_epoch_);
    const LinkEvents redirect =
        From("worker:1", "EntityRedirect", fmt::format("'net_id':'{}','new_worker_index':2", id_));
    for (const char* message :
         {"EntitySpawn", "WorldState", "EntityVars", "EntityMaps", "EntityRpc", "EntityState",
          "OwnerState", "SyncAudience", "EntityDespawn", "EntityForget"}) {
      AddForEachEpoch("gateway:g", "unknown", {}, "worker:1", message);
      AddForEachEpoch("gateway:g", "owner", cached, "worker:1", message);
      AddForEachEpoch("gateway:g", "other-worker", cached, "worker:2", message);
      AddForEachEpoch("gateway:g", "redirected", cached + redirect, "worker:2", message);
    }
    AddTicks("gateway:g", cached, "worker:1", "WorldState", "EntitySpawn");
    Add("gateway:g", "redirect-for-unknown", redirect);
    Add("gateway:g", "redirect-from-other-worker",
        EntityMessage("worker:3", "EntitySpawn", held_epoch_) + redirect);
    Add("gateway:g", "lower-audience-generation",
        cached + EntityMessage("worker:1", "SyncAudience", held_epoch_, "'generation':5") +
            EntityMessage("worker:1", "SyncAudience", held_epoch_, "'generation':5") +
            EntityMessage("worker:1", "SyncAudience", held_epoch_, "'generation':4"));
    Add("gateway:g", "entities-go-with-their-link",
        cached + LinkEvents{{true, "worker:2"}, {true, "worker:1"}});
    Add("gateway:g", "removal-is-forgotten",
        cached + EntityMessage("worker:1", "EntityDespawn", held_epoch_) +
            EntityMessage("worker:1", "EntitySpawn", 1));
    Add("gateway:g", "epochs-do-not-wrap",
        EntityMessage("worker:1", "EntitySpawn", 0xfffffff0) +
            EntityMessage("worker:1", "EntitySpawn", 1));

    LinkEvents welcome = From("client:c", "Welcome", "'client_id':501");
    welcome[0].received = false;
    const LinkEvents pawn =
        welcome + EntityMessage("worker:1", "EntitySpawn", held_epoch_, "'owner_client_id':501");
    Add("gateway:g", "keeps-a-connected-pawn",
        pawn + EntityMessage("worker:1", "EntityForget", held_epoch_) +
            LinkEvents{{true, "client:c"}} +
            EntityMessage("worker:1", "EntityForget", held_epoch_));
    AddForEachEpoch("gateway:g", "owning-client", pawn, "client:c", "ServerRpc");
    AddForEachEpoch("gateway:g", "other-client", welcome + cached, "client:c", "ServerRpc");
    Add("gateway:g", "input-with-a-pawn", pawn + From("client:c", "ClientInput", ""));
    AddDriving(
        "gateway:g",
        welcome + EntityMessage("worker:1", "EntitySpawn", held_epoch_, "'driver_client_id':501"),
        "client:c");
    Add("gateway:g", "drive-input-from-another",
        welcome + cached + From("client:c", "DriveInput", fmt::format("'net_id':'{}'", id_)));
  }

  void AddClient() {
    const LinkEvents welcome = From("gateway:g", "Welcome", "'client_id':501");
    const LinkEvents seen =
        welcome + EntityMessage("gateway:g", "EntitySpawn", held_epoch_,
                                "'view_seq':2,'owner_client_id':501,'scene_id':4");
    for (const char* message : {"EntitySpawn", "WorldState", "EntityVars", "EntityMaps",
                                "EntityRpc", "EntityState", "OwnerState", "EntityDespawn"}) {
      AddForEachEpoch("client:c", "unknown", welcome, "gateway:g", message);
      AddForEachEpoch("client:c", "known", seen, "gateway:g", message);
    }
    AddTicks("client:c", seen, "gateway:g", "WorldState", "EntitySpawn");
    for (const int view : {1, 2, 3})
      Add("client:c", fmt::format("despawn-of-view-{}", view),
          seen + EntityMessage("gateway:g", "EntityDespawn", held_epoch_,
                               fmt::format("'view_seq':{}", view)));
    Add("client:c", "owner-state-of-another",
        welcome + EntityMessage("gateway:g", "EntitySpawn", held_epoch_) +
            EntityMessage("gateway:g", "OwnerState", held_epoch_ + 1));
    Add("client:c", "scene-object-is-rebound",
        seen + From("gateway:g", "EntitySpawn", "'net_id':9,'epoch':1,'scene_id':4"));
    Add("client:c", "forgets-when-the-link-ends", seen + LinkEvents{{true, "gateway:g"}});
    Add("client:c", "container-is-withdrawn",
        welcome +
            From("gateway:g", "ContainerOwnership",
                 "'upserts':[{'container_index':65533,'container_id':'rt_12','flags':1}]") +
            EntityMessage("gateway:g", "EntitySpawn", held_epoch_,
                          "'container':{'kind':'runtime','id':12}") +
            From("gateway:g", "ContainerOwnership", "'removes':['rt_12']"));
    builder_.AddStateCase(
        "NEB-351/notice-ends-a-batch", "client:c",
        seen + From("gateway:g", "Batch",
                    "'items':[{'message':'GatewayDraining'},{'message':'EntitySpawn',"
                    "'fields':{'net_id':9,'epoch':1}}]"),
        FixedLevel());
  }

 private:
  // Upstream's bugs are known to be fixed only from the reference version on.
  Level FixedLevel() const {
    return builder_.version() >= kReferenceVersion ? Level::kRequired : Level::kRecommended;
  }

  static LinkEvents From(const std::string& peer, std::string_view message,
                         std::string_view fields) {
    return {{true, peer,
             JsonLiteral(fmt::format("{{'message':'{}','fields':{{{}}}}}", message, fields))}};
  }

  // A message about the entity, whose values differ from those of every earlier one.
  LinkEvents EntityMessage(const std::string& peer, std::string_view message, int64_t epoch,
                           std::string_view more = "", int tick = 50) {
    const int worker = WorkerIndex(peer.substr(peer.find(':') + 1)).value_or(1);
    const int mark = ++messages_made_ % 200;
    Value fields = JsonLiteral(fmt::format("{{'net_id':'{}','epoch':{}}}", id_, epoch));
    const bool transfer = message == "AuthorityTransfer";
    const bool spawns = transfer || message.ends_with("Spawn");
    const bool moves = message == "WorldState" || message == "GhostState";
    if (spawns || moves) fields.Add("local_position", Value::Array({mark, 2, 3}));
    if (spawns) fields.Add("owner_worker_index", transfer ? 2 : worker);
    if (spawns || message.ends_with("Vars")) fields.Add("vars", fmt::format("{:02x}", mark));
    if (moves) fields.Add("fields", 1);
    const Value extra = JsonLiteral(fmt::format("{{{}}}", more));
    for (const std::string& key : extra.keys()) fields.Set(key, extra[key]);
    if (transfer) fields = Value::Object({{"entity", fields}, {"new_epoch", epoch}});
    if (moves)
      fields = Value::Object(
          {{"tick", tick}, {"worker_index", worker}, {"entries", Value::Array({fields})}});
    return {{true, peer, Value::Object({{"message", message}, {"fields", fields}})}};
  }

  void Add(const std::string& node, std::string_view name, const LinkEvents& events) {
    builder_.AddStateCase(name, node, events);
  }

  void AddForEachEpoch(const std::string& node, std::string_view held_as, const LinkEvents& start,
                       const std::string& peer, std::string_view message,
                       std::string_view more = "") {
    for (const auto& [relation, step] : {std::pair{"lower", -1}, {"equal", 0}, {"higher", 1}}) {
      Add(node, fmt::format("{}/{}/{}-epoch", held_as, message, relation),
          start + EntityMessage(peer, message, held_epoch_ + step, more));
    }
  }

  void AddTicks(const std::string& node, const LinkEvents& start, const std::string& peer,
                std::string_view state, std::string_view spawn) {
    const LinkEvents moved = start + EntityMessage(peer, state, held_epoch_);
    for (const int tick : {49, 50, 51})
      Add(node, fmt::format("tick-{}-after-50", tick),
          moved + EntityMessage(peer, state, held_epoch_, "", tick));
    Add(node, "old-tick-at-higher-epoch",
        moved + EntityMessage(peer, state, held_epoch_ + 1, "", 3));
    Add(node, "old-tick-after-respawn",
        moved + EntityMessage(peer, spawn, held_epoch_) +
            EntityMessage(peer, state, held_epoch_, "", 3));
  }

  void AddDriving(const std::string& node, const LinkEvents& driven, const std::string& peer) {
    if (builder_.version() < kWithDrivers) return;
    for (const int client : {501, 502}) {
      if (client == 502 && node.starts_with("gateway"))
        continue;  // A gateway takes the id from the link.
      Add(node, fmt::format("drive-input-of-{}", client),
          driven +
              From(peer, "DriveInput", fmt::format("'net_id':'{}','client_id':{}", id_, client)));
    }
  }

  void AddSessions() {
    const LinkEvents hello = From("gateway:g", "Hello", "'role':2,'id':'g','incarnation':1");
    const auto player = [](std::string_view message, int generation) {
      return From("gateway:g", message, fmt::format("'client_id':501,'generation':{}", generation));
    };
    LinkEvents arrives =
        EntityMessage("worker:1", "AuthorityTransfer", held_epoch_, "'owner_client_id':501");
    arrives[0].content.Find("fields")->Add("session_generation", 4);
    arrives[0].content.Find("fields")->Add("session_gateway", "g#1");
    const LinkEvents joined = hello + player("SpawnPlayer", 4);
    const LinkEvents flap = LinkEvents{{true, "gateway:g"}} + hello;
    const auto add = [&](std::string_view name, const LinkEvents& events, Level level) {
      builder_.AddStateCase(name, "worker:2", events, level, &kSessions);
    };
    for (const int generation : {3, 4, 5}) {
      add(fmt::format("SpawnPlayer/generation-{}-after-4", generation),
          joined + player("DespawnPlayer", 4) + player("SpawnPlayer", generation), FixedLevel());
      add(fmt::format("DespawnPlayer/generation-{}-after-4", generation),
          joined + player("DespawnPlayer", generation),
          generation == 5 ? Level::kRecommended : FixedLevel());
    }
    add("NEB-309/release-before-transfer", hello + player("DespawnPlayer", 4) + arrives,
        FixedLevel());
    add("NEB-309/relink-keeps-a-release", joined + player("DespawnPlayer", 4) + flap, FixedLevel());
    add("NEB-309/relink-undoes-a-lost-link", joined + flap, FixedLevel());
  }

  CaseBuilder& builder_;
  uint64_t id_;
  int held_epoch_;
  int messages_made_ = 0;
};

}  // namespace

void AddStateCases(CaseBuilder& builder) {
  StateCases cases(builder);
  cases.AddWorker();
  cases.AddGateway();
  cases.AddClient();
}

}  // namespace wiretape::nebula
