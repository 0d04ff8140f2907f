#include "conformance/report/timeline.h"

#include <gmock/gmock.h>

namespace wiretape {
namespace {

using testing::ElementsAre;

// Adds steps with the record numbers from 0 on.
class Steps {
 public:
  explicit Steps(size_t allowance) : timeline(allowance) {}

  void Add(Step::Weight weight, int count = 1) {
    for (int i = 0; i < count; ++i) {
      timeline.Add({.record = next_, .weight = weight});
      ++next_;
    }
  }

  void Observe(uint32_t node, const EntitySnapshot& snapshot) {
    Step step{.record = next_};
    timeline.Observe(node, snapshot, step);
    timeline.Add(step);
    ++next_;
  }

  std::vector<uint64_t> Kept() {
    timeline.Finish();
    std::vector<uint64_t> records;
    for (const Step& step : timeline.steps()) records.push_back(step.record);
    return records;
  }

  Timeline timeline;

 private:
  uint64_t next_ = 0;
};

TEST(TimelineTest, ACitedStepKeepsTwentyNeighboursOnEachSide) {
  Steps steps(0);
  steps.Add(Step::kRoutine, 25);
  steps.Add(Step::kCited);
  steps.Add(Step::kRoutine, 23);
  const std::vector<uint64_t> kept = steps.Kept();
  ASSERT_EQ(kept.size(), 41);
  EXPECT_EQ(kept.front(), 5);
  EXPECT_EQ(steps.timeline.steps().front().skipped, 5);
  EXPECT_EQ(steps.timeline.skipped_at_the_end(), 3);
}

TEST(TimelineTest, RoutineChangesAndHandoversEachHaveTheirOwnAllowance) {
  Steps steps(1);
  steps.Observe(1, {.held = true});
  steps.Observe(1, {.held = true});
  steps.Observe(1, {.held = true});
  steps.Observe(1, {.held = true, .metadata_changes = 1});
  steps.Observe(1, {.held = true, .authority = true});
  EXPECT_THAT(steps.Kept(), ElementsAre(0, 1, 4));
}

TEST(TimelineTest, WhatSkippedStepsChangedIsShownAtTheNextKeptOne) {
  Steps steps(0);
  steps.Observe(1, {.held = true, .epoch = 4});
  steps.Observe(1, {.held = true, .epoch = 5});
  steps.Observe(2, {.held = true});
  steps.Observe(2, {});
  steps.Add(Step::kNear);
  ASSERT_THAT(steps.Kept(), ElementsAre(4));
  const SnapshotsByNode expected = {{1, {.held = true, .epoch = 5}}};
  EXPECT_EQ(steps.timeline.steps()[0].before, expected);
  EXPECT_TRUE(steps.timeline.IsHeldAt(1));
  EXPECT_FALSE(steps.timeline.IsHeldAt(2));
}

}  // namespace
}  // namespace wiretape
