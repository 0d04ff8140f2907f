// The cases that test what a worker, a gateway and a client do with each message. They say only
// what happens to the node; what it must then hold comes from the reference states in
// replayer/nebula.
//
// Client 501 is the player that the cases are about, and 502 is another. A name such as "NEB-309"
// is that of a bug in Nebula's own tracker.

#include <string>
#include <vector>

#include "conformance/nebula/suite/suite_part.h"
#include "core/nebula/protocol.h"
#include "replayer/nebula/states.h"

namespace wiretape::nebula {
namespace {

using LinkEvents = std::vector<LinkEvent>;

// One after the other.
LinkEvents operator+(LinkEvents first, const LinkEvents& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

LinkEvents LinkEnds(const std::string& peer) { return {{.peer = peer}}; }

// The same messages, sent to their peers by the node under test.
LinkEvents Outgoing(LinkEvents events) {
  for (LinkEvent& event : events) event.received = false;
  return events;
}

// The same messages, each without its last byte.
LinkEvents Cut(LinkEvents events) {
  for (LinkEvent& event : events) event.is_cut = true;
  return events;
}

// As a signed number it is negative, and its low 16 bits are 0.
constexpr int64_t kTopBit = int64_t{1} << 31;

constexpr std::string_view kFrames = "'frames':[{'tick':7},{'tick':8}]";

constexpr Grade kUnconfirmed =
    Recommended(OwnResult::kUnknown, "what Nebula does with it is unconfirmed");

// The tick of a state batch, unless a case is about ticks.
constexpr int kUsualTick = 50;

// Builds cases about one entity. Its id and epoch come from the seed, so they cannot be learnt.
class StateCases {
 public:
  explicit StateCases(CaseBuilder& builder) : builder_(builder) {
    Random random = builder.RandomFor("stories");
    constexpr uint64_t kMadeByWorkerOne = uint64_t{1} << 48;
    id_ = kMadeByWorkerOne + random.Between(1, 1 << 20);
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
      // A call may be up to three epochs old.
      for (const int age : {-1, 0, 3, 4})
        Add("worker:2", fmt::format("{}/AuthorityRpc/age{:+}", held_as, age),
            start + EntityMessage("worker:3", "AuthorityRpc", held_epoch_ - age));
    }
    for (const char* message : {"GhostSpawn", "GhostState", "GhostVars", "GhostDespawn"})
      AddExtremes("worker:2", ghost, "worker:1", message);
    AddTicks("worker:2", ghost, "worker:1", "GhostState", "GhostSpawn");
    AddPoses("worker:2", ghost, "worker:1", "GhostState");
    const LinkEvents call = EntityMessage("worker:3", "AuthorityRpc", held_epoch_);
    Add("worker:2", "call-runs-once", authority + call + call);
    Add("worker:2", "call-at-hop-limit",
        ghost + EntityMessage("worker:3", "AuthorityRpc", held_epoch_, "'hops':3"));
    Add("worker:2", "rpc-from-stranger",
        authority + EntityMessage("gateway:g", "ServerRpc", held_epoch_, "'client_id':502"));
    const LinkEvents hands_over =
        Outgoing(EntityMessage("worker:3", "AuthorityTransfer", held_epoch_ + 1,
                               "'owner_client_id':501,'owner_worker_index':3"));
    Add("worker:2", "passes-on-after-handover",
        authority + hands_over +
            EntityMessage("gateway:g", "ServerRpc", held_epoch_, "'client_id':501") +
            From("gateway:g", "ClientInput", "'client_id':501"));
    Add("worker:2", "input-for-a-ghost",
        ghost + From("gateway:g", "ClientInput", "'client_id':501"));
    Add("worker:2", "ghosts-go-with-their-link", ghost + LinkEnds("worker:1"));
    const LinkEvents respawn = EntityMessage("worker:1", "GhostSpawn", 1);
    Add("worker:2", "removal-is-forgotten",
        ghost + EntityMessage("worker:1", "GhostDespawn", held_epoch_) + respawn);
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
      AddExtremes("gateway:g", cached, "worker:1", message);
    }
    Add("gateway:g", "EntityRedirect/cut", cached + Cut(redirect));
    Add("gateway:g", "redirect-beyond-a-byte",
        cached + From("worker:1", "EntityRedirect",
                      fmt::format("'net_id':'{}','new_worker_index':258", id_)));
    AddTicks("gateway:g", cached, "worker:1", "WorldState", "EntitySpawn");
    AddPoses("gateway:g", cached, "worker:1", "WorldState");
    Add("gateway:g", "redirect-for-unknown", redirect);
    Add("gateway:g", "redirect-from-other-worker",
        EntityMessage("worker:3", "EntitySpawn", held_epoch_) + redirect);
    LinkEvents audiences = cached;
    for (const char* generation : {"'generation':5", "'generation':5", "'generation':4"}) {
      audiences = audiences + EntityMessage("worker:1", "SyncAudience", held_epoch_, generation);
    }
    Add("gateway:g", "lower-audience-generation", audiences);
    Add("gateway:g", "audience-generation-with-top-bit",
        audiences + EntityMessage("worker:1", "SyncAudience", held_epoch_,
                                  fmt::format("'generation':{}", kTopBit)));
    Add("gateway:g", "entities-go-with-their-link",
        cached + LinkEnds("worker:2") + LinkEnds("worker:1"));
    const LinkEvents respawn = EntityMessage("worker:1", "EntitySpawn", 1);
    Add("gateway:g", "removal-is-forgotten",
        cached + EntityMessage("worker:1", "EntityDespawn", held_epoch_) + respawn);
    const LinkEvents wrapped = EntityMessage("worker:1", "EntitySpawn", 1);
    Add("gateway:g", "epochs-do-not-wrap",
        EntityMessage("worker:1", "EntitySpawn", 0xfffffff0) + wrapped);
  }

  void AddGatewaysPlayers() {
    const LinkEvents cached = EntityMessage("worker:1", "EntitySpawn", held_epoch_);
    const LinkEvents welcome = Outgoing(From("client:c", "Welcome", "'client_id':501"));
    const LinkEvents pawn =
        welcome + EntityMessage("worker:1", "EntitySpawn", held_epoch_, "'owner_client_id':501");
    const LinkEvents forget = EntityMessage("worker:1", "EntityForget", held_epoch_);
    Add("gateway:g", "keeps-a-connected-pawn",
        pawn + forget + LinkEnds("client:c") +
            EntityMessage("worker:1", "EntityForget", held_epoch_));
    AddForEachEpoch("gateway:g", "owning-client", pawn, "client:c", "ServerRpc");
    AddForEachEpoch("gateway:g", "other-client", welcome + cached, "client:c", "ServerRpc");
    // Whether the pawn is the first of a player's entities or the last, it is not the one between.
    const auto owned = [](int id) {
      return From("worker:1", "EntitySpawn", fmt::format("'net_id':{},'owner_client_id':501", id));
    };
    Add("gateway:g", "forgets-what-is-not-the-pawn",
        pawn + owned(8) + owned(9) + From("worker:1", "EntityForget", "'net_id':8"));

    LinkEvents input = From("client:c", "ClientInput", kFrames);
    input[0].implies_entity = true;
    Add("gateway:g", "input-with-a-pawn", pawn + input);
    Add("gateway:g", "input-without-a-pawn", welcome + input);
    Add("gateway:g", "ClientInput/cut", pawn + Cut(input));
    const LinkEvents call = EntityMessage("client:c", "ServerRpc", held_epoch_);
    Add("gateway:g", "rpc-for-unknown", welcome + call);
    Add("gateway:g", "ServerRpc/cut", pawn + Cut(call));
    AddDriving(
        "gateway:g",
        welcome + EntityMessage("worker:1", "EntitySpawn", held_epoch_, "'driver_client_id':501"),
        "client:c");
    Add("gateway:g", "drive-input-from-another", welcome + cached + DriveInput("client:c", 0));
    if (builder_.version() < kWithDrivers) return;
    Add("gateway:g", "drive-input-for-an-owned-entity",
        welcome +
            EntityMessage("worker:1", "EntitySpawn", held_epoch_,
                          "'owner_client_id':502,'driver_client_id':501") +
            DriveInput("client:c", 0));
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
      AddExtremes("client:c", seen, "gateway:g", message);
    }
    AddPoses("client:c", seen, "gateway:g", "WorldState");
    AddTicks("client:c", seen, "gateway:g", "WorldState", "EntitySpawn");
    for (const int view : {1, 2, 3})
      Add("client:c", fmt::format("despawn-of-view-{}", view),
          seen + EntityMessage("gateway:g", "EntityDespawn", held_epoch_,
                               fmt::format("'view_seq':{}", view)));
    const LinkEvents owner_state = EntityMessage("gateway:g", "OwnerState", held_epoch_ + 1);
    Add("client:c", "owner-state-of-another",
        welcome + EntityMessage("gateway:g", "EntitySpawn", held_epoch_) + owner_state);
    Add("client:c", "scene-object-is-rebound",
        seen + From("gateway:g", "EntitySpawn", "'net_id':9,'epoch':1,'scene_id':4"));
    Add("client:c", "forgets-when-the-link-ends", seen + LinkEnds("gateway:g"));
    Add("client:c", "container-is-withdrawn",
        welcome +
            From("gateway:g", "ContainerOwnership",
                 "'upserts':[{'container_index':65533,'container_id':'rt_12','flags':1}]") +
            EntityMessage("gateway:g", "EntitySpawn", held_epoch_,
                          "'container':{'kind':'runtime','id':12}") +
            From("gateway:g", "ContainerOwnership", "'removes':['rt_12']"));
    const LinkEvents batch = From("gateway:g", "Batch", R"('items': [
        {'message': 'GatewayDraining'},
        {'message': 'EntitySpawn', 'fields': {'net_id': 9, 'epoch': 1}}])");
    builder_.AddStateCase("NEB-351/notice-ends-a-batch", "client:c", seen + batch, FixedGrade());
  }

 private:
  // Upstream's bugs are known to be fixed only from the reference version on.
  Grade FixedGrade() const {
    constexpr Grade kFixedLater =
        Recommended(OwnResult::kUnknown, "Nebula is known to get it right only from version 25");
    return builder_.version() >= kReferenceVersion ? kRequired : kFixedLater;
  }

  // A message that the node receives. `fields` are the members of an object, for JsonLiteral.
  static LinkEvents From(const std::string& peer, std::string_view message,
                         std::string_view fields) {
    return Received(peer, message, JsonLiteral(fmt::format("{{{}}}", fields)));
  }

  static LinkEvents Received(const std::string& peer, std::string_view message,
                             const Value& fields) {
    return {{.peer = peer, .content = Value::Object({{"message", message}, {"fields", fields}})}};
  }

  // From, for a message about the entity. Its position and variables differ from those of the
  // messages made just before it, so the node's state shows which one it applied. They come from a
  // counter, so call this only once in an expression: compilers differ in which operand they
  // evaluate first.
  LinkEvents EntityMessage(const std::string& peer, std::string_view message, int64_t epoch,
                           std::string_view more = "", int64_t tick = kUsualTick) {
    constexpr int kDistinctValues = 200;  // Each fits in the one byte of variables.
    ++messages_made_;
    const int value = messages_made_ % kDistinctValues;
    const int worker = WorkerIndex(Endpoint::Labelled(peer).name).value_or(1);
    const bool is_transfer = message == "AuthorityTransfer";
    const bool has_spawn = is_transfer || message == "EntitySpawn" || message == "GhostSpawn";
    const bool has_vars = has_spawn || message == "EntityVars" || message == "GhostVars";
    const bool is_state_batch = message == "WorldState" || message == "GhostState";

    Value fields = Value::Object({{"net_id", std::to_string(id_)}, {"epoch", epoch}});
    if (has_spawn || is_state_batch) fields.Add("local_position", Value::Array({value, 2, 3}));
    // A transfer's owner is the worker under test.
    if (has_spawn) fields.Add("owner_worker_index", is_transfer ? 2 : worker);
    if (has_vars) fields.Add("vars", fmt::format("{:02x}", value));
    if (is_state_batch) fields.Add("fields", 1);  // The entry has a position.
    const Value extra = JsonLiteral(fmt::format("{{{}}}", more));
    for (const std::string& key : extra.keys()) fields.Set(key, extra[key]);

    if (is_transfer) fields = Value::Object({{"entity", fields}, {"new_epoch", epoch}});
    if (is_state_batch) {
      fields = Value::Object(
          {{"tick", tick}, {"worker_index", worker}, {"entries", Value::Array({fields})}});
    }
    return Received(peer, message, fields);
  }

  void Add(const std::string& node, std::string_view name, const LinkEvents& events) {
    builder_.AddStateCase(name, node, events);
  }

  // After `start`, the message comes at an epoch below, at and above the one that the node holds.
  void AddForEachEpoch(const std::string& node, std::string_view held_as, const LinkEvents& start,
                       const std::string& peer, std::string_view message,
                       std::string_view more = "") {
    for (const auto& [relation, step] : {std::pair{"lower", -1}, {"equal", 0}, {"higher", 1}}) {
      Add(node, fmt::format("{}/{}/{}-epoch", held_as, message, relation),
          start + EntityMessage(peer, message, held_epoch_ + step, more));
    }
  }

  // A node that gets a field's width or sign wrong may still read the usual messages.
  void AddExtremes(const std::string& node, const LinkEvents& start, const std::string& peer,
                   std::string_view message) {
    Add(node, fmt::format("{}/epoch-with-top-bit", message),
        start + EntityMessage(peer, message, kTopBit));
    Add(node, fmt::format("{}/cut", message),
        start + Cut(EntityMessage(peer, message, held_epoch_ + 1)));
  }

  // An entry's size depends on its mask. Only a node that gets it right finds the entry after it.
  void AddPoses(const std::string& node, const LinkEvents& start, const std::string& peer,
                std::string_view state) {
    for (const int mask : {0x0000, 0x0006, 0x0007, 0x003f, 0x01c7, 0x0207, 0x0807, 0x081f, 0x0887,
                           0x1007, 0x103f, 0x183f, 0x303f, 0x3bff}) {
      LinkEvents batch = EntityMessage(peer, state, held_epoch_, fmt::format("'fields':{}", mask));
      Value& entries = *batch[0].content.Find("fields")->Find("entries");
      Value next = entries.items()[0];
      next.Set("epoch", held_epoch_ + 1);
      next.Set("local_position", Value::Array({-1, -2, -3}));
      entries.Push(std::move(next));
      Add(node, fmt::format("two-entries-with-mask-{:04x}", mask), start + batch);
    }
  }

  // Within one epoch, a state entry is dropped unless its tick is later than the last one applied.
  void AddTicks(const std::string& node, const LinkEvents& start, const std::string& peer,
                std::string_view state, std::string_view spawn) {
    const LinkEvents moved = start + EntityMessage(peer, state, held_epoch_);
    for (const int tick : {kUsualTick - 1, kUsualTick, kUsualTick + 1})
      Add(node, fmt::format("tick-{}-after-{}", tick, kUsualTick),
          moved + EntityMessage(peer, state, held_epoch_, "", tick));
    Add(node, "tick-0-after-spawn", start + EntityMessage(peer, state, held_epoch_, "", 0));
    Add(node, "tick-with-top-bit", moved + EntityMessage(peer, state, held_epoch_, "", kTopBit));
    Add(node, "old-tick-at-higher-epoch",
        moved + EntityMessage(peer, state, held_epoch_ + 1, "", 3));
    const LinkEvents old_tick = EntityMessage(peer, state, held_epoch_, "", 3);
    Add(node, "old-tick-after-respawn", moved + EntityMessage(peer, spawn, held_epoch_) + old_tick);
  }

  void AddDriving(const std::string& node, const LinkEvents& driven, const std::string& peer) {
    if (builder_.version() < kWithDrivers) return;
    for (const int client : {501, 502}) {
      if (client == 502 && node.starts_with("gateway"))
        continue;  // A gateway takes the id from the link.
      Add(node, fmt::format("drive-input-of-{}", client), driven + DriveInput(peer, client));
    }
    Add(node, "DriveInput/cut", driven + Cut(DriveInput(peer, 501)));
  }

  LinkEvents DriveInput(const std::string& peer, int client) const {
    return From(peer, "DriveInput",
                fmt::format("'net_id':'{}','client_id':{},{}", id_, client, kFrames));
  }

  // A worker ignores what a gateway says of a session's older generation.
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
    const LinkEvents flap = LinkEnds("gateway:g") + hello;
    const auto add = [&](std::string_view name, const LinkEvents& events, Grade grade) {
      builder_.AddStateCase(name, "worker:2", events, grade, &kSessions);
    };
    for (const int generation : {3, 4, 5}) {
      add(fmt::format("SpawnPlayer/generation-{}-after-4", generation),
          joined + player("DespawnPlayer", 4) + player("SpawnPlayer", generation), FixedGrade());
      add(fmt::format("DespawnPlayer/generation-{}-after-4", generation),
          joined + player("DespawnPlayer", generation),
          generation == 5 ? kUnconfirmed : FixedGrade());
    }
    add("NEB-309/release-before-transfer", hello + player("DespawnPlayer", 4) + arrives,
        FixedGrade());
    add("NEB-309/relink-keeps-a-release", joined + player("DespawnPlayer", 4) + flap, FixedGrade());
    add("NEB-309/relink-undoes-a-lost-link", joined + flap, FixedGrade());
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
  cases.AddGatewaysPlayers();
  cases.AddClient();
}

}  // namespace wiretape::nebula
