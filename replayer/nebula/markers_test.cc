#include <gtest/gtest.h>

#include "replayer/nebula/mesh_fixture.h"

namespace wiretape::nebula {
namespace {

class MarkersTest : public MeshFixture {
 protected:
  MarkersTest() { StartAfresh(kNewestVersion); }

  std::string SendMarker(Text from, Text to, int epoch, Text more = "'x':10") {
    return Send(from, to, "FarEntities",
                fmt::format("'entries':[{{'net_id':{},'epoch':{},{}}}]", kShip, epoch, more));
  }
  std::string SendGone(Text from, Text to, int epoch) {
    return SendMarker(from, to, epoch, "'kind':1");
  }
  std::string SendPose(int slot, double dx) {
    return Send(kGateway, kClient, "FarPoses",
                fmt::format("'poses':[{{'slot':{},'dx':{}}}]", slot, dx));
  }

  // For a gateway that holds worker 1's marker at epoch 5.
  std::string AroundAMarker(FunctionRef<std::string(int epoch)> send) {
    return AtEpochsAround5([&](int epoch) {
      SendMarker(kW1, kGateway, 5);
      return send(epoch);
    });
  }

  Value MarkersAt(Text node) const { return replay_->Report(node)["markers"]; }
};

TEST_F(MarkersTest, AGatewayTakesAnyWorkersStateUnlessItsEpochIsLower) {
  EXPECT_EQ(AroundAMarker([&](int epoch) { return SendMarker(kW2, kGateway, epoch); }), "-++");
  EXPECT_TRUE(Holds(MarkersAt(kGateway).items()[0], "{'epoch':6,'worker_index':2}"));
  EXPECT_EQ(replay_->Ids(kGateway), "");
}

TEST_F(MarkersTest, OnlyAnotherWorkersGoneNeedsAHigherEpoch) {
  EXPECT_EQ(AroundAMarker([&](int epoch) { return SendGone(kW1, kGateway, epoch); }), "+++");
  EXPECT_EQ(AroundAMarker([&](int epoch) { return SendGone(kW2, kGateway, epoch); }), "--+");
}

TEST_F(MarkersTest, AnotherWorkersDespawnNeedsOnlyAnEqualEpoch) {
  EXPECT_EQ(AroundAMarker([&](int epoch) { return About(kW1, kGateway, "EntityDespawn", epoch); }),
            "+++");
  EXPECT_EQ(AroundAMarker([&](int epoch) { return About(kW2, kGateway, "EntityDespawn", epoch); }),
            "-++");
}

TEST_F(MarkersTest, AMarkerLastsThreeOfItsUpdatesAndAtLeastFiveSeconds) {
  for (const auto& [rate, lifetime] : {std::pair{"0.25", 12}, {"10", 5}}) {
    StartAfresh(kNewestVersion);
    SendMarker(kW1, kGateway, 5, fmt::format("'update_rate':{}", rate));
    replay_->Wait((lifetime - 1) * kSecond);
    Send(kW1, kGateway, "Pong");
    EXPECT_EQ(MarkersAt(kGateway).size(), 1) << rate;
    replay_->Wait(2 * kSecond);
    Send(kW1, kGateway, "Pong");
    EXPECT_EQ(MarkersAt(kGateway).size(), 0) << rate;
  }
}

TEST_F(MarkersTest, AClientIgnoresTheEpochOfAGone) {
  SendMarker(kGateway, kClient, 5);
  EXPECT_EQ(SendMarker(kGateway, kClient, 4), "7 dropped: the epoch is lower than the marker's");
  EXPECT_EQ(SendGone(kGateway, kClient, 0), "7 applied: marker removed");
  EXPECT_EQ(SendGone(kGateway, kClient, 0), "7 dropped: the marker is unknown");
}

TEST_F(MarkersTest, OffsetsCountFromTheLastFullEntry) {
  SendMarker(kGateway, kClient, 5, "'x':10,'slot':3");
  SendPose(3, 1.5);
  EXPECT_EQ(SendPose(3, -2), "7 applied: marker moved");
  EXPECT_TRUE(Holds(MarkersAt(kClient).items()[0], "{'epoch':5,'position':[8,0,0]}"));
  SendMarker(kGateway, kClient, 5, "'slot':4");
  EXPECT_EQ(SendPose(3, 1), "dropped: the slot names no marker");
}

TEST_F(MarkersTest, AReplicaTakesThePlaceOfAMarker) {
  SendMarker(kGateway, kClient, 5);
  SendSpawn(kGateway, kClient, 5);
  EXPECT_EQ(SendMarker(kGateway, kClient, 6), "7 dropped: the client has a replica");
  EXPECT_EQ(MarkersAt(kClient).size(), 0);
}

TEST_F(MarkersTest, AStandInWaitsForTheDespawnUnlessASpawnCancelsIt) {
  for (const bool is_cancelled : {false, true}) {
    StartAfresh(kNewestVersion);
    SendSpawn(kGateway, kClient, 5);
    SendMarker(kGateway, kClient, 5, "'from_replica':true");
    EXPECT_EQ(MarkersAt(kClient).size(), 0);
    if (is_cancelled) SendSpawn(kGateway, kClient, 5);
    About(kGateway, kClient, "EntityDespawn", 5);
    EXPECT_EQ(MarkersAt(kClient).size(), is_cancelled ? 0 : 1);
  }
}

}  // namespace
}  // namespace wiretape::nebula
