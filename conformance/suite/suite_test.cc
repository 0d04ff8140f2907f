// The suite of the toy protocol, and the runner that puts it to a testee.

#include "conformance/suite/suite.h"

#include <gmock/gmock.h>

#include <functional>
#include <map>

#include "conformance/suite/case_builder.h"
#include "conformance/suite/runner.h"
#include "core/testing/script.h"
#include "core/testing/toy_protocol.h"

namespace wiretape {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

Capability Everything() {
  return {.protocol = "toy",
          .versions = {1},
          .operations = {Operation::kEncode, Operation::kRoundTrip, Operation::kDecode}};
}

std::vector<Case> SuiteFor(const Capability& capability, uint64_t seed = 1) {
  return BuildSuite(toy::Protocols(), {"test", {capability}}, seed).value();
}

std::map<std::string, Value> RequestsByName(const std::vector<Case>& cases) {
  std::map<std::string, Value> requests;
  for (const Case& test : cases) requests[test.name] = test.steps[0].request;
  return requests;
}

TEST(SuiteTest, ACodecAloneGetsRequiredCasesForEachMessageAndOperation) {
  const std::vector<Case> cases = SuiteFor(Everything());
  const std::map<std::string, Value> requests = RequestsByName(cases);
  for (const char* name :
       {"generated/toy/1/Move/random-5/decode", "generated/toy/1/Spawn/boundary-0/encode",
        "generated/toy/1/Login/random-0/round_trip", "refuse/toy/1/Remove/random-0-cut/decode"}) {
    EXPECT_TRUE(requests.contains(name)) << name;
  }
  EXPECT_FALSE(requests.contains("refuse/toy/1/Remove/random-0-cut/encode"));
  EXPECT_TRUE(std::ranges::all_of(
      cases, [](const Case& test) { return test.grade.level == Level::kRequired; }));
}

TEST(SuiteTest, AllDecodingComesBeforeAnyEncoding) {
  const std::vector<Case> cases = SuiteFor(Everything());
  EXPECT_EQ(cases.front().operation, Operation::kDecode);
  EXPECT_TRUE(std::ranges::is_sorted(cases, {}, &Case::operation));
}

TEST(SuiteTest, ACaseDependsOnTheSeedAndNotOnTheScope) {
  Capability narrow = Everything();
  narrow.messages = {"Move"};
  const std::map<std::string, Value> all = RequestsByName(SuiteFor(Everything()));
  const std::map<std::string, Value> some = RequestsByName(SuiteFor(narrow));
  ASSERT_FALSE(some.empty());
  for (const auto& [name, request] : some) {
    EXPECT_THAT(name, HasSubstr("/Move/"));
    EXPECT_EQ(request, all.at(name));
  }
  EXPECT_FALSE(RequestsByName(SuiteFor(narrow, 2)) == some);
}

TEST(SuiteTest, TheDigestChangesWithAnyPartOfAnyCase) {
  const std::vector<Case> cases = SuiteFor(Everything());
  EXPECT_EQ(DigestOf(SuiteFor(Everything())), DigestOf(cases));
  const std::vector<std::function<void(Case&)>> changes = {
      [](Case& test) { test.name += "x"; },
      [](Case& test) { test.grade.level = Level::kRecommended; },
      [](Case& test) { test.steps[0].request.Set("version", 2); },
      [](Case& test) { test.steps[0].expect.bytes.push_back({1}); },
      [](Case& test) { test.steps[0].expect.content = 1; },
      [](Case& test) { test.steps[0].expect.dropped = false; }};
  for (const auto& change : changes) {
    std::vector<Case> changed = cases;
    change(changed.back());
    EXPECT_NE(DigestOf(changed), DigestOf(cases));
  }
}

TEST(SuiteTest, WhatIsClaimedTwiceIsAskedOnce) {
  const Scope twice{"test", {Everything(), Everything()}};
  EXPECT_EQ(BuildSuite(toy::Protocols(), twice, 1).value().size(), SuiteFor(Everything()).size());
}

TEST(SuiteTest, AnUnknownProtocolIsAnError) {
  EXPECT_THAT(BuildSuite(toy::Protocols(), {"test", {{.protocol = "chess"}}}, 1).error().message,
              HasSubstr("chess"));
}

std::vector<Case> CasesOfBytes(const Capability& capability, const Buffer& bytes) {
  std::vector<Case> cases;
  CaseBuilder builder(*toy::Protocols().Find("toy"), capability, 1, 1, cases);
  builder.AddBytes("vector", "example", /*from_client=*/false, bytes, kRequired);
  return cases;
}

TEST(CaseBuilderTest, NoRequestHoldsItsOwnAnswer) {
  const std::vector<Case> cases = CasesOfBytes(Everything(), {4, 7, 0, 0, 0});
  ASSERT_EQ(cases.size(), 3);
  EXPECT_EQ(cases[0].steps[0].request,
            QuotedJson("{'op':'encode','protocol':'toy','version':1,'from':'server','message':'"
                       "Remove','fields':{'id':7}}"));
  EXPECT_THAT(cases[0].steps[0].expect.bytes, ElementsAre(Buffer{4, 7, 0, 0, 0}));
  EXPECT_EQ(cases[2].steps[0].request,
            QuotedJson(
                "{'op':'decode','protocol':'toy','version':1,'from':'server','hex':'0407000000'}"));
  EXPECT_EQ(cases[2].steps[0].expect.content, QuotedJson("{'message':'Remove','fields':{'id':7}}"));
}

TEST(CaseBuilderTest, BytesThatWeCannotReadAskNothing) {
  EXPECT_TRUE(CasesOfBytes(Everything(), {99}).empty());
}

// It answers as our own implementation does, unless its script says otherwise. The script is given
// the entity id in each request's bytes, and may change the reply.
class ScriptedTestee : public Testee {
 public:
  enum Action { kReply, kDie, kHang };

  const Scope& scope() const override { return correct_->scope(); }
  std::string Finish() override { return last_words; }

  Answers Ask(std::span<const Value> requests) override {
    Answers answers;
    for (const Value& request : requests) {
      Value reply = correct_->Ask({&request, 1}).replies[0];
      const Buffer bytes = FromHex(request["hex"].text()).value();
      const Action action = script(bytes.size() > 1 ? bytes[1] : 0, reply);
      // The replies of a process that dies are lost in its buffer. One that hangs has sent some.
      if (action == kDie) return {.trouble = "it died"};
      if (action == kHang) {
        answers.replies.resize(answers.replies.size() / 2);
        return {.replies = answers.replies, .trouble = "it hung", .hung = true};
      }
      answers.replies.push_back(reply);
    }
    return answers;
  }

  std::function<Action(int id, Value& reply)> script = [](int /*id*/, Value& /*reply*/) {
    return kReply;
  };
  std::string last_words;

 private:
  std::unique_ptr<Testee> correct_ =
      InProcessTestee(toy::Protocols(), BuiltInImplementation(toy::Protocols())).value();
};

class RunnerTest : public testing::Test {
 protected:
  // One case for each entity from 0 on, about a Remove of that entity.
  void AddRemovals(int count, Operation operation = Operation::kDecode) {
    for (int id = 0; id < count; ++id) AddCase({4, static_cast<uint8_t>(id), 0, 0, 0}, operation);
  }

  void AddCase(const Buffer& bytes, Operation operation) {
    cases_.push_back(CasesOfBytes({.protocol = "toy", .operations = {operation}}, bytes).at(0));
  }

  void On(int wanted, ScriptedTestee::Action action) {
    testee_.script = [=](int id, Value& /*reply*/) {
      return id == wanted ? action : ScriptedTestee::kReply;
    };
  }

  void AlwaysReply(std::string_view json) {
    testee_.script = [answer = QuotedJson(json)](int /*id*/, Value& reply) {
      reply = answer;
      return ScriptedTestee::kReply;
    };
  }

  // A letter for each case: "." passed, "F" failed, "s" skipped, "-" not run.
  std::string Outcomes() {
    run_ = RunCases(cases_, testee_, [](size_t /*done*/) {});
    std::string letters;
    for (const CaseResult& result : run_.results)
      letters += std::string_view("-.Fs")[result.status];
    return letters;
  }

  std::vector<Case> cases_;
  ScriptedTestee testee_;
  wiretape::Run run_;
};

TEST_F(RunnerTest, ACorrectTesteePassesTheWholeSuite) {
  cases_ = SuiteFor(Everything());
  EXPECT_THAT(Outcomes(), Each('.'));
  EXPECT_EQ(run_.trouble, "");
}

TEST_F(RunnerTest, AWrongFieldIsNamed) {
  AddRemovals(2);
  AlwaysReply("{'message':'Remove','fields':{'id':0}}");
  ASSERT_EQ(Outcomes(), ".F");
  EXPECT_EQ(run_.results[1].why, "fields.id: expected 1, got 0");
}

TEST_F(RunnerTest, AWrongByteIsNamedWithItsField) {
  AddCase({3, 1, 0, 0, 0, 5, 0, 2, 0, 0, 0}, Operation::kRoundTrip);
  AlwaysReply("{'hex':'03 01000000 0600 02000000'}");
  ASSERT_EQ(Outcomes(), "F");
  EXPECT_EQ(run_.results[0].why, "byte 5, in field x: expected 05, got 06");
  AlwaysReply("{}");
  ASSERT_EQ(Outcomes(), "F");
  EXPECT_EQ(run_.results[0].why, "its reply has no \"hex\"");
}

TEST_F(RunnerTest, RefusingIsRightForMalformedInputAndOnlyForThat) {
  AddRemovals(1);
  AddCase({4, 1}, Operation::kDecode);
  AlwaysReply("{'error':'no'}");
  EXPECT_EQ(Outcomes(), "F.");
  AlwaysReply("{'message':'Remove','fields':{'id':0}}");
  ASSERT_EQ(Outcomes(), ".F");
  EXPECT_EQ(run_.results[1].why, "it accepted malformed input");
}

TEST_F(RunnerTest, ACaseAboutSpellingTakesARefusalOrAnotherValueButNothingMalformed) {
  AddRemovals(1, Operation::kRoundTrip);
  cases_[0].steps[0].expect.only_well_formed = true;
  for (const auto& [reply, outcome] : {std::pair{"{'error':'no'}", "."},
                                       {"{'hex':'0409000000'}", "."},
                                       {"{'hex':'040000000000'}", "F"},
                                       {"{'hex':'020000000000'}", "F"}}) {
    AlwaysReply(reply);
    EXPECT_EQ(Outcomes(), outcome) << reply;
  }
}

TEST_F(RunnerTest, ASkipIsNeitherAPassNorAFailure) {
  AddRemovals(1);
  AlwaysReply("{'skip':'not yet'}");
  ASSERT_EQ(Outcomes(), "s");
  EXPECT_THAT(run_.results[0].why, HasSubstr("not yet"));
}

TEST_F(RunnerTest, ADeathFailsOnlyTheCaseThatCausesIt) {
  AddRemovals(5);
  On(3, ScriptedTestee::kDie);
  ASSERT_EQ(Outcomes(), "...F.");
  EXPECT_EQ(run_.results[3].why, "it died");
  EXPECT_TRUE(run_.results[3].broke_down);
}

TEST_F(RunnerTest, AHangFailsOnlyTheCaseThatCausesIt) {
  AddRemovals(5);
  On(2, ScriptedTestee::kHang);
  EXPECT_EQ(Outcomes(), "..F..");
}

TEST_F(RunnerTest, ADeathThatDoesNotRecurStillFailsACase) {
  AddRemovals(3);
  int requests = 0;
  testee_.script = [&](int /*id*/, Value& /*reply*/) {
    ++requests;
    return requests == 2 ? ScriptedTestee::kDie : ScriptedTestee::kReply;
  };
  EXPECT_EQ(Outcomes(), "F..");
}

TEST_F(RunnerTest, SixDeathsOrThreeHangsInARowEndTheRun) {
  AddRemovals(8);
  testee_.script = [](int /*id*/, Value& /*reply*/) { return ScriptedTestee::kDie; };
  EXPECT_EQ(Outcomes(), "FFFFFF--");
  EXPECT_THAT(run_.trouble, HasSubstr("ended early"));
  testee_.script = [](int /*id*/, Value& /*reply*/) { return ScriptedTestee::kHang; };
  EXPECT_EQ(Outcomes(), "FFF-----");
}

TEST_F(RunnerTest, ThirtyDeathsInAllEndTheRun) {
  AddRemovals(62);
  testee_.script = [](int id, Value& /*reply*/) {
    return id % 2 == 1 ? ScriptedTestee::kDie : ScriptedTestee::kReply;
  };
  EXPECT_THAT(Outcomes(), testing::EndsWith(".F.F--"));
}

TEST_F(RunnerTest, TroubleAfterTheLastReplyIsReported) {
  AddRemovals(1);
  testee_.last_words = "it exited with code 3";
  EXPECT_EQ(Outcomes(), ".");
  EXPECT_EQ(run_.trouble, "it exited with code 3");
}

}  // namespace
}  // namespace wiretape
