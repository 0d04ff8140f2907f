// A restart, a gap or a late start excuses what it could have caused, and no more.

#include <gmock/gmock.h>

#include "conformance/nebula/scenario.h"

namespace wiretape::scenario {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

constexpr double kADay = 86'400;

std::vector<std::string> Found(const Lines& lines) { return FindingsOf(CheckLines(lines)); }
auto Only(const std::string& rule) { return ElementsAre(StartsWith(rule + " ")); }

Line Start() { return Hello(kW1, kGateway, 1); }
Line Restart() { return Hello(kW1, kGateway, 2); }

TEST(RestartTest, AFirstHelloIsNoRestart) {
  EXPECT_THAT(Found({Event(kW1, kGateway, "mid_connection"), Spawn(kW1, kGateway, 3),
                     Hello(kW1, kW2).At(60), Spawn(kW2, kGateway, 3)}),
              Only("epoch/split-brain"));
}

TEST(RestartTest, AFirstHelloAfterALostLinkMayBeOne) {
  EXPECT_THAT(Found({Transfer(kW1, kW2, 2), Event(kW1, kW2, "close"), Hello(kW1, kW2),
                     Transfer(kW1, kW2, 2)}),
              Only("epoch/possible-reuse"));
}

TEST(RestartTest, AWorkerThatIsStillHeardOnAnotherLinkHasNotRestarted) {
  EXPECT_THAT(Found({Transfer(kW1, kW2, 2), Event(kW1, kW3, "close"), Hello(kW1, kW3),
                     Transfer(kW1, kW2, 2)}),
              Only("epoch/duplicate-transfer"));
}

TEST(RestartTest, AGapInPlaceOfTheHelloMayHideOne) {
  EXPECT_THAT(Found({Hello(kW1, kW2), Transfer(kW1, kW2, 2), Event(kW1, kW2, "close"),
                     Event(kW2, kW1, "open"), Event(kW1, kW2, "gap"), Transfer(kW1, kW2, 2)}),
              Only("epoch/possible-reuse"));
}

// Worker 1's ship has left worker 2's sight, which is all that a GhostDespawn says.
Lines AfterAGhostDespawn(const Lines& more) {
  Lines lines = {Spawn(kW1, kGateway, 1), Spawn(kW1, kW2, 1), Despawn(kW1, kW2, 1)};
  lines.insert(lines.end(), more.begin(), more.end());
  return lines;
}

TEST(DespawnTest, ItExcusesNoConflictWhileTheCreatorRuns) {
  EXPECT_THAT(Found(AfterAGhostDespawn({Spawn(kW3, kGateway, 1).At(30)})),
              Only("epoch/split-brain"));
  EXPECT_THAT(Found(AfterAGhostDespawn({Vars(kW3, kGateway, 1)})), Only("epoch/split-brain"));
  EXPECT_THAT(Found(AfterAGhostDespawn({Transfer(kW3, kW2, 2)})),
              Only("epoch/transfer-without-authority"));
  EXPECT_THAT(Found({Spawn(kW1, kGateway, 1), Spawn(kW2, kGateway, 2), Despawn(kW2, kW3, 2),
                     Vars(kW1, kGateway, 1).At(12)}),
              Only("authority/former-holder"));
}

TEST(DespawnTest, OnceTheCreatorIsOutOfSightTheIdMayComeAgain) {
  EXPECT_THAT(Found(AfterAGhostDespawn({Event(kW1, kGateway, "close"), Event(kW1, kW2, "close"),
                                        Spawn(kW3, kGateway, 1).At(30)})),
              IsEmpty());
}

TEST(DespawnTest, ASilentCreatorGetsTimeToShowThatItRestarted) {
  EXPECT_THAT(
      Found(AfterAGhostDespawn({Start(), Spawn(kW3, kGateway, 1).At(30), Restart().At(38)})),
      Only("epoch/possible-reuse"));
}

TEST(DespawnTest, AGatewayHearsOfOneOnlyFromAWorkerThatSentItTheEntity) {
  EXPECT_THAT(Found({Spawn(kW1, kGateway, 1), Despawn(kW2, kGateway, 2)}),
              Only("authority/despawn-without-authority"));
  EXPECT_THAT(
      Found({Spawn(kW1, kGateway, 1), Event(kW2, kGateway, "gap"), Despawn(kW2, kGateway, 2)}),
      IsEmpty());
}

TEST(RestartTest, ASilenceOnALinkThatGoesOnHidesNone) {
  const Line later_id = Vars(kW1, kGateway, 1).Of(kCrew);
  EXPECT_THAT(Found({Start(), Spawn(kW2, kGateway, 3), Restart(), Spawn(kW1, kGateway, 1).Of(kCrew),
                     Vars(kW2, kGateway, 3), later_id.At(5), Spawn(kW3, kGateway, 3).At(30)}),
              Only("epoch/split-brain"));
}

TEST(RestartTest, AStateThatOvertakesTheSpawnOfANewLifeIsNotOfTheOldOne) {
  EXPECT_THAT(Found({Start(), Restart(), Spawn(kW3, kGateway, 2), Despawn(kW3, kGateway, 2),
                     State(kW1, kW2, 1).At(30), Spawn(kW1, kW2, 1), Transfer(kW1, kW2, 2)}),
              IsEmpty());
}

TEST(RestartTest, ACreatorThatPassedTheOldEntityOnMayShowANamesakeAtAnyEpoch) {
  const auto lower_spawn_after = [](const Line& line) {
    return Found({Start(), Restart(), Transfer(kW2, kW1, 9), Spawn(kW1, kGateway, 9), line,
                  Spawn(kW1, kGateway, 4).At(10)});
  };
  EXPECT_THAT(
      lower_spawn_after(Transfer(kW1, kW2, 10)),
      testing::AllOf(testing::Not(IsEmpty()), testing::Each(StartsWith("epoch/possible-reuse"))));
  EXPECT_THAT(lower_spawn_after(Vars(kW1, kGateway, 9)), Only("epoch/backwards"));
}

TEST(RestartTest, AGatewayKeepsItsEpochThroughAnyNumberOfLowerNamesakes) {
  Lines lines = {Spawn(kW2, kGateway, 7)};
  for (int incarnation = 1; incarnation <= 12; ++incarnation) {
    lines.insert(lines.end(), {Event(kW1, kGateway, "open").At(incarnation * 5),
                               Hello(kW1, kGateway, incarnation), Spawn(kW1, kGateway, 1),
                               Event(kW1, kGateway, "close")});
  }
  lines.push_back(Despawn(kGateway, kClient, 7).At(700));
  const CheckResult result = CheckLines(lines);
  EXPECT_THAT(FindingsOf(result), testing::Not(testing::Contains(StartsWith("epoch/invented"))));
  EXPECT_FALSE(result.ledger.has_losses());
}

// Two entities have the ship's id: the old one at worker 2, and the new one at worker 1.
Lines WithANamesake(const Lines& more) {
  Lines lines = {Start(), Spawn(kW2, kGateway, 3), Restart(), Spawn(kW1, kGateway, 1)};
  lines.insert(lines.end(), more.begin(), more.end());
  return lines;
}

TEST(RestartTest, ANamesakeExcusesConflictsOnlyWhileItShowsItself) {
  const auto conflict_at = [](double seconds) {
    return Found(WithANamesake({Vars(kW2, kGateway, 3).At(seconds), Spawn(kW3, kGateway, 3)}));
  };
  EXPECT_THAT(conflict_at(60), Only("epoch/possible-reuse"));
  EXPECT_THAT(conflict_at(kADay), Only("epoch/split-brain"));
}

TEST(RestartTest, NoNamesakeExplainsTwoTransfersAtOnceByOneProcess) {
  EXPECT_THAT(Found(WithANamesake({Transfer(kW2, kW3, 4), Transfer(kW2, kW1, 4)})),
              Only("epoch/duplicate-transfer"));
}

TEST(RestartTest, OneBeforeTheRecordingExcusesNoEntityThatIsFirstSeenADayLater) {
  const auto first_seen_at = [](double seconds) {
    return Found({Event(kW1, kGateway, "mid_connection"), Transfer(kW2, kW3, 3).At(seconds),
                  Transfer(kW2, kW3, 3).At(seconds + 1)});
  };
  EXPECT_THAT(first_seen_at(5), Only("epoch/possible-reuse"));
  EXPECT_THAT(first_seen_at(kADay), Only("epoch/duplicate-transfer"));
}

TEST(RestartTest, ANewLifeMayShowInOneDeliveryClassBeforeTheOther) {
  EXPECT_THAT(Found({Start(), Spawn(kW2, kW3, 3), Restart(), Spawn(kW1, kGateway, 1),
                     Transfer(kW1, kW2, 2), State(kW2, kW3, 2), Spawn(kW2, kW3, 2)}),
              IsEmpty());
}

TEST(RestartTest, TheNewProcessMayPassOnTheOldEntityAndThenMakeItsNamesake) {
  EXPECT_THAT(
      Found({Start(), Restart(), Transfer(kW2, kW1, 5), Transfer(kW1, kW2, 6).CapturedAt(kW1),
             Spawn(kW1, kGateway, 1).CapturedAt(kW1)}),
      Only("epoch/possible-reuse"));
}

TEST(InventedEpochTest, AGatewayMayStillRelayTheLifeBeforeARestart) {
  EXPECT_THAT(Found({Event(kW1, kGateway, "mid_connection"), Event(kW1, kGateway, "close"),
                     Restart(), Spawn(kW1, kGateway, 1), Despawn(kGateway, kClient, 9)}),
              IsEmpty());
}

TEST(LateStartTest, AnOwnerStateThatStraysToAnotherClientIsALeakAndAReconnectIsNot) {
  const auto found_after = [](const std::vector<std::pair<Node, int>>& receivers_and_ticks) {
    const auto state = [](Node client, int tick) {
      return Send(kGateway, client, "OwnerState",
                  {{"net_id", kShip}, {"epoch", 1}, {"tick", tick}, {"owner_client_id", kMe}});
    };
    Lines lines = {state(kClient, 1), state(kClient, 2), state(kClient, 3)};
    for (const auto& [client, tick] : receivers_and_ticks) lines.push_back(state(client, tick));
    return Found(lines);
  };
  EXPECT_THAT(found_after({{"client:d", 3}, {kClient, 4}}), Only("privacy/other-client"));
  EXPECT_THAT(found_after({{"client:d", 5}, {kClient, 4}, {"client:d", 6}}), IsEmpty());
  EXPECT_THAT(found_after({{"client:d", 0}, {kClient, 4}}), IsEmpty());
}

TEST(RedirectTest, TheSenderMustNotGoOnHolding) {
  const Line redirect =
      Send(kW1, kGateway, "EntityRedirect", {{"net_id", kShip}, {"new_worker_index", 3}});
  const Line spawn = Spawn(kW1, kGateway, 1);
  const Line state = Vars(kW1, kGateway, 1);
  EXPECT_THAT(Found({spawn, redirect, state.At(10.5), state.At(12)}),
              Only("authority/wrong-redirect"));
  EXPECT_THAT(Found({spawn, redirect, state.At(0.5), state.Of(kCrew).At(12)}), IsEmpty());
  // It may have had the entity back unseen, at epoch 3.
  EXPECT_THAT(Found({spawn, Spawn(kW2, kGateway, 2), redirect.At(30), Spawn(kW3, kGateway, 4)}),
              IsEmpty());
}

TEST(InventedEpochTest, NamingAnotherOwnerExcusesItOnlyIfThatWorkersLinkIsNotRecorded) {
  const Line spawn = Spawn(kW1, kGateway, 1);
  const Line relayed = Spawn(kGateway, kClient, 9).With("owner_worker_index", 2);
  EXPECT_THAT(Found({spawn, relayed}), IsEmpty());
  EXPECT_THAT(Found({Hello(kW2, kGateway), spawn, relayed}), Only("epoch/invented"));
}

TEST(InventedEpochTest, OneBelowAllThatAreRememberedPreventsAPass) {
  Lines lines;
  for (uint32_t epoch = 10; epoch < 19; ++epoch) lines.push_back(Spawn(kW1, kGateway, epoch));
  lines.push_back(Spawn(kGateway, kClient, 3).With("owner_worker_index", 1));
  EXPECT_EQ(CheckLines(lines).verdict(), Verdict::kInconclusive);
}

TEST(RestartTest, AnEntityBornAfterItIsNotExcused) {
  EXPECT_THAT(Found({Start(), Restart(), Spawn(kW1, kGateway, 1), Transfer(kW1, kW2, 2),
                     Vars(kW3, kGateway, 2)}),
              Only("epoch/split-brain"));
}

TEST(RestartTest, AnEntityFirstSeenSoonAfterItMayBeOlderAndOneFirstSeenADayLaterIsNot) {
  const auto first_seen_at = [](double seconds) {
    return Found(
        {Start(), Restart(), Spawn(kW2, kGateway, 3).At(seconds), Spawn(kW3, kGateway, 3)});
  };
  EXPECT_THAT(first_seen_at(5), Only("epoch/possible-reuse"));
  EXPECT_THAT(first_seen_at(kADay), Only("epoch/split-brain"));
}

TEST(RestartTest, AnEntityThatOutlivedItIsNotExcusedWhatItsOwnHolderDoes) {
  EXPECT_THAT(Found({Start(), Spawn(kW2, kGateway, 2), Restart(), Transfer(kW2, kW3, 3),
                     State(kW2, kGateway, 3)}),
              Only("epoch/split-brain"));
  EXPECT_THAT(Found({Start(), Spawn(kW2, kGateway, 2), Restart(), Transfer(kW2, kW3, 3),
                     Transfer(kW2, kW3, 3)}),
              Only("epoch/duplicate-transfer"));
}

TEST(RestartTest, OnceItsNamesakeIsBornAnyConflictMayBeBetweenTheTwo) {
  EXPECT_THAT(Found({Start(), Spawn(kW2, kGateway, 3), Restart(), Spawn(kW1, kGateway, 1),
                     Transfer(kW1, kW3, 2), Spawn(kW3, kGateway, 3)}),
              Only("epoch/possible-reuse"));
}

TEST(RestartTest, ANewLifeAfterTheOldOnesEndMayTakeTheSameSteps) {
  EXPECT_THAT(Found({Transfer(kW2, kW3, 3), Despawn(kW3, kW2, 3), Spawn(kW1, kGateway, 1),
                     Transfer(kW1, kW2, 2), Transfer(kW2, kW1, 3)}),
              IsEmpty());
}

TEST(GapTest, ItHidesNothingInTheOtherDirectionOrOnAnotherLink) {
  for (const Line& gap : {Event(kGateway, kW2, "gap"), Event(kW2, kW3, "gap")})
    EXPECT_THAT(Found({Spawn(kW2, kGateway, 5), gap, Spawn(kW2, kGateway, 2)}),
                Only("epoch/backwards"));
}

TEST(GapTest, ItHidesNoNewLifeOfAnIdThatItsRunningCreatorHasPassed) {
  const Line later_id = Spawn(kW1, kGateway, 1).Of(kCrew);
  const Line gap = Event(kW2, kGateway, "gap");
  EXPECT_THAT(Found({later_id, Spawn(kW2, kGateway, 5), gap, Spawn(kW2, kGateway, 2)}),
              Only("epoch/backwards"));
  EXPECT_THAT(Found({later_id, Spawn(kW2, kGateway, 5), gap, Spawn(kW2, kGateway, 2).At(5)}),
              Only("epoch/possible-reuse"));
}

TEST(GapTest, OnlyTheHoldersOwnGapCanHideItsTransfer) {
  const auto with_gap = [](Node from, Node to) {
    return Found({Spawn(kW1, kGateway, 3), Event(from, to, "gap"), Spawn(kW2, kW1, 4)});
  };
  EXPECT_THAT(with_gap(kW1, kW2), IsEmpty());
  EXPECT_THAT(with_gap(kW3, kW2), Only("authority/lost-to-ghost-spawn"));
  EXPECT_THAT(with_gap(kGateway, kClient), Only("authority/lost-to-ghost-spawn"));
}

TEST(GapTest, AGapIntoTheGatewayMayHideTheEpochThatItRelays) {
  EXPECT_THAT(
      Found({Spawn(kW1, kGateway, 5), Event(kW2, kGateway, "gap"), Vars(kGateway, kClient, 6)}),
      IsEmpty());
}

TEST(StrangerTest, ItsDespawnDoesNotEndTheLife) {
  EXPECT_THAT(Found({Spawn(kW1, kGateway, 3), Despawn(kW2, kGateway, 3), Spawn(kW3, kGateway, 3)}),
              ElementsAre("authority/despawn-without-authority 0,1", "epoch/split-brain 0,2"));
}

TEST(UncheckedTest, AWorkerWithoutAnIndexPreventsAPass) {
  const CheckResult result =
      CheckLines({Vars(kW1, kGateway, 3).Set("from", "worker:10.0.0.1:7101")});
  EXPECT_EQ(result.verdict(), Verdict::kInconclusive);
  EXPECT_THAT(result.Unchecked(), ElementsAre(HasSubstr("whose index is not known")));
}

TEST(UncheckedTest, SoDoesARecordedMessageAboutAnEntityWhoseEndsHaveNoRoles) {
  const Line bytes_only = Vars(kW1, kGateway, 3).Set("from", ":").Set("to", ":");
  EXPECT_EQ(CheckLines({bytes_only}).verdict(), Verdict::kPass);
  const Line captured = bytes_only.Set("from_address", "10.0.0.1:1");
  EXPECT_EQ(CheckLines({captured}).verdict(), Verdict::kInconclusive);
  const Line hooked = bytes_only.Set("from", ":a").Set("to", ":b");
  EXPECT_EQ(CheckLines({hooked}).verdict(), Verdict::kInconclusive);
}

TEST(UncheckedTest, SoDoesAStateBatchOfAnUnknownVersionWhichIsNoFinding) {
  const CheckResult result =
      CheckLines({Spawn(kW1, kGateway, 1).Set("version", 33), Bytes("0e00").Set("version", 34)});
  EXPECT_THAT(FindingsOf(result), IsEmpty());
  EXPECT_EQ(result.verdict(), Verdict::kInconclusive);
}

TEST(UncheckedTest, SoDoesAnEpochOlderThanThoseRemembered) {
  Lines lines;
  for (uint32_t epoch = 1; epoch <= 9; ++epoch) lines.push_back(Vars(kW1, kGateway, epoch));
  EXPECT_EQ(CheckLines(lines).verdict(), Verdict::kPass);
  lines.push_back(Vars(kW2, kGateway, 1));
  EXPECT_THAT(CheckLines(lines).Unchecked(), ElementsAre(HasSubstr("epochs of one entity")));
}

}  // namespace
}  // namespace wiretape::scenario
