#include "conformance/java/rule_book.h"

#include <gtest/gtest.h>

#include <vector>

#include "conformance/java/test_packets.h"
#include "core/java/codec.h"

namespace wiretape::java::lines {
namespace {

using minecraft::RuleExample;

std::string In(int version, std::string_view line) {
  return With(fmt::format("'version':{}", version), line);
}
std::string Entry(int index, std::string_view type) {
  return fmt::format("{{'index':{},'type':'{}'}}", index, type);
}
std::string Entries(int id, std::string_view entries) {
  return Packet("entity_metadata", fmt::format("'entity_id':{},'metadata':[{}]", id, entries));
}
// One entry, for entity 5.
std::string Metadata(int index, std::string_view type) { return Entries(5, Entry(index, type)); }
std::string Ride(int vehicle, std::string_view passengers) {
  return Packet("set_passengers",
                fmt::format("'entity_id':{},'passengers':[{}]", vehicle, passengers));
}
std::string Destroy(std::string_view ids) {
  return Packet("entity_destroy", fmt::format("'entity_ids':[{}]", ids));
}
std::string SpawnWith(std::string_view field) {
  return Packet("spawn_entity", With("'entity_id':5", field));
}
std::string Speed(int y) {
  return Packet("entity_velocity", fmt::format("'entity_id':5,'velocity':[0,{},0]", y));
}

class JavaRulesTest : public testing::Test {
 protected:
  const RuleTester rules_{GetCodec(), kRuleBook, kVersion};
};

TEST_F(JavaRulesTest, EveryRuleHasAnInputThatPassesAndOneThatBreaksIt) {
  Lines full_bundle(4097, KeepAlive());
  full_bundle.front() = Delimiter();
  const std::string old_object = In(47, Packet("spawn_entity", "'entity_id':5"));

  rules_.ExpectEveryRule(std::vector<RuleExample>{
      {kBundleTooLong, full_bundle, Delimiter(), KeepAlive(), "0 4097"},
      {kBundleNotClosed, {Login(), Delimiter()}, Delimiter(), Packet("start_configuration"), "1 2"},
      {kRepeatedIndex,
       {Mob(5)},
       Metadata(0, "byte"),
       Entries(5, With(Entry(0, "byte"), Entry(0, "byte"))),
       "1"},
      {kWrongIndexType, {Mob(5)}, Metadata(1, "int"), Metadata(1, "byte"), "1"},
      {kWrongIndexType, {Mob(5, kZombie)}, Metadata(16, "boolean"), Metadata(16, "int"), "1"},
      {kWrongIndexType, {Mob(5, kZombie)}, Metadata(9, "float"), Metadata(9, "int"), "1"},
      {kWrongIndexType, {Mob(5, kPlayer)}, Metadata(9, "float"), Metadata(9, "int"), "1"},
      {kUnknownIndex, {Mob(5, kZombie)}, Metadata(18, "boolean"), Metadata(19, "int"), "1"},
      {kUnknownType, {}, Mob(5, kPig), Mob(5, 9999), "0"},
      {kBadPassengers, {Mob(5), Mob(6)}, Ride(5, "6"), Ride(5, "6,6"), "2"},
      {kPlayerWithoutInfo, {Login(), Listed(7)}, Mob(5, kPlayer, 7), Mob(5, kPlayer, 8), "2"},
      {minecraft::kUnlistedPacket, {}, In(775, KeepAlive()), In(775, "'hex':'f403010203'"), "0"},
      {kUnknownEntity, {}, Mob(5), Packet("entity_look", "'entity_id':5"), "0"},
      {minecraft::kIdInUse, {Mob(5)}, Mob(6), Mob(5), "0 1"},
      {minecraft::kUuidInUse, {Mob(5, 0, 7)}, Mob(6, 0, 8), Mob(6, 0, 7), "0 1"},
      {minecraft::kRidingCycle,
       {Mob(5), Mob(6), Mob(7), Ride(5, "6")},
       Ride(6, "7"),
       Ride(6, "5"),
       "4"},
      {minecraft::kNotFinite, {}, SpawnWith("'x':1e300"), SpawnWith("'x':'Infinity'"), "0"},
      {minecraft::kIndexChangedType,
       {old_object, In(47, Metadata(8, "byte"))},
       In(47, Metadata(8, "byte")),
       In(47, Metadata(8, "int")),
       "1 2"},
      {minecraft::kTooFast,
       {},
       SpawnWith("'velocity':[0,-31200,0]"),
       SpawnWith("'velocity':[0,-31201,0]"),
       "0"},
      {minecraft::kTooFast, {Mob(5)}, Speed(31200), Speed(31201), "1"},
      {kLayoutMismatch, {}, In(775, KeepAlive()), In(775, "'hex':'6841a0'"), "0"},
  });
}

TEST_F(JavaRulesTest, AWrongTypeNamesTheKindTheFieldAndBothTypes) {
  const CheckResult result = rules_.Check({Mob(5, kZombie), Metadata(16, "int")});
  EXPECT_EQ(result.verdict(), Verdict::kFail);
  ASSERT_EQ(result.findings.listed().size(), 1U);
  EXPECT_EQ(result.findings.listed()[0].message,
            "entity_metadata sends index 16 (baby) of the zombie as int, and it must be boolean");
}

TEST_F(JavaRulesTest, OlderVersionsKnowTheHealthOfALivingEntity) {
  const auto with_health_as_int = [&](int version, std::string_view spawn, int zombie, int index) {
    const std::string fields = fmt::format("'entity_id':5,'type':{}", zombie);
    return rules_.Findings(
        {In(version, Packet(spawn, fields)), In(version, Metadata(index, "int"))});
  };
  EXPECT_EQ(with_health_as_int(340, "spawn_entity_living", 54, 7), "entity/wrong-index-type 1");
  EXPECT_EQ(with_health_as_int(754, "spawn_entity_living", 102, 8), "entity/wrong-index-type 1");
  EXPECT_EQ(with_health_as_int(759, "spawn_entity", 112, 9), "entity/wrong-index-type 1");
}

TEST_F(JavaRulesTest, Version47sObjectsReuseLowIndices) {
  EXPECT_TRUE(
      rules_.Passes({In(47, Packet("spawn_entity", "'entity_id':5")), In(47, Metadata(2, "int"))}));
}

TEST_F(JavaRulesTest, ARiderOrItsMountHasFiveSecondsToSpawn) {
  EXPECT_TRUE(rules_.Passes({Mob(5), Ride(5, "6"), AtSecond(5, Mob(6))}));
  EXPECT_TRUE(rules_.Passes({Mob(6), Ride(5, "6"), Mob(5)}));
  EXPECT_EQ(rules_.Findings({Mob(5), Ride(5, "6"), AtSecond(6, Mob(6))}), "entity/unknown-id 1");
  EXPECT_EQ(rules_.Findings({Mob(5), Ride(5, "6")}), "entity/unknown-id 1");
  EXPECT_EQ(rules_.Findings({Mob(5), Ride(5, "6"), Gap(), Step(9)}), "");
}

TEST_F(JavaRulesTest, IdsAndUuidsMayFallAndReturnWithOtherTypes) {
  EXPECT_TRUE(rules_.Passes({Mob(5, 0, 7), Destroy("5"), Mob(6, 0, 7)}));
  EXPECT_TRUE(rules_.Passes({Mob(9), Mob(5, kPig), Metadata(8, "byte"), Destroy("5"), Mob(5, kItem),
                             Metadata(8, "item_stack")}));
}

TEST_F(JavaRulesTest, UpdatesNeedNotBeSortedCompleteOrNew) {
  EXPECT_TRUE(rules_.Passes({Mob(5), Mob(6), Entries(5, With(Entry(9, "int"), Entry(0, "byte")))}));
  EXPECT_TRUE(rules_.Passes({Mob(5), Step(5), Metadata(0, "byte"), Metadata(0, "byte")}));
}

TEST_F(JavaRulesTest, ReplayModMaySpawnItsOwnPlayerAndNothingElseWithThatId) {
  const auto recorded = [&](const Lines& spawns) {
    Lines lines = {With("'from':'server:replaymod'", Login())};
    for (const std::string& spawn : spawns)
      lines.push_back(With("'from':'server:replaymod'", spawn));
    return rules_.Findings(lines);
  };
  EXPECT_EQ(recorded({Mob(1, kPlayer, 7), Mob(1, kPlayer, 7)}), "");
  EXPECT_EQ(recorded({Mob(1, kPig), Mob(1, kPig)}), "entity/id-in-use 0 1; entity/id-in-use 1 2");
  EXPECT_EQ(recorded({Mob(5, kPlayer), Mob(5, kPlayer)}), "entity/id-in-use 1 2");
  EXPECT_EQ(recorded({In(47, Packet("named_entity_spawn", "'entity_id':1"))}), "");
  EXPECT_EQ(rules_.Findings({Login(), Mob(1, kPlayer)}), "entity/id-in-use 0 1");
}

constexpr RuleBook kSmallBook = {
    .rules = kRules, .make = [](Findings& findings) {
      return MakeRules(
          findings, {.world = {.entities = 4, .removals = 2}, .players = 1, .awaited_spawns = 1});
    }};

class JavaLimitsTest : public testing::Test {
 protected:
  const RuleTester rules_{GetCodec(), kSmallBook, kVersion};
};

TEST_F(JavaLimitsTest, TooManyEntitiesAreNotedAndNeverBlamed) {
  EXPECT_TRUE(rules_.Passes({Login(), Mob(2), Mob(3), Mob(4), Step(4)}));
  EXPECT_EQ(rules_.Findings({Login(), Mob(2), Mob(3), Mob(4), Mob(5, kZombie),
                             Metadata(16, "boolean"), Step(2), Destroy("5")}),
            "forgot entities of a client, over the limit of 4");
}

TEST_F(JavaLimitsTest, TooManyRemovalsAreNotedAndNeverBlamed) {
  EXPECT_TRUE(rules_.Passes({Mob(2), Mob(3), Destroy("2,3"), Step(2)}));
  EXPECT_EQ(rules_.Findings({Mob(2), Mob(3), Mob(4), Destroy("2,3,4"), Step(2)}),
            "forgot removals of a client's entities within 5 s, over the limit of 2");
}

TEST_F(JavaLimitsTest, TooManyAwaitedSpawnsAreNotedAndNeverBlamed) {
  EXPECT_TRUE(rules_.Passes({Mob(5), Ride(5, "6"), Mob(6)}));
  EXPECT_EQ(rules_.Findings({Mob(5), Ride(5, "6,7"), Mob(6), Mob(7)}),
            "forgot riders and mounts that have yet to spawn, over the limit of 1");
}

TEST_F(JavaLimitsTest, TooManyPlayersAreNotedAndNeverBlamed) {
  EXPECT_TRUE(rules_.Passes({Login(), Listed(7), Listed(7), Mob(5, kPlayer, 7)}));
  EXPECT_EQ(rules_.Findings({Login(), Listed(7), Listed(8), Mob(5, kPlayer, 8)}),
            "forgot players in a client's list, over the limit of 1");
}

}  // namespace
}  // namespace wiretape::java::lines
