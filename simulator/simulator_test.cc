// What the simulator promises by itself. tools/soak holds its traffic against the rules.

#include "simulator/simulator.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "core/nebula/codec.h"

namespace wiretape::nebula {
namespace {

using testing::HasSubstr;

SimulationOptions Short() { return {.entities = 30, .duration_ns = 3 * kSecond}; }

std::vector<OwnedRecord> Records(const SimulationOptions& options) {
  return ReadAll(*Simulate(options).value()).value();
}

// Each message as its sender, receiver and bytes.
std::vector<std::string> Messages(const SimulationOptions& options) {
  std::vector<std::string> messages;
  for (const OwnedRecord& owned : Records(options)) {
    const Record record = owned.view();
    if (!record.is_message()) continue;
    messages.push_back(fmt::format("{} {} {}", record.from().Label(), record.to().Label(),
                                   AsText(record.payload)));
  }
  return messages;
}

// The names of the messages of a run, also inside batches. Each must decode with nothing left over.
std::set<std::string_view> NamesIn(const SimulationOptions& options) {
  std::set<std::string_view> names;
  Arena arena;
  for (const OwnedRecord& owned : Records(options)) {
    const Record record = owned.view();
    if (!record.is_message()) continue;
    arena.Reset();
    const Message message = GetCodec().Decode(record.context(), record.payload, arena);
    for (const Message& unit : message.units()) {
      EXPECT_TRUE(unit.outcome == Outcome::kOk && unit.tail.empty()) << record.number;
      names.insert(unit.name());
    }
  }
  return names;
}

TEST(SimulatorTest, TheSeedDecidesTheTraffic) {
  SimulationOptions other = Short();
  other.seed = 2;
  EXPECT_TRUE(Messages(Short()) == Messages(Short()));
  EXPECT_FALSE(Messages(Short()) == Messages(other));
}

TEST(SimulatorTest, ARunHasHandoversAndPlayersAndEveryMessageDecodes) {
  EXPECT_THAT(
      NamesIn({.entities = 30, .duration_ns = 30 * kSecond}),
      testing::IsSupersetOf({"AuthorityTransfer", "GhostSpawn", "SpawnPlayer", "DespawnPlayer"}));
}

TEST(SimulatorTest, ItStopsAtTheNumberOfRecords) {
  const std::vector<OwnedRecord> records = Records({.most_records = 100});
  ASSERT_EQ(records.size(), 100U);
  EXPECT_EQ(records.back().view().number, 99U);
}

TEST(SimulatorTest, AVantageRecordsPartOfTheSameRun) {
  SimulationOptions options = Short();
  options.vantage = {.node = "worker:2", .start_ns = kSecond, .gap_every = 20};
  const std::vector<std::string> everything = Messages(Short());
  const std::set<std::string> all(everything.begin(), everything.end());
  size_t received = 0;
  for (const std::string& message : Messages(options)) {
    // What the node sent may have been lost, or may still be on its way.
    if (message.starts_with("worker:2")) continue;
    ASSERT_TRUE(message.contains(" worker:2 "));
    ASSERT_TRUE(all.contains(message));
    ++received;
  }
  EXPECT_GT(received, 0U);
  EXPECT_EQ(Records(options).front().view().kind, RecordKind::kMidConnection);
}

TEST(SimulatorTest, AVantageMustBeANodeOfTheMesh) {
  EXPECT_TRUE(Simulate({.vantage = {.node = "client:c5"}}));
  EXPECT_THAT(Simulate({.vantage = {.node = "client:c6"}}).error().message,
              HasSubstr("has no node"));
}

TEST(SimulatorTest, ABugChangesOnlyTheSecondHalfOfTheRun) {
  SimulationOptions options = Short();
  options.bug = Bug::kEpochRegression;
  const std::vector<OwnedRecord> healthy = Records(Short());
  const std::vector<OwnedRecord> buggy = Records(options);
  const auto first_change =
      std::ranges::mismatch(healthy, buggy, [](const OwnedRecord& a, const OwnedRecord& b) {
        return std::ranges::equal(a.view().payload, b.view().payload);
      }).in1;
  ASSERT_NE(first_change, healthy.end());
  EXPECT_GE(first_change->view().time_ns - healthy.front().view().time_ns, options.duration_ns / 2);
}

TEST(SimulatorTest, ABugThatHasNoChanceToStrikeIsAnError) {
  // A lone worker hands nothing over.
  const auto source = Simulate({.workers = 1, .duration_ns = kSecond, .bug = Bug::kDoubleTransfer});
  const auto records = ReadAll(*source.value());
  ASSERT_FALSE(records);
  EXPECT_THAT(records.error().message, HasSubstr("no chance to strike"));
}

TEST(SimulatorTest, ABugWaitsForALateRecording) {
  SimulationOptions options = Short();
  options.vantage.start_ns = 2 * kSecond;
  const std::vector<std::string> healthy = Messages(options);
  options.bug = Bug::kEpochRegression;
  const std::vector<std::string> buggy = Messages(options);
  const auto unchanged = std::ranges::mismatch(healthy, buggy).in1 - healthy.begin();
  EXPECT_GT(unchanged, std::ssize(healthy) / 8);
  EXPECT_LT(unchanged, std::ssize(healthy));
}

TEST(SimulatorTest, TheCulpritMustBeAWorkerOfTheMesh) {
  EXPECT_THAT(Simulate({.culprit = 4}).error().message, HasSubstr("only 3 workers"));
}

TEST(SimulatorTest, EveryVersionIsWrittenInItsOwnLayouts) {
  for (int version = kOldestVersion; version <= kNewestVersion; ++version) {
    const auto names = NamesIn({.version = version, .entities = 12, .duration_ns = 2 * kSecond});
    EXPECT_EQ(names.contains("FarEntities"), version >= kWithMarkers) << version;
  }
}

TEST(SimulatorTest, TheNewestVersionHasEveryMessageThatCameAfter25) {
  EXPECT_THAT(
      NamesIn({.version = kNewestVersion, .entities = 15, .duration_ns = 20 * kSecond}),
      testing::IsSupersetOf({"FarEntities", "Portals", "PortalLinks", "PortalWarm",
                             "PortalAdjacency", "PortalHandoff", "FarPoses", "ClientRequest",
                             "ClientRequestRouted", "ClientRequestReply"}));
}

TEST(SimulatorTest, AVersionMustBeKnownAndHaveWhatTheBugLeaks) {
  EXPECT_THAT(Simulate({.version = 34}).error().message, HasSubstr("18 to 33"));
  EXPECT_THAT(Simulate({.version = 21, .bug = Bug::kLeakClaims}).error().message,
              HasSubstr("needs version 22"));
}

}  // namespace
}  // namespace wiretape::nebula
