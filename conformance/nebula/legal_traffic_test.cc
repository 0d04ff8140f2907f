// Traffic that only looks wrong. It must pass, without even a warning.

#include <gtest/gtest.h>

#include <algorithm>

#include "conformance/nebula/scenario.h"
#include "core/base/text.h"

namespace wiretape::scenario {
namespace {

void ExpectLegal(const Lines& lines) {
  const CheckResult result = CheckLines(lines);
  EXPECT_EQ(Join(FindingsOf(result)), "");
  EXPECT_EQ(Name(result.verdict()), "pass");
}

TEST(LegalTrafficTest, AWholeHandoverAndBack) {
  ExpectLegal({Hello(kW1, kW2), Hello(kW2, kW1), Spawn(kW1, kGateway, 1), Spawn(kW1, kW2, 1),
               Transfer(kW1, kW2, 2),
               Send(kW1, kGateway, "EntityRedirect", {{"net_id", kShip}, {"new_worker_index", 2}}),
               Spawn(kW2, kW1, 2), Spawn(kW2, kGateway, 2), Transfer(kW2, kW1, 3),
               State(kW1, kGateway, 3).At(60)});
}

TEST(LegalTrafficTest, TheOldOwnersTrafficArrivesLate) {
  ExpectLegal({Transfer(kW1, kW2, 4), Spawn(kW2, kGateway, 4), Vars(kW1, kGateway, 3),
               State(kW1, kGateway, 3)});
}

TEST(LegalTrafficTest, ASequencedMessageTrailsTheTransfer) {
  ExpectLegal({Transfer(kW1, kW2, 4), State(kW1, kW2, 3)});
}

TEST(LegalTrafficTest, AReliableMessageTrailsASequencedOne) {
  ExpectLegal({State(kW1, kGateway, 4), Vars(kW1, kGateway, 3)});
}

TEST(LegalTrafficTest, StateForAnUnknownOrRemovedEntity) {
  ExpectLegal({State(kW1, kGateway, 3), Despawn(kW1, kGateway, 3), State(kW1, kGateway, 3, 2)});
}

TEST(LegalTrafficTest, SequencedTrafficAheadOfHelloAndWelcome) {
  ExpectLegal({Event(kGateway, kW1, "open"), State(kW1, kGateway, 1), Hello(kW1, kGateway),
               Event(kClient, kGateway, "open"), Hello(kClient, kGateway),
               State(kGateway, kClient, 1), Welcome()});
}

TEST(LegalTrafficTest, ADespawnForAnUnknownId) {
  ExpectLegal({Despawn(kW1, kGateway, 3), Despawn(kGateway, kClient, 3)});
}

TEST(LegalTrafficTest, RepeatedSpawns) {
  ExpectLegal({Spawn(kW1, kGateway, 3), Spawn(kW1, kGateway, 3),
               Spawn(kGateway, kClient, 3).With("view_seq", 1), Spawn(kGateway, kClient, 3)});
}

TEST(LegalTrafficTest, ATransferWithNoGhostBeforeIt) { ExpectLegal({Transfer(kW1, kW2, 2)}); }

TEST(LegalTrafficTest, HighSkippedAndRisenEpochs) {
  ExpectLegal({Spawn(kW1, kGateway, 7), State(kW1, kGateway, 12), Vars(kW1, kGateway, 40),
               Transfer(kW1, kW2, 41), Transfer(kW1, kW3, 45)});
}

TEST(LegalTrafficTest, BackInViewAtTheSameOrAHigherEpoch) {
  ExpectLegal({Spawn(kW1, kGateway, 3),
               Send(kW1, kGateway, "EntityForget", {{"net_id", kShip}, {"epoch", 3}}),
               Spawn(kW1, kGateway, 3), Despawn(kW1, kGateway, 3), Spawn(kW1, kGateway, 4)});
}

TEST(LegalTrafficTest, ANewLifeAfterTheCreatorRestarts) {
  ExpectLegal({Hello(kW1, kGateway), Spawn(kW1, kGateway, 5), Hello(kW1, kGateway, 2),
               Spawn(kW1, kGateway, 1)});
}

TEST(LegalTrafficTest, ANewLifeOnAnotherWorkersLink) {
  ExpectLegal({Hello(kW1, kGateway), Spawn(kW2, kGateway, 5), Despawn(kW2, kGateway, 5),
               Hello(kW1, kGateway, 2), Spawn(kW2, kGateway, 2), State(kW2, kGateway, 5),
               State(kW2, kGateway, 2)});
}

TEST(LegalTrafficTest, RequestsToTheFormerOwner) {
  ExpectLegal({Transfer(kW1, kW2, 4),
               Send(kGateway, kW1, "ServerRpc", {{"net_id", kShip}, {"epoch", 3}}),
               Send(kW1, kW2, "ServerRpc", {{"net_id", kShip}, {"epoch", 3}}),
               Send(kW1, kW2, "AuthorityRpc", {{"net_id", kShip}, {"epoch", 2}}),
               Send(kGateway, kW1, "DriveInput", {{"net_id", kShip}, {"client_id", kOther}}),
               Send(kW1, kW2, "ForwardInput", {{"client_id", kMe}})});
}

TEST(LegalTrafficTest, ALowerSessionGeneration) {
  ExpectLegal({Send(kGateway, kW1, "SpawnPlayer", {{"client_id", kMe}, {"generation", 9}}),
               PlayerLeft(kW1)});
}

TEST(LegalTrafficTest, MissingAndRepeatedTicks) {
  Lines lines;
  for (const int tick : {5, 5, 90, 7}) lines.push_back(State(kW1, kGateway, 1, tick));
  ExpectLegal(lines);
}

TEST(LegalTrafficTest, AStartInMidConnection) {
  ExpectLegal(
      {Event(kGateway, kW1, "mid_connection"), Vars(kW1, kGateway, 3), Hello(kW1, kGateway)});
}

TEST(LegalTrafficTest, FillerSectionsForAClient) {
  ExpectLegal({InBatch(Spawn(kGateway, kClient, 1).With("driver_client_id", kMe))});
}

TEST(LegalTrafficTest, ANewerGatewaysTail) {
  ExpectLegal({Spawn(kGateway, kClient, 1).Set("version", 24).Set("tail", "0700000000000000")});
}

TEST(LegalTrafficTest, ChunksForTheirOwnAudiences) {
  ExpectLegal({Welcome(),
               Spawn(kW1, kGateway, 1)
                   .AsMyPawn()
                   .With("audience", Members(kMe))
                   .With("state", Chunk(kForOwner)),
               Spawn(kGateway, kClient, 1).AsMyPawn().With("state", Chunk(kForOwner)),
               Sync(kGateway, kClient, 1).With("chunks", Chunk(kForMembers))});
}

TEST(LegalTrafficTest, TheEmptyChunkThatEndsAMembership) {
  ExpectLegal({Welcome(), Spawn(kW1, kGateway, 1).With("audience", Members(kOther)),
               Spawn(kGateway, kClient, 1),
               Sync(kGateway, kClient, 1).With("chunks", Chunk(kFarewell))});
}

TEST(LegalTrafficTest, AGatewayRelaysAHigherEpochThatItDoesNotKeep) {
  ExpectLegal(
      {Spawn(kGateway, kClient, 3), Vars(kGateway, kClient, 4), Spawn(kGateway, kClient, 3)});
}

TEST(LegalTrafficTest, ACohesionGroupMovesTogether) {
  ExpectLegal({Transfer(kW1, kW2, 2).With("cohesion_group", 9),
               Transfer(kW1, kW2, 5).Of(kCrew).With("cohesion_group", 9)});
}

TEST(LegalTrafficTest, ADepartureThatIsPassedOn) {
  ExpectLegal({PlayerLeft(kW1), Transfer(kW1, kW2, 2).AsMyPawn().WithOuter("session_generation", 4),
               PlayerLeft(kW2), State(kW2, kGateway, 2).At(40)});
}

TEST(LegalTrafficTest, AQueuedMessageLeavesAfterTheTransfer) {
  Lines lines = {Transfer(kW1, kW2, 4), Vars(kW1, kGateway, 3).At(1)};
  for (Line& line : lines) line = line.CapturedAt(kW1).Set("from_address", "10.0.0.1:7101");
  ExpectLegal(lines);
}

TEST(LegalTrafficTest, LinesWithoutEnds) {
  const Line spawn{
      Value::Object({{"message", "EntitySpawn"}, {"fields", Value::Object({{"net_id", 5}})}})};
  ExpectLegal({spawn.With("epoch", 3), spawn.With("epoch", 2)});
}

TEST(LegalTrafficTest, ATransferThatAnOlderVersionCannotRead) {
  const CheckResult result = CheckLines({Transfer(kW1, kW2, 2)});
  EXPECT_EQ(result.verdict(), Verdict::kPass);
  const auto row = std::ranges::find(result.compatibility, 24, &Compatibility::reader);
  ASSERT_NE(row, result.compatibility.end());
  EXPECT_FALSE(row->promised);
  EXPECT_EQ(row->count(Reading::kAgrees), 0);
  EXPECT_EQ(row->count(Reading::kMisreads) + row->count(Reading::kFails), 1);
}

TEST(LegalTrafficTest, TheByteThatVersion30InsertsIsABreakThatNoClientMeets) {
  for (const auto& [writer, reader] : {std::pair{30, 29}, {29, 30}}) {
    const Line state = State(kGateway, kClient, 1)
                           .With("fields", 1)
                           .With("local_position", Value::Array({1.1, 0, 0}));
    const CheckResult result = CheckLines({state.Set("version", writer)});
    EXPECT_EQ(Join(FindingsOf(result)), "");
    const auto row = std::ranges::find(result.compatibility, reader, &Compatibility::reader);
    ASSERT_NE(row, result.compatibility.end());
    EXPECT_FALSE(row->promised);
    EXPECT_EQ(row->count(Reading::kMisreads) + row->count(Reading::kFails), 1);
  }
}

}  // namespace
}  // namespace wiretape::scenario
