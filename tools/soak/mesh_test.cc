// The rules against the simulator. WIRETAPE_SEEDS says how many healthy meshes to try.

#include <gmock/gmock.h>

#include "conformance/check/checker.h"
#include "conformance/check/rule_catalog.h"
#include "conformance/reduce/minimize.h"
#include "core/base/hash.h"
#include "protocols/built_in.h"
#include "recorder/merge/merge.h"
#include "simulator/simulator.h"

namespace wiretape::nebula {
namespace {

using ::testing::IsEmpty;

SimulationOptions Mesh(uint64_t seed, Vantage vantage = {}) {
  return {.seed = seed,
          .workers = static_cast<int>(2 + seed % 3),
          .gateways = static_cast<int>(1 + seed % 2),
          .clients = 3,
          .entities = 24,
          .duration_ns = 45 * kSecond,
          .vantage = std::move(vantage)};
}

std::vector<std::string> Errors(const CheckResult& result) {
  std::vector<std::string> errors;
  for (const Finding& finding : result.findings.listed()) {
    if (finding.severity != Severity::kError) continue;
    errors.push_back(fmt::format("{} {} record {}: {}", finding.rule->name, finding.entity_name,
                                 finding.records.back(), finding.message));
  }
  return errors;
}

// The servers' own captures, each with its clock 5 s further off than the one before.
std::vector<std::unique_ptr<RecordSource>> Captures(uint64_t seed, int64_t start_ns) {
  std::vector<std::unique_ptr<RecordSource>> captures;
  const auto add = [&](std::string node) {
    const int64_t offset_ns = (seed % 2 == 0 ? 5 : -5) * kSecond * std::ssize(captures);
    captures.push_back(Simulate(Mesh(seed, {std::move(node), offset_ns, start_ns})).value());
  };
  for (int i = 1; i <= Mesh(seed).workers; ++i) add(fmt::format("worker:{}", i));
  for (int i = 0; i < Mesh(seed).gateways; ++i) add(fmt::format("gateway:g{}", i));
  return captures;
}

uint64_t SeedCount() {
  const char* count = std::getenv("WIRETAPE_SEEDS");
  return count != nullptr ? std::stoull(count) : 4;
}

class HealthyMeshTest : public testing::TestWithParam<uint64_t> {};

TEST_P(HealthyMeshTest, RaisesNoErrorHoweverItIsCaptured) {
  for (const Vantage& vantage :
       {Vantage{}, Vantage{.start_ns = 17 * kSecond}, Vantage{.gap_every = 50},
        Vantage{.node = "worker:2", .start_ns = 9 * kSecond, .gap_every = 500}}) {
    const CheckResult result =
        Check(BuiltInProtocols(), *Simulate(Mesh(GetParam(), vantage)).value()).value();
    EXPECT_THAT(Errors(result), IsEmpty()) << vantage.start_ns << " " << vantage.gap_every;
    EXPECT_GT(result.count(Outcome::kOk), 500);
  }
}

TEST_P(HealthyMeshTest, RaisesNoErrorWhenMergedFromSkewedCaptures) {
  const int64_t start_ns = GetParam() % 4 == 0 ? 15 * kSecond : 0;
  const Survey survey = SurveyInputs(Captures(GetParam(), start_ns)).value();
  Checker checker(BuiltInProtocols());
  uint64_t sent_by_servers = 0;
  ASSERT_TRUE(Merge(Captures(GetParam(), start_ns), survey, [&](const Record& record) {
    checker.Add(record);
    if (record.is_message() && record.from().role != kClientRole)
      sent_by_servers += Hash(record.payload);
    return Status();
  }));
  EXPECT_THAT(Errors(std::move(checker).Finish()), IsEmpty());
  if (start_ns > 0) return;

  // Each message must be there exactly once.
  for (const auto& capture : Captures(GetParam(), 0)) {
    ASSERT_TRUE(ForEachRecord(*capture, [&](const Record& record) {
      if (record.is_message() && record.from().Label() == record.link->captured_at)
        sent_by_servers -= Hash(record.payload);
    }));
  }
  EXPECT_EQ(sent_by_servers, 0);
}

INSTANTIATE_TEST_SUITE_P(Seeds, HealthyMeshTest, testing::Range<uint64_t>(1, SeedCount() + 1));

TEST(BuggyMeshTest, EveryBugIsCaughtByItsRuleAndShrinksToAFewRecords) {
  for (const BugInfo& bug : AllBugs()) {
    const auto minimized = Minimize(
        BuiltInProtocols(), [&] { return Simulate({.bug = bug.bug}); },
        *RuleNamed(BuiltInProtocols(), bug.rule).value(), std::nullopt);
    ASSERT_TRUE(minimized) << bug.name << ": " << minimized.error().message;
    ASSERT_TRUE(*minimized) << bug.name;
    EXPECT_EQ((*minimized)->finding.severity, Severity::kError);
    EXPECT_LE((*minimized)->records.size(), 3) << bug.name;
  }
}

}  // namespace
}  // namespace wiretape::nebula
