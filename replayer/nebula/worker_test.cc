// The expected values are those of the worker's table in docs/nebula.md.

#include <gtest/gtest.h>

#include "replayer/nebula/mesh_fixture.h"

namespace wiretape::nebula {
namespace {

constexpr std::string_view kOwnedByAClient = "'owner_client_id':501";

// Worker 2 is the one under test.
class WorkerTest : public MeshFixture {
 protected:
  // The marks for a worker that has a ghost at epoch 5, and then for one that has authority at 5.
  std::string AsGhostAndAuthority(FunctionRef<std::string(int epoch)> send) {
    const std::string as_ghost = AtEpochsAround5([&](int epoch) {
      SendSpawn(kW1, kW2, 5);
      return send(epoch);
    });
    const std::string as_authority = AtEpochsAround5([&](int epoch) {
      SendTransfer(kW1, kW2, 5);
      return send(epoch);
    });
    return as_ghost + " " + as_authority;
  }

  std::string SendCall(int epoch, int id, int hops = 0, Text from = kW3) {
    return About(from, kW2, "AuthorityRpc", epoch, fmt::format("'call_id':{},'hops':{}", id, hops));
  }

  std::string Join(int generation, Text gateway = kGateway) {
    return Send(gateway, kW2, "SpawnPlayer",
                fmt::format("'client_id':501,'generation':{}", generation));
  }
  std::string Leave(int generation, bool end_now = false) {
    return Send(kGateway, kW2, "DespawnPlayer",
                fmt::format("'client_id':501,'generation':{},'end_now':{}", generation, end_now));
  }
  std::string PawnArrives(int generation, int orphan = 0) {
    return SendTransfer(
        kW1, kW2, 2, kOwnedByAClient,
        fmt::format("'session_generation':{},'session_gateway':'g#1','session_orphan':{}",
                    generation, orphan));
  }
  Value SessionList() const { return replay_->Report(kW2)["sessions"]; }
};

TEST_F(WorkerTest, OnlyAuthorityResistsATransferOrASpawnAtAnEqualEpoch) {
  EXPECT_EQ(AsGhostAndAuthority([&](int epoch) { return SendTransfer(kW1, kW2, epoch); }),
            "-++ --+");
  EXPECT_EQ(AsGhostAndAuthority([&](int epoch) { return SendTransfer(kW3, kW2, epoch); }),
            "-++ --+");
  EXPECT_EQ(AsGhostAndAuthority([&](int epoch) { return SendSpawn(kW3, kW2, epoch); }), "-++ --+");
}

TEST_F(WorkerTest, GhostUpdatesNeedAGhostAndAnEpochThatIsNotLower) {
  EXPECT_EQ(AsGhostAndAuthority([&](int epoch) { return SendState(kW3, kW2, epoch); }), "-++ ---");
  for (const Text message : {"GhostVars", "GhostMaps", "GhostSyncState", "GhostDespawn"}) {
    EXPECT_EQ(AsGhostAndAuthority([&](int epoch) { return About(kW3, kW2, message, epoch); }),
              "-++ ---")
        << message;
  }
}

TEST_F(WorkerTest, AnUnknownEntityIsTakenFromATransferButNotFromAStateEntry) {
  EXPECT_EQ(AtEpochsAround5([&](int epoch) { return SendState(kW3, kW2, epoch); }), "---");
  EXPECT_EQ(AtEpochsAround5([&](int epoch) { return SendTransfer(kW3, kW2, epoch); }), "+++");
}

TEST_F(WorkerTest, AHandoverMovesAuthority) {
  SendSpawn(kW1, kW2, 1);
  EXPECT_TRUE(Holds(ShipAt(kW1), "{'authority':true}"));
  EXPECT_TRUE(Holds(ShipAt(kW2), "{'authority':false}"));
  SendTransfer(kW1, kW2, 2, "", "'update_interval':4,'dormancy':1");
  EXPECT_TRUE(Holds(ShipAt(kW1), "{'authority':false,'epoch':2,'owner_worker_index':2}"));
  EXPECT_TRUE(Holds(ShipAt(kW2), "{'authority':true,'epoch':2,'update_interval':4,'dormancy':1}"));
  EXPECT_EQ(SnapshotAt(kW2), (EntitySnapshot{.held = true, .authority = true, .epoch = 2}));
  EXPECT_EQ(SendSpawn(kW3, kW2, 3), "7 applied: gives up authority");
  EXPECT_FALSE(SnapshotAt(kW2).authority);
}

TEST_F(WorkerTest, AStateEntryNeedsANewerTickAndNamesTheOwner) {
  SendSpawn(kW1, kW2, 5);
  EXPECT_EQ(SendState(kW3, kW2, 5, 9), "7 applied");
  EXPECT_EQ(SendState(kW1, kW2, 5, 9), "7 dropped: the tick is not newer");
  EXPECT_TRUE(Holds(ShipAt(kW2), "{'owner_worker_index':3,'last_tick':9}"));
  SendSpawn(kW1, kW2, 5);
  EXPECT_EQ(SendState(kW1, kW2, 5, 1), "7 applied");
}

TEST_F(WorkerTest, ItKeepsItsWeightAndTheLargerAudienceGeneration) {
  SendSpawn(kW1, kW2, 1, "'cost_weight':2,'audience_generation':7");
  SendTransfer(kW1, kW2, 2, "'cost_weight':-1,'audience_generation':3");
  EXPECT_TRUE(Holds(ShipAt(kW2), "{'cost_weight':2,'audience_generation':7}"));
}

TEST_F(WorkerTest, WhatItSendsShowsWhatItHolds) {
  SendSpawn(kW2, kGateway, 1);
  SendState(kW2, kGateway, 1, 9, "'fields':7,'local_position':[1,2,3]");
  About(kW2, kGateway, "EntityVars", 1, "'vars':'0a'");
  EXPECT_TRUE(Holds(ShipAt(kW2), "{'authority':true,'position':[1,2,3],'vars':'0a'}"));
  About(kW2, kGateway, "EntityDespawn", 1);
  EXPECT_TRUE(ShipAt(kW2).is_null());
}

TEST_F(WorkerTest, ItsOwnLateSpawnDoesNotBringAuthorityBack) {
  SendTransfer(kW2, kW1, 2);
  SendSpawn(kW2, kGateway, 1);
  EXPECT_TRUE(Holds(ShipAt(kW2), "{'authority':false,'epoch':2}"));
}

TEST_F(WorkerTest, TheEndOfALinkRemovesOnlyThatWorkersGhosts) {
  SendSpawn(kW1, kW2, 5);
  SendHello(kW3, kW2);
  EXPECT_EQ(Close(kW3, kW2), "");
  EXPECT_EQ(Close(kW1, kW2), "7 applied: ghost removed: the link to its owner ended");
  EXPECT_TRUE(ShipAt(kW2).is_null());
}

TEST_F(WorkerTest, ARestartForgetsEverything) {
  SendHello(kW2, kGateway, 1);
  PawnArrives(4);
  SendHello(kW2, kW3, 1);
  EXPECT_FALSE(ShipAt(kW2).is_null());
  SendHello(kW2, kW3, 2);
  EXPECT_TRUE(Holds(replay_->Report(kW2), "{'entities':[],'sessions':[]}"));
}

TEST_F(WorkerTest, ARequestIsAppliedOnlyForTheOwnerOrTheDriver) {
  SendTransfer(kW1, kW2, 5, kOwnedByAClient);
  EXPECT_EQ(About(kGateway, kW2, "ServerRpc", 1, "'client_id':501"), "7 applied");
  EXPECT_EQ(About(kGateway, kW2, "ServerRpc", 5, "'client_id':502"),
            "7 dropped: the client is not the owner");
  EXPECT_EQ(Send(kGateway, kW2, "ClientInput", "'client_id':501"), "7 applied");
  EXPECT_EQ(Send(kGateway, kW2, "ClientInput", "'client_id':502"),
            "dropped: the entity is unknown");

  SendTransfer(kW1, kW2, 6, "'driver_client_id':502");
  EXPECT_EQ(Send(kGateway, kW2, "DriveInput", "'net_id':7,'client_id':502"), "7 applied");
  EXPECT_EQ(Send(kGateway, kW2, "DriveInput", "'net_id':7,'client_id':501"),
            "7 dropped: the client is not the driver");
}

TEST_F(WorkerTest, ARequestIsPassedOnOnlyAfterAHandoverAndNeverBack) {
  SendSpawn(kW1, kW2, 5, kOwnedByAClient);
  EXPECT_EQ(Send(kGateway, kW2, "ClientInput", "'client_id':501"),
            "7 dropped: this worker has only a ghost");
  SendTransfer(kW1, kW2, 6, kOwnedByAClient);
  SendTransfer(kW2, kW3, 7, kOwnedByAClient);
  EXPECT_EQ(Send(kGateway, kW2, "ClientInput", "'client_id':501"),
            "7 forwarded: to the worker that it was handed to");
  EXPECT_EQ(Send(kW3, kW2, "ForwardInput", "'client_id':501"),
            "7 dropped: it would go back to its sender");
}

TEST_F(WorkerTest, ACallMayBeThreeEpochsOld) {
  EXPECT_EQ(SendCall(9, 1), "7 dropped: the entity is unknown");
  SendTransfer(kW1, kW2, 9);
  EXPECT_EQ(SendCall(5, 1), "7 dropped: the call is over three epochs old");
  EXPECT_EQ(SendCall(6, 2), "7 applied");
  EXPECT_EQ(SendCall(9, 3), "7 applied");
  EXPECT_EQ(SendCall(10, 4), "7 dropped: the call's epoch is higher than the one held");
}

TEST_F(WorkerTest, ACallRunsOnceWithin600Ticks) {
  SendTransfer(kW1, kW2, 9);
  SendCall(9, 1);
  EXPECT_EQ(SendCall(9, 1), "7 dropped: the call has already run");
  replay_->Wait(10 * kSecond);
  EXPECT_EQ(SendCall(9, 1), "7 dropped: the call has already run");
  replay_->Wait(1);
  EXPECT_EQ(SendCall(9, 1), "7 applied");
}

TEST_F(WorkerTest, AGhostForwardsACallForThreeHops) {
  SendSpawn(kW1, kW2, 9);
  EXPECT_EQ(SendCall(9, 1, 2), "7 forwarded: to the owning worker");
  EXPECT_EQ(SendCall(9, 1, 3), "7 dropped: the call has reached the hop limit");
  EXPECT_EQ(SendCall(9, 1, 0, kW1), "7 dropped: there is no route");
}

TEST_F(WorkerTest, ALowerGenerationIsIgnored) {
  Join(4);
  EXPECT_EQ(Join(3), "dropped: the session generation is lower");
  EXPECT_EQ(Leave(3), "dropped: the session generation is lower");
  EXPECT_EQ(PawnArrives(3), "7 applied: takes authority, but not the older session");
  EXPECT_TRUE(Holds(SessionList(), "[{'generation':'4','orphan':0}]"));
  EXPECT_EQ(Leave(4, true), "7 applied: the player has left");
  EXPECT_TRUE(Holds(SessionList(), "[{'generation':'4','orphan':3}]"));
}

TEST_F(WorkerTest, OnlyTheLatestGatewaySpeaksForASession) {
  SendTransfer(kW1, kW2, 5, kOwnedByAClient);
  Join(4);
  EXPECT_EQ(Join(4, "gateway:other"), "7 applied: the player is connected");
  EXPECT_EQ(Send("gateway:other", kW2, "ClientInput", "'client_id':501"), "7 applied");
  EXPECT_EQ(Send(kGateway, kW2, "ClientInput", "'client_id':501"),
            "7 dropped: that gateway does not speak for the session");
}

TEST_F(WorkerTest, AReleaseSurvivesALaterTransferOfTheSameGeneration) {
  Leave(4);
  PawnArrives(4);
  EXPECT_TRUE(Holds(SessionList(), "[{'generation':'4','orphan':1}]"));
}

TEST_F(WorkerTest, ARelinkUndoesOnlyTheOrphaningThatTheLostLinkCaused) {
  SendHello(kGateway, kW2);
  Join(4);
  Close(kGateway, kW2);
  EXPECT_TRUE(Holds(SessionList(), "[{'generation':'4','orphan':2}]"));
  SendHello(kGateway, kW2);
  EXPECT_TRUE(Holds(SessionList(), "[{'generation':'4','orphan':0}]"));
  Leave(4);
  Close(kGateway, kW2);
  SendHello(kGateway, kW2);
  EXPECT_TRUE(Holds(SessionList(), "[{'generation':'4','orphan':1}]"));
}

TEST_F(WorkerTest, ATransfersLostGatewayCountsOnlyIfThisWorkerLacksItToo) {
  PawnArrives(4, 2);
  EXPECT_TRUE(Holds(SessionList(), "[{'orphan':2}]"));
  StartAfresh();
  SendHello(kGateway, kW2);
  PawnArrives(4, 2);
  EXPECT_TRUE(Holds(SessionList(), "[{'orphan':0}]"));
}

TEST_F(WorkerTest, ASessionEndsWithItsPawn) {
  PawnArrives(4);
  About(kW2, kGateway, "EntityDespawn", 2);
  EXPECT_EQ(SessionList(), Value::Array());
}

}  // namespace
}  // namespace wiretape::nebula
