// Finding a player, in each protocol.

#include "core/protocol/players.h"

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "core/protocol/record_decoder.h"
#include "core/protocol/selection.h"
#include "core/testing/script.h"
#include "protocols/built_in.h"

namespace wiretape {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class PlayersTest : public testing::Test {
 protected:
  void Start(const std::string& protocol, int version) {
    script_.emplace(BuiltInProtocols(), LineDefaults{protocol, version});
  }

  Result<Players> Find(const std::string& wanted) {
    return Players::Find(BuiltInProtocols(),
                         [&]() -> Result<std::unique_ptr<RecordSource>> { return script_->Open(); },
                         {&wanted, 1});
  }

  std::vector<EntityId> EntitiesOf(const std::string& wanted) {
    return Find(wanted).value().entities();
  }

  // Nebula: a player joins through the link of that client, and gets a pawn.
  void Join(const std::string& client, const std::string& name, int id, const std::string& identity,
            int pawn) {
    script_->Event(client, "gateway:g", "open");
    script_->Send(client, "gateway:g", "Hello", fmt::format("{{'role':1,'id':'{}'}}", name));
    script_->Send("gateway:g", client, "Welcome",
                  fmt::format("{{'client_id':{},'identity':'{}'}}", id, identity));
    script_->Send("worker:1", "gateway:g", "EntitySpawn",
                  fmt::format("{{'net_id':{},'owner_client_id':{}}}", pawn, id));
    script_->Send(client, "gateway:g", "ClientInput");
  }

  void FromServer(std::string_view message, std::string_view fields, std::string_view more = "{}") {
    script_->Send("server:s", "client:c", message, fields, more);
  }

  std::optional<Script> script_;
};

TEST_F(PlayersTest, ANebulaPlayerIsFollowedAcrossSessionsByAnyOfTheirIds) {
  Start("nebula", 28);
  Join("client:1", "Ann", 501, "a1", 7);
  Join("client:1", "Bo", 502, "b2", 8);
  Join("client:2", "Annie", 503, "a1", 9);
  for (const char* wanted : {"ann", "Annie", "501", "503", "A1"})
    EXPECT_THAT(EntitiesOf(wanted), ElementsAre(7, 9)) << wanted;
  EXPECT_THAT(EntitiesOf("Bo"), ElementsAre(8));
  EXPECT_THAT(Find("Cy").error().message, HasSubstr(R"(no message names a player "Cy")"));
}

TEST_F(PlayersTest, ASharedNameSelectsBothAndTiesNeitherToTheOther) {
  Start("nebula", 28);
  Join("client:1", "guest", 501, "a1", 7);
  Join("client:2", "guest", 502, "b2", 8);
  EXPECT_EQ(Find("guest")->count(), 2);
  EXPECT_THAT(EntitiesOf("guest"), ElementsAre(7, 8));
  EXPECT_THAT(EntitiesOf("502"), ElementsAre(8));
}

TEST_F(PlayersTest, ASelectionHasThePlayersSessionAsWellAsTheirEntities) {
  Start("nebula", 28);
  Join("client:1", "Ann", 501, "a1", 7);
  Join("client:1", "Bo", 502, "b2", 8);
  script_->Send("worker:1", "gateway:g", "EntityVars", "{'net_id':8}");
  script_->Send("gateway:g", "worker:1", "DespawnPlayer", "{'client_id':502}");
  script_->Send("worker:1", "gateway:g", "PortalLinks", "{'upserts':[{'members':[501]}]}");
  script_->Send("worker:1", "gateway:g", "PortalLinks", "{'upserts':[{'observers':[502]}]}");
  Selection selection;
  selection.Add(Find("Bo").value());
  RecordDecoder decoder(BuiltInProtocols());
  std::vector<uint64_t> selected;
  EXPECT_TRUE(ForEachRecord(*script_->Open(), [&](const Record& record) {
    if (record.is_message() &&
        selection.MatchesContent(decoder.CodecOf(record), record, decoder.Decode(record)))
      selected.push_back(record.number);
  }));
  EXPECT_THAT(selected, ElementsAre(6, 7, 8, 9, 10, 11, 13));
}

TEST_F(PlayersTest, AJavaPlayerIsTheirOwnEntityAndTheOneThatOthersSee) {
  Start("java", 775);
  const std::string uuid = "d4f0704a3a4c3f3080e5695c1cf28fe2";
  FromServer("success", "{'uuid':'" + uuid + "','username':'Alpha'}", "{'phase':'login'}");
  FromServer("login", "{'entity_id':4}");
  script_->Send("server:s", "client:d", "spawn_entity",
                "{'entity_id':5,'object_uuid':'" + uuid + "'}");
  FromServer("spawn_entity", "{'entity_id':6,'object_uuid':'" + std::string(32, '1') + "'}");
  EXPECT_THAT(EntitiesOf("alpha"), ElementsAre(4, 5));
  EXPECT_THAT(EntitiesOf("D4F0704A-3a4c-3f30-80e5-695c1cf28fe2"), ElementsAre(4, 5));
}

TEST_F(PlayersTest, ABedrockPlayerIsKnownByTheUsualTextOfTheirUuid) {
  Start("bedrock", 898);
  FromServer("StartGame", "{'unique_id':-5,'runtime_id':1}");
  FromServer("PlayerList",
             "{'records':{'type':'add','records_count':1,'verified':[true],"
             "'records':[{'entity_unique_id':-5,'username':'Me'}]}}");
  FromServer(
      "AddPlayer",
      "{'uuid':'77665544332211008899aabbccddeeff','name':'You','runtime_id':2,'unique_id':9}");
  EXPECT_THAT(EntitiesOf("Me"), ElementsAre(1));
  EXPECT_THAT(EntitiesOf("You"), ElementsAre(2));
  EXPECT_THAT(EntitiesOf("00112233-4455-6677-ffee-ddccbbaa9988"), ElementsAre(2));
}

TEST_F(PlayersTest, ABetaPlayerHasOnlyAName) {
  Start("beta", 14);
  script_->Send("client:c", "server:s", "login", "{'username':'Notch'}");
  FromServer("login", "{'entity_id':4}");
  FromServer("spawn_player", "{'entity_id':5,'username':'jeb'}");
  EXPECT_THAT(EntitiesOf("Notch"), ElementsAre(4));
  EXPECT_THAT(EntitiesOf("jeb"), ElementsAre(5));
}

}  // namespace
}  // namespace wiretape
