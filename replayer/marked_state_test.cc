#include "replayer/marked_state.h"

#include <gtest/gtest.h>

#include "core/testing/toy_protocol.h"
#include "replayer/scripted_replay.h"
#include "replayer/state_model.h"

namespace wiretape {
namespace {

class MarkedStateTest : public testing::Test {
 protected:
  std::string Send(std::string_view message, std::string_view fields = "{}") {
    return replay_.Send("server:s", "client:c", message, fields);
  }

  ScriptedReplay replay_{{.codec = toy::GetCodec()}, 1};
};

TEST_F(MarkedStateTest, AnEntityLivesFromItsSpawnToItsRemoval) {
  EXPECT_EQ(Send("Move", "{'id':7}"), "7 dropped: the entity is unknown");
  EXPECT_EQ(Send("Spawn", "{'id':7}"), "7 applied: created");
  EXPECT_EQ(Send("Move", "{'id':7}"), "7 applied");
  EXPECT_TRUE(replay_.replayer().SnapshotAt("client:c", 7).held);
  EXPECT_EQ(Send("Remove", "{'id':7}"), "7 applied: removed");
  EXPECT_EQ(Send("Remove", "{'id':7}"), "7 dropped: the entity is unknown");
  EXPECT_FALSE(replay_.replayer().SnapshotAt("client:c", 7).held);
}

TEST_F(MarkedStateTest, OnlyTheSubjectOfAMessageIsDecidedOn) {
  Send("Spawn", "{'id':7}");
  EXPECT_EQ(Send("Move", "{'id':7,'target':8}"), "7 applied");
  EXPECT_EQ(Send("Login"), "");
}

TEST_F(MarkedStateTest, TheReceiverAloneHoldsEntitiesAndKeepsThemAfterTheClose) {
  Send("Spawn", "{'id':10}");
  Send("Spawn", "{'id':9}");
  EXPECT_EQ(replay_.Event("server:s", "client:c", "close"), "");
  EXPECT_EQ(replay_.Ids("client:c"), "9 10");
  EXPECT_EQ(replay_.Ids("server:s"), "");
}

TEST(MarkedStateLimitTest, ASpawnBeyondTheLimitIsDroppedAndSaysSo) {
  ScriptedReplay replay({.codec = toy::GetCodec()}, 1,
                        [](const Protocol& protocol, const Endpoint& /*node*/) {
                          return MakeMarkedState(protocol.codec, 2);
                        });
  const auto spawn = [&](std::string_view fields) {
    return replay.Send("server:s", "client:c", "Spawn", fields);
  };
  spawn("{'id':1}");
  EXPECT_EQ(spawn("{'id':2}"), "2 applied: created");
  EXPECT_EQ(spawn("{'id':3}"), "3 dropped: the node is at wiretape's limit of entities");
  EXPECT_EQ(spawn("{'id':2}"), "2 applied: created");
  EXPECT_TRUE(replay.replayer().omissions().has_reached_limit);
}

// The toy protocol, in which a Login also puts the client into a new world.
class JoiningCodec : public Codec {
 public:
  JoiningCodec() : Codec(toy::GetCodec().traits()) {}
  const Catalog* CatalogFor(Context context) const override {
    return toy::GetCodec().CatalogFor(context);
  }
  MessageMark MessageMarkOf(const Message& unit) const override {
    return unit.name() == "Login" ? MessageMark::kJoin : unit.type->mark;
  }
};

TEST(MarkedStateJoinTest, AJoinEndsEveryEntity) {
  const JoiningCodec codec;
  ScriptedReplay replay({.codec = codec}, 1);
  replay.Send("server:s", "client:c", "Spawn", "{'id':1}");
  replay.Send("server:s", "client:c", "Spawn", "{'id':2}");
  EXPECT_EQ(replay.Send("server:s", "client:c", "Login"), "1 applied: removed; 2 applied: removed");
  EXPECT_EQ(replay.Ids("client:c"), "");
}

TEST(StateModelTest, OnlyARoleThatAModelGivesAStateCanBeCertified) {
  const StateModel model{.make_state = [](const Endpoint& node) -> std::unique_ptr<AuthorityState> {
    return node.role == "client" ? MakeMarkedState(toy::GetCodec()) : nullptr;
  }};
  const Protocol modelled{.codec = toy::GetCodec(), .states = &model};
  EXPECT_TRUE(HasTestableState(modelled, "client"));
  EXPECT_FALSE(HasTestableState(modelled, "server"));
  EXPECT_EQ(MakeReferenceState(modelled, {.role = "server"}), nullptr);
  EXPECT_FALSE(HasTestableState({.codec = toy::GetCodec()}, "client"));
}

}  // namespace
}  // namespace wiretape
