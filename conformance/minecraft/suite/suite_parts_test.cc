#include "conformance/minecraft/suite/suite_parts.h"

#include <gmock/gmock.h>

#include "conformance/suite/built_suite.h"
#include "core/bedrock/codec.h"
#include "core/beta/codec.h"
#include "core/java/codec.h"
#include "replayer/bedrock/state.h"
#include "replayer/beta/state.h"
#include "replayer/java/state.h"

namespace wiretape::minecraft {
namespace {

using testing::IsEmpty;

BuiltSuite SuiteFor(const Protocol& protocol, int version, std::vector<std::string> messages = {}) {
  return {protocol,
          {.protocol = std::string(protocol.name()),
           .versions = {version},
           .operations = {Operation::kDecode, Operation::kRoundTrip, Operation::kEncode},
           .messages = std::move(messages),
           .roles = {"client"}}};
}

Protocol Java() {
  return {.codec = java::GetCodec(), .states = &java::kStateModel, .suite = &kJavaSuitePart};
}

TEST(MinecraftSuiteTest, OurOwnImplementationPassesBedrock) {
  const int version = bedrock::GetCodec().traits().reference_version;
  const BuiltSuite suite = SuiteFor(
      {.codec = bedrock::GetCodec(), .states = &bedrock::kStateModel, .suite = &kBedrockSuitePart},
      version);
  EXPECT_EQ(suite.LevelOf(fmt::format("state/bedrock/{}/client/riding", version)), "required");
  EXPECT_THAT(suite.OurOwnFailures(), IsEmpty());
}

TEST(MinecraftSuiteTest, OurOwnImplementationPassesBeta) {
  const BuiltSuite suite = SuiteFor(
      {.codec = beta::GetCodec(), .states = &beta::kStateModel, .suite = &kBetaSuitePart}, 14);
  EXPECT_EQ(suite.LevelOf("state/beta/14/client/minecart-ride"), "required");
  EXPECT_THAT(suite.OurOwnFailures(), IsEmpty());
}

TEST(MinecraftSuiteTest, OurOwnImplementationPassesJava) {
  const BuiltSuite suite = SuiteFor(Java(), 769);
  EXPECT_EQ(suite.LevelOf("state/java/769/client/riding"), "required");
  EXPECT_THAT(suite.OurOwnFailures(), IsEmpty());
}

TEST(MinecraftSuiteTest, OnlyValuesThatTheGameTakesAreRequired) {
  const BuiltSuite suite = SuiteFor(Java(), 769, {"rel_entity_move"});
  EXPECT_EQ(suite.LevelOf("generated/java/769/rel_entity_move/varied-15/decode"), "required");
  EXPECT_EQ(suite.LevelOf("generated/java/769/rel_entity_move/random-0/decode"), "recommended");
  EXPECT_EQ(suite.LevelOf("generated/java/769/spawn_entity/varied-0/decode"), "absent");
}

TEST(MinecraftSuiteTest, ALayoutOnTrustIsAskedAboutOnlyIfClaimedAndIsNeverRequired) {
  const std::string name = "generated/java/769/update_time/play-server-branch-0/decode";
  EXPECT_EQ(SuiteFor(Java(), 769, {"update_time"}).LevelOf(name), "recommended");
  EXPECT_EQ(SuiteFor(Java(), 769).LevelOf(name), "absent");
}

TEST(MinecraftSuiteTest, BehaviourThatWasNotCheckedInAVersionIsOnlyRecommended) {
  const BuiltSuite suite = SuiteFor(Java(), 47, {"attach_entity"});
  EXPECT_EQ(suite.LevelOf("state/java/47/client/riding"), "recommended");
  EXPECT_THAT(suite.OurOwnFailures(), IsEmpty());
}

TEST(MinecraftSuiteTest, EachVarintIsRequiredToBeSpeltRightlyWithItsTopBitSet) {
  const Capability encoding{.protocol = "bedrock",
                            .versions = {975},
                            .operations = {Operation::kEncode},
                            .messages = {"ChangeDimension"}};
  const BuiltSuite suite({.codec = bedrock::GetCodec(), .suite = &kBedrockSuitePart}, encoding);
  const Case* test = suite.Find("generated/bedrock/975/ChangeDimension/wide-dimension-0/encode");
  ASSERT_NE(test, nullptr);
  EXPECT_EQ(test->grade.level, Level::kRequired);
  EXPECT_THAT(ToHex(test->steps[0].expect.bytes[0]), testing::StartsWith("3dffffffff0f"));
}

}  // namespace
}  // namespace wiretape::minecraft
