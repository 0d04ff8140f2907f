#include "core/beta/naming.h"

#include <gmock/gmock.h>

#include "core/beta/codec.h"
#include "core/names/named_traffic.h"

namespace wiretape::beta {
namespace {

TEST(BetaNamingTest, MobsObjectsAndPlayersHaveNames) {
  NamedTraffic traffic({.codec = GetCodec(), .naming = &GetNaming()}, kOnlyVersion);
  traffic.Send("client:c", "server:s", "login", "{'username':'Ann'}");
  traffic.ToClient("login", "{'entity_id':1}");
  traffic.ToClient("spawn_object", "{'entity_id':2,'type':50}");
  EXPECT_EQ(traffic.ToClient("spawn_mob", R"({'entity_id':3,'type':50,'metadata':[
      {'index':0,'type':'byte','value':11}, {'index':17,'type':'byte','value':1}]})"),
            "spawn_mob creeper 3, flags burning|sneaking|bit3, charged 1");
  EXPECT_EQ(traffic.ToClient("attach_entity", "{'entity_id':1,'vehicle_id':2}"),
            "attach_entity player 1 (Ann), vehicle_id=tnt 2");
}

}  // namespace
}  // namespace wiretape::beta
