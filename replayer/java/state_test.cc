#include "replayer/java/state.h"

#include <gtest/gtest.h>

#include "core/java/codec.h"
#include "replayer/minecraft/client_fixture.h"

namespace wiretape::java {
namespace {

class JavaClientTest : public minecraft::ClientFixture {
 protected:
  JavaClientTest() { Speak(769); }
  void Speak(int version) { Connect({.codec = GetCodec(), .states = &kStateModel}, version); }
  std::string Spawn(int id) {
    return Send("spawn_entity", fmt::format("{{'entity_id':{},'x':10,'y':20,'z':30}}", id));
  }
};

TEST_F(JavaClientTest, ASpawnIsReportedInBlocksAndDegrees) {
  Send("spawn_entity",
       "{'entity_id':5,'type':94,'x':1.5,'y':2,'z':3,'yaw':64,'pitch':32,'head_pitch':16,'velocity'"
       ":[8000,0,-4000]}");
  EXPECT_TRUE(Holds(Held(5),
                    "{'type':94,'position':[1.5,2,3],'yaw':90,'pitch':45,'head_yaw':22.5,'velocity'"
                    ":[1,0,-0.5]}"));
  Send("entity_velocity", "{'entity_id':5,'velocity':[0,2000,0]}");
  Send("entity_head_rotation", "{'entity_id':5,'head_yaw':64}");
  EXPECT_TRUE(Holds(Held(5), "{'velocity':[0,0.25,0],'head_yaw':90}"));
  EXPECT_TRUE(replay_->Report("server:s").is_null());
}

TEST_F(JavaClientTest, ARemovalTakesEachListedEntity) {
  Spawn(5);
  Spawn(6);
  EXPECT_EQ(Send("entity_destroy", "{'entity_ids':[5,9]}"),
            "5 applied: removed; 9 dropped: the entity is unknown");
  EXPECT_EQ(Send("entity_status", "{'entity_id':6}"), "6 applied");
  EXPECT_EQ(Ids(), "6");
}

TEST_F(JavaClientTest, ARespawnEmptiesTheWorldOnlyIfThatChanges) {
  Send("login", "{'entity_id':1,'world_state':{'name':'a'}}");
  Spawn(5);
  Send("respawn", "{'world_state':{'name':'a'}}");
  EXPECT_EQ(Ids(), "1 5");
  Send("respawn", "{'world_state':{'name':'b'}}");
  EXPECT_EQ(Ids(), "1");
}

TEST_F(JavaClientTest, ARespawnKeepsThePlayersMetadataOnlyIfItSaysSo) {
  Send("login", "{'entity_id':1}");
  Send("entity_metadata", "{'entity_id':1,'metadata':[{'index':0,'type':'byte','value':4}]}");
  Send("respawn", "{'copy_metadata':2}");
  EXPECT_EQ(Held(1)["metadata"], QuotedJson("{'0':4}"));
  Send("respawn", "{'copy_metadata':1}");
  EXPECT_EQ(Held(1)["metadata"], Value::Object());
}

TEST_F(JavaClientTest, AMoveRoundsOnlyTheAxesThatItChanges) {
  Send("spawn_entity", "{'entity_id':5,'x':0.0001,'y':0.0001}");
  Send("rel_entity_move", "{'entity_id':5,'d_x':2048}");
  EXPECT_TRUE(Holds(Held(5), "{'position':[0.5,0.0001,0]}"));
}

TEST_F(JavaClientTest, MovesCountFromTheLastSyncAndNotFromATeleport) {
  Spawn(5);
  Send("entity_teleport", "{'entity_id':5,'x':100}");
  Send("rel_entity_move", "{'entity_id':5,'d_x':4096}");
  EXPECT_TRUE(Holds(Held(5), "{'position':[11,20,30]}"));
  Send("sync_entity_position", "{'entity_id':5,'x':100}");
  Send("rel_entity_move", "{'entity_id':5,'d_x':4096}");
  EXPECT_TRUE(Holds(Held(5), "{'position':[101,0,0]}"));
}

TEST_F(JavaClientTest, ATeleportsFlagsMakeValuesRelative) {
  Spawn(5);
  Send("entity_teleport", "{'entity_id':5,'x':1,'y':1,'z':1,'yaw':10,'dx':1,'flags':5}");
  EXPECT_TRUE(Holds(Held(5), "{'position':[11,1,31],'yaw':10,'velocity':[1,0,0]}"));

  // Bits 3 and 5 to 8 turn the entity, here by half a turn, and its velocity with it.
  Send("entity_teleport", "{'entity_id':5,'yaw':180,'flags':488}");
  const Value entity = Held(5);
  EXPECT_EQ(entity["yaw"], Value(190));
  EXPECT_NEAR(entity["velocity"].items()[0].real(), -1, 1e-9);
}

TEST_F(JavaClientTest, AMinecartEndsAtItsLastStep) {
  Spawn(5);
  Send("move_minecart", "{'entity_id':5,'steps':[{'x':1},{'x':2,'vz':3,'yaw':64}]}");
  Send("move_minecart", "{'entity_id':5,'steps':[]}");
  EXPECT_TRUE(Holds(Held(5), "{'position':[2,0,0],'velocity':[0,0,3],'yaw':90}"));
}

TEST_F(JavaClientTest, AListOfPassengersReplacesTheOldOneAndALeashIsNoRide) {
  for (const int id : {5, 6, 7}) Spawn(id);
  Send("set_passengers", "{'entity_id':5,'passengers':[6]}");
  Send("set_passengers", "{'entity_id':5,'passengers':[9,7]}");
  Send("attach_entity", "{'entity_id':6,'vehicle_id':5}");
  EXPECT_TRUE(Holds(replay_->Report("client:c"), "{'links':[{'vehicle_id':'5','rider_id':'7'}]}"));
}

TEST_F(JavaClientTest, Version47CountsIn32ndsAndSeatsRidersWithAttach) {
  Speak(47);
  Send("spawn_entity_living",
       "{'entity_id':5,'x':64,'metadata':[{'index':0,'type':'byte','value':1}]}");
  Send("named_entity_spawn", "{'entity_id':6}");
  Send("rel_entity_move", "{'entity_id':5,'d_x':16}");
  EXPECT_TRUE(Holds(Held(5), "{'position':[2.5,0,0],'metadata':{'0':1}}"));
  Send("attach_entity", "{'entity_id':6,'vehicle_id':5,'leash':false}");
  EXPECT_TRUE(Holds(Held(6), "{'type':'named_entity_spawn','vehicle':'5'}"));
  Send("attach_entity", "{'entity_id':6,'vehicle_id':-1,'leash':false}");
  EXPECT_TRUE(Holds(Held(6), "{'vehicle':null}"));
}

TEST_F(JavaClientTest, TheWorldOutlastsItsConnectionUntilTheNextOneSpeaks) {
  Spawn(5);
  replay_->Event("server:s", "client:c", "close");
  EXPECT_TRUE(replay_->replayer().SnapshotAt("client:c", 5).held);
  Spawn(6);
  EXPECT_EQ(Ids(), "6");
}

TEST_F(JavaClientTest, ASpawnBeyondTheLimitSaysSoOnEveryConnection) {
  ConnectWithRoomForOne<MakeClientState>(GetCodec(), 769);
  for (int connection = 0; connection < 2; ++connection) {
    EXPECT_EQ(Spawn(5), "5 applied: created");
    EXPECT_EQ(Spawn(6), "6 dropped: the client is at wiretape's limit of entities");
    replay_->Event("server:s", "client:c", "close");
  }
}

}  // namespace
}  // namespace wiretape::java
