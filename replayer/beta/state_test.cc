#include "replayer/beta/state.h"

#include <gtest/gtest.h>

#include "core/beta/codec.h"
#include "replayer/minecraft/client_fixture.h"

namespace wiretape::beta {
namespace {

class BetaClientTest : public minecraft::ClientFixture {
 protected:
  BetaClientTest() {
    Connect({.codec = GetCodec(), .states = &kStateModel}, 14);
    Send("login", "{'entity_id':46}");
  }

  void SendHex(std::string_view hex) {
    replay_->Line(fmt::format("{{'from':'server:s','to':'client:c','hex':'{}'}}", hex));
  }
  void ClientMoves(std::string_view fields) {
    replay_->Send("client:c", "server:s", "player_position", fields);
  }
};

// The server's bytes are those of a ride on Mojang's own server.
TEST_F(BetaClientTest, APlayerWhoRidesAMinecartKeepsItsLastRealPosition) {
  SendHex("17 00000064 0a 00000890 000008fb fffffe90 00000000");
  EXPECT_TRUE(Holds(Held(100), "{'type':10,'position':[68.5,71.84375,-11.5]}"));
  ClientMoves("{'x':68,'feet_y':72,'eye_y':73.62,'z':-12}");
  SendHex("27 0000002e 00000064");
  SendHex("28 0000002e 00 04 7f");
  ClientMoves("{'x':-0.02,'feet_y':-999,'eye_y':-999,'z':0.01}");
  EXPECT_TRUE(Holds(Held(46), "{'vehicle':'100','position':[68,72,-12],'metadata':{'0':4}}"));
  SendHex("27 0000002e ffffffff");
  EXPECT_TRUE(Holds(Held(46), "{'vehicle':null}"));
}

TEST_F(BetaClientTest, TheServerPlacesThePlayerByItsFeet) {
  Send("player_position_look", "{'x':1,'eye_y':65.62,'feet_y':64,'z':3,'yaw':90}");
  EXPECT_TRUE(Holds(Held(46), "{'position':[1,64,3],'yaw':90}"));
}

TEST_F(BetaClientTest, EachPacketHasItsOwnUnits) {
  Send("spawn_painting", "{'entity_id':2,'x':64}");
  Send("spawn_item", "{'entity_id':3,'x':64,'vx':64}");
  Send("spawn_object", "{'entity_id':4,'owner_id':46,'velocity':[4000,0,0]}");
  Send("entity_move_look", "{'entity_id':4,'dx':16,'yaw':64}");
  EXPECT_TRUE(Holds(Held(2), "{'type':'spawn_painting','position':[64,0,0]}"));
  EXPECT_TRUE(Holds(Held(3), "{'position':[2,0,0],'velocity':[0.5,0,0]}"));
  EXPECT_TRUE(Holds(Held(4), "{'position':[0.5,0,0],'velocity':[0.5,0,0],'yaw':90}"));
}

TEST_F(BetaClientTest, EntitiesGoWithARemovalOrANewDimension) {
  Send("spawn_mob", "{'entity_id':2}");
  Send("spawn_mob", "{'entity_id':3}");
  EXPECT_EQ(Send("destroy_entity", "{'entity_id':2}"), "2 applied: removed");
  EXPECT_EQ(Send("entity_move", "{'entity_id':2}"), "2 dropped: the entity is unknown");
  Send("respawn", "{'dimension':0}");
  EXPECT_EQ(Ids(), "3 46");
  Send("respawn", "{'dimension':-1}");
  EXPECT_EQ(Ids(), "46");
}

TEST_F(BetaClientTest, ASpawnBeyondTheLimitSaysSo) {
  ConnectWithRoomForOne<MakeClientState>(GetCodec(), 14);
  EXPECT_EQ(Send("spawn_mob", "{'entity_id':2}"), "2 applied: created");
  EXPECT_EQ(Send("spawn_mob", "{'entity_id':3}"),
            "3 dropped: the client is at wiretape's limit of entities");
}

}  // namespace
}  // namespace wiretape::beta
