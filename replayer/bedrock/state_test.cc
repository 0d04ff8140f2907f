#include "replayer/bedrock/state.h"

#include <gtest/gtest.h>

#include "core/bedrock/codec.h"
#include "replayer/minecraft/client_fixture.h"

namespace wiretape::bedrock {
namespace {

// The player is 1, and a pig is 5. Each unique id is the negative of the runtime id.
class BedrockClientTest : public minecraft::ClientFixture {
 protected:
  BedrockClientTest() {
    Connect({.codec = GetCodec(), .states = &kStateModel}, 2208);
    Send("StartGame", "{'runtime_id':1,'unique_id':-1}");
    Send("AddActor",
         "{'runtime_id':5,'unique_id':-5,'actor_type':'pig','position':[1,2,3],'yaw':10}");
  }

  std::string Link(int vehicle, int type) {
    return Send(
        "SetActorLink",
        fmt::format("{{'link':{{'vehicle_id':{},'rider_id':-1,'type':{}}}}}", -vehicle, type));
  }
};

TEST_F(BedrockClientTest, EachSpawnPacketCreatesItsSortOfEntity) {
  Send("AddPlayer", "{'runtime_id':6,'unique_id':-6}");
  Send("AddItemActor", "{'runtime_id':7,'unique_id':-7}");
  Send("AddPainting", "{'runtime_id':8,'unique_id':-8}");
  EXPECT_TRUE(Holds(replay_->Report("client:c"),
                    "{'player':'1','entities':[{'type':'player'},{'type':'pig'},{'type':'player'},"
                    "{'type':'item'},{'type':'painting'}]}"));
}

TEST_F(BedrockClientTest, ARemovalNamesTheUniqueId) {
  EXPECT_EQ(Send("RemoveActor", "{'unique_id':5}"), "5 dropped: the entity is unknown");
  EXPECT_EQ(Send("RemoveActor", "{'unique_id':-5}"), "5 applied: removed");
}

TEST_F(BedrockClientTest, MovesSetWhatTheyHoldAndKeepTheRest) {
  Send("MoveActorDelta", "{'runtime_id':5,'y':9,'pitch':32}");
  EXPECT_TRUE(Holds(Held(5), "{'position':[1,9,3],'pitch':45,'yaw':10}"));
  Send("MoveActorAbsolute", "{'runtime_id':5,'position':[4,5,6],'yaw':64}");
  Send("SetActorMotion", "{'runtime_id':5,'velocity':[0,0.5,0]}");
  EXPECT_TRUE(Holds(Held(5), "{'position':[4,5,6],'yaw':90,'velocity':[0,0.5,0]}"));
  Send("MovePlayer", "{'runtime_id':1,'position':[7,8,9],'yaw':64}");
  EXPECT_TRUE(Holds(Held(1), "{'position':[7,8,9],'yaw':64}"));
}

TEST_F(BedrockClientTest, DataPropertiesAndAttributesAccumulate) {
  Send("SetActorData",
       "{'runtime_id':5,'data':[{'key':7,'type':'short','value':300}],'properties':{'ints':[{'"
       "index':2,'value':3}]}}");
  Send("SetActorData",
       "{'runtime_id':5,'data':[{'key':4,'type':'string','value':'Babe'}],'properties':{'floats':[{"
       "'index':1,'value':0.5}]}}");
  Send("UpdateAttributes", "{'runtime_id':5,'attributes':[{'name':'health','max':10,'value':4}]}");
  EXPECT_TRUE(Holds(
      Held(5),
      "{'metadata':{'4':'Babe','7':300},'int_properties':{'2':3},'float_properties':{'1':0.5},"
      "'attributes':{'health':{'min':0,'value':4,'max':10}}}"));
}

TEST_F(BedrockClientTest, ALinkByItselfNeedsBothEndsAndAKnownType) {
  EXPECT_EQ(Link(9, 1), "1 applied; -9 dropped: the entity is unknown");
  Link(5, 3);
  EXPECT_TRUE(Holds(replay_->Report("client:c"), "{'links':[]}"));
  Link(5, 2);
  EXPECT_TRUE(Holds(Held(1), "{'vehicle':'5'}"));
  Link(5, 0);
  EXPECT_TRUE(Holds(Held(1), "{'vehicle':null}"));
}

TEST_F(BedrockClientTest, ALinkInASpawnMayNameAnEntityThatComesLater) {
  Send("AddActor",
       "{'runtime_id':6,'unique_id':-6,'links':[{'vehicle_id':-7,'rider_id':-6,'type':1}]}");
  EXPECT_TRUE(Holds(Held(6), "{'vehicle':null}"));
  Send("AddActor", "{'runtime_id':7,'unique_id':-7}");
  EXPECT_TRUE(Holds(Held(6), "{'vehicle':'7'}"));
}

TEST_F(BedrockClientTest, AChangeOfDimensionLeavesOnlyThePlayer) {
  Send("ChangeDimension", "{'position':[4,5,6]}");
  EXPECT_TRUE(Holds(replay_->Report("client:c"), "{'entities':[{'id':'1','position':[4,5,6]}]}"));
}

TEST_F(BedrockClientTest, PacketsForASecondSplitScreenPlayerAreSkipped) {
  // RemoveActor is 14, and the target is in bits 12 and 13.
  EXPECT_EQ(
      replay_->Send("server:s", "client:c", "RemoveActor", "{'unique_id':-5}", "{'header':4110}"),
      "");
  EXPECT_EQ(Ids(), "1 5");
}

TEST_F(BedrockClientTest, ASpawnBeyondTheLimitSaysSo) {
  ConnectWithRoomForOne<MakeClientState>(GetCodec(), 2208);
  EXPECT_EQ(Send("AddActor", "{'runtime_id':5,'unique_id':-5}"), "5 applied: created");
  EXPECT_EQ(Send("AddActor", "{'runtime_id':6,'unique_id':-6}"),
            "6 dropped: the client is at wiretape's limit of entities");
}

}  // namespace
}  // namespace wiretape::bedrock
