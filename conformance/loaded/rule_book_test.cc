#include "conformance/loaded/rule_book.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "conformance/check/checker.h"
#include "core/loaded/test_schema.h"
#include "core/testing/script.h"

namespace wiretape::loaded {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr std::string_view kA = "zone:a";
constexpr std::string_view kB = "zone:b";
constexpr std::string_view kC = "zone:c";
constexpr std::string_view kPlayer = "client:p";
constexpr std::string_view kSequenced = "{'delivery':'sequenced'}";

class MarkedRulesTest : public testing::Test {
 protected:
  // Each is about entity 7.
  void Say(std::string_view from, std::string_view to, std::string_view message, uint64_t epoch,
           std::string_view more = "{}") {
    const std::string entry = fmt::format("{{'id':7,'epoch':'{}'}}", epoch);
    script_.Send(from, to, message, message == "move" ? "{'entries':[" + entry + "]}" : entry,
                 more);
  }

  CheckResult Checked() const { return Check(protocols_, *script_.Open()).value(); }

  // Each finding's rule and records.
  std::vector<std::string> Found() const {
    std::vector<std::string> found;
    const CheckResult result = Checked();
    for (const Finding& finding : result.findings.listed())
      found.push_back(fmt::format("{} {}", finding.rule->name, fmt::join(finding.records, ",")));
    return found;
  }

  std::unique_ptr<LoadedCodec> codec_ = GameCodec(kMeshSchema);
  std::vector<const Rule*> rules_ = RulesThatApply(*codec_);
  RuleBook book_{.rules = rules_, .make_for = MakeRules};
  ProtocolList protocols_{{.codec = *codec_, .rules = &book_}};
  Script script_{protocols_, {.protocol = "game", .version = 1}};
};

TEST_F(MarkedRulesTest, AHandoverPassesInWhateverOrderItsLinksAreRead) {
  Say(kA, kPlayer, "spawn", 1);
  Say(kB, kPlayer, "spawn", 2);
  Say(kA, kB, "handover", 2);
  Say(kA, kPlayer, "move", 1);
  Say(kB, kA, "handover", 3);
  Say(kA, kPlayer, "move", 3);
  Say(kB, kPlayer, "move", 2);
  EXPECT_THAT(Found(), IsEmpty());
  EXPECT_EQ(Checked().verdict(), Verdict::kPass);
}

TEST_F(MarkedRulesTest, AnEpochFallsOnOneLink) {
  Say(kA, kPlayer, "spawn", uint64_t{1} << 63);
  Say(kA, kPlayer, "move", 1);
  EXPECT_THAT(Found(), ElementsAre("epoch/backwards 0,1"));
}

TEST_F(MarkedRulesTest, AfterARemovalItMayBeANewLife) {
  Say(kA, kPlayer, "spawn", 3);
  Say(kA, kPlayer, "remove", 3);
  Say(kA, kPlayer, "spawn", 1);
  Say(kA, kB, "handover", 2);
  Say(kB, kC, "handover", 3);
  EXPECT_THAT(Found(), ElementsAre("epoch/possible-reuse 1,2"));
}

TEST_F(MarkedRulesTest, AGapExcusesOnlyItsOwnLinkAndTime) {
  Say(kA, kPlayer, "spawn", 5);
  script_.Event(kA, kPlayer, "gap");
  Say(kA, kPlayer, "move", 4);
  script_.Event(kA, kB, "gap");
  Say(kA, kPlayer, "move", 3);
  EXPECT_THAT(Found(), ElementsAre("epoch/possible-reuse 0,2", "epoch/backwards 2,4"));
}

TEST_F(MarkedRulesTest, TheNetworkMaySwapSequencedMessagesButNotForLong) {
  Say(kA, kPlayer, "spawn", 1);
  Say(kA, kPlayer, "move", 3, kSequenced);
  Say(kA, kPlayer, "move", 1, kSequenced);
  EXPECT_THAT(Found(), IsEmpty());
  script_.Wait(3 * kSecond);
  Say(kA, kPlayer, "move", 1, kSequenced);
  EXPECT_THAT(Found(), ElementsAre("epoch/backwards 1,3"));
}

TEST_F(MarkedRulesTest, AtTheSenderNothingIsSwapped) {
  constexpr std::string_view kAtSender = "{'delivery':'sequenced','captured_at':'zone:a'}";
  Say(kA, kPlayer, "spawn", 3, kAtSender);
  Say(kA, kPlayer, "move", 1, kAtSender);
  EXPECT_THAT(Found(), ElementsAre("epoch/backwards 0,1"));
}

TEST_F(MarkedRulesTest, ASpawnAtTheHigherEpochExcusesNoFall) {
  Say(kA, kPlayer, "spawn", 5, kSequenced);
  script_.Wait(3 * kSecond);
  Say(kA, kPlayer, "move", 3, kSequenced);
  Say(kA, kPlayer, "spawn", 5);
  EXPECT_THAT(Found(), ElementsAre("epoch/backwards 0,1"));
}

TEST_F(MarkedRulesTest, ATransferFallsBelowWhatItsSenderHolds) {
  Say(kA, kPlayer, "spawn", 5);
  Say(kA, kB, "handover", 4);
  EXPECT_THAT(Found(), ElementsAre("epoch/backwards 0,1"));
}

TEST_F(MarkedRulesTest, ANewLifeIsNoFallOnALinkThatNeverHeardOfTheEnd) {
  Say(kA, kB, "handover", 4);
  Say(kB, kPlayer, "spawn", 4);
  Say(kB, kPlayer, "remove", 4);
  Say(kA, kPlayer, "spawn", 1);
  Say(kA, kB, "handover", 2);
  EXPECT_THAT(Found(), ElementsAre("epoch/possible-reuse 0,4"));
}

TEST_F(MarkedRulesTest, ANewLifeMayShowFirstInATransfer) {
  Say(kA, kB, "handover", 2);
  Say(kB, kPlayer, "spawn", 2);
  Say(kB, kPlayer, "remove", 2);
  Say(kA, kC, "handover", 2);
  EXPECT_THAT(Found(), ElementsAre("epoch/possible-reuse 0,3"));
}

TEST_F(MarkedRulesTest, LeavingOneViewHidesNoSplitBrain) {
  Say(kA, kPlayer, "spawn", 5);
  Say(kA, "client:other", "spawn", 5);
  Say(kA, "client:other", "remove", 5);
  Say(kA, kPlayer, "move", 5);
  Say(kB, kPlayer, "spawn", 5);
  EXPECT_THAT(Found(), ElementsAre("epoch/split-brain 0,4"));
}

TEST_F(MarkedRulesTest, NorDoesItHideOneThatASequencedTransferMakes) {
  Say(kA, kPlayer, "spawn", 1, kSequenced);
  Say(kA, kPlayer, "remove", 1, kSequenced);
  Say(kA, kB, "handover", 1, kSequenced);
  EXPECT_THAT(Found(), ElementsAre("epoch/split-brain 0,2"));
}

TEST_F(MarkedRulesTest, AFormerHolderGoesOnForTooLong) {
  Say(kA, kPlayer, "spawn", 1);
  Say(kA, kB, "handover", 2);
  script_.Wait(11 * kSecond);
  Say(kA, kPlayer, "move", 1);
  EXPECT_THAT(Found(), ElementsAre("authority/former-holder 1,2"));
}

TEST_F(MarkedRulesTest, ALinkThatOpensAgainStartsAfresh) {
  Say(kA, kPlayer, "spawn", 5);
  script_.Event(kA, kPlayer, "close");
  script_.Event(kA, kPlayer, "open");
  Say(kA, kPlayer, "spawn", 1);
  EXPECT_THAT(Found(), IsEmpty());
}

TEST_F(MarkedRulesTest, TwoNodesHoldOneEpoch) {
  Say(kA, kPlayer, "spawn", 1);
  Say(kB, kPlayer, "spawn", 1);
  Say(kB, kPlayer, "move", 1);
  EXPECT_THAT(Found(), ElementsAre("epoch/split-brain 0,1"));
}

TEST_F(MarkedRulesTest, ARelayHoldsNothingAndAnOwnerSpeaksForAnother) {
  Say(kA, "gateway:g", "spawn", 1);
  Say("gateway:g", kPlayer, "spawn", 1);
  script_.Send(kB, kC, "ghost", "{'id':7,'epoch':1,'owner':'a'}");
  EXPECT_THAT(Found(), IsEmpty());
  script_.Send(kB, kC, "ghost", "{'id':7,'epoch':1,'owner':'b'}");
  EXPECT_THAT(Found(), ElementsAre("epoch/split-brain 0,3"));
}

TEST_F(MarkedRulesTest, ATransferNeedsAuthorityWhicheverIsSeenFirst) {
  Say(kB, kC, "handover", 2);
  Say(kA, kPlayer, "spawn", 1);
  Say(kA, kB, "handover", 3);
  EXPECT_THAT(Found(), ElementsAre("epoch/transfer-without-authority 0,1",
                                   "epoch/transfer-without-authority 0,2"));
}

TEST_F(MarkedRulesTest, ATransferMayBeRepeatedButNotToAnotherNode) {
  Say(kA, kB, "handover", 2);
  Say(kA, kB, "handover", 2);
  Say(kA, kC, "handover", 2);
  EXPECT_THAT(Found(), ElementsAre("epoch/duplicate-transfer 0,2"));
}

TEST_F(MarkedRulesTest, ARestartedNodeMayUseAnIdAgain) {
  Say(kA, kB, "spawn", 1);
  Say(kA, kB, "handover", 2);
  script_.Event(kA, kB, "close");
  Say(kA, kC, "spawn", 1);
  Say(kA, kC, "handover", 2);
  EXPECT_THAT(Found(), IsEmpty());
}

TEST_F(MarkedRulesTest, HoldersThatAreKnownOnlyByAddressCannotBeJudged) {
  Say("zone:10.0.0.1:7", kPlayer, "spawn", 1, "{'from_address':'10.0.0.1:7'}");
  Say("zone:10.0.0.1:8", kPlayer, "spawn", 1, "{'from_address':'10.0.0.1:8'}");
  EXPECT_EQ(Checked().verdict(), Verdict::kInconclusive);
  EXPECT_THAT(Checked().Unchecked(), Contains(HasSubstr("@node")));
}

TEST_F(MarkedRulesTest, AnEntityIsNotLiveBeforeItsSpawnOrAfterItsRemoval) {
  Say(kA, "client:other", "spawn", 1);
  Say(kA, kPlayer, "move", 1);
  Say(kA, kPlayer, "spawn", 1);
  Say(kA, kPlayer, "remove", 1);
  script_.Send(kPlayer, kA, "attack", "{'target':7}");
  Say(kA, kPlayer, "move", 1);
  EXPECT_THAT(Found(), ElementsAre("entity/unknown-id 1", "entity/unknown-id 3,5"));
}

TEST_F(MarkedRulesTest, ASequencedUpdateMayOvertakeItsSpawnAndTrailItsRemoval) {
  Say(kA, kPlayer, "move", 1, kSequenced);
  Say(kA, kPlayer, "spawn", 1);
  Say(kA, kPlayer, "remove", 1);
  Say(kA, kPlayer, "move", 1, kSequenced);
  EXPECT_THAT(Found(), IsEmpty());
}

TEST_F(MarkedRulesTest, ALateStartHidesSpawns) {
  script_.Event(kA, kPlayer, "mid_connection");
  Say(kA, kPlayer, "move", 1);
  EXPECT_THAT(Found(), IsEmpty());
}

TEST_F(MarkedRulesTest, AMessageGoesTheWrongWayOrIsUnknown) {
  Say("gateway:g", kB, "handover", 2);
  script_.Line("{'from':'zone:a','to':'client:p','hex':'0700000007'}");
  script_.Line("{'from':'zone:a','to':'client:p','hex':'63'}");
  EXPECT_THAT(Found(), ElementsAre("wire/wrong-direction 0", "wire/wrong-direction 1",
                                   "wire/unknown-message 2"));
}

TEST(RulesThatApplyTest, ASchemaWithoutMarksHasNoRuleThatCannotFail) {
  EXPECT_EQ(RulesThatApply(*GameCodec("message m id 1 {}")).size(), 2);
}

}  // namespace
}  // namespace wiretape::loaded
