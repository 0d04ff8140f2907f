#include "conformance/check/checker.h"

#include <gmock/gmock.h>

#include "conformance/check/expectation.h"
#include "conformance/check/toy_traffic.h"
#include "core/record/filters.h"
#include "core/testing/toy_protocol.h"

namespace wiretape {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

using CheckerTest = toy::TrafficTest;

TEST_F(CheckerTest, LegalTrafficPassesWithNothingUnchecked) {
  Event("open");
  Spawn(7);
  Move(7);
  Event("close");
  const CheckResult result = Checked();
  EXPECT_EQ(result.verdict(), Verdict::kPass);
  EXPECT_EQ(result.count(Outcome::kOk), 2);
  EXPECT_THAT(result.Unchecked(), IsEmpty());
  EXPECT_THAT(result.protocols, ElementsAre("toy"));
}

TEST_F(CheckerTest, AWarningPassesAndAnErrorFails) {
  Spawn(7);
  Spawn(7);
  EXPECT_EQ(Checked().verdict(), Verdict::kPass);
  Move(8);
  const CheckResult result = Checked();
  EXPECT_EQ(result.verdict(), Verdict::kFail);
  ASSERT_EQ(result.findings.listed().size(), 2);
  EXPECT_THAT(result.findings.listed()[0].records, ElementsAre(0, 1));
  EXPECT_EQ(result.findings.listed()[1].entity_name, "8");
}

TEST_F(CheckerTest, AnInputWithoutMessagesProvesNothing) {
  Event("open");
  EXPECT_EQ(Checked().verdict(), Verdict::kInconclusive);
  EXPECT_THAT(Checked().Unchecked(), ElementsAre("the input holds no message"));
}

TEST_F(CheckerTest, StartingInMidConnectionIsNoLoss) {
  Event("mid_connection");
  Spawn(7);
  EXPECT_EQ(Checked().verdict(), Verdict::kPass);
}

TEST_F(CheckerTest, EachKindOfLossIsNamedAndPreventsAPass) {
  const std::vector<std::pair<RecordKind, std::string>> losses = {
      {RecordKind::kDamage, "1 damaged part of the input"},
      {RecordKind::kGap, "1 gap in the recording"},
      {RecordKind::kCut, "1 packet captured only in part"},
      {RecordKind::kRaw, "1 run of bytes that could not be framed"},
      {RecordKind::kEncrypted, "1 encrypted record"}};
  Spawn(7);
  const Record spawn = script_.records()[0].view();
  for (const auto& [kind, line] : losses) {
    Checker checker(protocols_);
    EXPECT_EQ(checker.Add(spawn)->name(), "Spawn");
    EXPECT_EQ(checker.Add(spawn.With(kind, {})), nullptr);
    const CheckResult result = std::move(checker).Finish();
    EXPECT_EQ(result.verdict(), Verdict::kInconclusive) << line;
    EXPECT_THAT(result.Unchecked(), ElementsAre(line));
  }
}

TEST_F(CheckerTest, AFailureStandsDespiteALoss) {
  Move(7);
  Event("gap");
  EXPECT_EQ(Checked().verdict(), Verdict::kFail);
}

TEST_F(CheckerTest, AGapInEveryLinkReachesRulesThatStartAfterIt) {
  script_.Line("{'event':'gap'}");
  Move(7);
  EXPECT_THAT(Checked().findings.listed(), IsEmpty());
}

TEST_F(CheckerTest, AGapInEveryLinkReachesRulesThatHaveStarted) {
  Spawn(7);
  script_.Line("{'event':'gap'}");
  Move(8);
  EXPECT_THAT(Checked().findings.listed(), IsEmpty());
}

TEST_F(CheckerTest, StateThatARuleForgetsPreventsAPass) {
  for (int id = 1; id <= 50; ++id) Spawn(id);
  EXPECT_EQ(Checked().verdict(), Verdict::kPass);
  Spawn(51);
  EXPECT_EQ(Checked().verdict(), Verdict::kInconclusive);
  EXPECT_THAT(Checked().Unchecked(),
              ElementsAre("entities, over the limit of 50, which the rules had to forget"));
}

TEST_F(CheckerTest, AFailureStandsDespiteForgottenState) {
  Move(99);
  for (int id = 1; id <= 51; ++id) Spawn(id);
  EXPECT_EQ(Checked().verdict(), Verdict::kFail);
}

TEST_F(CheckerTest, AMessageThatIsCutShortIsMalformedInAnyProtocol) {
  Bytes("04 07 00 00");
  const CheckResult result = Check(toy::Protocols(), *script_.Open()).value();
  EXPECT_EQ(result.verdict(), Verdict::kFail);
  ASSERT_EQ(result.findings.CountOf(kMalformed), 1);
  EXPECT_THAT(result.findings.listed()[0].message, HasSubstr("Remove from server:s: "));
}

TEST_F(CheckerTest, BrokenFramingIsTheSendersFault) {
  script_.Line("{'from':'server:s','to':'client:c','event':'invalid','detail':'a length of 0'}");
  const CheckResult result = Checked();
  ASSERT_EQ(result.findings.CountOf(kBadFraming), 1);
  EXPECT_EQ(result.findings.listed()[0].message, "from server:s: a length of 0");
}

TEST_F(CheckerTest, AMessageThatMayConcernEntitiesAndHasNoLayoutPreventsAPass) {
  Spawn(7);
  Bytes("63");
  EXPECT_EQ(Checked().verdict(), Verdict::kInconclusive);
  EXPECT_THAT(Checked().Unchecked(),
              ElementsAre("1 message without a known layout, which may concern entities"));
}

TEST_F(CheckerTest, DecodingLessThanThePolicyDemandsFails) {
  for (const int id : {1, 2, 3}) Spawn(id);
  script_.Line("{'version':9,'link':'ping','phase':'status','hex':'00'}");
  EXPECT_EQ(Checked({.least_decoded_percent = 75}).verdict(), Verdict::kPass);
  const CheckResult result = Checked({.least_decoded_percent = 75.5});
  EXPECT_EQ(result.verdict(), Verdict::kFail);
  EXPECT_THAT(result.Unchecked().front(),
              HasSubstr("75% of the messages were decoded, and --min-decoded asks for 75.5%"));
}

TEST_F(CheckerTest, WhatTheSourceSkippedAsUnrelatedIsNamedAndIsNoLoss) {
  Spawn(7);
  Checker checker(protocols_);
  checker.Add(script_.records()[0].view());
  checker.AddSkipped({"3 UDP datagrams of DNS"});
  const CheckResult result = std::move(checker).Finish();
  EXPECT_EQ(result.verdict(), Verdict::kPass);
  EXPECT_THAT(result.Unchecked(), ElementsAre("3 UDP datagrams of DNS"));
}

TEST_F(CheckerTest, AVersionWithoutLayoutsIsALoss) {
  Spawn(7);
  script_.Line("{'version':9,'link':'new','hex':'0407000000'}");
  EXPECT_EQ(Checked().verdict(), Verdict::kInconclusive);
  EXPECT_THAT(Checked().Unchecked(),
              ElementsAre("1 message of toy 9, for which there are no layouts"));
}

TEST_F(CheckerTest, AnUnknownVersionBeforePlayIsNoLoss) {
  Spawn(7);
  script_.Line("{'version':9,'link':'ping','phase':'status','hex':'00'}");
  EXPECT_EQ(Checked().verdict(), Verdict::kPass);
}

TEST_F(CheckerTest, OnlyTwentyUnknownVersionsGetALineEach) {
  for (int version = 2; version < 24; ++version) {
    script_.Line(fmt::format("{{'version':{},'hex':'00'}}", version));
  }
  const std::vector<std::string> unchecked = Checked().Unchecked();
  ASSERT_EQ(unchecked.size(), 21);
  EXPECT_EQ(unchecked.back(), "2 messages without a known layout, which may concern entities");
}

TEST_F(CheckerTest, WhatTheLinkLeavesUnknownIsNamed) {
  Spawn(7);
  const auto unchecked_with = [&](std::function<void(Link&)> edit) {
    return Check(protocols_, *EditLinks(script_.Open(), std::move(edit))).value().Unchecked();
  };
  EXPECT_THAT(unchecked_with([](Link& link) { link.version = 0; }),
              ElementsAre("1 message of unknown version; pass --protocol-version"));
  EXPECT_THAT(unchecked_with([](Link& link) { link.protocol = "later"; }),
              ElementsAre("1 message of later 1, for which there are no layouts"));
  EXPECT_THAT(unchecked_with([](Link& link) { link.ends = {}; }),
              ElementsAre("1 message without known ends, skipped by the rules that need them"));
  EXPECT_THAT(unchecked_with([](Link& link) {
                link.version = 2;
                link.read_as = 1;
              }),
              ElementsAre("the true layouts of 1 message, read as version 1"));
}

TEST_F(CheckerTest, ThePolicyCanSilenceOrRaiseARule) {
  Spawn(7);
  Spawn(7);
  EXPECT_EQ(Checked({.overrides = {{&toy::kSpawnedTwice, Severity::kError}}}).verdict(),
            Verdict::kFail);
  Move(8);
  EXPECT_EQ(Checked({.overrides = {{&toy::kNotSpawned, std::nullopt}}}).verdict(), Verdict::kPass);
}

TEST_F(CheckerTest, ThePolicyCanFollowOneEntity) {
  Move(7);
  Move(8);
  const CheckResult result = Checked({.only_entity = 8});
  ASSERT_EQ(result.findings.listed().size(), 1);
  EXPECT_EQ(result.findings.listed()[0].entity, 8);
}

TEST_F(CheckerTest, FindingsBeyondTheLimitAreCountedButNotListed) {
  for (int id = 1; id <= 3; ++id) Move(id);
  const CheckResult result = Checked({.most_per_rule = 2});
  EXPECT_EQ(result.findings.listed().size(), 2);
  EXPECT_EQ(result.findings.CountOf(Severity::kError), 3);
  EXPECT_EQ(result.findings.keys().size(), 3);
}

TEST(FindingsTest, AFindingIsSortedAndSafeToPrint) {
  Findings findings({});
  findings.Report(toy::GetCodec(), kMalformed, std::nullopt, {9, 4, 9}, "name {}", "\x1b[2J");
  EXPECT_THAT(findings.listed()[0].records, ElementsAre(4, 9));
  EXPECT_EQ(findings.listed()[0].message, "name \\x1b[2J");
}

TEST(FindingsTest, WhatIsUncheckedIsNotedOnce) {
  Findings findings({});
  for (const char* what : {"views", "links", "views"}) findings.NoteUnchecked(what);
  EXPECT_THAT(findings.unchecked(), ElementsAre("links", "views"));
}

class ExpectationTest : public toy::TrafficTest {
 protected:
  Result<Expectation> Read(std::string_view text) const {
    return Expectation::Read(protocols_, Input::FromBytes("expected.txt", ToBuffer(AsBytes(text))));
  }

  CheckResult Expecting(std::string_view text) const {
    CheckResult result = Checked();
    result.mismatches = Read(text).value().Mismatches(result);
    return result;
  }
};

TEST_F(ExpectationTest, TheExpectedErrorsPass) {
  Spawn(1);
  Move(7);
  Move(8);
  EXPECT_EQ(Expecting("# Any entity.\nentity/not-spawned\n").verdict(), Verdict::kPass);
  EXPECT_EQ(Expecting("entity/not-spawned 7\nentity/not-spawned\t0x8\n").verdict(), Verdict::kPass);
}

TEST_F(ExpectationTest, AMissingOrASurplusFindingFails) {
  Move(7);
  const CheckResult result = Expecting("entity/not-spawned 8\nwire/malformed\n");
  EXPECT_EQ(result.verdict(), Verdict::kFail);
  EXPECT_THAT(*result.mismatches, ElementsAre("expected, but not found: entity/not-spawned 8",
                                              "expected, but not found: wire/malformed",
                                              "found, but not expected: entity/not-spawned 7"));
}

TEST_F(ExpectationTest, AWarningMustBeExpectedToo) {
  Spawn(7);
  Spawn(7);
  EXPECT_EQ(Expecting("").verdict(), Verdict::kFail);
}

TEST_F(ExpectationTest, AMessageThatIsMalformedAsExpectedPassesUnlessSomethingIsLost) {
  Bytes("04");
  EXPECT_EQ(Expecting("wire/malformed").verdict(), Verdict::kPass);
  Event("gap");
  EXPECT_EQ(Expecting("wire/malformed").verdict(), Verdict::kInconclusive);
}

TEST_F(ExpectationTest, AnExpectedFindingDoesNotMakeUpForForgottenState) {
  Bytes("04");
  for (int id = 1; id <= 51; ++id) Spawn(id);
  EXPECT_EQ(Expecting("wire/malformed").verdict(), Verdict::kInconclusive);
}

TEST_F(ExpectationTest, ABadLineIsAnErrorThatNamesIt) {
  EXPECT_THAT(Read("wire/malformed\nwire/bent\n").error().message,
              testing::AllOf(HasSubstr("expected.txt"), HasSubstr("2"), HasSubstr("wire/bent")));
  EXPECT_THAT(Read("wire/malformed seven").error().message, HasSubstr("seven"));
}

}  // namespace
}  // namespace wiretape
