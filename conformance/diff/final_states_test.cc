#include "conformance/diff/final_states.h"

#include <gmock/gmock.h>

#include "conformance/diff/java_runs.h"

namespace wiretape::diff {
namespace {

class FinalStatesTest : public TwoRunsTest {
 protected:
  FinalStatesTest() { options_.compares_final_states = true; }
};

TEST_F(FinalStatesTest, HowAnEntityGotThereDoesNotCount) {
  a_.Spawn(1, JavaRun::kZombie, 0);
  a_.Spawn(2, JavaRun::kPig);
  a_.Move(1, 4096);
  a_.Move(1, 4096);
  a_.Seat(2, 1);
  a_.Spawn(3);
  a_.Remove("3");
  b_.Spawn(20, JavaRun::kPig);
  b_.Spawn(10, JavaRun::kZombie, 2);
  b_.Seat(20, 10);
  EXPECT_EQ(Result().verdict(), Verdict::kSame);
  EXPECT_THAT(Result().compared, testing::ElementsAre(2, 2));
}

TEST_F(FinalStatesTest, WhatAnEntityEndsAsDoes) {
  a_.Spawn(1, JavaRun::kZombie, 1);
  a_.Set(1, "{'index':0,'type':'byte','value':0}");
  a_.Spawn(2, JavaRun::kPig);
  b_.Spawn(1, JavaRun::kZombie, 1.25);
  b_.Set(1, "{'index':0,'type':'byte','value':32}");
  EXPECT_THAT(Found(), testing::ElementsAre("field state.metadata[0] x1 at 1/1",
                                            "field state.position[] x1 at 1/1",
                                            "missing-entity state x1 at 2/-"));
  options_.tolerance = 0.25;
  Ignore("metadata[0]");
  EXPECT_THAT(Found(), testing::ElementsAre("missing-entity state x1 at 2/-"));
}

TEST_F(FinalStatesTest, TheDriversSeatIsNotThePassengers) {
  for (JavaRun* run : {&a_, &b_}) {
    for (const int id : {1, 2, 3}) run->Spawn(id, JavaRun::kZombie, id);
  }
  a_.Add("set_passengers", "{'entity_id':1,'passengers':[2,3]}");
  b_.Add("set_passengers", "{'entity_id':1,'passengers':[3,2]}");
  EXPECT_THAT(Found(), testing::ElementsAre("field state.seat x2 at 3/3"));
}

TEST_F(FinalStatesTest, AStateThatMissedMessagesProvesNothing) {
  a_.Spawn(1, JavaRun::kZombie, 1);
  b_.Spawn(1, JavaRun::kZombie, 2);
  b_.Lose();
  EXPECT_EQ(Result().verdict(), Verdict::kInconclusive);
  EXPECT_THAT(Result().not_compared[1], testing::ElementsAre("1 gap in the recording"));
}

TEST_F(FinalStatesTest, AGatewayKeepsItsEntitiesIfTheRecordingCaughtTheLastClose) {
  JavaRun a("nebula", 25);
  JavaRun b("nebula", 25);
  for (JavaRun* run : {&a, &b})
    run->Send("worker:1", "gateway:g", "EntitySpawn",
              "{'net_id':7,'epoch':1,'owner_worker_index':1}");
  b.Event("worker:1", "gateway:g", "close");
  const Comparison result = Compare(TestedProtocols(), *a.Open(), *b.Open(), options_).value();
  EXPECT_EQ(result.verdict(), Verdict::kSame);

  for (JavaRun* run : {&a, &b}) run->Send("worker:2", "gateway:g", "Pong");
  EXPECT_EQ(Compare(TestedProtocols(), *a.Open(), *b.Open(), options_).value().verdict(),
            Verdict::kDifferent);
}

}  // namespace
}  // namespace wiretape::diff
