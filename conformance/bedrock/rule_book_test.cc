#include "conformance/bedrock/rule_book.h"

#include <gtest/gtest.h>

#include <vector>

#include "conformance/minecraft/rule_tester.h"
#include "core/bedrock/codec.h"

namespace wiretape::bedrock {
namespace {

using minecraft::AtSecond;
using minecraft::Packet;
using minecraft::RuleExample;
using minecraft::RuleTester;
using minecraft::With;

std::string Start() { return Packet("StartGame", "'unique_id':-1,'runtime_id':1"); }

// Its unique id is the negative of its runtime id.
std::string Actor(int id, std::string_view more = "'yaw':0") {
  return Packet("AddActor", fmt::format("'runtime_id':{},'unique_id':{},{}", id, -id, more));
}
std::string ActorWithIds(int runtime_id, int unique_id) {
  return Packet("AddActor", fmt::format("'runtime_id':{},'unique_id':{}", runtime_id, unique_id));
}
std::string Remove(int unique_id) {
  return Packet("RemoveActor", fmt::format("'unique_id':{}", unique_id));
}
std::string Data(int id, std::string_view entries = "", int tick = 0) {
  return Packet("SetActorData",
                fmt::format("'runtime_id':{},'data':[{}],'tick':{}", id, entries, tick));
}
std::string LinkOf(int vehicle, int rider, int type) {
  return fmt::format("{{'vehicle_id':{},'rider_id':{},'type':{}}}", -vehicle, -rider, type);
}
std::string Links(int vehicle, int rider, int type = 1) {
  return "'links':[" + LinkOf(vehicle, rider, type) + "]";
}
std::string SetLink(int vehicle, int rider, int type = 1) {
  return Packet("SetActorLink", "'link':" + LinkOf(vehicle, rider, type));
}

class BedrockRulesTest : public testing::Test {
 protected:
  const RuleTester rules_{GetCodec(), kRuleBook, 2208};
};

TEST_F(BedrockRulesTest, EveryRuleHasAnInputThatPassesAndOneThatBreaksIt) {
  rules_.ExpectEveryRule(std::vector<RuleExample>{
      {kUnknownEntity, {Start()}, Data(1), Data(5), "1"},
      {kUnknownEntity, {Start()}, Remove(-1), Remove(9), "1"},
      {kUnknownEntity,
       {Start(), Actor(5), Remove(-5)},
       AtSecond(4, Data(5)),
       AtSecond(5, Data(5)),
       "3"},
      {minecraft::kIdInUse, {Actor(5)}, Actor(6), ActorWithIds(5, -6), "0 1"},
      {minecraft::kIdInUse, {Actor(5)}, Actor(6), ActorWithIds(6, -5), "0 1"},
      {minecraft::kRidingCycle, {}, Actor(5, Links(6, 5)), Actor(5, Links(5, 5)), "0"},
      {minecraft::kRidingCycle,
       {Actor(5, Links(6, 5)), Actor(6)},
       SetLink(6, 5),
       SetLink(5, 6),
       "2"},
      {minecraft::kNotFinite,
       {},
       Actor(5, "'position':[0,1e38,0]"),
       Actor(5, "'position':[0,'NaN',0]"),
       "0"},
      {minecraft::kUnlistedPacket,
       {},
       With("'version':898", Remove(1)),
       "'version':898,'hex':'e807'",
       "0"},
      {kUnknownLinkType, {}, Actor(5, Links(6, 5, 2)), Actor(5, Links(6, 5, 3)), "0"},
      {kUnknownLinkType, {}, SetLink(6, 5, 2), SetLink(6, 5, 3), "0"},
      {kRepeatedKey,
       {},
       Data(5, "{'key':7,'type':'short'}"),
       Data(5, "{'key':7,'type':'short'},{'key':7,'type':'short'}"),
       "0"},
      {kKeyChangedType,
       {Actor(5), Data(5, "{'key':16,'type':'byte'}")},
       Data(5, "{'key':16,'type':'byte'}"),
       Data(5, "{'key':16,'type':'int'}"),
       "1 2"},
      {kWrongKeyType,
       {},
       Actor(5, "'data':[{'key':38,'type':'float'}]"),
       Actor(5, "'data':[{'key':38,'type':'int'}]"),
       "0"},
      {kMalformed, {}, "'hex':'0e01'", "'hex':'0e0100'", "0"},
  });
}

TEST_F(BedrockRulesTest, PlayersAndItemsHaveTheirDataCheckedToo) {
  for (const std::string_view spawn : {"AddPlayer", "AddItemActor"}) {
    EXPECT_EQ(rules_.Findings({Packet(spawn, "'data':[{'key':38,'type':'int'}]")}),
              "entity/wrong-key-type 0");
  }
}

TEST_F(BedrockRulesTest, TicksMayFallRepeatOrBeZero) {
  EXPECT_TRUE(rules_.Passes({Start(), Data(1, "", 9), Data(1, "", 9), Data(1, "", 3), Data(1)}));
}

TEST_F(BedrockRulesTest, UniqueIdsMayBeNegativeUnrelatedAndReused) {
  EXPECT_TRUE(rules_.Passes({Start(), ActorWithIds(5, -77), Remove(-77), ActorWithIds(6, -77)}));
}

TEST_F(BedrockRulesTest, ALinkMayComeBeforeItsEntityAndOutlastIt) {
  EXPECT_TRUE(rules_.Passes({Start(), Actor(5, Links(6, 5)), Actor(6)}));
  EXPECT_TRUE(rules_.Passes({Start(), Actor(5), Actor(6, Links(6, 5)), Remove(-6)}));
}

TEST_F(BedrockRulesTest, OddContentThatRealServersSendPasses) {
  EXPECT_TRUE(
      rules_.Passes({Start(), Data(1, "{'key':900,'type':'int'},{'key':3,'type':'byte'}")}));
  EXPECT_TRUE(rules_.Passes({Start(), Packet("MoveActorAbsolute", "'runtime_id':1,'flags':248")}));
  EXPECT_TRUE(rules_.Passes(
      {Start(),
       Packet("UpdateAttributes", "'runtime_id':1,'attributes':[{'min':1,'max':2,'value':3}]")}));
}

TEST_F(BedrockRulesTest, APreviewsPacketsThatHaveNoLayoutPass) {
  EXPECT_TRUE(rules_.Passes({Start(), "'hex':'0a00'"}));
}

TEST_F(BedrockRulesTest, UpdatesMayTrailARemovalOrAChangeOfDimension) {
  EXPECT_TRUE(rules_.Passes({Start(), Actor(5), Remove(-5), Data(5), Actor(6),
                             Packet("ChangeDimension"), Data(6), Actor(6)}));
}

TEST_F(BedrockRulesTest, ARecordingMayStartLate) { EXPECT_TRUE(rules_.Passes({Data(5)})); }

TEST_F(BedrockRulesTest, AGapSilencesWhatItCouldExplain) {
  const CheckResult result =
      rules_.Check({Start(), Actor(6), "'protocol':'bedrock','event':'gap'", Data(5), Actor(6)});
  EXPECT_TRUE(result.findings.listed().empty());
  EXPECT_EQ(result.verdict(), Verdict::kInconclusive);
}

TEST_F(BedrockRulesTest, ANeighbouringReaderIsReportedAndNeverAFault) {
  const CheckResult result = rules_.Check({Actor(5)});
  EXPECT_EQ(result.verdict(), Verdict::kPass);
  std::vector<std::string> rows;
  rows.reserve(result.compatibility.size());
  for (const Compatibility& row : result.compatibility) {
    const auto [agrees, misreads, fails] = row.readings;
    rows.push_back(fmt::format("{}: {} agree, {} fail", row.reader, agrees, fails));
  }
  EXPECT_EQ(rows, (std::vector<std::string>{"2193: 1 agree, 0 fail", "2225: 0 agree, 1 fail"}));
}

constexpr RuleBook kSmallBook = {.rules = kRules, .make = [](Findings& findings) {
                                   return MakeRules(findings, {.world = {.riders = 1, .keys = 1}});
                                 }};

TEST(BedrockLimitsTest, TooManyRidersOrKeysAreNotedAndNeverBlamed) {
  const RuleTester rules(GetCodec(), kSmallBook, 2208);
  EXPECT_TRUE(rules.Passes({Start(), Actor(5, Links(1, 5)), Data(5, "{'key':900,'type':'int'}")}));
  EXPECT_EQ(rules.Findings({Start(), Actor(5, Links(1, 5)), Actor(6, Links(1, 6)), Data(6)}),
            "forgot riders of a client, over the limit of 1");
  EXPECT_EQ(rules.Findings(
                {Start(), Data(1, "{'key':900,'type':'int'},{'key':901,'type':'int'}"), Data(1)}),
            "forgot metadata keys of an entity, over the limit of 1");
}

}  // namespace
}  // namespace wiretape::bedrock
