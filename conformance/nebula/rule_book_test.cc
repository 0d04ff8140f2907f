// For each rule, traffic that breaks it and no other, and traffic that comes close and is legal.

#include "conformance/nebula/rule_book.h"

#include <gmock/gmock.h>

#include <set>

#include "conformance/check/rule_catalog.h"
#include "conformance/nebula/scenario.h"
#include "core/nebula/codec.h"

namespace wiretape::scenario {
namespace {

struct Example {
  std::string_view rule;
  std::string_view cited;  // The records of the one finding, or kLegal.
  Lines lines;
};

constexpr std::string_view kLegal;

std::vector<Example> WireExamples() {
  const Line forget = Send(kW1, kGateway, "EntityForget", {{"net_id", kShip}, {"epoch", 1}});
  const Line opening = Event(kGateway, kW1, "open");
  const Line spawn = Spawn(kW1, kGateway, 1);
  return {
      {"wire/malformed", "0", {Bytes("2401")}},
      {"wire/malformed", kLegal, {Bytes("24 e803000000000100 02000000")}},

      {"wire/bad-framing", "0", {Event(kW1, kGateway, "invalid")}},
      {"wire/bad-framing", kLegal, {spawn, Event(kW1, kGateway, "close")}},

      {"wire/wrong-direction", "0", {forget.Set("from", kGateway).Set("to", kW1)}},
      {"wire/wrong-direction", kLegal, {forget}},

      {"wire/before-hello", "0,1", {opening, spawn}},
      {"wire/before-hello", kLegal, {opening, Hello(kW1, kGateway), spawn}},

      {"wire/unknown-message", "0", {Bytes("63")}},
      {"wire/unknown-message", "0", {Bytes("27").Set("version", 22)}},
      {"wire/unknown-message", "0", {Bytes("1a")}},
      {"wire/unknown-message", kLegal, {spawn, Bytes("22 01000000")}},

      {"roundtrip/non-canonical", "0", {Bytes("0b 0101010101010101 01010101 0000 00")}},
      {"roundtrip/non-canonical", kLegal, {Bytes("0b 0101010101010101 01010101 0000")}},

      {"compat/surplus-bytes", "0", {Bytes("22 01000000 ff")}},
      {"compat/surplus-bytes", kLegal, {Bytes("22 01000000")}},

      {"compat/version-mismatch", "0,1", {Hello(kW1, kW2), Hello(kW2, kW1).With("version", 24)}},
      {"compat/version-mismatch", kLegal, {Hello(kW1, kW2), Hello(kW2, kW1)}},
  };
}

std::vector<Example> EpochExamples() {
  const auto spawn = [](Node worker, uint32_t epoch) { return Spawn(worker, kGateway, epoch); };
  const Line start = Hello(kW1, kGateway);
  const Line restart = Hello(kW1, kGateway, 2);
  const Line in_view = Spawn(kGateway, kClient, 5).With("view_seq", 1);
  const Line handover = Transfer(kW1, kW2, 4);
  const auto in_packet = [](const Line& line) {
    return line.CapturedAt(kW1).Set("from_address", "10.0.0.1:7101");
  };
  return {
      {"epoch/backwards", "0,1", {spawn(kW1, 5), Vars(kW1, kGateway, 4)}},
      {"epoch/backwards", "0,1", {State(kW1, kW2, 5), State(kW1, kW2, 4)}},
      {"epoch/backwards", "0,1", {Transfer(kW1, kW2, 5), Vars(kW1, kW2, 4)}},
      {"epoch/backwards", "0,1", {spawn(kW1, UINT32_MAX), spawn(kW1, 1)}},
      {"epoch/backwards", "1,2", {Event(kW1, kGateway, "gap"), spawn(kW1, 5), spawn(kW1, 4)}},
      {"epoch/backwards", "3,4", {start, spawn(kW1, 9), restart, spawn(kW1, 3), spawn(kW1, 2)}},
      {"epoch/backwards", kLegal, {spawn(kW1, 5), Vars(kW1, kGateway, 5)}},

      {"epoch/stale-relayed", "0,1", {InBatch(in_view), InBatch(Vars(kGateway, kClient, 4))}},
      {"epoch/stale-relayed", kLegal, {InBatch(in_view), InBatch(Vars(kGateway, kClient, 5))}},
      {"epoch/stale-relayed", kLegal, {in_view, Spawn(kGateway, kClient, 4).With("view_seq", 2)}},

      {"epoch/stale-relayed", "0,1", {State(kGateway, kClient, 5), Vars(kGateway, kClient, 0)}},
      {"epoch/stale-relayed",
       "0,1",
       {State(kGateway, kClient, 5), Vars(kGateway, kClient, 4).At(11)}},
      {"epoch/stale-relayed",
       kLegal,
       {State(kGateway, kClient, 5), Vars(kGateway, kClient, 4).At(9)}},

      {"epoch/invented", "0,2", {spawn(kW1, 5), in_view, InBatch(Vars(kGateway, kClient, 6))}},
      {"epoch/invented", "0,1", {spawn(kW1, 6), in_view}},
      {"epoch/invented",
       "0,2",
       {spawn(kW1, 5), Event(kGateway, kW1, "gap"), State(kGateway, kClient, 6)}},
      {"epoch/invented",
       kLegal,
       {spawn(kW1, 5), State(kGateway, kClient, 6), State(kW1, kGateway, 6)}},
      // The link of the new owner is not in the recording.
      {"epoch/invented",
       kLegal,
       {spawn(kW1, 4), in_view.With("owner_worker_index", 2), Vars(kGateway, kClient, 6)}},
      {"epoch/invented", kLegal, {Event(kW1, kGateway, "mid_connection"), spawn(kW1, 6), in_view}},

      {"epoch/split-brain",
       "0,1",
       {spawn(kW1, 3), State(kW2, kGateway, 3), State(kW2, kGateway, 3, 2)}},
      {"epoch/split-brain", "0,1", {handover, State(kW1, kGateway, 4)}},
      {"epoch/split-brain", "0,1", {spawn(kW3, 4), handover}},
      {"epoch/split-brain", "1,2", {start, spawn(kW1, 3), spawn(kW2, 3), restart}},
      {"epoch/split-brain",
       "2,3",
       {Hello(kW3, kGateway), Hello(kW3, kGateway, 2), spawn(kW1, 3), spawn(kW2, 3)}},
      {"epoch/split-brain",
       "0,2",
       {handover, Despawn(kW2, kW1, 4), State(kW1, kGateway, 4), spawn(kW2, 4),
        State(kW1, kGateway, 4)}},
      {"epoch/split-brain", kLegal, {spawn(kW1, 3), State(kW2, kGateway, 4)}},

      {"epoch/duplicate-transfer", "0,1", {handover, Transfer(kW1, kW3, 4)}},
      {"epoch/duplicate-transfer", "0,1", {Transfer(kW1, kW3, 4), Transfer(kW2, kW3, 4)}},
      {"epoch/duplicate-transfer", kLegal, {handover.CapturedAt(kW1), handover.CapturedAt(kW2)}},

      {"epoch/transfer-without-authority", "0,1", {handover, Transfer(kW1, kW3, 5)}},
      {"epoch/transfer-without-authority", kLegal, {handover, Transfer(kW2, kW3, 5)}},

      {"epoch/sent-after-transfer",
       "0,1",
       {handover.CapturedAt(kW1), State(kW1, kGateway, 3).CapturedAt(kW1)}},
      {"epoch/sent-after-transfer",
       "0,1",
       {in_packet(handover), in_packet(State(kW1, kGateway, 3).At(0.26))}},
      {"epoch/sent-after-transfer",
       kLegal,
       {in_packet(handover), in_packet(State(kW1, kGateway, 3).At(0.25))}},

      {"epoch/transfer-mismatch", "0", {handover.With("epoch", 3)}},
      {"epoch/transfer-mismatch", kLegal, {handover}},

      {"epoch/too-low", "0", {Transfer(kW1, kW2, 1)}},
      {"epoch/too-low", "0", {spawn(kW1, 0)}},
      {"epoch/too-low", kLegal, {spawn(kW1, 1), Transfer(kW1, kW2, 2)}},

      {"epoch/possible-reuse", "1,2", {spawn(kW1, 5), Despawn(kW1, kGateway, 5), spawn(kW1, 1)}},
      {"epoch/possible-reuse", "0,2", {spawn(kW2, 5), Event(kW2, kGateway, "gap"), spawn(kW2, 2)}},
      {"epoch/possible-reuse", "1,3", {start, spawn(kW2, 2), restart, spawn(kW1, 2)}},
      // The restarted creator is handed the old entity, and then makes a new one with its id.
      {"epoch/possible-reuse", "2,3", {start, restart, spawn(kW1, 5), spawn(kW1, 1)}},
      {"epoch/possible-reuse", kLegal, {spawn(kW1, 5), Despawn(kW1, kGateway, 5), spawn(kW1, 5)}},

      {"epoch/late-spawn", "1,2", {spawn(kW2, 2), Despawn(kW2, kGateway, 2), spawn(kW1, 1)}},
      {"epoch/late-spawn", kLegal, {spawn(kW2, 2), Despawn(kW2, kGateway, 2), spawn(kW1, 3)}},

      {"epoch/despawn-at-zero", "1", {Spawn(kGateway, kClient, 3), Despawn(kGateway, kClient, 0)}},
      {"epoch/despawn-at-zero",
       kLegal,
       {Spawn(kGateway, kClient, 3), Despawn(kGateway, kClient, 3)}},
  };
}

std::vector<Example> AuthorityExamples() {
  const Line spawn = Spawn(kW1, kGateway, 1);
  const Line handover = Transfer(kW1, kW2, 4);
  const Line with_claims =
      Spawn(kW1, kW2, 4).With("owner_claims", Value::Array({Value::Array({"a", "b"})}));
  const Line crew_in_group = spawn.Of(kCrew).With("cohesion_group", 9);
  const Line group_handover = Transfer(kW1, kW2, 2).With("cohesion_group", 9);
  const Line other_entity = Spawn(kW2, kGateway, 1).Of(kCrew);
  const Line as_connected = Transfer(kW1, kW2, 2).AsMyPawn().WithOuter("session_generation", 4);
  const auto redirect_to = [](int worker) {
    return Send(kW1, kGateway, "EntityRedirect", {{"net_id", kShip}, {"new_worker_index", worker}});
  };
  const auto as_orphan = [](const Line& transfer, int seconds_left) {
    return transfer.AsMyPawn()
        .WithOuter("session_generation", 4)
        .WithOuter("session_orphan", 1)
        .WithOuter("session_reclaim_remaining", seconds_left);
  };
  return {
      {"authority/lost-to-ghost-spawn", "0,1", {Spawn(kW1, kGateway, 3), Spawn(kW2, kW1, 4)}},
      {"authority/lost-to-ghost-spawn",
       kLegal,
       {Spawn(kW1, kGateway, 3), Spawn(kW2, kW1, 4), handover}},

      {"authority/former-holder",
       "1,2",
       {spawn, Spawn(kW2, kGateway, 2), Vars(kW1, kGateway, 1).At(12)}},
      {"authority/former-holder",
       kLegal,
       {spawn, Spawn(kW2, kGateway, 2), Vars(kW1, kGateway, 1).At(10)}},
      {"authority/former-holder",
       kLegal,
       {spawn, Spawn(kW2, kGateway, 2), Vars(kW1, kGateway, 3).At(60)}},

      {"authority/despawn-without-authority", "0,1", {spawn, Despawn(kW2, kGateway, 1)}},
      {"authority/despawn-without-authority", kLegal, {spawn, Despawn(kW2, kW3, 2)}},

      {"authority/wrong-sender", "0", {spawn.With("owner_worker_index", 2)}},
      {"authority/wrong-sender", "0", {State(kW1, kW2, 1).WithOuter("worker_index", 3)}},
      {"authority/wrong-sender", kLegal, {spawn.With("owner_worker_index", 0), State(kW1, kW2, 1)}},

      {"authority/wrong-redirect", "0,1", {handover, redirect_to(3)}},
      {"authority/wrong-redirect", "1,2", {spawn, redirect_to(3), Spawn(kW2, kGateway, 2)}},
      {"authority/wrong-redirect", "0", {redirect_to(1)}},
      {"authority/wrong-redirect", kLegal, {handover, redirect_to(2)}},
      // The redirect is held up while the entity comes back and leaves again.
      {"authority/wrong-redirect",
       kLegal,
       {handover, Transfer(kW2, kW1, 5), Transfer(kW1, kW3, 6), redirect_to(2)}},

      {"authority/zero-net-id", "0", {spawn.Of(0)}},
      {"authority/zero-net-id", kLegal, {spawn.Of(1)}},

      {"authority/wrong-receiver", "0", {handover.With("owner_worker_index", 3)}},
      {"authority/wrong-receiver", kLegal, {handover.With("owner_worker_index", 2)}},

      {"authority/sender-not-ghost",
       "0,1",
       {Hello(kW1, kW2), handover.WithOuter("ghost_workers", Value::Array({"w2"}))}},
      {"authority/sender-not-ghost",
       kLegal,
       {Hello(kW1, kW2), handover.WithOuter("ghost_workers", Value::Array({"w2", "w1"}))}},

      {"authority/view-from-worker", "0", {spawn.With("view_seq", 1)}},
      {"authority/view-from-worker", "0", {Despawn(kW1, kGateway, 1).With("view_seq", 1)}},
      {"authority/view-from-worker", kLegal, {Spawn(kGateway, kClient, 1).With("view_seq", 1)}},

      {"authority/owner-and-driver", "0", {spawn.AsMyPawn().With("driver_client_id", kOther)}},
      {"authority/owner-and-driver", kLegal, {spawn.With("driver_client_id", kOther)}},

      {"authority/session-without-owner", "0", {handover.WithOuter("session_generation", 3)}},
      {"authority/session-without-owner", "0", {with_claims}},
      {"authority/session-without-owner",
       kLegal,
       {handover.AsMyPawn().WithOuter("session_generation", 3)}},

      {"authority/cohesion-split", "0,1", {crew_in_group, group_handover}},
      {"authority/cohesion-split",
       kLegal,
       {crew_in_group, group_handover, group_handover.Of(kCrew)}},
      {"authority/cohesion-split", kLegal, {crew_in_group, spawn.Of(kCrew), group_handover}},

      {"authority/unannounced-transfer", "0,1", {Transfer(kW1, kW2, 2), other_entity.At(12)}},
      {"authority/unannounced-transfer", kLegal, {Transfer(kW1, kW2, 2), other_entity.At(9)}},
      {"authority/unannounced-transfer",
       kLegal,
       {Transfer(kW1, kW2, 2), Spawn(kW2, kGateway, 2), other_entity.At(12)}},

      {"authority/audience-generation-fell",
       "0,1",
       {spawn.With("audience_generation", 3), spawn.With("audience_generation", 2)}},
      {"authority/audience-generation-fell",
       kLegal,
       {spawn.With("audience_generation", 3), spawn.With("audience_generation", 3)}},

      {"authority/orphan-forgotten",
       "0,1,2",
       {PlayerLeft(kW1), as_connected, State(kW2, kGateway, 2).At(40)}},
      {"authority/orphan-forgotten",
       kLegal,
       {PlayerLeft(kW1), as_connected, State(kW2, kGateway, 2).At(31)}},

      {"authority/reclaim-time-grew",
       "0,1",
       {as_orphan(Transfer(kW1, kW2, 2), 9), as_orphan(Transfer(kW2, kW3, 3), 30)}},
      {"authority/reclaim-time-grew",
       kLegal,
       {as_orphan(Transfer(kW1, kW2, 2), 9), as_orphan(Transfer(kW2, kW3, 3), 9)}},
  };
}

std::vector<Example> PrivacyExamples() {
  const Line to_gateway = Spawn(kW1, kGateway, 1);
  const Line to_client = Spawn(kGateway, kClient, 1);
  const Line sync = Sync(kGateway, kClient, 1);
  const Line for_owner = sync.With("chunks", Chunk(kForOwner));
  const Line for_members = to_client.With("state", Chunk(kForMembers));
  const Line new_sets = Send(kW1, kGateway, "SyncAudience",
                             {{"net_id", kShip}, {"epoch", 1}, {"sets", Members(kOther)}});
  const Value claims = Value::Array({Value::Array({"a", "b"})});
  const Line owner_state = Send(kGateway, kClient, "OwnerState", {{"net_id", kShip}});
  const Line rpc = Send(kGateway, kClient, "EntityRpc", {{"net_id", kShip}});
  return {
      {"privacy/audience", "0", {InBatch(to_client.With("audience_generation", 1))}},
      {"privacy/audience", "0", {InBatch(to_client.With("audience", Members(kMe)))}},
      {"privacy/audience", "0", {sync.With("audience_generation", 1)}},
      {"privacy/audience",
       kLegal,
       {to_gateway.With("audience_generation", 1).With("audience", Members(kMe))}},

      {"privacy/claims", "0", {InBatch(to_client.AsMyPawn().With("owner_claims", claims))}},
      {"privacy/claims", "0", {to_gateway.AsMyPawn().With("owner_claims", claims)}},
      {"privacy/claims", kLegal, {Spawn(kW1, kW2, 1).AsMyPawn().With("owner_claims", claims)}},

      {"privacy/restricted-chunk",
       "0",
       {Sync(kW1, kGateway, 1).With("chunks", Chunk(kForWorkers))}},
      {"privacy/restricted-chunk", "0", {InBatch(to_client.With("state", Chunk(kForWorkers)))}},
      {"privacy/restricted-chunk", "0,1,2", {Welcome(kOther), to_client.AsMyPawn(), for_owner}},
      {"privacy/restricted-chunk",
       "0,1,2",
       {Welcome(kOther), to_client.AsMyPawn(), for_owner.Sequenced()}},
      {"privacy/restricted-chunk",
       "0,1,2",
       {Welcome(), to_gateway.With("audience", Members(kOther)), for_members}},
      {"privacy/restricted-chunk", kLegal, {Sync(kW1, kW2, 1).With("chunks", Chunk(kForWorkers))}},
      // The recording lacks the sets before these, and the gateway may have acted on those.
      {"privacy/restricted-chunk", kLegal, {Welcome(), new_sets, for_members}},
      {"privacy/restricted-chunk", "0,1,2", {Welcome(), new_sets, for_members.At(60)}},
      // The chunk overtakes the spawn that makes this client the owner.
      {"privacy/restricted-chunk",
       kLegal,
       {Welcome(), to_client, for_owner.Sequenced(), to_client.AsMyPawn()}},
      {"privacy/restricted-chunk",
       kLegal,
       {Welcome(), to_gateway.With("audience", Members(kMe)), for_members}},

      {"privacy/other-client", "0,1", {Welcome(), owner_state.With("owner_client_id", kOther)}},
      {"privacy/other-client", "0,1", {Welcome(), InBatch(rpc.With("client_id", kOther))}},
      {"privacy/other-client",
       "0,1",
       {owner_state.With("owner_client_id", kMe), owner_state.With("owner_client_id", kOther)}},
      {"privacy/other-client",
       kLegal,
       {owner_state.With("owner_client_id", kOther), rpc.With("client_id", kOther)}},
      {"privacy/other-client", kLegal, {Welcome(), owner_state.With("owner_client_id", kMe), rpc}},

      {"privacy/server-only", "0", {Despawn(kGateway, kClient, 1).With("takes_riders", true)}},
      {"privacy/server-only",
       "0",
       {InBatch(Send(kGateway, kClient, "SyncAudience", {{"net_id", kShip}, {"epoch", 1}}))}},
      {"privacy/server-only", kLegal, {Despawn(kW1, kW2, 1).With("takes_riders", true)}},
  };
}

std::vector<Example> EntityExamples() {
  const Line first_user = Spawn(kW1, kGateway, 1).With("scene_id", 5);
  const Line second_user = Spawn(kW2, kGateway, 2).Of(kCrew).With("scene_id", 5);
  const Line new_vars = Vars(kW1, kGateway, 1).With("vars", "02");
  const Line old_vars = Spawn(kGateway, kClient, 1).With("vars", "01");
  const Line later = Send(kGateway, kClient, "Pong").At(12);
  const Line unloading = Despawn(kW1, kW2, 1).With("takes_riders", true);
  const Line rider_moves = State(kW2, kGateway, 1).Of(kCrew).Inside(kShip);
  const Line pawn = Spawn(kW1, kGateway, 1).AsMyPawn();
  const Line possession = Spawn(kW2, kGateway, 1).Of(kCrew).With("owner_client_id", kMe);
  const Line ship = Spawn(kGateway, kClient, 1);
  const Line rider = ship.Of(kCrew).Inside(kShip);
  const Line rider_goes = Despawn(kGateway, kClient, 1).Of(kCrew);
  return {
      {"entity/scene-object-twice",
       "0,1,2",
       {first_user, second_user, State(kW1, kGateway, 1).At(3)}},
      {"entity/scene-object-twice",
       kLegal,
       {first_user, second_user, State(kW1, kGateway, 1).At(1)}},

      {"entity/variables-lost", "0,1,2", {new_vars, old_vars, later}},
      {"entity/variables-lost",
       kLegal,
       {new_vars, old_vars, Vars(kGateway, kClient, 1).With("vars", "02"), later}},
      {"entity/variables-lost", kLegal, {new_vars, old_vars, new_vars.At(5), later}},

      {"entity/riders-outlive-carrier", "0,1", {unloading, rider_moves.At(3)}},
      {"entity/riders-outlive-carrier", kLegal, {unloading, rider_moves.At(1)}},

      {"entity/identity-missing", "0,1", {pawn, possession}},
      {"entity/identity-missing", kLegal, {pawn, possession.With("owner_identity", "ab")}},

      {"entity/rider-flicker", "0,1,2,3", {ship, rider, rider_goes, rider}},
      {"entity/rider-flicker", kLegal, {ship, rider, rider_goes, rider.At(2.5)}},
      {"entity/rider-flicker",
       kLegal,
       {ship, rider, rider_goes, Despawn(kGateway, kClient, 1), ship, rider}},
  };
}

// Every line at that version.
Lines In(int version, Lines lines) {
  for (Line& line : lines) line = line.Set("version", version);
  return lines;
}

Line Marker(Node from, Node to, uint32_t epoch) {
  const Value entry = Value::Object({{"net_id", kShip}, {"epoch", epoch}});
  return Send(from, to, "FarEntities", {{"entries", Value::Array({entry})}});
}

std::vector<Example> MarkerExamples() {
  const Line gone = Marker(kGateway, kClient, 0).With("kind", 1);
  const Line slotted = Marker(kGateway, kClient, 1).With("slot", 3);
  const Line pose = Send(kGateway, kClient, "FarPoses",
                         {{"poses", Value::Array({Value::Object({{"slot", 3}})})}});
  return {
      {"epoch/marker-conflict", "0,1",
       In(28, {Marker(kW1, kGateway, 3), Marker(kW1, kGateway, 2)})},
      {"epoch/marker-conflict", "0,1", In(28, {Spawn(kW1, kGateway, 3), Marker(kW2, kGateway, 3)})},
      {"epoch/marker-conflict", "0,1",
       In(28, {Marker(kW1, kGateway, 3), Marker(kW2, kGateway, 3)})},
      {"epoch/marker-conflict", kLegal,
       In(28, {Transfer(kW1, kW2, 4), Marker(kW2, kGateway, 4), Marker(kW1, kGateway, 3)})},
      {"epoch/marker-conflict", kLegal,
       In(28, {Marker(kGateway, kClient, 3), gone, Marker(kGateway, kClient, 1)})},

      {"entity/unknown-slot", "0,1", In(33, {Welcome(), pose})},
      {"entity/unknown-slot", "0,3", In(33, {Welcome(), slotted, gone, pose})},
      {"entity/unknown-slot", kLegal, In(33, {Welcome(), slotted, pose})},
      {"entity/unknown-slot", kLegal, In(33, {pose})},
  };
}

std::vector<Example> PawnExamples() {
  const auto state = [](Node worker, EntityId pawn, double seconds) {
    return Send(worker, kGateway, "OwnerState",
                {{"net_id", pawn}, {"epoch", 1}, {"owner_client_id", kMe}})
        .Sequenced()
        .At(seconds);
  };
  const auto ship = [&](double seconds) { return state(kW1, kShip, seconds); };
  const auto crew = [&](double seconds) { return state(kW2, kCrew, seconds); };
  const auto others = [&](double seconds) { return crew(seconds).With("owner_client_id", kOther); };
  const Line first = Spawn(kW1, kGateway, 1).AsMyPawn();
  const Line second = Spawn(kW2, kGateway, 1).Of(kCrew);
  const Line driven = second.With("driver_client_id", kMe);
  return {
      {"entity/two-pawns",
       "4,5",
       {first, second.AsMyPawn(), ship(0), crew(0), ship(2), crew(2), ship(3), crew(3)}},
      {"entity/two-pawns",
       "4,5",
       {first, second.AsMyPawn().With("owner_client_id", kOther), ship(0), others(0), ship(2),
        others(2)}},
      {"entity/two-pawns",
       kLegal,
       {first, second.With("owner_client_id", kOther).With("owner_identity", "cd"), ship(0),
        others(0), ship(2), others(2)}},
      {"entity/two-pawns", kLegal, {first, driven, ship(0), crew(0), ship(2), crew(2)}},
      {"entity/two-pawns",
       kLegal,
       {first, second.AsMyPawn(), ship(0), crew(0), ship(0.5), crew(0.5), crew(9)}},
      {"entity/two-pawns",
       kLegal,
       {first, second.AsMyPawn(), ship(0), crew(0), crew(5), ship(5), ship(9), crew(9)}},
  };
}

// Of the rules above, as the later versions and their hooks meet them.
std::vector<Example> LaterExamples() {
  const auto link = [](Fields fields) {
    return Send(kGateway, kClient, "PortalLinks",
                {{"upserts", Value::Array({Value::Object(fields)})}});
  };
  const Line members = link({{"members", Value::Array({kOther})}});
  const auto reply = [](int client) {
    return Send(kGateway, kClient, "ClientRequestReply", {{"client_id", client}});
  };
  const auto to_client = [](std::string_view hex) {
    return Bytes(hex).Set("from", kGateway).Set("to", kClient);
  };
  const Line call = Send(kW1, kGateway, "EntityRpc", {{"net_id", kShip}, {"epoch", 1}});
  const Line opening = Event(kW1, kW2, "open");
  const Line state = State(kW1, kW2, 1).Set("delivery", "reliable");
  return {
      {"privacy/portal-members", "0", In(28, {InBatch(members)})},
      {"privacy/portal-members", "0", In(28, {link({{"observers", Value::Array({kOther})}})})},
      {"privacy/portal-members", kLegal,
       In(28, {members.Set("from", kW1).Set("to", kGateway), link({{"wait_client", kOther}})})},

      {"privacy/other-client", "0,1", In(33, {Welcome(), reply(kOther)})},
      {"privacy/other-client", kLegal, In(33, {Welcome(), reply(kMe)})},
      {"privacy/server-only", "0", In(28, {Send(kGateway, kClient, "PortalAdjacency")})},
      {"privacy/server-only", "0", In(28, {Send(kGateway, kClient, "PortalHandoff")})},
      {"privacy/server-only", "0", In(33, {Send(kGateway, kClient, "ClientRequestRouted")})},
      {"privacy/server-only", "0", In(32, {to_client("37")})},
      {"wire/unknown-message", "0", In(31, {to_client("35 0000")})},
      {"wire/unknown-message", "0", In(32, {Bytes("35 0000").Set("from", kClient)})},

      {"wire/wrong-direction", "0", In(33, {Bytes("35 0000").Set("from", kClient)})},

      {"wire/layout-mismatch", "0", In(33, {to_client("38 01")})},
      {"wire/layout-mismatch", kLegal, In(33, {reply(kMe)})},
      {"wire/malformed", "0", In(33, {to_client("12 0200 0200 3801 0200 1b01")})},

      {"epoch/backwards", "0,1", In(27, {Spawn(kW1, kGateway, 2), call})},
      {"epoch/backwards", "0,1",
       In(29, {Spawn(kW1, kGateway, 2).CapturedAt(kW1), call.CapturedAt(kW1)})},
      {"epoch/backwards", kLegal, In(29, {Spawn(kW1, kGateway, 2), call})},
      {"wire/before-hello", "0,1", {opening, state}},
      {"wire/before-hello", kLegal, {opening.CapturedAt(kW2), state.CapturedAt(kW2)}},
      {"wire/before-hello", kLegal, {opening, Send(kW1, kW2, "WorkerMessage")}},
  };
}

void ExpectEachAsItSays(const std::vector<Example>& examples) {
  for (size_t i = 0; i < examples.size(); ++i) {
    const Example& example = examples[i];
    SCOPED_TRACE(fmt::format("example {}, of {}", i, example.rule));
    const CheckResult result = CheckLines(example.lines);
    if (example.cited == kLegal) {
      EXPECT_THAT(FindingsOf(result), testing::IsEmpty());
      EXPECT_EQ(result.verdict(), Verdict::kPass);
    } else {
      EXPECT_THAT(FindingsOf(result),
                  testing::ElementsAre(fmt::format("{} {}", example.rule, example.cited)));
    }
  }
}

TEST(NebulaRulesTest, RulesAboutTheWire) { ExpectEachAsItSays(WireExamples()); }
TEST(NebulaRulesTest, RulesAboutEpochs) { ExpectEachAsItSays(EpochExamples()); }
TEST(NebulaRulesTest, RulesAboutAuthority) { ExpectEachAsItSays(AuthorityExamples()); }
TEST(NebulaRulesTest, RulesAboutPrivacy) { ExpectEachAsItSays(PrivacyExamples()); }
TEST(NebulaRulesTest, RulesAboutEntities) { ExpectEachAsItSays(EntityExamples()); }
TEST(NebulaRulesTest, RulesAboutMarkers) { ExpectEachAsItSays(MarkerExamples()); }
TEST(NebulaRulesTest, RulesAboutPawns) { ExpectEachAsItSays(PawnExamples()); }
TEST(NebulaRulesTest, RulesInLaterVersions) { ExpectEachAsItSays(LaterExamples()); }

TEST(NebulaRulesTest, AMisfitWithAnUnconfirmedLayoutHidesNoLeakAndIsListed) {
  const CheckResult result =
      CheckLines(In(33, {Bytes("37 01").Set("from", kGateway).Set("to", kClient)}));
  EXPECT_THAT(FindingsOf(result),
              testing::UnorderedElementsAre("wire/layout-mismatch 0", "privacy/server-only 0"));
  EXPECT_THAT(result.Unchecked(), testing::Contains(testing::HasSubstr("did not fit")));
}

TEST(NebulaRulesTest, EveryRuleHasAnExampleThatBreaksItAndOneThatDoesNot) {
  std::set<std::string_view> rules;
  for (const Rule* rule : RulesOf({.codec = nebula::GetCodec(), .rules = &nebula::kRuleBook}))
    rules.insert(rule->name);
  // Only a faulty codec breaks these. check/codec_rules_test.cc has one.
  for (const Rule* rule : {&kBytesDiffer, &kReaderDisagrees}) rules.erase(rule->name);

  std::set<std::string_view> broken;
  std::set<std::string_view> kept;
  for (const auto examples : {WireExamples, EpochExamples, AuthorityExamples, PrivacyExamples,
                              EntityExamples, MarkerExamples, PawnExamples, LaterExamples}) {
    for (const Example& example : examples()) {
      std::set<std::string_view>& side = example.cited == kLegal ? kept : broken;
      side.insert(example.rule);
    }
  }
  EXPECT_EQ(broken, rules);
  EXPECT_EQ(kept, rules);
}

}  // namespace
}  // namespace wiretape::scenario
