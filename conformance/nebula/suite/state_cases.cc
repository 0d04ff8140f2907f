#include "conformance/nebula/suite/suite_part.h"
#include "core/nebula/protocol.h"
#include "replayer/nebula/states.h"

namespace wiretape::nebula {
namespace {

using Turns = std::vector<Turn>;

Turns operator+(Turns first, const Turns& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

// Builds stories about one entity. Its id and epoch come from the seed, so they cannot be learnt.
class Stories {
 public:
  explicit Stories(CaseBuilder& builder) : builder_(builder) {
    Random random = builder.RandomFor("stories");
    id_ = (uint64_t{1} << 48) + random.Between(1, 1 << 20);
    held_ = static_cast<int>(random.Between(10, 1 << 20));
  }

  void AddWorker() {
    const Turns ghost = About("worker:1", "GhostSpawn", held_, "'owner_client_id':501");
    const Turns authority = About("worker:1", "AuthorityTransfer", held_, "'owner_client_id':501");
    for (const auto& [held_as, start] :
         {std::pair{"unknown", Turns()}, {"ghost", ghost}, {"authority", authority}}) {
      for (const char* message : {"AuthorityTransfer", "GhostSpawn", "GhostState", "GhostVars",
                                  "GhostMaps", "GhostSyncState", "GhostDespawn"}) {
        AddCells("worker:2", held_as, start, "worker:3", message);
      }
      AddCells("worker:2", held_as, start, "gateway:g", "ServerRpc", "'client_id':501");
      for (const int age : {-1, 0, 3, 4})
        Add("worker:2", fmt::format("{}/AuthorityRpc/age{:+}", held_as, age),
            start + About("worker:3", "AuthorityRpc", held_ - age));
    }
    AddTicks("worker:2", ghost, "worker:1", "GhostState", "GhostSpawn");
    const Turns call = About("worker:3", "AuthorityRpc", held_);
    Add("worker:2", "call-runs-once", authority + call + call);
    Add("worker:2", "call-at-hop-limit",
        ghost + About("worker:3", "AuthorityRpc", held_, "'hops':3"));
    Add("worker:2", "rpc-from-stranger",
        authority + About("gateway:g", "ServerRpc", held_, "'client_id':502"));
    Turns hands_over = About("worker:3", "AuthorityTransfer", held_ + 1,
                             "'owner_client_id':501,'owner_worker_index':3");
    hands_over[0].received = false;
    Add("worker:2", "passes-on-after-handover",
        authority + hands_over + About("gateway:g", "ServerRpc", held_, "'client_id':501") +
            From("gateway:g", "ClientInput", "'client_id':501"));
    Add("worker:2", "input-for-a-ghost",
        ghost + From("gateway:g", "ClientInput", "'client_id':501"));
    Add("worker:2", "ghosts-go-with-their-link", ghost + Turns{{true, "worker:1"}});
    Add("worker:2", "removal-is-forgotten",
        ghost + About("worker:1", "GhostDespawn", held_) + About("worker:1", "GhostSpawn", 1));
    AddDriving("worker:2", About("worker:1", "AuthorityTransfer", held_, "'driver_client_id':501"),
               "gateway:g");
    AddSessions();
  }

  void AddGateway() {
    const Turns cached = About("worker:1", "EntitySpawn", held_);
    const Turns redirect =
        From("worker:1", "EntityRedirect", fmt::format("'net_id':'{}','new_worker_index':2", id_));
    for (const char* message :
         {"EntitySpawn", "WorldState", "EntityVars", "EntityMaps", "EntityRpc", "EntityState",
          "OwnerState", "SyncAudience", "EntityDespawn", "EntityForget"}) {
      AddCells("gateway:g", "unknown", {}, "worker:1", message);
      AddCells("gateway:g", "owner", cached, "worker:1", message);
      AddCells("gateway:g", "other-worker", cached, "worker:2", message);
      AddCells("gateway:g", "redirected", cached + redirect, "worker:2", message);
    }
    AddTicks("gateway:g", cached, "worker:1", "WorldState", "EntitySpawn");
    Add("gateway:g", "redirect-for-unknown", redirect);
    Add("gateway:g", "redirect-from-other-worker",
        About("worker:3", "EntitySpawn", held_) + redirect);
    Add("gateway:g", "lower-audience-generation",
        cached + About("worker:1", "SyncAudience", held_, "'generation':5") +
            About("worker:1", "SyncAudience", held_, "'generation':5") +
            About("worker:1", "SyncAudience", held_, "'generation':4"));
    Add("gateway:g", "entities-go-with-their-link",
        cached + Turns{{true, "worker:2"}, {true, "worker:1"}});
    Add("gateway:g", "removal-is-forgotten",
        cached + About("worker:1", "EntityDespawn", held_) + About("worker:1", "EntitySpawn", 1));
    Add("gateway:g", "epochs-do-not-wrap",
        About("worker:1", "EntitySpawn", 0xfffffff0) + About("worker:1", "EntitySpawn", 1));

    Turns welcome = From("client:c", "Welcome", "'client_id':501");
    welcome[0].received = false;
    const Turns pawn = welcome + About("worker:1", "EntitySpawn", held_, "'owner_client_id':501");
    Add("gateway:g", "keeps-a-connected-pawn",
        pawn + About("worker:1", "EntityForget", held_) + Turns{{true, "client:c"}} +
            About("worker:1", "EntityForget", held_));
    AddCells("gateway:g", "owning-client", pawn, "client:c", "ServerRpc");
    AddCells("gateway:g", "other-client", welcome + cached, "client:c", "ServerRpc");
    Add("gateway:g", "input-with-a-pawn", pawn + From("client:c", "ClientInput", ""));
    AddDriving("gateway:g",
               welcome + About("worker:1", "EntitySpawn", held_, "'driver_client_id':501"),
               "client:c");
    Add("gateway:g", "drive-input-from-another",
        welcome + cached + From("client:c", "DriveInput", fmt::format("'net_id':'{}'", id_)));
  }

  void AddClient() {
    const Turns welcome = From("gateway:g", "Welcome", "'client_id':501");
    const Turns seen = welcome + About("gateway:g", "EntitySpawn", held_,
                                       "'view_seq':2,'owner_client_id':501,'scene_id':4");
    for (const char* message : {"EntitySpawn", "WorldState", "EntityVars", "EntityMaps",
                                "EntityRpc", "EntityState", "OwnerState", "EntityDespawn"}) {
      AddCells("client:c", "unknown", welcome, "gateway:g", message);
      AddCells("client:c", "known", seen, "gateway:g", message);
    }
    AddTicks("client:c", seen, "gateway:g", "WorldState", "EntitySpawn");
    for (const int view : {1, 2, 3})
      Add("client:c", fmt::format("despawn-of-view-{}", view),
          seen + About("gateway:g", "EntityDespawn", held_, fmt::format("'view_seq':{}", view)));
    Add("client:c", "owner-state-of-another",
        welcome + About("gateway:g", "EntitySpawn", held_) +
            About("gateway:g", "OwnerState", held_ + 1));
    Add("client:c", "scene-object-is-rebound",
        seen + From("gateway:g", "EntitySpawn", "'net_id':9,'epoch':1,'scene_id':4"));
    Add("client:c", "forgets-when-the-link-ends", seen + Turns{{true, "gateway:g"}});
    Add("client:c", "container-is-withdrawn",
        welcome +
            From("gateway:g", "ContainerOwnership",
                 "'upserts':[{'container_index':65533,'container_id':'rt_12','flags':1}]") +
            About("gateway:g", "EntitySpawn", held_, "'container':{'kind':'runtime','id':12}") +
            From("gateway:g", "ContainerOwnership", "'removes':['rt_12']"));
    builder_.AddStory("NEB-351/notice-ends-a-batch", "client:c",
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

  static Turns From(const std::string& peer, std::string_view message, std::string_view fields) {
    return {
        {true, peer, Literal(fmt::format("{{'message':'{}','fields':{{{}}}}}", message, fields))}};
  }

  // A message about the entity, whose values differ from those of every earlier one.
  Turns About(const std::string& peer, std::string_view message, int64_t epoch,
              std::string_view more = "", int tick = 50) {
    const int worker = WorkerIndex(peer.substr(peer.find(':') + 1)).value_or(1);
    const int mark = ++marks_ % 200;
    Value fields = Literal(fmt::format("{{'net_id':'{}','epoch':{}}}", id_, epoch));
    const bool transfer = message == "AuthorityTransfer";
    const bool spawns = transfer || message.ends_with("Spawn");
    const bool moves = message == "WorldState" || message == "GhostState";
    if (spawns || moves) fields.Add("local_position", Value::Array({mark, 2, 3}));
    if (spawns) fields.Add("owner_worker_index", transfer ? 2 : worker);
    if (spawns || message.ends_with("Vars")) fields.Add("vars", fmt::format("{:02x}", mark));
    if (moves) fields.Add("fields", 1);
    const Value extra = Literal(fmt::format("{{{}}}", more));
    for (const std::string& key : extra.keys()) fields.Set(key, extra[key]);
    if (transfer) fields = Value::Object({{"entity", fields}, {"new_epoch", epoch}});
    if (moves)
      fields = Value::Object(
          {{"tick", tick}, {"worker_index", worker}, {"entries", Value::Array({fields})}});
    return {{true, peer, Value::Object({{"message", message}, {"fields", fields}})}};
  }

  void Add(const std::string& node, std::string_view name, const Turns& turns) {
    builder_.AddStory(name, node, turns);
  }

  void AddCells(const std::string& node, std::string_view held_as, const Turns& start,
                const std::string& peer, std::string_view message, std::string_view more = "") {
    for (const auto& [relation, step] : {std::pair{"lower", -1}, {"equal", 0}, {"higher", 1}}) {
      Add(node, fmt::format("{}/{}/{}-epoch", held_as, message, relation),
          start + About(peer, message, held_ + step, more));
    }
  }

  void AddTicks(const std::string& node, const Turns& start, const std::string& peer,
                std::string_view state, std::string_view spawn) {
    const Turns moved = start + About(peer, state, held_);
    for (const int tick : {49, 50, 51})
      Add(node, fmt::format("tick-{}-after-50", tick), moved + About(peer, state, held_, "", tick));
    Add(node, "old-tick-at-higher-epoch", moved + About(peer, state, held_ + 1, "", 3));
    Add(node, "old-tick-after-respawn",
        moved + About(peer, spawn, held_) + About(peer, state, held_, "", 3));
  }

  void AddDriving(const std::string& node, const Turns& driven, const std::string& peer) {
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
    const Turns hello = From("gateway:g", "Hello", "'role':2,'id':'g','incarnation':1");
    const auto player = [](std::string_view message, int generation) {
      return From("gateway:g", message, fmt::format("'client_id':501,'generation':{}", generation));
    };
    Turns arrives = About("worker:1", "AuthorityTransfer", held_, "'owner_client_id':501");
    arrives[0].content.Find("fields")->Add("session_generation", 4);
    arrives[0].content.Find("fields")->Add("session_gateway", "g#1");
    const Turns joined = hello + player("SpawnPlayer", 4);
    const Turns flap = Turns{{true, "gateway:g"}} + hello;
    const auto add = [&](std::string_view name, const Turns& turns, Level level) {
      builder_.AddStory(name, "worker:2", turns, level, &kSessions);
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
  int held_;
  int marks_ = 0;
};

}  // namespace

void AddStateCases(CaseBuilder& builder) {
  Stories stories(builder);
  stories.AddWorker();
  stories.AddGateway();
  stories.AddClient();
}

}  // namespace wiretape::nebula
