#include "core/nebula/naming.h"

#include <gmock/gmock.h>

#include "core/names/named_traffic.h"
#include "core/nebula/codec.h"

namespace wiretape::nebula {
namespace {

TEST(NebulaNamingTest, AnEntityHasItsPrefabAndItsOwnerOnEveryLink) {
  NamedTraffic traffic({.codec = GetCodec(), .naming = &GetNaming()}, 25);
  traffic.Send("gateway:g", "worker:1", "SpawnPlayer", "{'client_id':9,'name':'Ann'}");
  EXPECT_THAT(traffic.Send("worker:1", "gateway:g", "EntitySpawn",
                           "{'net_id':7,'prefab_id':3,'owner_client_id':9}"),
              testing::HasSubstr("net_id=7 (Ann's) prefab_id=3 owner_client_id=9 (Ann)"));
  traffic.Send("worker:1", "worker:2", "GhostSpawn", "{'net_id':8,'owner_client_id':10}");
  EXPECT_EQ(traffic.TitleOf(7), "entity 7 (prefab 3, Ann's)");
  EXPECT_EQ(traffic.TitleOf(8), "entity 8 (prefab 0, client 10's)");
}

}  // namespace
}  // namespace wiretape::nebula
