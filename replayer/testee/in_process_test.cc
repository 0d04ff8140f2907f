// The scope, the in-process testee and lock step, with the built-in implementation of the toy
// protocol.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>

#include "core/testing/script.h"
#include "core/testing/toy_protocol.h"
#include "core/value/json.h"
#include "replayer/marked_state.h"
#include "replayer/state_model.h"
#include "replayer/testee/lock_step.h"
#include "replayer/testee/scope.h"
#include "replayer/testee/testee.h"

namespace wiretape {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// The toy protocol, with a state for its client.
const ProtocolList& Protocols() {
  static const StateModel kModel{
      .make_state = [](const Endpoint& node) -> std::unique_ptr<AuthorityState> {
        return node.role == "client" ? MakeMarkedState(toy::GetCodec()) : nullptr;
      },
      .compares_drops = true};
  static const ProtocolList kProtocols = {{.codec = toy::GetCodec(), .states = &kModel}};
  return kProtocols;
}

// The scope in words, or the error, for a greeting with this one entry in "protocols".
std::string Claiming(std::string_view entry) {
  const Result<Scope> scope = ScopeOf(
      Protocols(), QuotedJson(fmt::format("{{'wiretape':1,'name':'t','protocols':[{}]}}", entry)));
  return scope ? ScopeInWords(Protocols(), *scope).front() : scope.error().message;
}

TEST(ScopeTest, IsPutIntoWords) {
  EXPECT_EQ(Claiming("{'protocol':'toy','versions':[1],'operations':['round_trip']}"),
            "toy 1: round trip only, of all messages");
  EXPECT_EQ(Claiming("{'protocol':'toy','versions':[1],'operations':['decode','encode'],'messages':"
                     "['Move'],'roles':['client']}"),
            "toy 1: decode, encode of Move; the state of: client");
  EXPECT_EQ(Claiming("{'protocol':'toy','versions':[1],'operations':['decode'],'messages':['*']}"),
            "toy 1: decode only, of all messages");
}

TEST(ScopeTest, AnUnknownMessageIsLeftOutAndNamed) {
  const Scope scope = ScopeOf(toy::Protocols(), QuotedJson(R"({'wiretape':1,'name':'t','protocols':[
      {'protocol':'toy','versions':[1],'operations':['decode'],'messages':['Jump','Move']},
      {'protocol':'toy','versions':[1],'operations':['encode'],'messages':['Fly']}]})"))
                          .value();
  EXPECT_THAT(ScopeInWords(toy::Protocols(), scope),
              testing::ElementsAre("toy 1: decode only, of Move",
                                   HasSubstr(R"(left out: toy has no message "Jump")"),
                                   HasSubstr(R"(left out: toy has no message "Fly")")));
}

TEST(ScopeTest, WhatCouldNotBeTestedIsRefused) {
  EXPECT_THAT(Claiming("{'protocol':'chess'}"), HasSubstr("unknown protocol"));
  EXPECT_THAT(Claiming("{'protocol':'toy','versions':1}"), HasSubstr("versions: expected a list"));
  EXPECT_THAT(Claiming("{'protocol':'toy','versions':[2]}"), HasSubstr("no version 2"));
  EXPECT_THAT(Claiming("{'protocol':'toy','versions':[1],'operations':['fly']}"),
              HasSubstr("is not one of"));
  EXPECT_THAT(
      Claiming("{'protocol':'toy','versions':[1],'operations':['decode'],'messages':['Jump']}"),
      HasSubstr("no message"));
  EXPECT_THAT(Claiming("{'protocol':'toy','versions':[1],'roles':['server']}"),
              HasSubstr("no role"));
}

TEST(ScopeTest, AClaimOfNothingIsRefused) {
  EXPECT_THAT(Claiming(""), HasSubstr("at least one"));
  EXPECT_THAT(Claiming("{'protocol':'toy','operations':['decode']}"), HasSubstr("needs a version"));
  EXPECT_THAT(Claiming("{'protocol':'toy','versions':[1],'operations':['decode'],'messages':[]}"),
              HasSubstr("an operation on a message"));
  EXPECT_THAT(ScopeOf(Protocols(), QuotedJson("{'wiretape':2}")).error().message,
              HasSubstr("must be a greeting"));
}

TEST(ScopeTest, AGreetingIsSpeltAsDocumented) {
  const Scope scope{"t",
                    {{.protocol = "toy",
                      .versions = {1},
                      .operations = {Operation::kRoundTrip},
                      .messages = {"Move"}}}};
  EXPECT_EQ(GreetingOf(scope),
            QuotedJson(
                "{'wiretape':1,'name':'t','protocols':[{'protocol':'toy','versions':[1],'roles':[],"
                "'operations':['round_trip'],'messages':['Move']}]}"));
}

std::unique_ptr<Testee> BuiltInTestee() {
  return InProcessTestee(Protocols(), BuiltInImplementation(Protocols())).value();
}

class InProcessTest : public testing::Test {
 protected:
  // `members` are those of the request, apart from the protocol and the version.
  Value Ask(std::string_view members) {
    const Value request = QuotedJson(fmt::format("{{'protocol':'toy','version':1,{}}}", members));
    return testee_->Ask({&request, 1}).replies.at(0);
  }
  std::string Refusal(std::string_view members) { return Ask(members)["error"].text(); }

  std::unique_ptr<Testee> testee_ = BuiltInTestee();
};

TEST_F(InProcessTest, TheBuiltInImplementationClaimsEverything) {
  EXPECT_THAT(
      ScopeInWords(Protocols(), testee_->scope()),
      ElementsAre("toy 1: round trip, decode, encode of all messages; the state of: client"));
  EXPECT_EQ(testee_->Finish(), "");
}

TEST_F(InProcessTest, AnswersTheThreeOperations) {
  EXPECT_EQ(Ask("'op':'round_trip','hex':'0407000000'"), QuotedJson("{'hex':'0407000000'}"));
  EXPECT_EQ(Ask("'op':'decode','phase':'play','hex':'0407000000'"),
            QuotedJson("{'message':'Remove','fields':{'id':7}}"));
  EXPECT_EQ(Ask("'op':'encode','message':'Remove','fields':{'id':7}"),
            QuotedJson("{'hex':'0407000000'}"));
}

TEST_F(InProcessTest, ABadRequestIsRefusedWithItsCause) {
  EXPECT_THAT(Refusal("'op':'decode','hex':'0407'"), HasSubstr("id"));
  EXPECT_THAT(Refusal("'op':'round_trip','hex':'0407'"), HasSubstr("id"));
  EXPECT_THAT(Refusal("'op':'decode','hex':'xy'"), HasSubstr("hex: "));
  EXPECT_THAT(Refusal("'op':'decode','phase':'lunch'"), HasSubstr("phase: "));
  EXPECT_THAT(Refusal("'op':'state','node':'client:c'"), HasSubstr("no state for node"));
  EXPECT_THAT(Refusal("'op':'reset','node':'server:s'"), HasSubstr("no state for node"));
  Ask("'op':'reset','node':'client:c'");
  EXPECT_THAT(Refusal("'op':'fly','node':'client:c'"), HasSubstr("no operation"));
  EXPECT_THAT(Refusal("'op':'send','node':'client:c','hex':'0407'"), HasSubstr("id"));
  EXPECT_THAT(Refusal("'op':'receive','node':'client:c','hex':'0407'"), HasSubstr("id"));
}

TEST_F(InProcessTest, ANodeKeepsItsStateUntilItIsReset) {
  EXPECT_EQ(Ask("'op':'reset','node':'client:c'"), Value::Object());
  EXPECT_EQ(Ask("'op':'receive','node':'client:c','peer':'server:s','hex':'020700000000'"),
            QuotedJson("{'dropped':false}"));
  EXPECT_EQ(Ask("'op':'receive','node':'client:c','peer':'server:s','hex':'0408000000'"),
            QuotedJson("{'dropped':true}"));
  EXPECT_EQ(Ask("'op':'state','node':'client:c'"),
            QuotedJson("{'state':{'entities':[{'id':'7'}]}}"));
  Ask("'op':'reset','node':'client:c'");
  EXPECT_EQ(Ask("'op':'state','node':'client:c'"), QuotedJson("{'state':{'entities':[]}}"));
}

TEST(ImplementationTest, WhatIsClaimedButNotOverriddenIsRefused) {
  struct Boastful : Implementation {
    Scope scope() const override { return {"t", {{"toy", {1}, {Operation::kDecode}}}}; }
  };
  const auto testee = InProcessTestee(Protocols(), std::make_unique<Boastful>()).value();
  for (const char* op : {"decode", "encode", "round_trip"}) {
    const Value request = Value::Object({{"op", op}});
    EXPECT_EQ(testee->Ask({&request, 1}).replies.at(0)["error"].text(), "not implemented");
  }
}

// The built-in testee, with its answers passed through `spoil`.
struct SpoiltTestee : Testee {
  const Scope& scope() const override { return claimed; }
  Answers Ask(std::span<const Value> requests) override {
    for (const Value& request : requests) operations.push_back(request["op"].text());
    Answers answers = honest->Ask(requests);
    spoil(answers);
    return answers;
  }

  std::unique_ptr<Testee> honest = BuiltInTestee();
  Scope claimed = honest->scope();
  std::function<void(Answers&)> spoil = [](Answers& /*answers*/) {};
  std::vector<std::string> operations;
};

class LockStepTest : public testing::Test {
 protected:
  LockStepTest() {
    script_.Send("server:s", "client:c", "Spawn", "{'id':7}");
    script_.Send("client:c", "server:s", "Login");
    script_.Send("server:s", "client:c", "Spawn", "{'id':8}");
    script_.Send("server:s", "client:c", "Move", "{'id':9}");
  }

  Result<LockStepResult> Replay() {
    return ReplayInLockStep(Protocols(), *script_.Open(), testee_);
  }

  // Makes the testee list one entity too many, once it holds `count`.
  void InventEntityAt(size_t count) {
    testee_.spoil = [count](Testee::Answers& answers) {
      Value& entities = *answers.replies.back().Find("state")->Find("entities");
      if (entities.size() == count) entities.Push(QuotedJson("{'id':'99'}"));
    };
  }

  Script script_{Protocols(), {.protocol = "toy", .version = 1}};
  SpoiltTestee testee_;
};

TEST_F(LockStepTest, TheStateIsComparedAfterEveryStep) {
  script_.Event("server:s", "client:c", "close");
  const LockStepResult result = Replay().value();
  EXPECT_FALSE(result.divergence);
  EXPECT_EQ(result.compared, 3U);
  EXPECT_THAT(testee_.operations,
              ElementsAre("reset", "receive", "state", "send", "state", "receive", "state",
                          "receive", "state", "disconnect", "state"));
}

TEST_F(LockStepTest, ItStopsAtTheFirstDifference) {
  InventEntityAt(2);
  const LockStepResult result = Replay().value();
  ASSERT_TRUE(result.divergence);
  EXPECT_EQ(result.compared, 2U);
  EXPECT_EQ(result.divergence->record.view().number, 2U);
  EXPECT_EQ(result.divergence->node, "client:c");
  EXPECT_EQ(result.divergence->path, "entities[id 99]");
  EXPECT_FALSE(result.divergence->expected);
}

TEST_F(LockStepTest, ATesteeMustDropWhatTheReferenceDrops) {
  testee_.spoil = [](Testee::Answers& answers) { answers.replies.front().Set("dropped", false); };
  const LockStepResult result = Replay().value();
  ASSERT_TRUE(result.divergence);
  EXPECT_EQ(result.divergence->record.view().number, 3U);
  EXPECT_EQ(result.divergence->message, "dropped: expected true, got false");
}

TEST_F(LockStepTest, TroubleAndRefusalsAreDivergences) {
  testee_.spoil = [](Testee::Answers& answers) { answers = {.trouble = "it crashed"}; };
  EXPECT_EQ(Replay().value().divergence.value().message, "it crashed");
  testee_.spoil = [](Testee::Answers& answers) { answers.replies.front().Set("error", "no"); };
  EXPECT_EQ(Replay().value().divergence.value().message, R"(it refused: "no")");
}

TEST_F(LockStepTest, ANodeOutsideTheScopeIsNotAskedAbout) {
  testee_.claimed.capabilities[0].roles.clear();
  EXPECT_EQ(Replay().value().compared, 0U);
  EXPECT_THAT(testee_.operations, ElementsAre());
}

TEST(LockStepLimitTest, ATesteeIsNotBlamedOnceTheReferenceHasReachedALimit) {
  // It is at its limit from the start, and so holds nothing.
  struct FullState : AuthorityState {
    void Receive(const Exchange& /*exchange*/, Decisions& /*decisions*/) override {}
    void Send(const Exchange& /*exchange*/) override {}
    void Disconnect(const Endpoint& /*peer*/, Decisions& /*decisions*/) override {}
    Value ReportSome(EntityFilter /*keeps*/) const override {
      return QuotedJson("{'entities':[]}");
    }
    bool HasDroppedAtLimit() const override { return true; }
  };
  const StateModel model{
      .make_state = [](const Endpoint& /*node*/) -> std::unique_ptr<AuthorityState> {
        return std::make_unique<FullState>();
      }};
  const ProtocolList protocols = {{.codec = toy::GetCodec(), .states = &model}};
  Script script(protocols, {.protocol = "toy", .version = 1});
  script.Send("server:s", "client:c", "Spawn", "{'id':7}");
  const Result<LockStepResult> result =
      ReplayInLockStep(protocols, *script.Open(), *BuiltInTestee());
  ASSERT_FALSE(result);
  EXPECT_THAT(result.error().message, HasSubstr("client:c has reached one of wiretape's limits"));
}

}  // namespace
}  // namespace wiretape
