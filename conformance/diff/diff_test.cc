#include "conformance/diff/diff.h"

#include <gmock/gmock.h>

#include "conformance/diff/java_runs.h"

namespace wiretape::diff {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

using DiffTest = TwoRunsTest;

constexpr std::string_view kHealth = "{'index':9,'type':'float','value':20}";
constexpr std::string_view kAir = "{'index':1,'type':'int','value':300}";

TEST(LatencyTest, APlayerInfoThatSaysNothingElseIsAKeepAlive) {
  const auto found = [](int version, int action, std::string_view fields) {
    JavaRun a("java", version);
    JavaRun b("java", version);
    for (JavaRun* run : {&a, &b}) run->Remove("1");
    b.Add("player_info", fmt::format("{{'action':{},'data':[{{{}}}]}}", action, fields));
    return GroupsOf(Compare(TestedProtocols(), *a.Open(), *b.Open(), {}).value());
  };
  // The action is an enum at first, and later a set of flags.
  const auto is_extra = ElementsAre("extra-message player_info x1 at -/1");
  EXPECT_THAT(found(47, 2, "'ping':7"), IsEmpty());
  EXPECT_THAT(found(47, 1, "'gamemode':1"), is_extra);
  EXPECT_THAT(found(775, 0x10, "'latency':7"), IsEmpty());
  EXPECT_THAT(found(775, 0x04, "'gamemode':1"), is_extra);
  EXPECT_THAT(found(775, 0x14, "'gamemode':1,'latency':7"), is_extra);
}

TEST_F(DiffTest, IdsUuidsKeepAlivesAndInterleavingMakeNoDifference) {
  a_.Spawn(1, JavaRun::kZombie, 5);
  a_.Spawn(2, JavaRun::kZombie, 6);
  a_.Add("keep_alive", "{'keep_alive_id':1}");
  a_.Move(1, 10);
  a_.Move(2, 20);
  a_.Seat(2, 1);
  a_.Remove("1,2");
  b_.Spawn(71, JavaRun::kZombie, 6);
  b_.Move(71, 20);
  b_.Spawn(72, JavaRun::kZombie, 5);
  b_.Seat(71, 72);
  b_.Move(72, 10);
  b_.Remove("71");
  b_.Remove("72");
  EXPECT_THAT(Found(), IsEmpty());
  EXPECT_EQ(Result().verdict(), Verdict::kSame);
}

TEST_F(DiffTest, TheOrderOfOneEntitysMessagesCounts) {
  a_.Spawn(1);
  a_.Move(1, 10);
  a_.Set(1, kHealth);
  b_.Spawn(1);
  b_.Set(1, kHealth);
  b_.Move(1, 10);
  EXPECT_EQ(Result().verdict(), Verdict::kDifferent);
}

TEST_F(DiffTest, AMissingEntityDoesNotShiftTheOthersOfItsKind) {
  for (int i = 1; i <= 100; ++i) {
    a_.Spawn(i, JavaRun::kZombie, i);
    a_.Move(i, 1);
    if (i == 3) continue;
    b_.Spawn(500 - i, JavaRun::kZombie, i);
    b_.Move(500 - i, 1);
  }
  b_.Spawn(7, JavaRun::kPig);
  EXPECT_THAT(Found(), ElementsAre("missing-entity spawn_entity x1 at 4/-",
                                   "extra-entity spawn_entity x1 at -/198"));
}

TEST_F(DiffTest, TwinsAreToldApartByWhatTheyDoLater) {
  for (JavaRun* run : {&a_, &b_}) {
    run->Spawn(1);
    run->Spawn(2);
    for (int i = 0; i < 40; ++i) run->Move(1 + (i % 2), 3);
  }
  a_.Move(1, 99);
  b_.Move(2, 99);
  EXPECT_THAT(Found(), IsEmpty());
}

TEST_F(DiffTest, AReferenceToAnotherEntityIsAChangedField) {
  for (JavaRun* run : {&a_, &b_}) {
    for (const int id : {1, 2, 3}) run->Spawn(id, JavaRun::kZombie, id);
  }
  a_.Seat(1, 2);
  b_.Seat(1, 3);
  EXPECT_THAT(Found(), ElementsAre("field set_passengers.passengers[] x1 at 3/3"));
}

TEST_F(DiffTest, AnIdThatIsUsedAgainIsAnotherEntity) {
  a_.Spawn(1);
  a_.Remove("1");
  a_.Add("spawn_entity", fmt::format("{{'entity_id':1,'object_uuid':'{:032x}','type':100}}", 2));
  b_.Spawn(8);
  b_.Spawn(9, JavaRun::kPig);
  b_.Remove("8");
  EXPECT_THAT(Found(), IsEmpty());
}

TEST_F(DiffTest, AUuidMustStandForTheSameEachTime) {
  for (JavaRun* run : {&a_, &b_}) run->Spawn(run == &a_ ? 1 : 2);
  a_.Add("player_remove", fmt::format("{{'players':['{:032x}']}}", 1));
  b_.Add("player_remove", fmt::format("{{'players':['{:032x}']}}", 3));
  EXPECT_THAT(Found(), ElementsAre("field player_remove.players x1 at 1/1"));
}

TEST_F(DiffTest, AnArrowsOwnerIsAnEntityAndABlocksStateIsANumber) {
  a_.Spawn(1);
  a_.Add("spawn_entity", "{'entity_id':2,'type':6,'object_data':1}");
  a_.Add("spawn_entity", "{'entity_id':3,'type':51,'object_data':700}");
  b_.Spawn(11);
  b_.Add("spawn_entity", "{'entity_id':12,'type':6,'object_data':11}");
  b_.Add("spawn_entity", "{'entity_id':13,'type':51,'object_data':701}");
  EXPECT_THAT(Found(), ElementsAre("field spawn_entity.object_data x1 at 2/2"));
}

TEST_F(DiffTest, ALaneGetsBackIntoStepAfterARunOfMissingMessages) {
  a_.Spawn(1);
  b_.Spawn(1);
  for (int i = 0; i < 400; ++i) {
    a_.Move(1, i);
    if (i < 50 || i >= 250) b_.Move(1, i == 300 ? -1 : i);
  }
  EXPECT_THAT(Found(), ElementsAre("missing-message rel_entity_move x200 at 51/-",
                                   "field rel_entity_move.d_x x1 at 301/101"));
}

TEST_F(DiffTest, MetadataIsComparedByKeyInAnyOrder) {
  a_.Set(1, fmt::format("{},{}", kHealth, kAir));
  b_.Set(1, fmt::format("{},{}", kAir, kHealth));
  a_.Set(1, kHealth);
  b_.Set(1, fmt::format("{},{{'index':0,'type':'byte','value':32}}", kHealth));
  EXPECT_THAT(Found(), ElementsAre("field entity_metadata.metadata[0] x1 at 1/1"));
  const Example example = Result().differences.Groups().at(0).examples.begin()->second;
  EXPECT_FALSE(example.sides[0].value);
  EXPECT_EQ(example.sides[1].value, QuotedJson("{'type':'byte','value':32}"));
}

TEST_F(DiffTest, TheOrderOfTwoEntriesWithOneKeyCounts) {
  const std::string_view other_air = "{'index':1,'type':'int','value':0}";
  a_.Set(1, fmt::format("{},{}", kAir, other_air));
  b_.Set(1, fmt::format("{},{}", other_air, kAir));
  EXPECT_EQ(Result().verdict(), Verdict::kDifferent);
}

TEST_F(DiffTest, IgnoringTakesMessagesFieldsAndKeys) {
  a_.Spawn(1, JavaRun::kZombie, 5);
  a_.Set(1, kAir);
  a_.Set(1, kHealth);
  a_.Add("update_health", "{'food':20}");
  b_.Spawn(1, JavaRun::kZombie, 6);
  b_.Set(1, fmt::format("{},{}", kAir, kHealth));
  for (const char* pattern : {"spawn_entity.x", "metadata[1]", "update_health"}) {
    EXPECT_EQ(Result().verdict(), Verdict::kDifferent) << pattern;
    Ignore(pattern);
  }
  Ignore("helth");
  EXPECT_EQ(Result().verdict(), Verdict::kSame);
  EXPECT_THAT(Result().unmatched_patterns, ElementsAre("helth"));
}

TEST_F(DiffTest, AToleranceCoversFloatsAndQuantitiesButNoOtherInteger) {
  a_.Spawn(1, JavaRun::kZombie, 5);
  a_.Move(1, 10);
  a_.Add("update_health", "{'food':20}");
  b_.Spawn(1, JavaRun::kZombie, 5.5);
  b_.Move(1, 11);
  b_.Add("update_health", "{'food':19}");
  options_.tolerance = 0.49;
  EXPECT_EQ(Found().size(), 3U);
  options_.tolerance = 0.5;
  EXPECT_EQ(Found().size(), 2U);
  options_.tolerance = 1;
  EXPECT_THAT(Found(), ElementsAre("field update_health.food x1 at 2/2"));
}

TEST_F(DiffTest, ChunksMayComeInAnyOrder) {
  for (const int x : {1, 2}) a_.Add("unload_chunk", fmt::format("{{'chunk_x':{}}}", x));
  for (const int x : {2, 1}) b_.Add("unload_chunk", fmt::format("{{'chunk_x':{}}}", x));
  EXPECT_THAT(Found(), IsEmpty());
}

TEST_F(DiffTest, LinksArePairedByWhatTheyCarryAndAMissingOneIsOneDifference) {
  const auto session = [](JavaRun& run, std::string client, int x) {
    run.client = std::move(client);
    run.Spawn(1, JavaRun::kZombie, x);
    run.Move(1, 1);
  };
  session(a_, "client:1", 10);
  session(a_, "client:2", 20);
  session(a_, "client:3", 30);
  session(b_, "client:1", 30);
  session(b_, "client:9", 10);
  EXPECT_THAT(Found(), ElementsAre("missing-link java x1 at 2/-"));
}

TEST_F(DiffTest, OnlyOneSendersMessagesMayBeCompared) {
  for (JavaRun* run : {&a_, &b_}) run->Spawn(1);
  a_.Send("client:c", "server:s", "arm_animation");
  EXPECT_EQ(Result().verdict(), Verdict::kDifferent);
  options_.only_sender = "server";
  EXPECT_EQ(Result().verdict(), Verdict::kSame);
}

TEST_F(DiffTest, ALossExcusesOnlyWhatFollowsItUntilTheLaneAgreesAgain) {
  for (JavaRun* run : {&a_, &b_}) run->Spawn(1);
  for (int i = 0; i < 30; ++i) {
    a_.Move(1, i);
    if (i == 10) {
      b_.Lose();
    } else {
      b_.Move(1, i);
    }
  }
  EXPECT_THAT(Found(), ElementsAre("doubtful missing-message rel_entity_move x1 at 11/-"));
  EXPECT_EQ(Result().verdict(), Verdict::kInconclusive);

  a_.Move(1, 100);
  b_.Move(1, 101);
  EXPECT_EQ(Found().at(0), "field rel_entity_move.d_x x1 at 31/31");
  EXPECT_EQ(Result().verdict(), Verdict::kDifferent);
}

TEST_F(DiffTest, ALossOrNothingAtAllPreventsTheVerdictSame) {
  EXPECT_EQ(Result().verdict(), Verdict::kInconclusive);
  for (JavaRun* run : {&a_, &b_}) run->Spawn(1);
  a_.Lose();
  EXPECT_EQ(Result().verdict(), Verdict::kInconclusive);
  EXPECT_THAT(Result().not_compared[0], ElementsAre("1 gap in the recording"));
}

TEST_F(DiffTest, MessagesWithoutALayoutAreTheSameOnlyIfTheirBytesAre) {
  const auto unknown = [](JavaRun& run, std::string_view hex) {
    run.Line(fmt::format("{{'version':9999,'from':'server:s','to':'client:c','hex':'{}'}}", hex));
  };
  unknown(a_, "0107");
  unknown(b_, "0107");
  EXPECT_EQ(Result().verdict(), Verdict::kSame);
  unknown(a_, "0107");
  unknown(b_, "0108");
  EXPECT_THAT(Found(), ElementsAre("doubtful field unknown.bytes x1 at 1/1"));
}

TEST_F(DiffTest, AMessageThatNoLongerDecodesIsOneDifference) {
  a_.Add("update_health", "{'food':20}");
  b_.Line("{'from':'server:s','to':'client:c','hex':'6841'}");
  EXPECT_THAT(Found(), ElementsAre("field update_health.outcome x1 at 0/0"));
}

TEST_F(DiffTest, CredentialsAreNeitherComparedNorShown) {
  a_.Send("client:c", "server:s", "chat_command", "{'command':'login hunter2'}");
  b_.Send("client:c", "server:s", "chat_command", "{'command':'*****'}");
  EXPECT_EQ(Result().verdict(), Verdict::kSame);
  EXPECT_THAT(Result().not_compared[0], ElementsAre(HasSubstr("credentials, in 1 message")));
}

TEST_F(DiffTest, AnotherVersionIsADifferenceThatCanBeIgnored) {
  JavaRun older("java", 774);
  a_.Move(1, 5);
  older.Move(1, 5);
  const auto found = [&] {
    return GroupsOf(Compare(TestedProtocols(), *a_.Open(), *older.Open(), options_).value());
  };
  EXPECT_EQ(found().size(), 1U);
  Ignore("link.version");
  EXPECT_THAT(found(), IsEmpty());
}

TEST_F(DiffTest, TheLookAheadFollowsARecordingThatHasManyMoreMessages) {
  options_.look_ahead = 100;
  options_.bytes_per_statement = kMiB;
  for (JavaRun* run : {&a_, &b_}) run->Spawn(1);
  for (int i = 0; i < 500; ++i) {
    a_.Move(1, i);
    b_.Move(1, i);
    for (int extra = 0; extra < 5; ++extra) b_.Add("update_health");
  }
  EXPECT_THAT(Found(), ElementsAre("extra-message update_health x2500 at -/2"));
}

TEST_F(DiffTest, EndedEntitiesAreForgottenFreelyAndLiveOnesAtACost) {
  options_ = {
      .look_ahead = 10, .bytes_per_statement = kMiB, .max_entities = 50, .sweep_interval = 7};
  for (int i = 1; i <= 200; ++i) {
    for (JavaRun* run : {&a_, &b_}) {
      run->Spawn(i);
      run->Remove(std::to_string(i));
    }
  }
  EXPECT_EQ(Result().verdict(), Verdict::kSame);
  for (int i = 1; i <= 200; ++i) {
    for (JavaRun* run : {&a_, &b_}) run->Spawn(i);
  }
  EXPECT_THAT(Found(), IsEmpty());
  EXPECT_EQ(Result().verdict(), Verdict::kInconclusive);
}

TEST_F(DiffTest, ALargeHerdIsPairedInAnyOrderWithAToleranceAndWithManyMissing) {
  options_.tolerance = 0.001;
  for (int i = 1; i <= 200; ++i) a_.Spawn(i, JavaRun::kZombie, i);
  for (int i = 200; i > 60; --i) b_.Spawn(1000 + i, JavaRun::kZombie, i + 0.0005);
  EXPECT_THAT(Found(), ElementsAre("missing-entity spawn_entity x60 at 0/-"));
}

TEST_F(DiffTest, TheEndMarginExcusesOnlyWhatIsLeftOverNearTheEnd) {
  const auto add_at = [](JavaRun& run, int second, std::string_view message, int id) {
    run.Send(
        "server:s", run.client, message,
        fmt::format("{{'entity_id':{0},'{1}':{0}}}", id, message == "spawn_entity" ? "x" : "d_x"),
        fmt::format("{{'time_ns':'{}'}}", second * kSecond));
  };
  for (JavaRun* run : {&a_, &b_}) add_at(*run, 1, "spawn_entity", 1);
  add_at(b_, 2, "spawn_entity", 2);
  add_at(b_, 9, "rel_entity_move", 1);
  add_at(b_, 10, "spawn_entity", 3);
  EXPECT_EQ(Result().differences.certain(), 3U);
  options_.end_margin_ns = 2 * kSecond;
  EXPECT_THAT(Found(), ElementsAre("extra-entity spawn_entity x1 at -/1"));
  EXPECT_THAT(Result().not_compared[1], ElementsAre("2 messages left over within the end margin"));
}

TEST_F(DiffTest, TheEndMarginExcusesALateLinkButNothingThatAnIdleRunLacks) {
  options_.end_margin_ns = kSecond;
  for (JavaRun* run : {&a_, &b_}) run->Spawn(1);
  b_.client = "client:late";
  b_.Spawn(2, JavaRun::kPig);
  EXPECT_THAT(Found(), testing::IsEmpty());
  a_.Wait(60 * kSecond);
  a_.Add("keep_alive");
  EXPECT_THAT(Found(), ElementsAre("extra-link java x1 at -/1"));
}

TEST_F(DiffTest, ARivalThatHasItsOwnDoubleTakesNoPartnerAway) {
  for (JavaRun* run : {&a_, &b_}) {
    run->Spawn(5);
    run->Spawn(6);
    run->Move(5, run == &a_ ? 1 : 2);
  }
  EXPECT_THAT(Found(), ElementsAre("field rel_entity_move.d_x x1 at 2/2"));
}

TEST_F(DiffTest, AToleranceCoversThePlacesOfEffects) {
  a_.Add("world_particles", "{'x':1.0}");
  b_.Add("world_particles", "{'x':1.0001}");
  EXPECT_EQ(Result().differences.certain(), 2U);
  options_.tolerance = 0.001;
  EXPECT_THAT(Found(), testing::IsEmpty());
}

TEST_F(DiffTest, AnExtraEntityAfterALossOnItsOwnLinkIsInDoubt) {
  for (JavaRun* run : {&a_, &b_}) run->Spawn(1);
  b_.Lose();
  b_.Spawn(2, JavaRun::kPig);
  EXPECT_THAT(Found(), ElementsAre("doubtful extra-entity spawn_entity x1 at -/2"));
}

TEST_F(DiffTest, OneOfManyTwinsMayChange) {
  for (int i = 1; i <= 50; ++i) {
    for (JavaRun* run : {&a_, &b_}) run->Spawn(i);
    a_.Move(i, 1);
    b_.Move(i, i == 20 ? 2 : 1);
  }
  EXPECT_THAT(Found(), ElementsAre(testing::StartsWith("field rel_entity_move.d_x x1 ")));
}

TEST_F(DiffTest, TheSideOfARespawnOnWhichAnEntityAppearsCounts) {
  a_.Spawn(1);
  a_.Add("respawn");
  b_.Add("respawn");
  b_.Spawn(1);
  EXPECT_THAT(Found(), ElementsAre("field spawn_entity.joins_before x1 at 0/1"));
  Ignore("joins_before");
  EXPECT_THAT(Found(), testing::IsEmpty());
}

TEST_F(DiffTest, TheOrderOfOneChunksMessagesCounts) {
  for (const char* message : {"update_light", "unload_chunk"}) a_.Add(message, "{'chunk_x':3}");
  for (const char* message : {"unload_chunk", "update_light"}) b_.Add(message, "{'chunk_x':3}");
  EXPECT_EQ(Result().verdict(), Verdict::kDifferent);
}

TEST_F(DiffTest, AReusedIdMayBeNamedJustBeforeItsSpawn) {
  for (JavaRun* run : {&a_, &b_}) {
    const int rider = run == &a_ ? 1 : 3;
    run->Spawn(1);
    run->Remove("1");
    run->Spawn(2, JavaRun::kPig);
    run->Seat(2, rider);
    run->Add("spawn_entity", fmt::format("{{'entity_id':{},'type':150}}", rider));
  }
  EXPECT_THAT(Found(), IsEmpty());
}

TEST_F(DiffTest, TheOtherEndsSpawnsStillSayWhichEntityAClientMeans) {
  options_.only_sender = "client";
  for (JavaRun* run : {&a_, &b_}) {
    run->Spawn(1, JavaRun::kZombie, run == &a_ ? 1 : 2);
    run->Spawn(2, JavaRun::kPig);
  }
  a_.Spawn(3);
  for (JavaRun* run : {&a_, &b_}) run->Send("client:c", "server:s", "attack", "{'entity_id':1}");
  EXPECT_THAT(Found(), IsEmpty());
  a_.Send("client:c", "server:s", "attack", "{'entity_id':1}");
  b_.Send("client:c", "server:s", "attack", "{'entity_id':2}");
  EXPECT_EQ(Found().size(), 2U);
}

TEST_F(DiffTest, AKeyThatNoMessageHasIsAnUnmatchedPattern) {
  for (JavaRun* run : {&a_, &b_}) run->Set(1, kHealth);
  Ignore("metadata[health]");
  Ignore("metadata[9].value");
  EXPECT_THAT(Result().unmatched_patterns, ElementsAre("metadata[health]"));
}

TEST(NebulaDiffTest, OrderCountsForOnePlayerAndNotBetweenTwo) {
  const auto verdict = [](std::initializer_list<std::pair<const char*, int>> second) {
    JavaRun a("nebula", 25);
    JavaRun b("nebula", 25);
    const auto send = [](JavaRun& run, const char* message, int client) {
      run.Send("gateway:g", "worker:1", message, fmt::format("{{'client_id':{}}}", client));
    };
    send(a, "SpawnPlayer", 1);
    send(a, "ClientInput", 1);
    send(a, "SpawnPlayer", 2);
    send(a, "DespawnPlayer", 2);
    for (const auto& [message, client] : second) send(b, message, client);
    return Compare(TestedProtocols(), *a.Open(), *b.Open()).value().verdict();
  };
  EXPECT_EQ(
      verdict({{"SpawnPlayer", 8}, {"SpawnPlayer", 7}, {"DespawnPlayer", 8}, {"ClientInput", 7}}),
      Verdict::kSame);
  EXPECT_EQ(
      verdict({{"SpawnPlayer", 7}, {"ClientInput", 7}, {"DespawnPlayer", 8}, {"SpawnPlayer", 8}}),
      Verdict::kDifferent);
}

TEST(BedrockDiffTest, TheTwoIdsOfAnEntityAreKeptApartAndTiedTogether) {
  JavaRun a("bedrock", 975);
  JavaRun b("bedrock", 975);
  const auto pair = [](JavaRun& run, int first_unique, int second_unique) {
    run.Add("AddActor",
            fmt::format("{{'runtime_id':1,'unique_id':{},'actor_type':'pig'}}", first_unique));
    run.Add("AddActor",
            fmt::format("{{'runtime_id':2,'unique_id':{},'actor_type':'cow'}}", second_unique));
    run.Add("SetActorData",
            fmt::format("{{'runtime_id':1,'data':[{{'key':37,'type':'int64','value':{}}}]}}",
                        second_unique));
  };
  pair(a, 2, 1);
  pair(b, -50, -60);
  a.Add("RemoveActor", "{'unique_id':2}");
  b.Add("RemoveActor", "{'unique_id':-50}");
  const auto found = [&] {
    return GroupsOf(Compare(TestedProtocols(), *a.Open(), *b.Open()).value());
  };
  EXPECT_THAT(found(), IsEmpty());
  a.Add("RemoveActor", "{'unique_id':1}");
  b.Add("RemoveActor", "{'unique_id':-50}");
  EXPECT_THAT(found(), UnorderedElementsAre("missing-message RemoveActor x1 at 4/-",
                                            "extra-message RemoveActor x1 at -/4"));
}

}  // namespace
}  // namespace wiretape::diff
