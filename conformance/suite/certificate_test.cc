#include "conformance/suite/certificate.h"

#include <gmock/gmock.h>

#include "core/testing/script.h"
#include "core/testing/toy_protocol.h"

namespace wiretape {
namespace {

using testing::HasSubstr;

class CertificateTest : public testing::Test {
 protected:
  void Add(std::string name, CaseResult::Status status, Level level = Level::kRequired) {
    cases_.push_back({.name = std::move(name),
                      .grade = {level, OwnResult::kFails, "it is odd"},
                      .codec = &toy::GetCodec(),
                      .context = {1}});
    run_.results.push_back({.status = status,
                            .why = "why",
                            .input = QuotedJson("[{'op':'decode'}]"),
                            .expected = 1,
                            .actual = 2});
  }

  Certificate Issued() const { return {toy::Protocols(), terms_, cases_, run_}; }
  std::string VerdictText() const { return Issued().Json()["verdict"].text(); }

  Certificate::Terms terms_{
      .scope = {"mine", {{.protocol = "toy", .versions = {1}, .operations = {Operation::kDecode}}}},
      .seed = 9,
      .command = "certify"};
  std::vector<Case> cases_;
  wiretape::Run run_;
};

TEST_F(CertificateTest, PassingEveryRequiredCaseCertifiesTheScope) {
  Add("vector/a", CaseResult::kPassed);
  Add("vector/b", CaseResult::kFailed, Level::kRecommended);
  Add("vector/c", CaseResult::kSkipped, Level::kRecommended);
  EXPECT_TRUE(Issued().certified());
  EXPECT_THAT(Issued().Text(),
              testing::EndsWith("seed 9: 3 cases: 1 passed, 1 recommended_failed, 1 skipped\n"
                                "mine: certified for toy 1: decode only, of all messages\n"));
}

TEST_F(CertificateTest, AFailureIsShownWithTheCommandThatRerunsIt) {
  Add("vector/a", CaseResult::kFailed);
  EXPECT_FALSE(Issued().passed());
  EXPECT_EQ(VerdictText(), "not certified: 1 required case failed");
  EXPECT_THAT(Issued().Text(), testing::StartsWith(R"(FAILED vector/a
  why
  input     {"op":"decode"}
  expected  1
  actual    2
  rerun     certify --filter 'vector/a'
)"));
}

TEST_F(CertificateTest, TheTextShowsTenFailuresAndTheJsonAll) {
  for (int i = 0; i < 12; ++i) Add(fmt::format("vector/{}", i), CaseResult::kFailed);
  EXPECT_THAT(Issued().Text(), HasSubstr("'vector/9'\n\nand 2 more"));
  EXPECT_EQ(Issued().Json()["failures"].size(), 12);
}

TEST_F(CertificateTest, ARequiredCaseCannotBeSkipped) {
  Add("vector/a", CaseResult::kPassed);
  Add("vector/b", CaseResult::kSkipped);
  EXPECT_EQ(VerdictText(), "not certified: it skipped 1 required case");
  EXPECT_EQ(Issued().Json()["skips"].size(), 1);
}

TEST_F(CertificateTest, TroubleInTheRunPreventsAPass) {
  Add("vector/a", CaseResult::kPassed);
  run_.trouble = "it crashed at the end";
  EXPECT_EQ(VerdictText(), "not certified: it crashed at the end");
}

TEST_F(CertificateTest, RecommendedCasesAloneCertifyNothing) {
  Add("vector/a", CaseResult::kPassed, Level::kRecommended);
  EXPECT_EQ(VerdictText(), "not certified: no case passed");
}

TEST_F(CertificateTest, APartOfTheSuitePassesButIsNoCertificate) {
  terms_.is_partial = true;
  EXPECT_FALSE(Issued().passed());
  Add("vector/a", CaseResult::kPassed, Level::kRecommended);
  EXPECT_TRUE(Issued().passed());
  EXPECT_FALSE(Issued().certified());
}

TEST_F(CertificateTest, WaivingARequiredCasePassesButIsNoCertificate) {
  Add("vector/a", CaseResult::kPassed);
  Add("state/toy/b", CaseResult::kFailed);
  terms_.known_failures = {"state/*"};
  EXPECT_EQ(VerdictText(), "passed apart from its known failures, which is no certificate");
  EXPECT_EQ(Issued().Json()["waivers"].size(), 1);
  cases_[1].grade.level = Level::kRecommended;
  EXPECT_TRUE(Issued().certified());
}

TEST_F(CertificateTest, AWaiverThatExcusesNothingIsStale) {
  Add("vector/a", CaseResult::kPassed);
  Add("vector/b", CaseResult::kFailed);
  terms_.known_failures = {"vector/*", "*/b", "vector/a", "gone/*"};
  EXPECT_EQ(VerdictText(), "not certified: these known failures no longer fail: vector/a, gone/*");
}

TEST_F(CertificateTest, AnUnfinishedRunShowsOnlyTheExactNameOfACaseToBeStale) {
  Add("vector/a", CaseResult::kPassed);
  terms_.known_failures = {"vector/*", "vector/a", "vector/b"};
  terms_.is_partial = true;
  EXPECT_EQ(Issued().Json()["stale_waivers"], QuotedJson("['vector/a']"));
  terms_.is_partial = false;
  Add("vector/b", CaseResult::kNotRun);
  EXPECT_EQ(Issued().Json()["stale_waivers"], QuotedJson("['vector/a']"));
}

TEST_F(CertificateTest, InJunitOnlyRequiredFailuresAndTheVerdictFail) {
  Add("vector/a", CaseResult::kPassed);
  Add("vector/b", CaseResult::kFailed);
  Add("vector/c", CaseResult::kFailed, Level::kRecommended);
  using enum JunitCase::Status;
  std::vector<JunitCase::Status> statuses;
  for (const JunitCase& test : Issued().Junit().cases) statuses.push_back(test.status);
  EXPECT_THAT(statuses, testing::ElementsAre(kPassed, kFailed, kSkipped, kFailed));
}

TEST_F(CertificateTest, ThePageCountsByFamilyAndByWritersVersionAndCutsLongValues) {
  Add("vector/toy/1/Move/a/decode", CaseResult::kPassed);
  Add("compat/toy/1/Move/from-2/decode", CaseResult::kFailed);
  run_.results[1].actual = std::string(5000, 'x');
  run_.results[1].difference = {"fields.x", Value(3), std::nullopt};
  const Value page = Issued().PageJson();
  EXPECT_EQ(page["families"]["vector"]["passed"], 1);
  ASSERT_EQ(page["matrix"].size(), 2);
  EXPECT_EQ(page["matrix"].items()[1]["writer"], 2);
  EXPECT_EQ(page["matrix"].items()[1]["counts"]["failed"], 1);
  const Value& failure = page["failed"].items()[0];
  EXPECT_EQ(failure["actual"], "5002 bytes of JSON; rerun the case");
  EXPECT_EQ(failure["difference"], QuotedJson("['fields.x','3','nothing']"));
}

TEST_F(CertificateTest, BreakingDownOnARecommendedCaseCostsTheCertificateEvenIfWaived) {
  Add("vector/a", CaseResult::kPassed);
  Add("vector/b", CaseResult::kFailed, Level::kRecommended);
  run_.results[1].broke_down = true;
  EXPECT_EQ(VerdictText(),
            "not certified: it crashed, hung or broke the protocol on 1 recommended case");
  EXPECT_EQ(Issued().Junit().cases[1].status, JunitCase::Status::kFailed);
  terms_.known_failures = {"vector/b"};
  EXPECT_TRUE(Issued().passed());
  EXPECT_FALSE(Issued().certified());
}

TEST_F(CertificateTest, ARecommendedCaseSaysWhyAndWhatTheProtocolsOwnImplementationDoes) {
  Add("vector/a", CaseResult::kFailed, Level::kRecommended);
  EXPECT_THAT(
      Issued().Text(),
      HasSubstr("only recommended, as it is odd; the protocol's own implementation fails it"));
  EXPECT_EQ(Issued().Json()["failures"].items()[0]["own_implementation"], "fails");
}

}  // namespace
}  // namespace wiretape
