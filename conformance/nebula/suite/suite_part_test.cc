#include "conformance/nebula/suite/suite_part.h"

#include <gmock/gmock.h>

#include "conformance/suite/built_suite.h"
#include "core/nebula/codec.h"
#include "replayer/nebula/states.h"

namespace wiretape::nebula {
namespace {

BuiltSuite SuiteFor(const Capability& capability) {
  return {{.codec = GetCodec(), .states = &kStateModel, .suite = &kSuitePart}, capability};
}

const BuiltSuite& WholeSuite() {
  static const BuiltSuite kSuite =
      SuiteFor({.protocol = "nebula",
                .versions = {25},
                .operations = {Operation::kDecode, Operation::kRoundTrip, Operation::kEncode},
                .roles = {"worker", "gateway", "client"}});
  return kSuite;
}

// What the case expects of its last event. After that comes only a request for the state.
std::optional<bool> Drops(const std::string& name) {
  const Case* test = WholeSuite().Find("state/nebula/25/" + name);
  if (test == nullptr) return std::nullopt;
  return test->steps[test->steps.size() - 2].expect.dropped;
}

TEST(NebulaSuiteTest, OurOwnImplementationPassesEveryCase) {
  EXPECT_GT(WholeSuite().cases().size(), 1000);
  EXPECT_THAT(WholeSuite().OurOwnFailures(), testing::IsEmpty());
}

TEST(NebulaSuiteTest, AnEqualEpochIsAcceptedExceptByTheAuthority) {
  EXPECT_EQ(Drops("worker/ghost/AuthorityTransfer/lower-epoch"), true);
  EXPECT_EQ(Drops("worker/ghost/AuthorityTransfer/equal-epoch"), false);
  EXPECT_EQ(Drops("worker/authority/AuthorityTransfer/equal-epoch"), true);
  EXPECT_EQ(Drops("worker/authority/AuthorityTransfer/higher-epoch"), false);
}

TEST(NebulaSuiteTest, AGatewayHearsOnlyTheOwnerExceptInASpawn) {
  EXPECT_EQ(Drops("gateway/other-worker/EntityVars/higher-epoch"), true);
  EXPECT_EQ(Drops("gateway/redirected/EntityVars/higher-epoch"), false);
  EXPECT_EQ(Drops("gateway/other-worker/EntitySpawn/equal-epoch"), false);
}

TEST(NebulaSuiteTest, AClientDropsARepeatedTickAndAnOldView) {
  EXPECT_EQ(Drops("client/tick-50-after-50"), true);
  EXPECT_EQ(Drops("client/tick-51-after-50"), false);
  EXPECT_EQ(Drops("client/despawn-of-view-1"), true);
  EXPECT_EQ(Drops("client/despawn-of-view-2"), false);
}

TEST(NebulaSuiteTest, AnotherVersionsBytesAreRequiredOnlyWhereToleranceIsPromised) {
  EXPECT_EQ(WholeSuite().LevelOf("compat/nebula/25/EntitySpawn/from-25/core+maps+driver/decode"),
            "required");
  EXPECT_EQ(WholeSuite().LevelOf("compat/nebula/25/AuthorityTransfer/from-25/core/decode"),
            "required");
  EXPECT_EQ(WholeSuite().LevelOf("compat/nebula/25/AuthorityTransfer/from-24/core/decode"),
            "recommended");
}

TEST(NebulaSuiteTest, AnOldVersionIsNotHeldToLaterFixesOrMessages) {
  const BuiltSuite suite = SuiteFor({.protocol = "nebula", .versions = {20}, .roles = {"worker"}});
  EXPECT_EQ(WholeSuite().LevelOf("state/nebula/25/worker/NEB-309/relink-keeps-a-release"),
            "required");
  EXPECT_EQ(suite.LevelOf("state/nebula/20/worker/NEB-309/relink-keeps-a-release"), "recommended");
  EXPECT_EQ(suite.LevelOf("state/nebula/20/worker/ghost/GhostVars/equal-epoch"), "required");
  EXPECT_EQ(suite.LevelOf("state/nebula/20/worker/ghost/GhostMaps/equal-epoch"), "absent");
  EXPECT_EQ(suite.LevelOf("state/nebula/20/client/tick-50-after-50"), "absent");
}

TEST(NebulaSuiteTest, WhatNebulaItselfAltersIsNotRequired) {
  for (const char* name : {"compat/nebula/25/Hello/unknown-tail/round_trip",
                           "generated/nebula/25/ContainerOwnership/boundary-0/decode",
                           "generated/nebula/25/ContainerOwnership/boundary-5/round_trip",
                           "generated/nebula/25/ContainerOwnership/random-3/encode"}) {
    EXPECT_EQ(WholeSuite().LevelOf(name), "recommended") << name;
    EXPECT_EQ(WholeSuite().Find(name)->grade.own_result, OwnResult::kFails) << name;
  }
  EXPECT_EQ(WholeSuite().LevelOf("compat/nebula/25/Hello/unknown-tail/decode"), "required");
  EXPECT_EQ(WholeSuite().LevelOf("generated/nebula/25/ContainerOwnership/kept-0/encode"),
            "required");
}

TEST(NebulaSuiteTest, ClaimsOfOneNameMayBeKeptOrMerged) {
  const Case& test =
      *WholeSuite().Find("vector/nebula/25/EntitySpawn/spawn/claims-duplicate-name/decode");
  EXPECT_EQ(test.steps[0].expect.content["fields"]["owner_claims"].size(), 3);
  EXPECT_EQ(test.steps[0].expect.other_content["fields"]["owner_claims"],
            JsonLiteral("[['a','3'],['b','2']]"));
}

TEST(NebulaSuiteTest, EveryRecommendedCaseHasAReason) {
  for (const Case& test : WholeSuite().cases())
    EXPECT_EQ(test.grade.reason.empty(), test.grade.level == Level::kRequired) << test.name;
}

TEST(NebulaSuiteTest, OfTheLaterVersionsOnlyWhatIsConfirmedAndPromisedIsRequired) {
  const BuiltSuite suite = SuiteFor(
      {.protocol = "nebula",
       .versions = {28, 29, 33},
       .operations = {Operation::kDecode, Operation::kRoundTrip, Operation::kEncode},
       .messages = {"WorldState", "OwnerState", "ContainerOwnership", "InstanceReady",
                    "FarEntities", "Portals", "PortalAdjacency", "FarPoses", "ClientRequestRouted"},
       .roles = {"client"}});
  EXPECT_THAT(suite.OurOwnFailures(), testing::IsEmpty());
  for (const char* name : {"vector/nebula/28/Portals/Portals/1/encode",
                           "vector/nebula/28/FarEntities/FarEntities/28/mixed/decode",
                           "vector/nebula/28/InstanceReady/InstanceReady/28/1/decode",
                           "compat/nebula/28/OwnerState/from-29/random-0/decode"}) {
    EXPECT_EQ(suite.LevelOf(name), "required") << name;
  }
  for (const char* name : {"vector/nebula/33/FarPoses/FarPoses/limits/decode",
                           "vector/nebula/33/ClientRequestRouted/ClientRequestRouted/1/decode",
                           "compat/nebula/28/InstanceReady/unknown-tail/decode",
                           "compat/nebula/29/WorldState/from-30/random-0/decode",
                           "state/nebula/33/client/marker/offsets-do-not-add-up"}) {
    EXPECT_EQ(suite.LevelOf(name), "recommended") << name;
  }
}

}  // namespace
}  // namespace wiretape::nebula
