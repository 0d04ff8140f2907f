#include "replayer/replayer.h"

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "core/testing/toy_protocol.h"
#include "replayer/scripted_replay.h"

namespace wiretape {
namespace {

// Writes down each call that it gets.
class LoggingState : public AuthorityState {
 public:
  LoggingState(std::string self, std::vector<std::string>& log)
      : self_(std::move(self)), log_(log) {}

  void Receive(const Exchange& exchange, Decisions& /*decisions*/) override {
    log_.push_back(
        fmt::format("{} gets {} from {}", self_, exchange.message.name(), exchange.peer.name));
  }
  void Send(const Exchange& exchange) override {
    log_.push_back(
        fmt::format("{} sends {} to {}", self_, exchange.message.name(), exchange.peer.name));
  }
  void Disconnect(const Endpoint& peer, Decisions& /*decisions*/) override {
    log_.push_back(fmt::format("{} loses {}", self_, peer.name));
  }
  Value ReportEntity(EntityId /*id*/) const override { return {}; }
  Value ReportSome(EntityFilter /*keeps*/) const override {
    return Value::Object({{"entities", Value::Array()}});
  }

 private:
  std::string self_;
  std::vector<std::string>& log_;
};

using Log = std::vector<std::string>;

class ReplayerTest : public testing::Test {
 protected:
  void Move(std::string_view client = "client:c", std::string_view more = "{}") {
    replay_.Send("server:s", client, "Move", "{'id':7}", more);
  }
  Log TakeLog() { return std::exchange(log_, {}); }

  Log log_;
  ScriptedReplay replay_{{.codec = toy::GetCodec()},
                         1,
                         [this](const Protocol& /*protocol*/,
                                const Endpoint& node) -> std::unique_ptr<AuthorityState> {
                           if (node.name == "stateless") return nullptr;
                           return std::make_unique<LoggingState>(node.name, log_);
                         }};
};

TEST_F(ReplayerTest, TheSenderSeesAMessageBeforeTheReceiver) {
  Move();
  EXPECT_EQ(TakeLog(), (Log{"s sends Move to c", "c gets Move from s"}));
  EXPECT_EQ(replay_.replayer().message()->name(), "Move");
  EXPECT_EQ(replay_.replayer().replayed(), 1U);
}

TEST_F(ReplayerTest, GapsAndMessagesThatDoNotDecodeReachNoState) {
  replay_.Line("{'hex':'0307'}");
  replay_.Line("{'hex':'ee'}");
  replay_.Event("server:s", "client:c", "gap");
  EXPECT_EQ(TakeLog(), Log());
  EXPECT_EQ(replay_.replayer().message(), nullptr);
  EXPECT_EQ(replay_.replayer().replayed(), 0U);
}

TEST_F(ReplayerTest, AMessageCountsOnlyIfAnEndHasAState) {
  replay_.Send("server:stateless", "client:stateless", "Move");
  EXPECT_EQ(replay_.replayer().replayed(), 0U);
  Move("client:stateless");
  EXPECT_EQ(replay_.replayer().replayed(), 1U);
  EXPECT_TRUE(replay_.Report("client:stateless").is_null());
  EXPECT_FALSE(replay_.replayer().SnapshotAt("client:stateless", 7).held);
}

TEST_F(ReplayerTest, ACloseReachesBothEndsOnce) {
  Move();
  TakeLog();
  replay_.Event("server:s", "client:c", "close");
  replay_.Event("server:s", "client:c", "close");
  EXPECT_EQ(TakeLog(), (Log{"s loses c", "c loses s"}));
}

TEST_F(ReplayerTest, ANewLinkEndsTheOldOneWhoseLateMessagesAreThenSkipped) {
  Move("client:c", "{'link':'old'}");
  TakeLog();
  Move("client:c", "{'link':'new'}");
  EXPECT_EQ(TakeLog(), (Log{"s loses c", "c loses s", "s sends Move to c", "c gets Move from s"}));
  Move("client:c", "{'link':'old'}");
  EXPECT_EQ(TakeLog(), Log());
}

TEST_F(ReplayerTest, ALinkWithoutAKeyMayConnectAgainAfterItsClose) {
  Move();
  replay_.Event("server:s", "client:c", "close");
  TakeLog();
  Move();
  EXPECT_EQ(TakeLog(), (Log{"s sends Move to c", "c gets Move from s"}));
}

TEST_F(ReplayerTest, OnlyIdleNodesBeyondTheLimitAreForgotten) {
  const auto visit = [&](const std::string& client) {
    Move(client);
    replay_.Event("server:s", client, "close");
    Move("client:staying");
  };
  Move("client:staying");
  for (size_t i = 0; i < Replayer::kMaxIdleNodes; ++i) visit(fmt::format("client:{}", i));
  EXPECT_FALSE(replay_.Report("client:0").is_null());
  visit("client:last");
  EXPECT_TRUE(replay_.Report("client:0").is_null());
  EXPECT_FALSE(replay_.Report("client:1").is_null());
  EXPECT_FALSE(replay_.Report("client:staying").is_null());
}

std::string DigestAfterSpawning(const std::vector<int>& ids) {
  ScriptedReplay replay({.codec = toy::GetCodec()}, 1);
  for (const int id : ids)
    replay.Send("server:s", "client:c", "Spawn", fmt::format("{{'id':{}}}", id));
  return replay.replayer().Report(
      [](const Link& /*link*/, const Value& /*entity*/) { return false; },
      [](const NodeReport& /*report*/) {});
}

TEST(ReplayerDigestTest, DependsOnTheStatesAndNotOnHowTheyCameAbout) {
  EXPECT_EQ(DigestAfterSpawning({7, 8}).size(), 16U);
  EXPECT_EQ(DigestAfterSpawning({7, 8}), DigestAfterSpawning({8, 7, 8}));
  EXPECT_NE(DigestAfterSpawning({7, 8}), DigestAfterSpawning({7, 9}));
}

TEST(DecisionsTest, AMessageIsDroppedOnlyIfEveryDecisionIsADrop) {
  const Decision dropped{.effect = Effect::kDropped};
  const Decision forwarded{.effect = Effect::kForwarded};
  EXPECT_TRUE(DroppedAll(Decisions{dropped, dropped}));
  EXPECT_FALSE(DroppedAll(Decisions{dropped, forwarded}));
  EXPECT_FALSE(DroppedAll({}));
}

TEST_F(ReplayerTest, WhatIsNotAppliedIsNamedAndMakesTheStatePartial) {
  Move();
  EXPECT_FALSE(replay_.replayer().omissions().is_partial);
  EXPECT_EQ(replay_.replayer().omissions().not_applied, Log());

  replay_.Line("{'from':'server:s','to':'client:c','hex':'04'}");
  replay_.Line("{'from':'server:s','to':'client:c','hex':'63'}");
  replay_.Event("server:s", "client:c", "gap");
  const Omissions omissions = replay_.replayer().omissions();
  EXPECT_TRUE(omissions.is_partial);
  EXPECT_EQ(omissions.not_applied,
            Log({"1 malformed message (record 1)", "1 gap in the recording",
                 "1 message without a known layout, which may concern entities"}));
}

TEST_F(ReplayerTest, ALateStartAndASliceEachGiveAPartialState) {
  Move("client:c", "{'sliced':true}");
  EXPECT_TRUE(replay_.replayer().omissions().is_partial);
  replay_.Event("server:s", "client:d", "mid_connection");
  EXPECT_EQ(replay_.replayer().omissions().not_applied,
            Log({"what came before the recording began", "the records that a slice left out"}));
}

}  // namespace
}  // namespace wiretape
