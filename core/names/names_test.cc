#include <gmock/gmock.h>

#include "core/names/kinds.h"
#include "core/names/named_traffic.h"
#include "core/testing/toy_protocol.h"

namespace wiretape {
namespace {

using testing::ElementsAre;

TEST(IdentityTest, ATitleHasAllThatIsKnown) {
  const auto title = [](const Identity& identity) { return TitleOf(&identity, "7"); };
  EXPECT_EQ(TitleOf(nullptr, "7"), "entity 7");
  EXPECT_EQ(title({.kind = "zombie"}), "zombie 7");
  EXPECT_EQ(title({.kind = "zombie", .name = "Daisy"}), "zombie 7 (Daisy)");
  EXPECT_EQ(title({.name = "Daisy"}), "entity 7 (Daisy)");
  EXPECT_EQ(title({.kind = "prefab 3", .owner_client = 9}), "entity 7 (prefab 3, client 9's)");
  EXPECT_EQ(title({.kind = "ship", .owner = "Ann", .owner_client = 9}), "ship 7 (Ann's)");
  EXPECT_EQ(title({.kind = "a\x1b", .name = "b\n"}), "a\\x1b 7 (b\\x0a)");
}

TEST(RosterTest, ALongNameIsCutBetweenCharacters) {
  Roster roster(10);
  roster.Spawn(1, {.name = std::string(79, 'a') + "\u00e9\u00e9"});
  EXPECT_EQ(roster.Find(1)->name, std::string(79, 'a') + "\u00e9...");
}

TEST(RosterTest, EntitiesThatEndDoNotCrowdOutThoseThatLive) {
  Roster roster(10);
  roster.Spawn(1, {.kind = "ant"});
  for (EntityId id = 2; id < 20'000; ++id) {
    roster.Spawn(id, {.kind = "bee"});
    roster.End(id);
  }
  EXPECT_NE(roster.Find(1), nullptr);
  EXPECT_EQ(roster.Find(2), nullptr);
  EXPECT_NE(roster.Find(19'999), nullptr);
}

class NamesTest : public testing::Test {
 protected:
  Result<Kinds> Find(const std::vector<std::string>& wanted) {
    const auto reopen = [&]() -> Result<std::unique_ptr<RecordSource>> {
      return traffic_.script().Open();
    };
    return Kinds::Find(traffic_.protocols(), reopen, wanted);
  }

  std::vector<uint64_t> RecordsOfKind(const std::string& kind) {
    Kinds kinds = Find({kind}).value();
    RecordDecoder decoder(traffic_.protocols());
    std::vector<uint64_t> numbers;
    for (const OwnedRecord& owned : traffic_.script().records()) {
      const Record record = owned.view();
      if (record.is_message() && kinds.IsNamedIn(record, decoder.Decode(record)))
        numbers.push_back(record.number);
    }
    return numbers;
  }

  NamedTraffic traffic_{{.codec = toy::GetCodec()}, 1};
};

TEST_F(NamesTest, AProtocolWithOnlyMarksHasItsKindsNamedUpToTheRemoval) {
  traffic_.ToClient("Spawn", "{'id':7,'name':'ant'}");
  traffic_.ToClient("Spawn", "{'id':8,'name':'bee'}");
  EXPECT_EQ(traffic_.ToClient("Move", "{'id':7,'x':3,'target':8}"), "Move ant 7, x=3 target=bee 8");
  EXPECT_EQ(traffic_.ToClient("Move", "{'id':7,'target':7}"), "Move ant 7, target=ant 7");
  EXPECT_EQ(traffic_.ToClient("Move", "{'id':9,'target':7}"), "Move id=9 target=ant 7");
  EXPECT_EQ(traffic_.ToClient("Remove", "{'id':7}"), "Remove ant 7");
  EXPECT_EQ(traffic_.NamesInLast(), QuotedJson("{'entities':[{'id':'7','kind':'ant'}]}"));
}

TEST_F(NamesTest, AnIdMeansNothingOnAnotherLink) {
  traffic_.ToClient("Spawn", "{'id':7,'name':'ant'}");
  EXPECT_EQ(traffic_.Send("server:other", "client:d", "Remove", "{'id':7}"), "Remove id=7");
  EXPECT_EQ(traffic_.NamesInLast(), Value());
}

TEST_F(NamesTest, AnIdLosesItsNameToASpawnThatIsUnreadOrMayBeLost) {
  traffic_.Line("{'message':'Spawn','fields':{'id':7,'name':'ant'}}");
  EXPECT_THAT(traffic_.Line("{'hex':'020700000009'}"),
              testing::StartsWith("Spawn id=7 (malformed"));

  traffic_.ToClient("Spawn", "{'id':8,'name':'bee'}");
  traffic_.ToClient("Remove", "{'id':8}");
  traffic_.Line("{'event':'gap'}");
  EXPECT_EQ(traffic_.ToClient("Move", "{'id':8}"), "Move id=8");
  EXPECT_THAT(RecordsOfKind("bee"), ElementsAre(2, 3));
}

TEST_F(NamesTest, ANamespaceThatIsGivenMustMatch) {
  traffic_.ToClient("Spawn", "{'id':7,'name':'ant'}");
  traffic_.ToClient("Spawn", "{'id':8,'name':'zoo:ant'}");
  EXPECT_THAT(RecordsOfKind("ant"), ElementsAre(0, 1));
  EXPECT_THAT(RecordsOfKind("zoo:ant"), ElementsAre(1));
}

TEST_F(NamesTest, AKindHasAnIdOnlyUntilItIsGivenOutAgain) {
  traffic_.ToClient("Move", "{'id':7}");
  traffic_.ToClient("Spawn", "{'id':7,'name':'zoo:Fire_Ant'}");
  traffic_.Send("server:other", "client:d", "Move", "{'id':7}");
  traffic_.ToClient("Move", "{'id':8,'target':7}");
  traffic_.ToClient("Remove", "{'id':7}");
  traffic_.ToClient("Spawn", "{'id':7,'name':'bee'}");
  traffic_.ToClient("Move", "{'id':7}");
  EXPECT_THAT(RecordsOfKind("fire ant"), ElementsAre(1, 3, 4));
  EXPECT_THAT(RecordsOfKind("bee"), ElementsAre(5, 6));
  EXPECT_THAT(Find({"bee", "fire_ant"}).value().entities(), ElementsAre(7));
}

TEST_F(NamesTest, AKindThatIsNotThereIsAnErrorThatListsThoseThatAre) {
  EXPECT_EQ(Find({"cat"}).error().message, "no entity is a \"cat\", and no spawn states a kind");
  traffic_.ToClient("Spawn", "{'id':7,'name':'bee'}");
  traffic_.ToClient("Spawn", "{'id':8,'name':'ant'}");
  EXPECT_EQ(Find({"ant", "cat"}).error().message,
            "no entity is a \"cat\"; the kinds here are: ant, bee");
}

}  // namespace
}  // namespace wiretape
