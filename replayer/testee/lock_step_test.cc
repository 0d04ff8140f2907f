#include "replayer/testee/lock_step.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>

#include "core/testing/script.h"
#include "core/testing/toy_protocol.h"
#include "replayer/marked_state.h"

namespace wiretape {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// A toy client, which keeps the x of each entity's last Move.
class MovingState : public AuthorityState {
 public:
  void Receive(const Exchange& exchange, Decisions& decisions) override {
    held_->Receive(exchange, decisions);
    const Value x = toy::GetCodec().Inspect(exchange.context, exchange.message.bytes).fields["x"];
    if (!x.is_null()) xs_[*exchange.message.subject()] = x.real();
  }
  void Send(const Exchange& /*exchange*/) override {}
  void Disconnect(const Endpoint& /*peer*/, Decisions& /*decisions*/) override {}

  Value ReportEntity(EntityId id) const override {
    Value report = held_->ReportEntity(id);
    if (!report.is_null()) report.Add("x", xs_.contains(id) ? xs_.at(id) : 0.0);
    return report;
  }

  Value ReportSome(EntityFilter keeps) const override {
    Value report = held_->ReportSome(keeps);
    for (Value& entity : report.Find("entities")->items())
      entity = ReportEntity(std::stoull(entity["id"].text()));
    return report;
  }

  bool HasDroppedAtLimit() const override { return held_->HasDroppedAtLimit(); }

 private:
  static constexpr size_t kMaxEntities = 3;

  std::unique_ptr<AuthorityState> held_ = MakeMarkedState(toy::GetCodec(), kMaxEntities);
  std::map<EntityId, double> xs_;
};

const ProtocolList& MovingProtocols() {
  static constexpr std::array kKeys = {ComparedKey{.name = "x", .tolerance = 1e-5}};
  static const StateModel kModel{
      .make_state = [](const Endpoint& node) -> std::unique_ptr<AuthorityState> {
        return node.role == "client" ? std::make_unique<MovingState>() : nullptr;
      },
      .entity_keys = kKeys,
      .compares_drops = true};
  static const ProtocolList kProtocols = {{.codec = toy::GetCodec(), .states = &kModel}};
  return kProtocols;
}

// The built-in testee, whose requests pass through `mishear`, and its replies through `spoil`. A
// crash loses the replies to its batch.
struct SpoiltTestee : Testee {
  const Scope& scope() const override { return claimed; }

  Answers Ask(std::span<const Value> requests) override {
    ++batches;
    Answers answers;
    for (Value request : requests) {
      asked.push_back(request);
      if (request["hex"].text() == crashes_on) return {.trouble = "it crashed"};
      mishear(request);
      answers.replies.push_back(honest->Ask({&request, 1}).replies.at(0));
      spoil(answers.replies.back());
    }
    return answers;
  }

  std::unique_ptr<Testee> honest =
      InProcessTestee(MovingProtocols(), BuiltInImplementation(MovingProtocols())).value();
  Scope claimed = honest->scope();
  std::function<void(Value&)> mishear = [](Value& /*request*/) {};
  std::function<void(Value&)> spoil = [](Value& /*reply*/) {};
  std::string crashes_on = "nothing";
  std::vector<Value> asked;
  int batches = 0;
};

// The parameter says whether the testee reports named entities.
class LockStepTest : public testing::TestWithParam<bool> {
 protected:
  LockStepTest() {
    testee_.claimed.reports_named_entities = GetParam();
    Receive("Spawn", "{'id':7}");
    script_.Send("client:c", "server:s", "Login");
    Receive("Spawn", "{'id':8}");
    Receive("Move", "{'id':9}");
  }

  uint64_t Receive(std::string_view message, std::string_view fields) {
    return script_.Send("server:s", "client:c", message, fields);
  }

  std::string HexOf(uint64_t record) const {
    return ToHex(script_.records()[record].view().payload);
  }

  // The testee takes that record for another message.
  void Mishear(uint64_t record, std::string_view content) {
    const Buffer bytes = toy::GetCodec().EncodeFields({1}, QuotedJson(content)).value();
    testee_.mishear = [earlier = testee_.mishear, hex = HexOf(record), bytes](Value& request) {
      earlier(request);
      if (request["hex"].text() == hex) request.Set("hex", Value::Hex(bytes));
    };
  }

  Result<LockStepResult> Replay(LockStepOptions options = {}) {
    const auto open = [&]() -> Result<std::unique_ptr<RecordSource>> { return script_.Open(); };
    return ReplayInLockStep(MovingProtocols(), open, testee_, options);
  }

  std::vector<std::string> Divergences(LockStepOptions options = {}) {
    const LockStepResult result = Replay(options).value();
    std::vector<std::string> found;
    found.reserve(result.divergences.size());
    for (const Divergence& each : result.divergences)
      found.push_back(fmt::format("{} {}", each.record.view().number, each.message));
    return found;
  }

  Script script_{MovingProtocols(), {.protocol = "toy", .version = 1}};
  SpoiltTestee testee_;
};

INSTANTIATE_TEST_SUITE_P(WholeOrNamed, LockStepTest, testing::Bool());

TEST_P(LockStepTest, EveryStepIsComparedAndAllAreSentTogether) {
  script_.Event("server:s", "client:c", "close");
  const LockStepResult result = Replay().value();
  EXPECT_TRUE(result.divergences.empty());
  EXPECT_EQ(result.compared, 3U);
  EXPECT_EQ(testee_.batches, 1);

  std::vector<std::string> asked;
  for (const Value& request : testee_.asked) {
    asked.push_back(request["op"].text());
    for (const Value& id : request["entities"].items()) asked.back() += " " + id.text();
  }
  if (GetParam()) {
    EXPECT_THAT(asked, ElementsAre("reset", "receive 7", "send", "receive 8", "receive 0 9",
                                   "disconnect", "state"));
  } else {
    EXPECT_THAT(asked, ElementsAre("reset", "receive", "state", "send", "state", "receive", "state",
                                   "receive", "state", "disconnect", "state"));
  }
}

TEST_P(LockStepTest, ItStopsAtTheFirstDifference) {
  Mishear(Receive("Move", "{'id':7,'x':5}"), "{'message':'Move','fields':{'id':7,'x':6}}");
  Mishear(Receive("Move", "{'id':8,'x':5}"), "{'message':'Move','fields':{'id':8,'x':6}}");
  const LockStepResult result = Replay().value();
  ASSERT_EQ(result.divergences.size(), 1U);
  EXPECT_EQ(result.compared, 4U);
  EXPECT_EQ(result.divergences[0].record.view().number, 4U);
  EXPECT_EQ(result.divergences[0].node, "client:c");
  EXPECT_EQ(result.divergences[0].path, "entities[id 7].x");
}

TEST_P(LockStepTest, HarmToAnEntityThatTheRecordDoesNotNameIsTracedToThatRecord) {
  const uint64_t culprit = Receive("Move", "{'id':8,'target':1}");
  Mishear(culprit, "{'message':'Spawn','fields':{'id':99}}");
  for (int i = 0; i < 600; ++i) Receive("Move", "{'id':8}");
  Mishear(Receive("Move", "{'id':7,'x':5}"), "{'message':'Move','fields':{'id':7,'x':6}}");
  EXPECT_THAT(Divergences(),
              ElementsAre(testing::StartsWith("4 entities[id 99]: expected nothing")));
}

TEST_P(LockStepTest, KeepingGoingListsEachWrongKeyOnce) {
  Mishear(Receive("Move", "{'id':7,'x':5}"), "{'message':'Move','fields':{'id':7,'x':6}}");
  Receive("Move", "{'id':7,'x':5}");
  Mishear(Receive("Remove", "{'id':8}"), "{'message':'Move','fields':{'id':8}}");
  EXPECT_THAT(Divergences({.keeps_going = true}),
              ElementsAre(testing::StartsWith("4 entities[id 7].x"),
                          testing::StartsWith("6 entities[id 8]")));
  EXPECT_EQ(Replay({.keeps_going = true}).value().compared, 6U);
}

TEST_P(LockStepTest, AToleranceIsAbsoluteAndIncludesItsEnd) {
  Mishear(Receive("Move", "{'id':7,'x':5000}"), "{'message':'Move','fields':{'id':7,'x':5002}}");
  EXPECT_THAT(Divergences({.tolerance = 2}), ElementsAre());
  EXPECT_EQ(Divergences({.tolerance = 1.9}).size(), 1U);
}

TEST_P(LockStepTest, ATesteeMustDropWhatTheReferenceDrops) {
  testee_.spoil = [](Value& reply) { reply.Set("dropped", false); };
  EXPECT_THAT(Divergences(), ElementsAre("3 dropped: expected true, got false"));
}

TEST_P(LockStepTest, ACrashIsPutDownToItsRecordAndEndsEvenAReplayThatKeepsGoing) {
  testee_.crashes_on = HexOf(2);
  for (int i = 0; i < 600; ++i) Receive("Move", "{'id':8}");
  EXPECT_THAT(Divergences({.keeps_going = true}), ElementsAre("2 it crashed"));
  EXPECT_EQ(testee_.asked.back()["hex"].text(), HexOf(2));
}

TEST_P(LockStepTest, ACrashHidesNoEarlierDivergence) {
  Mishear(Receive("Move", "{'id':8,'x':1}"), "{'message':'Move','fields':{'id':8,'x':2}}");
  testee_.crashes_on = HexOf(Receive("Remove", "{'id':7}"));
  EXPECT_THAT(Divergences(), ElementsAre(testing::StartsWith("4 ")));
}

TEST_P(LockStepTest, ARefusalOrAMissingStateIsADivergence) {
  testee_.spoil = [](Value& reply) { reply.Set("error", "no"); };
  EXPECT_THAT(Divergences(), ElementsAre(R"(0 it refused: "no")"));
  testee_.spoil = [](Value& reply) { reply.Set("skip", "later"); };
  EXPECT_THAT(Divergences(), ElementsAre(R"(0 it skipped: "later")"));
  testee_.spoil = [](Value& reply) { reply.Erase("state"); };
  EXPECT_THAT(Divergences(), ElementsAre(R"(0 entities: expected "a list", got null)"));
}

TEST_P(LockStepTest, ANodeOutsideTheScopeIsNotAskedAbout) {
  testee_.claimed.capabilities[0].roles.clear();
  EXPECT_EQ(Replay().value().compared, 0U);
  EXPECT_EQ(testee_.batches, 0);
}

TEST_P(LockStepTest, ATesteeIsNotBlamedOnceTheReferenceHasReachedALimit) {
  Receive("Spawn", "{'id':20}");
  Mishear(Receive("Spawn", "{'id':21}"), "{'message':'Remove','fields':{'id':7}}");
  const Result<LockStepResult> result = Replay();
  ASSERT_FALSE(result);
  EXPECT_THAT(result.error().message, HasSubstr("client:c has reached one of wiretape's limits"));
}

}  // namespace
}  // namespace wiretape
