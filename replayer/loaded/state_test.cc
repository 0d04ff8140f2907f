#include "replayer/loaded/state.h"

#include <gmock/gmock.h>

#include "core/loaded/test_schema.h"
#include "core/testing/script.h"
#include "core/testing/vectors.h"

namespace wiretape::loaded {
namespace {

class LoadedStateTest : public testing::Test {
 protected:
  // Returns the reason for what zone:a does with it.
  std::string_view Receive(std::string_view message, std::string_view fields,
                           const Endpoint& peer = {"zone", "b"}) {
    Decisions decisions;
    const Context context{1, peer.role == "client"};
    state_->Receive({peer, Make(context, message, fields), context}, decisions);
    return decisions.empty() ? "no decision" : decisions.front().reason;
  }

  void Send(std::string_view message, std::string_view fields) {
    state_->Send({{"zone", "b"}, Make({1}, message, fields), {1}});
  }

  EntitySnapshot Snapshot() const { return state_->SnapshotOf(7); }
  Value Report() const { return state_->ReportEntity(7); }

 private:
  Message Make(Context context, std::string_view message, std::string_view fields) {
    const Value content = Value::Object({{"message", message}, {"fields", QuotedJson(fields)}});
    return codec_->Decode(context, arena_.Copy(codec_->EncodeFields(context, content).value()),
                          arena_);
  }

  Arena arena_;
  std::unique_ptr<LoadedCodec> codec_ = GameCodec(kMeshSchema);
  std::unique_ptr<AuthorityState> state_ = MakeState(*codec_, {"zone", "a"});
};

TEST_F(LoadedStateTest, AStaleMessageIsDroppedAndChangesNothing) {
  EXPECT_EQ(Receive("spawn", "{'id':7,'epoch':5,'hp':9}"), "created");
  EXPECT_EQ(Receive("move", "{'entries':[{'id':7,'epoch':6,'x':1}]}"), "");
  EXPECT_EQ(Receive("move", "{'entries':[{'id':7,'epoch':5,'x':2}]}"), "its epoch is stale");
  EXPECT_EQ(Receive("remove", "{'id':7,'epoch':5}"), "its epoch is stale");
  EXPECT_EQ(
      Differs(QuotedJson("{'epoch':6,'fields':{'hp':9,'x':1}}"), Report(), Members::kExpected), "");
}

TEST_F(LoadedStateTest, OnlyASpawnOrATransferCreates) {
  EXPECT_EQ(Receive("move", "{'entries':[{'id':7,'epoch':1}]}"), "the entity is unknown");
  EXPECT_EQ(Receive("handover", "{'id':7,'epoch':2}"), "created");
  EXPECT_EQ(Receive("remove", "{'id':7,'epoch':2}"), "removed");
  EXPECT_FALSE(Snapshot().held);
}

TEST_F(LoadedStateTest, AuthorityGoesWithTransfersAndOwners) {
  Send("spawn", "{'id':7,'epoch':1}");
  EXPECT_TRUE(Snapshot().authority);
  Send("handover", "{'id':7,'epoch':2}");
  EXPECT_FALSE(Snapshot().authority);
  Receive("handover", "{'id':7,'epoch':3}");
  EXPECT_TRUE(Snapshot().authority);
  Receive("ghost", "{'id':7,'epoch':4,'owner':'c'}");
  EXPECT_FALSE(Snapshot().authority);
}

TEST_F(LoadedStateTest, AClientOnlyAsks) {
  EXPECT_EQ(Receive("attack", "{'target':7}", {"client", "c"}), "no decision");
}

}  // namespace
}  // namespace wiretape::loaded
