#include "conformance/reduce/minimize.h"

#include <gmock/gmock.h>

#include <set>

#include "conformance/check/toy_traffic.h"
#include "core/base/random.h"
#include "core/testing/toy_protocol.h"
#include "replayer/marked_state.h"
#include "replayer/state_model.h"

namespace wiretape {
namespace {

using testing::ElementsAre;

std::vector<uint64_t> Numbers(std::span<const OwnedRecord> records) {
  std::vector<uint64_t> numbers;
  numbers.reserve(records.size());
  for (const OwnedRecord& record : records) numbers.push_back(record.view().number);
  return numbers;
}

using ShrinkTest = toy::TrafficTest;

TEST_F(ShrinkTest, LeavesJustTheRecordsThatAreNeededInTheirOrder) {
  Random random(1);
  for (uint64_t size = 1; size <= 40; ++size) {
    Move(7);
    std::set<uint64_t> needed;
    for (uint64_t i = random.Below(5); i > 0; --i) needed.insert(random.Below(size));
    const auto has_needed = [&](std::span<const OwnedRecord> records) {
      return std::ranges::includes(Numbers(records), needed);
    };
    EXPECT_THAT(Numbers(Shrink(script_.records(), has_needed)), testing::ElementsAreArray(needed));
  }
}

TEST_F(ShrinkTest, GoesOnWhenOneRemovalAllowsAnother) {
  for (int i = 0; i < 3; ++i) Move(7);
  const std::set<std::vector<uint64_t>> failing = {{0, 1, 2}, {1, 2}, {1}};
  const auto fails = [&](std::span<const OwnedRecord> records) {
    return failing.contains(Numbers(records));
  };
  EXPECT_THAT(Numbers(Shrink(script_.records(), fails)), ElementsAre(1));
}

class MinimizeTest : public toy::TrafficTest {
 protected:
  std::optional<Minimized> MinimizedFor(const Rule& rule, std::optional<EntityId> entity = {}) {
    return Minimize(protocols_, reopen_, rule, entity).value();
  }
};

TEST_F(MinimizeTest, FollowsTheRulesFirstFindingOrTheEntitysOwn) {
  Spawn(7);
  Spawn(8);
  Move(9);
  Spawn(8);
  Spawn(7);
  EXPECT_THAT(Numbers(MinimizedFor(toy::kSpawnedTwice)->records), ElementsAre(1, 3));
  EXPECT_THAT(Numbers(MinimizedFor(toy::kSpawnedTwice, 7)->records), ElementsAre(0, 4));
}

TEST_F(MinimizeTest, GivesNothingIfTheRuleIsNotBroken) {
  Move(7);
  EXPECT_FALSE(MinimizedFor(toy::kSpawnedTwice));
  EXPECT_FALSE(MinimizedFor(toy::kNotSpawned, 8));
}

// Its findings cite only the last of the records that they need.
constexpr Rule kThirdMessage{"test/third-message", Severity::kError, "There is a third message."};

class ThirdMessageRules : public Rules {
 public:
  explicit ThirdMessageRules(Findings& findings) : findings_(findings) {}

  void OnMessage(const Record& record, const Message& message) override {
    ++messages_;
    if (messages_ == 3)
      findings_.Report(toy::GetCodec(), kThirdMessage, message.subject(), {record.number}, "third");
  }
  void OnEvent(const Record& /*record*/) override {}

 private:
  Findings& findings_;
  int messages_ = 0;
};

TEST_F(MinimizeTest, FindsRecordsThatAreNeededButNotCited) {
  static constexpr std::array kRules = {&kThirdMessage};
  const RuleBook book{.rules = kRules, .make = [](Findings& findings) -> std::unique_ptr<Rules> {
                        return std::make_unique<ThirdMessageRules>(findings);
                      }};
  const ProtocolList protocols = {{.codec = toy::GetCodec(), .rules = &book}};
  Event("open");
  Login();
  Move(8);
  Move(7);
  Move(9);
  const Minimized minimized = Minimize(protocols, reopen_, kThirdMessage, {}).value().value();
  EXPECT_THAT(minimized.finding.records, ElementsAre(3));
  EXPECT_THAT(Numbers(minimized.records), ElementsAre(1, 2, 3));
}

// Passes requests on to our own implementation, but loses each Remove while `is_faulty`.
class KeepsRemovedEntities : public Testee {
 public:
  explicit KeepsRemovedEntities(const ProtocolList& protocols)
      : correct_(InProcessTestee(protocols, BuiltInImplementation(protocols)).value()) {}

  const Scope& scope() const override { return correct_->scope(); }

  Answers Ask(std::span<const Value> requests) override {
    std::vector<Value> passed(requests.begin(), requests.end());
    for (Value& request : passed) {
      if (is_faulty && request["hex"].text().starts_with("04")) request.Set("hex", "0400000000");
    }
    return correct_->Ask(passed);
  }

  bool is_faulty = true;

 private:
  std::unique_ptr<Testee> correct_;
};

TEST_F(MinimizeTest, ADivergenceShrinksToItsNodesFewRecordsIfItComesBack) {
  const StateModel states{
      .make_state = [](const Endpoint& /*node*/) { return MakeMarkedState(toy::GetCodec()); }};
  const ProtocolList protocols = {{.codec = toy::GetCodec(), .states = &states}};
  Login();
  Spawn(7, "client:other");
  Spawn(7);
  Move(7);
  Remove(7);
  Spawn(8);
  KeepsRemovedEntities testee(protocols);
  const Divergence divergence =
      ReplayInLockStep(protocols, reopen_, testee).value().divergences.at(0);
  EXPECT_THAT(Numbers(MinimizeDivergence(protocols, reopen_, testee, divergence).value()),
              ElementsAre(2, 4));

  testee.is_faulty = false;
  EXPECT_THAT(MinimizeDivergence(protocols, reopen_, testee, divergence).error().message,
              testing::HasSubstr("does not come back"));
}

}  // namespace
}  // namespace wiretape
