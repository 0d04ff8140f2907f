// The expected values are those of the client's table in docs/nebula.md.

#include <gtest/gtest.h>

#include "replayer/nebula/mesh_fixture.h"

namespace wiretape::nebula {
namespace {

constexpr std::string_view kInRoom = "'container':{'kind':'runtime','id':12}";

class ClientTest : public MeshFixture {
 protected:
  // The marks for a client that has the ship at epoch 5.
  std::string OnceSeen(FunctionRef<std::string(int epoch)> send) {
    return AtEpochsAround5([&](int epoch) {
      Show(5);
      return send(epoch);
    });
  }

  std::string Show(int epoch, Text more = "") { return SendSpawn(kGateway, kClient, epoch, more); }
  std::string Tell(Text message, Text fields = "") {
    return Send(kGateway, kClient, message, fields);
  }
  Value Ship() const { return ShipAt(kClient); }
};

TEST_F(ClientTest, EveryMessageNeedsAnEpochThatIsNotLower) {
  EXPECT_EQ(OnceSeen([&](int epoch) { return Show(epoch); }), "-++");
  EXPECT_EQ(OnceSeen([&](int epoch) { return SendState(kGateway, kClient, epoch); }), "-++");
  for (const Text message :
       {"EntityDespawn", "EntityVars", "EntityMaps", "EntityRpc", "EntityState"}) {
    EXPECT_EQ(OnceSeen([&](int epoch) { return About(kGateway, kClient, message, epoch); }), "-++")
        << message;
  }
}

TEST_F(ClientTest, AnOldTickIsDroppedAndAMissingAxisIsKept) {
  EXPECT_EQ(SendState(kGateway, kClient, 5), "7 dropped: the entity is unknown");
  Show(5, "'local_position':[1,2,3]");
  SendState(kGateway, kClient, 5, 9, "'fields':2,'local_position':[0,8,0]");
  SendState(kGateway, kClient, 5, 9, "'fields':7");
  EXPECT_TRUE(Holds(Ship(), "{'position':[1,8,3]}"));
}

TEST_F(ClientTest, OnlyASpawnAtAHigherEpochClearsTheLastTick) {
  Show(5);
  SendState(kGateway, kClient, 5, 9);
  Show(5);
  EXPECT_TRUE(Holds(Ship(), "{'last_tick':9}"));
  Show(6);
  EXPECT_TRUE(Holds(Ship(), "{'last_tick':null}"));
}

TEST_F(ClientTest, ThePoseOfARepeatedSpawnIsIgnored) {
  Show(5, "'local_position':[1,2,3]");
  Show(6, "'vars':'07'");
  EXPECT_TRUE(Holds(Ship(), "{'position':[1,2,3],'epoch':6,'vars':'07'}"));
}

TEST_F(ClientTest, ADespawnForAnEarlierViewIsDropped) {
  Show(5, "'view_seq':2");
  Show(5);
  About(kGateway, kClient, "EntityDespawn", 5, "'view_seq':1");
  EXPECT_FALSE(Ship().is_null());
  About(kGateway, kClient, "EntityDespawn", 5, "'view_seq':2");
  EXPECT_TRUE(Ship().is_null());
}

TEST_F(ClientTest, OwnerStateCountsOnlyForWhatItOwnsOrDrives) {
  Tell("Welcome", "'client_id':501");
  Show(5, "'owner_client_id':502");
  EXPECT_EQ(About(kGateway, kClient, "OwnerState", 6),
            "7 dropped: this client neither owns nor drives the entity");
  Show(5, "'driver_client_id':501");
  EXPECT_EQ(About(kGateway, kClient, "OwnerState", 6), "7 applied");
  EXPECT_TRUE(Holds(Ship(), "{'epoch':6}"));
}

TEST_F(ClientTest, MapChangesSetRemoveAndClear) {
  // Each has one map, number 3. Its body is a version, flags, a count and the items.
  Show(5, "'maps':'01 03 14000000 01 00 02000000 01 0100 aa 0100 11 01 0100 bb 0100 22'");
  EXPECT_EQ(Ship()["maps"], QuotedJson("{'3':{'aa':'11','bb':'22'}}"));
  About(kGateway, kClient, "EntityMaps", 5, "'maps':'01 03 0a000000 01 00 01000000 00 0100 aa'");
  EXPECT_EQ(Ship()["maps"], QuotedJson("{'3':{'bb':'22'}}"));
  About(kGateway, kClient, "EntityMaps", 5, "'maps':'01 03 ff000000 01 01'");
  EXPECT_EQ(Ship()["maps"], QuotedJson("{'3':{'bb':'22'}}"));
  About(kGateway, kClient, "EntityMaps", 5, "'maps':'01 03 06000000 01 01 00000000'");
  EXPECT_EQ(Ship()["maps"], QuotedJson("{'3':{}}"));
}

TEST_F(ClientTest, AnEntityInADynamicContainerRidesItsCarrier) {
  Show(5, "'container':{'kind':'dynamic','id':12}");
  EXPECT_EQ(SnapshotAt(kClient).vehicle, 12U);
}

TEST_F(ClientTest, ANewEntityReplacesTheOneWithItsSceneObject) {
  Show(5, "'scene_id':3");
  Tell("EntitySpawn", "'net_id':9,'epoch':1,'scene_id':4");
  Tell("EntitySpawn", "'net_id':8,'epoch':1,'scene_id':3");
  EXPECT_EQ(replay_->Ids(kClient), "8 9");
}

TEST_F(ClientTest, AWithdrawnContainerTakesAllButItsOwnEntities) {
  Tell("Welcome", "'client_id':501");
  Show(5, kInRoom);
  Tell("EntitySpawn", fmt::format("'net_id':8,'owner_client_id':501,{}", kInRoom));
  Tell("ContainerOwnership", "'removes':['rt_13','12']");
  EXPECT_EQ(replay_->Ids(kClient), "7 8");
  Tell("ContainerOwnership", "'removes':['rt_12']");
  EXPECT_EQ(replay_->Ids(kClient), "8");
}

TEST_F(ClientTest, ACompleteListWithdrawsTheContainersThatItLacks) {
  Show(5, kInRoom);
  Tell("ContainerOwnership", "'upserts':[{'container_id':'rt_12'}]");
  Tell("ContainerOwnership", "'flags':1,'upserts':[{'container_id':'rt_12'}]");
  EXPECT_FALSE(Ship().is_null());
  Tell("ContainerOwnership", "'flags':1");
  EXPECT_TRUE(Ship().is_null());
}

TEST_F(ClientTest, ANoticeEndsTheLinkEvenInTheMiddleOfABatch) {
  for (const Text notice : {"GatewayDraining", "SessionReplaced", "Kicked"}) {
    Tell("Welcome");
    EXPECT_EQ(Show(5), "7 applied: created");
    Tell("Batch", fmt::format("'items':[{{'message':'{}'}},{{'message':'EntitySpawn','fields':{{'"
                              "net_id':7,'epoch':5}}}}]",
                              notice));
    EXPECT_TRUE(Ship().is_null()) << notice;
  }
}

TEST_F(ClientTest, ItForgetsEverythingWhenItsLinkEndsOrItSaysHello) {
  Show(5);
  EXPECT_EQ(Close(kGateway, kClient), "7 applied: removed: the link ended");
  EXPECT_TRUE(Ship().is_null());
  Show(5);
  Send(kClient, kGateway, "Hello", "'version':25,'role':1");
  EXPECT_TRUE(Ship().is_null());
}

}  // namespace
}  // namespace wiretape::nebula
