#include "conformance/loaded/suite_part.h"

#include <gmock/gmock.h>

#include "conformance/suite/runner.h"
#include "conformance/suite/suite.h"
#include "core/loaded/test_schema.h"
#include "replayer/loaded/state.h"
#include "replayer/testee/testee.h"

namespace wiretape::loaded {
namespace {

// The names of the cases, all of which the built-in implementation must pass.
Result<std::vector<std::string>> PassedCases(std::string_view schema) {
  const auto codec = GameCodec(schema);
  const ProtocolList protocols{{.codec = *codec, .states = &kStateModel, .suite = &kSuitePart}};
  const auto testee = InProcessTestee(protocols, BuiltInImplementation(protocols)).value();
  const Result<std::vector<Case>> cases = BuildSuite(protocols, testee->scope(), 1);
  if (!cases) return Forward(cases);
  const Run run = RunCases(*cases, *testee, [](size_t /*done*/) {});
  std::vector<std::string> names;
  for (size_t i = 0; i < cases->size(); ++i) {
    names.push_back((*cases)[i].name);
    EXPECT_EQ(run.results[i].status, CaseResult::kPassed) << names.back() << run.results[i].why;
  }
  return names;
}

TEST(LoadedSuiteTest, MarksGiveCasesAboutEpochs) {
  EXPECT_THAT(
      PassedCases(kMeshSchema).value(),
      testing::IsSupersetOf({"state/game/1/client/from-zone/move-at-lower-epoch",
                             "state/game/1/client/from-zone/move-of-a-stale-entity-and-another",
                             "state/game/1/client/from-zone/ids-that-nearly-agree",
                             "state/game/1/gateway/from-zone/remove-at-epoch-0x8000000100000001",
                             "state/game/1/zone/from-zone/hands-over-by-handover",
                             "generated/game/1/attack/client-sample-0/encode",
                             "refuse/game/1/spawn/sample-0-cut/decode"}));
}

TEST(LoadedSuiteTest, AnOlderWritersMessageIsNotAskedToBeEncoded) {
  const std::vector<std::string> names = PassedCases(R"(
    versions 1 2
    compatible 1 2
    message m id 1 { a: quantized(u16, -3, 7), section since 2 { b: u8 } })")
                                             .value();
  EXPECT_THAT(names, testing::IsSupersetOf({"compat/game/2/m/from-version-1-0/decode",
                                            "compat/game/1/m/from-version-2-0/round_trip",
                                            "compat/game/2/m/unknown-tail/decode"}));
  EXPECT_THAT(names, testing::Not(testing::Contains("compat/game/2/m/from-version-1-0/encode")));
}

TEST(LoadedSuiteTest, AWrongHeaderMustBeRefused) {
  EXPECT_THAT(
      PassedCases("header { magic: const \"SK\", type: u8 @id }\nmessage m id 1 {}").value(),
      testing::Contains("refuse/game/1/m/wrong-byte-1/decode"));
}

TEST(LoadedSuiteTest, AMessageWithoutCasesIsNotPassedOver) {
  EXPECT_THAT(PassedCases(R"(message m id 1 { a: invalid "never" })").error().message,
              testing::HasSubstr("no valid m of game 1"));
}

}  // namespace
}  // namespace wiretape::loaded
