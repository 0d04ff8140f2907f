#include "conformance/check/findings.h"

#include <gmock/gmock.h>

#include "conformance/check/toy_rules.h"
#include "core/testing/toy_protocol.h"

namespace wiretape {
namespace {

class FindingGroupsTest : public testing::Test {
 protected:
  void Report(std::string_view message, const Rule& rule = toy::kNotSpawned) {
    findings_.Report(toy::GetCodec(), rule, std::nullopt, {0}, "{}", message);
  }

  std::vector<uint64_t> Counts() const {
    std::vector<uint64_t> counts;
    for (const FindingGroup& group : findings_.groups()) counts.push_back(group.count);
    return counts;
  }

  Findings findings_{RulePolicy()};
};

TEST_F(FindingGroupsTest, NumbersQuotationsAndClientsMakeNoNewCause) {
  Report(R"(worker:1 sends client:10.0.0.1:5 "ab" at epoch 2, in items[3] of 0a1f)");
  Report(R"(worker:1 sends client:Ann "c d" at epoch -70, in items[41] of ff07)");
  EXPECT_THAT(Counts(), testing::ElementsAre(2));
}

TEST_F(FindingGroupsTest, AnotherCulpritFieldTypeOrRuleIsAnotherCause) {
  Report("worker:1 sends baby as i32");
  Report("worker:2 sends baby as i32");
  Report("worker:1 sends health as i32");
  Report("worker:1 sends baby as i64");
  Report("worker:1 sends baby as i32", kMalformed);
  EXPECT_THAT(Counts(), testing::ElementsAre(1, 1, 1, 1, 1));
}

TEST_F(FindingGroupsTest, ACauseThatComesAfterTheListIsFullStillHasExamples) {
  for (int i = 0; i < 150; ++i) Report("early");
  for (int i = 0; i < 5; ++i) Report("late");
  EXPECT_THAT(Counts(), testing::ElementsAre(150, 5));
  EXPECT_EQ(findings_.listed().size(), 100);
  EXPECT_EQ(findings_.groups().back().examples.size(), 3);
}

TEST_F(FindingGroupsTest, CausesBeyondTheLimitShareOneGroup) {
  for (size_t i = 0; i < Findings::kMaxCauses + 7; ++i) Report(fmt::format("field_{}", i));
  Report("field_0");
  ASSERT_EQ(Counts().size(), Findings::kMaxCauses + 1);
  EXPECT_EQ(Counts().front(), 2);
  EXPECT_EQ(Counts().back(), 7);
  EXPECT_TRUE(findings_.groups().back().has_mixed_causes);
}

}  // namespace
}  // namespace wiretape
