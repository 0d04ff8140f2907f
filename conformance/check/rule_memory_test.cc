#include "conformance/check/rule_memory.h"

#include <gmock/gmock.h>

namespace wiretape {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

// Each value says whether its entity has ended.
class RuleMemoryTest : public testing::Test {
 protected:
  void Add(int first, int last, bool has_ended) {
    for (int key = first; key <= last; ++key) memory_[key] = has_ended;
  }

  Findings findings_{{}};
  RuleMemory<int, bool> memory_{findings_, "things", 10,
                                [](int /*key*/, bool has_ended) { return has_ended; }};
};

TEST_F(RuleMemoryTest, WhatHasEndedGoesFirstAndCostsNothing) {
  Add(1, 10, /*has_ended=*/false);
  Add(11, 1000, /*has_ended=*/true);
  for (int key = 1; key <= 10; ++key) EXPECT_NE(memory_.Find(key), nullptr) << key;
  EXPECT_EQ(memory_.Find(11), nullptr);
  EXPECT_THAT(findings_.unchecked(), IsEmpty());
}

TEST_F(RuleMemoryTest, ForgettingCostsNothingUntilTheKeyIsNeeded) {
  Add(1, 1000, /*has_ended=*/false);
  EXPECT_NE(memory_.Find(991), nullptr);
  EXPECT_EQ(memory_.Find(2000), nullptr);
  EXPECT_EQ(memory_.Peek(1), nullptr);
  EXPECT_THAT(findings_.unchecked(), IsEmpty());

  EXPECT_EQ(memory_.Find(1), nullptr);
  EXPECT_THAT(findings_.unchecked(),
              ElementsAre("things, over the limit of 10, which the rules had to forget"));
}

TEST_F(RuleMemoryTest, AddingAForgottenKeyAgainIsNeedingIt) {
  Add(1, 100, /*has_ended=*/false);
  Add(1, 1, /*has_ended=*/false);
  EXPECT_EQ(findings_.unchecked().size(), 1);
}

TEST_F(RuleMemoryTest, EveryLiveKeyIsEitherKeptOrKnownToBeForgotten) {
  Add(1, 500, /*has_ended=*/false);
  int kept = 0;
  for (int key = 1; key <= 500; ++key) {
    EXPECT_NE(memory_.Peek(key) != nullptr, memory_.WasForgotten(key)) << key;
    if (memory_.Peek(key) != nullptr) ++kept;
  }
  EXPECT_LE(kept, 20);
}

TEST_F(RuleMemoryTest, FarBelowItsCapacityItKeepsOnlyTheLatestThatHaveEnded) {
  RuleMemory<int, bool> memory(findings_, "things", 1'000'000,
                               [](int /*key*/, bool has_ended) { return has_ended; });
  for (int key = 0; key < 30'000; ++key) memory[key] = key > 0;
  EXPECT_NE(memory.Find(0), nullptr);
  EXPECT_EQ(memory.Find(1), nullptr);
  EXPECT_NE(memory.Find(25'000), nullptr);
  EXPECT_TRUE(memory.MayHaveDropped(1));
  EXPECT_FALSE(memory.MayHaveDropped(0));
  EXPECT_THAT(findings_.left_alone(), testing::SizeIs(1));
  EXPECT_THAT(findings_.unchecked(), IsEmpty());
}

}  // namespace
}  // namespace wiretape
