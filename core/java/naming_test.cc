#include "core/java/naming.h"

#include <gmock/gmock.h>

#include "core/java/codec.h"
#include "core/names/named_traffic.h"

namespace wiretape::java {
namespace {

NamedTraffic TrafficOf(int version) {
  return {{.codec = GetCodec(), .naming = &GetNaming()}, version};
}

TEST(JavaNamingTest, AMobHasItsKindItsNameAndItsMetadataInWords) {
  NamedTraffic traffic = TrafficOf(775);
  EXPECT_EQ(traffic.ToClient("spawn_entity", "{'entity_id':11,'type':150,'y':64}"),
            "spawn_entity zombie 11, object_uuid=<16 bytes> y=64");
  EXPECT_EQ(traffic.ToClient("entity_metadata", R"({'entity_id':11,'metadata':[
      {'index':2,'type':'optional_component','value':{'type':'string','value':'\u00a7aDaisy'}},
      {'index':0,'type':'byte','value':66}, {'index':6,'type':'pose','value':5},
      {'index':9,'type':'float','value':20}, {'index':16,'type':'boolean','value':true}]})"),
            "entity_metadata zombie 11 (Daisy), custom_name \"Daisy\", flags crouching|glowing, "
            "pose crouching, health 20, baby");
  EXPECT_EQ(traffic.NamesInLast()["metadata"]["health"], Value(20));
  EXPECT_EQ(traffic.StateInWords(QuotedJson(
                "{'id':'11','unique_id':'11','type':150,'metadata':{'9':20,'16':true}}")),
            "zombie 11 (Daisy), health 20, baby");

  EXPECT_EQ(traffic.ToClient("entity_metadata", R"({'entity_id':11,'metadata':[
      {'index':2,'type':'optional_component','value':null},
      {'index':16,'type':'boolean','value':false}]})"),
            "entity_metadata zombie 11, no custom_name, not baby");
}

TEST(JavaNamingTest, AWrongTypeAndAnUnknownIndexShowWhatWasSent) {
  NamedTraffic traffic = TrafficOf(775);
  traffic.ToClient("spawn_entity", "{'entity_id':11,'type':150}");
  EXPECT_EQ(traffic.ToClient("entity_metadata", R"({'entity_id':11,'metadata':[
      {'index':9,'type':'int','value':20}, {'index':40,'type':'boolean','value':true}]})"),
            "entity_metadata zombie 11, health (sent as int) 20, index 40 (sent as boolean) true");
}

TEST(JavaNamingTest, WithoutAKindOnlyWhatAllEntitiesShareIsNamed) {
  NamedTraffic traffic = TrafficOf(775);
  EXPECT_THAT(traffic.ToClient("spawn_entity", "{'entity_id':5,'type':9999}"),
              testing::HasSubstr("entity_id=5 object_uuid=<16 bytes> type=9999"));
  EXPECT_EQ(traffic.TitleOf(5), "entity 5 (type 9999)");
  EXPECT_EQ(traffic.ToClient("entity_metadata", R"({'entity_id':6,'metadata':[
      {'index':1,'type':'int','value':300}, {'index':9,'type':'float','value':20}]})"),
            "entity_metadata entity 6, air_supply 300, index 9 (sent as float) 20");
}

TEST(JavaNamingTest, PlayersHaveTheirNames) {
  NamedTraffic traffic = TrafficOf(47);
  traffic.Send("client:c", "server:s", "login_start", "{'username':'Ann'}", "{'phase':'login'}");
  traffic.ToClient("login", "{'entity_id':1}");
  traffic.ToClient("player_info", R"({'action':'add_player','data':[
      {'uuid':'000102030405060708090a0b0c0d0e0f','name':'Bob'}]})");
  traffic.ToClient("named_entity_spawn", R"({'entity_id':2,
      'player_uuid':'000102030405060708090a0b0c0d0e0f',
      'metadata':[{'index':2,'type':'string','value':''}]})");
  EXPECT_EQ(traffic.TitleOf(1), "player 1 (Ann)");
  EXPECT_EQ(traffic.TitleOf(2), "player 2 (Bob)");

  traffic.ToClient("named_entity_spawn",
                   "{'entity_id':3,'player_uuid':'ff0102030405060708090a0b0c0d0e0f'}");
  traffic.ToClient("player_info", R"({'action':'add_player','data':[
      {'uuid':'ff0102030405060708090a0b0c0d0e0f','name':'Cy'}]})");
  EXPECT_EQ(traffic.TitleOf(3), "player 3 (Cy)");
  EXPECT_THAT(traffic.ToClient("player_info", R"({'action':'remove_player','data':[
      {'uuid':'ff0102030405060708090a0b0c0d0e0f'}]})"),
              testing::EndsWith("uuid=<16 bytes> (Cy)}]"));
}

TEST(JavaNamingTest, EarlyVersionsNumberMobsAndObjectsApartUntil477) {
  const auto titles = [](int version, int type) {
    NamedTraffic traffic = TrafficOf(version);
    traffic.ToClient("spawn_entity_living", fmt::format("{{'entity_id':1,'type':{}}}", type));
    traffic.ToClient("spawn_entity", fmt::format("{{'entity_id':2,'type':{}}}", type));
    return traffic.TitleOf(1) + ", " + traffic.TitleOf(2);
  };
  EXPECT_EQ(titles(47, 50), "creeper 1, tnt 2");
  EXPECT_EQ(titles(340, 90), "pig 1, fishing_bobber 2");
  EXPECT_EQ(titles(758, 107), "zombie 1, zombie 2");
}

TEST(JavaNamingTest, TextComponentsReadAsText) {
  NamedTraffic early = TrafficOf(47);
  EXPECT_EQ(early.ToClient("chat", R"({'message':'{\"text\":\"a\",\"extra\":[\"b\"]}'})"),
            "chat message=\"ab\"");
  EXPECT_EQ(early.Send("client:c", "server:s", "chat", "{'message':'[1]'}"),
            "chat message=\"[1]\"");
  EXPECT_THAT(early.ToClient("teams", "{'prefix':'[10] '}"),
              testing::HasSubstr("prefix=\"[10] \""));
  EXPECT_EQ(early.ToClient("chat", R"({'message':'{\"selector\":\"@p\"}'})"),
            "chat message=\"@p\"");
  EXPECT_THAT(early.ToClient("chat", R"({'message':'{\"novel\":1}'})"),
              testing::HasSubstr("novel"));
  NamedTraffic late = TrafficOf(775);
  EXPECT_EQ(late.ToClient("set_title_text", R"({'text':{'type':'compound','value':[
      {'type':'string','name':'text','value':'Go'}]}})"),
            "set_title_text text=\"Go\"");
  EXPECT_EQ(late.NamesInLast(), QuotedJson("{'texts':{'text':'Go'}}"));
}

TEST(JavaNamingTest, AFlagHasTheNameOfItsVersion) {
  const char* fields = "{'entity_id':1,'metadata':[{'index':0,'type':'byte','value':16}]}";
  EXPECT_THAT(TrafficOf(47).ToClient("entity_metadata", fields), testing::EndsWith("using_item"));
  EXPECT_THAT(TrafficOf(393).ToClient("entity_metadata", fields), testing::EndsWith("swimming"));
}

TEST(JavaNamingTest, NoNameOutlivesAnotherLogin) {
  NamedTraffic traffic = TrafficOf(775);
  traffic.ToClient("spawn_entity", "{'entity_id':11,'type':150}");
  traffic.Send("server:s", "client:d", "spawn_entity", "{'entity_id':11,'type':100}");
  traffic.ToClient("login", "{'entity_id':1}");
  EXPECT_EQ(traffic.TitleOf(11), "entity 11");
  traffic.Send("server:s", "client:d", "keep_alive", "{}");
  EXPECT_EQ(traffic.TitleOf(11), "pig 11");
  traffic.ToClient("keep_alive", "{}");
  EXPECT_EQ(traffic.TitleOf(1), "player 1");
}

}  // namespace
}  // namespace wiretape::java
