#include "core/bedrock/naming.h"

#include <gmock/gmock.h>

#include "core/bedrock/codec.h"
#include "core/names/named_traffic.h"

namespace wiretape::bedrock {
namespace {

class BedrockNamingTest : public testing::Test {
 protected:
  NamedTraffic traffic_{{.codec = GetCodec(), .naming = &GetNaming()}, 2193};
};

TEST_F(BedrockNamingTest, AnActorHasItsKindItsNameItsKeysAndItsFlags) {
  EXPECT_EQ(traffic_.ToClient("AddActor", R"({'unique_id':-9,'runtime_id':5,
      'actor_type':'minecraft:zombie','data':[{'key':4,'type':'string','value':'\u00a7lDaisy'}]})"),
            "AddActor zombie 5 (Daisy), name \"\u00a7lDaisy\", unique_id=-9");
  EXPECT_EQ(traffic_.ToClient("SetActorData", R"({'runtime_id':5,'data':[
      {'key':0,'type':'int64','value':6}, {'key':92,'type':'int64','value':1},
      {'key':7,'type':'short','value':300}, {'key':38,'type':'int','value':1}]})"),
            "SetActorData zombie 5 (Daisy), flags sneaking|riding, flags_2 laying_down, "
            "air_supply 300, scale (sent as int) 1");
}

TEST_F(BedrockNamingTest, OneActorsUniqueIdMayBeAnothersRuntimeId) {
  traffic_.ToClient("AddActor", "{'unique_id':2,'runtime_id':1,'actor_type':'minecraft:pig'}");
  EXPECT_EQ(traffic_.ToClient("AddActor", "{'unique_id':1,'runtime_id':2,'actor_type':'my:cart'}"),
            "AddActor my:cart 2, unique_id=1");
  EXPECT_EQ(traffic_.ToClient("SetActorMotion", "{'runtime_id':2}"), "SetActorMotion my:cart 2");
  EXPECT_EQ(traffic_.ToClient("SetActorLink", "{'link':{'vehicle_id':1,'rider_id':2}}"),
            "SetActorLink link={vehicle_id=1 (my:cart 2) rider_id=2 (pig 1)}");
  EXPECT_EQ(traffic_.ToClient("RemoveActor", "{'unique_id':2}"), "RemoveActor pig 1, unique_id=2");
}

TEST_F(BedrockNamingTest, APlayerKeepsTheirNameWhateverTheirTagSays) {
  traffic_.ToClient("AddPlayer", "{'runtime_id':3,'unique_id':30,'name':'Ann'}");
  traffic_.ToClient("SetActorData",
                    "{'runtime_id':3,'data':[{'key':4,'type':'string','value':'[VIP]'}]}");
  EXPECT_EQ(traffic_.TitleOf(3), "player 3 (Ann)");
}

}  // namespace
}  // namespace wiretape::bedrock
