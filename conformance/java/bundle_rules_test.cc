#include <gtest/gtest.h>

#include "conformance/java/rule_book.h"
#include "conformance/java/test_packets.h"
#include "core/java/codec.h"

namespace wiretape::java::lines {
namespace {

class BundleRulesTest : public testing::Test {
 protected:
  const RuleTester rules_{GetCodec(), kRuleBook, kVersion};
};

TEST_F(BundleRulesTest, ARecordingMayEndInsideABundleOfOneTick) {
  EXPECT_TRUE(rules_.Passes({Login(), Delimiter(), Mob(5), Step(5)}));
  EXPECT_EQ(rules_.Findings({Login(), Mob(5), Delimiter(), Step(5), Step(5)}),
            "wire/bundle-not-closed 2 4");
  EXPECT_TRUE(rules_.Passes({Login(), Delimiter(), AtSecond(4, KeepAlive())}));
  EXPECT_EQ(rules_.Findings({Login(), Delimiter(), AtSecond(5, KeepAlive())}),
            "wire/bundle-not-closed 1 2");
}

TEST_F(BundleRulesTest, AFullBundleMayStillBeOpenAtTheEnd) {
  Lines lines = {Mob(5), Delimiter()};
  lines.insert(lines.end(), 4096, KeepAlive());
  EXPECT_TRUE(rules_.Passes(lines));
}

TEST_F(BundleRulesTest, ABundleThatClosesIsBlamedOnlyForBothAgeAndRepeatedMoves) {
  EXPECT_TRUE(rules_.Passes({Login(), Delimiter(), AtSecond(9, Mob(5)), Delimiter()}));
  EXPECT_TRUE(rules_.Passes({Login(), Mob(5), Delimiter(), Step(5), Step(5), Delimiter()}));
  EXPECT_EQ(
      rules_.Findings({Login(), Mob(5), Delimiter(), Step(5), AtSecond(5, Step(5)), Delimiter()}),
      "wire/bundle-not-closed 2 4");
}

TEST_F(BundleRulesTest, OneBundleIsReportedOnce) {
  EXPECT_EQ(
      rules_.Findings({Login(), Delimiter(), Step(1), AtSecond(5, Step(1)), AtSecond(6, Step(1))}),
      "wire/bundle-not-closed 1 3");
}

TEST_F(BundleRulesTest, NothingIsJudgedBeforeALoginOrBetweenALossAndTheNextLogin) {
  const std::string reconfigure = Packet("start_configuration");
  EXPECT_TRUE(rules_.Passes({Delimiter(), reconfigure}));
  EXPECT_EQ(rules_.Findings({Login(), Gap(), Delimiter(), reconfigure}), "");
  EXPECT_EQ(rules_.Findings({Gap(), Delimiter(), Login(), Delimiter(), reconfigure}),
            "wire/bundle-not-closed 3 4");
}

}  // namespace
}  // namespace wiretape::java::lines
