// The rules against the simulator. WIRETAPE_SEEDS says how many healthy meshes to try, and a tenth
// as many are tried with each bug.

#include <gmock/gmock.h>

#include <array>
#include <map>
#include <utility>

#include "conformance/check/checker.h"
#include "conformance/check/rule_catalog.h"
#include "conformance/reduce/minimize.h"
#include "core/base/hash.h"
#include "protocols/built_in.h"
#include "tools/soak/recordings.h"

namespace wiretape::soak {
namespace {

using nebula::BugInfo;
using nebula::Simulate;
using nebula::SimulationOptions;
using nebula::Vantage;
using ::testing::IsEmpty;

uint64_t SeedCount() {
  const char* count = std::getenv("WIRETAPE_SEEDS");
  return count != nullptr ? std::stoull(count) : 4;
}

// Most meshes have the default version, the newest release's or the newest. A seventh have any.
SimulationOptions MeshInSomeVersion(uint64_t seed, Vantage vantage = {}) {
  constexpr int kVersions = nebula::kNewestVersion - nebula::kOldestVersion + 1;
  const int any = nebula::kOldestVersion + static_cast<int>(seed / 7 % kVersions);
  SimulationOptions mesh = MeshOf(seed, std::move(vantage));
  mesh.version = std::array{25, 28, 33, 25, any, 28, 33}[seed % 7];
  return mesh;
}

class HealthyMeshTest : public testing::TestWithParam<uint64_t> {
 public:
  static void TearDownTestSuite() {
    for (const auto& [rule, count] : Warnings()) fmt::print("warnings: {} {}\n", count, rule);
  }

 protected:
  static void ExpectNoError(RecordSource& recording) {
    const CheckResult result = Check(BuiltInProtocols(), recording).value();
    EXPECT_GT(result.count(Outcome::kOk), 100);
    EXPECT_THAT(result.findings.unchecked(), IsEmpty());
    for (const Finding& finding : result.findings.listed()) {
      EXPECT_EQ(finding.severity, Severity::kWarning)
          << finding.rule->name << " " << finding.entity_name << ", record "
          << finding.records.back() << ": " << finding.message;
    }
    for (const Rule* rule : result.rules) {
      if (const uint64_t count = result.findings.CountOf(*rule); count > 0)
        Warnings()[rule->name] += count;
    }
  }

 private:
  static std::map<std::string_view, uint64_t>& Warnings() {
    static std::map<std::string_view, uint64_t> by_rule;
    return by_rule;
  }
};

TEST_P(HealthyMeshTest, RaisesNoErrorHoweverItIsCaptured) {
  const int64_t start_ns = static_cast<int64_t>(1 + GetParam() % 25) * kSecond;
  const std::vector<std::string> nodes = {"worker:1", "worker:2", "gateway:g0", "gateway:g0",
                                          "client:c0"};
  const std::string& node = nodes[GetParam() / 6 % nodes.size()];
  for (const Vantage& vantage :
       {Vantage{}, Vantage{.start_ns = start_ns}, Vantage{.gap_every = 50}, Vantage{.node = node},
        Vantage{.node = node, .start_ns = start_ns, .gap_every = 500}}) {
    SCOPED_TRACE(fmt::format("at '{}', from {} s, gaps every {}", vantage.node,
                             vantage.start_ns / kSecond, vantage.gap_every));
    ExpectNoError(*Simulate(MeshInSomeVersion(GetParam(), vantage)).value());
  }
}

TEST_P(HealthyMeshTest, RaisesNoErrorWhenMergedFromSkewedCaptures) {
  const SimulationOptions mesh =
      MeshInSomeVersion(GetParam(), {.start_ns = GetParam() % 4 == 0 ? 15 * kSecond : 0});
  std::vector<std::vector<OwnedRecord>> captures;
  for (const auto& capture : ServerCaptures(mesh)) captures.push_back(ReadAll(*capture).value());
  const std::vector<OwnedRecord> merged = Merged([&] {
    std::vector<std::unique_ptr<RecordSource>> sources;
    sources.reserve(captures.size());
    for (const auto& capture : captures) sources.push_back(std::make_unique<VectorSource>(capture));
    return sources;
  });
  VectorSource recording(merged);
  ExpectNoError(recording);
  if (mesh.vantage.start_ns > 0) return;

  // Each message must be there exactly once.
  uint64_t sent_by_servers = 0;
  for (const OwnedRecord& owned : merged) {
    const Record record = owned.view();
    if (record.is_message() && record.from().role != kClientRole)
      sent_by_servers += Hash(record.payload);
  }
  for (const auto& capture : captures) {
    for (const OwnedRecord& owned : capture) {
      const Record record = owned.view();
      if (record.is_message() && record.from().Label() == record.link->captured_at)
        sent_by_servers -= Hash(record.payload);
    }
  }
  EXPECT_EQ(sent_by_servers, 0);
}

INSTANTIATE_TEST_SUITE_P(Seeds, HealthyMeshTest, testing::Range<uint64_t>(1, SeedCount() + 1));

class BuggyMeshTest : public testing::TestWithParam<uint64_t> {
 protected:
  // A seed at which the bug has no chance to strike gives way to another.
  static void ExpectEveryBugToBeAnError(SimulationOptions mesh) {
    constexpr uint64_t kSeedStride = 6000;
    constexpr int kMostTries = 10;
    for (const BugInfo& bug : nebula::AllBugs()) {
      mesh.bug = bug.bug;
      mesh.version = std::max(mesh.version, bug.since);
      Result<CheckResult> result = Fail("not tried");
      for (int tries = 0; tries < kMostTries && !result; ++tries) {
        mesh.seed = GetParam() + tries * kSeedStride;
        result = Check(BuiltInProtocols(), *Simulate(mesh).value());
      }
      ASSERT_TRUE(result) << bug.name << ": " << result.error().message;
      EXPECT_EQ(Name(result->verdict()), "fail") << bug.name << ", seed " << mesh.seed;
    }
  }
};

TEST_P(BuggyMeshTest, EveryBugIsAnErrorAfterALateStart) {
  ExpectEveryBugToBeAnError(MeshInSomeVersion(
      GetParam(), {.start_ns = static_cast<int64_t>(1 + GetParam() % 30) * kSecond}));
}

// A worker restarts about every 20 s, and the bug strikes after 40 s. The culprit may be one of
// them.
TEST_P(BuggyMeshTest, EveryBugIsAnErrorAfterRestarts) {
  SimulationOptions mesh = MeshInSomeVersion(GetParam());
  mesh.duration_ns = 80 * kSecond;
  mesh.culprit = GetParam() % 4 < 2 ? 1 : 2;
  ExpectEveryBugToBeAnError(mesh);
}

INSTANTIATE_TEST_SUITE_P(Seeds, BuggyMeshTest,
                         testing::Range<uint64_t>(1, std::max<uint64_t>(SeedCount() / 10, 2) + 1));

TEST(MinimizedBugTest, EveryBugIsCaughtByItsRuleAndShrinksToAFewRecords) {
  for (const BugInfo& bug : nebula::AllBugs()) {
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
}  // namespace wiretape::soak
