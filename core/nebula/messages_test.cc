// What code reads from Nebula's messages beyond their fields.

#include <gmock/gmock.h>

#include "core/nebula/blobs.h"
#include "core/nebula/codec.h"
#include "core/nebula/delivery.h"
#include "core/nebula/entity_epoch.h"

namespace wiretape::nebula {
namespace {

class MessagesTest : public testing::Test {
 protected:
  template <typename Body>
  Message Send(Id id, const Body& body) {
    ByteWriter out;
    Encode(id, body, out);
    return GetCodec().Decode({kReferenceVersion}, arena_.Copy(out.bytes()), arena_);
  }

  template <typename Body>
  void ExpectEntityAndEpoch(std::initializer_list<Id> ids) {
    for (const Id id : ids) {
      const EntityEpoch found = EntityEpochOf(Send(id, Body{.net_id = 7, .epoch = 3})).value();
      EXPECT_EQ(found.net_id, 7);
      EXPECT_EQ(found.epoch, 3);
    }
  }

  Arena arena_;
};

TEST_F(MessagesTest, EveryMessageAboutOneEntityGivesItsEpoch) {
  ExpectEntityAndEpoch<Spawn>({Id::kEntitySpawn, Id::kGhostSpawn});
  ExpectEntityAndEpoch<Despawn>({Id::kEntityDespawn, Id::kGhostDespawn});
  ExpectEntityAndEpoch<Vars>({Id::kEntityVars, Id::kGhostVars});
  ExpectEntityAndEpoch<Maps>({Id::kEntityMaps, Id::kGhostMaps});
  ExpectEntityAndEpoch<Sync>({Id::kEntityState, Id::kGhostSyncState});
  ExpectEntityAndEpoch<Rpc>({Id::kEntityRpc, Id::kServerRpc});
  ExpectEntityAndEpoch<OwnerState>({Id::kOwnerState});
  ExpectEntityAndEpoch<Audience>({Id::kSyncAudience});
  ExpectEntityAndEpoch<Forget>({Id::kEntityForget});
  ExpectEntityAndEpoch<Call>({Id::kAuthorityRpc});
  EXPECT_FALSE(EntityEpochOf(Send(Id::kEntityRedirect, Redirect{.net_id = 7})));
}

TEST_F(MessagesTest, ATransferHasItsNewEpochAndASpawnInside) {
  const Message transfer =
      Send(Id::kAuthorityTransfer, Transfer{.entity = {.net_id = 7, .epoch = 3}, .new_epoch = 4});
  EXPECT_EQ(EntityEpochOf(transfer)->epoch, 4);
  EXPECT_EQ(SpawnIn(transfer)->epoch, 3);
  EXPECT_EQ(GetCodec().MessageMarkOf(transfer), MessageMark::kTransfer);
  EXPECT_EQ(SpawnIn(Send(Id::kEntityForget, Forget{})), nullptr);
}

TEST_F(MessagesTest, AClientReadsADriverAsTheNextVersionsButAWorkerDoesNot) {
  const auto as_next = [&](Id id) {
    const Message sent = Send(id, Spawn{.driver_client_id = 9});
    return GetCodec().DecodeAsNewer({24}, GetCodec().Decode({24}, sent.bytes, arena_), arena_);
  };
  EXPECT_EQ(as_next(Id::kEntitySpawn).value().message.As<Spawn>().driver_client_id, 9);
  EXPECT_FALSE(as_next(Id::kGhostSpawn));
}

TEST_F(MessagesTest, AnEnvelopeHoldsChunksAndABrokenOneHoldsNone) {
  const Buffer blob = FromHex("02  05 02 0100 aa  06 0e 0000").value();
  const List<Chunk> chunks = ReadEnvelope(blob, arena_);
  ASSERT_EQ(chunks.size(), 2);
  EXPECT_EQ(chunks[0].audience(), ChunkAudience::kOwner);
  EXPECT_FALSE(chunks[0].is_farewell());
  EXPECT_EQ(chunks[1].audience(), ChunkAudience::kCustom);
  EXPECT_TRUE(chunks[1].is_farewell());
  EXPECT_EQ(WriteEnvelope(chunks), blob);
  EXPECT_TRUE(ReadEnvelope(ByteView(blob).first(8), arena_).empty());
}

TEST_F(MessagesTest, AnAudienceListsItsClients) {
  const Buffer blob = FromHex("01 05 0100 0900000000000000").value();
  const List<MemberSet> sets = ReadAudienceSets(blob, arena_);
  ASSERT_EQ(sets.size(), 1);
  EXPECT_EQ(sets[0].clients[0], 9);
  EXPECT_EQ(WriteAudienceSets(sets), blob);
}

TEST_F(MessagesTest, TheBytesOfMostMessagesSettleTheirClass) {
  const auto is_sequenced = [&](Id id, const auto& body) {
    return UsualDeliveryOf(Send(id, body).bytes) == Delivery::kSequenced;
  };
  StateEntry entry{.container = {Container::kDynamic, 9}};
  EXPECT_TRUE(is_sequenced(Id::kGhostState, StateBatch{.entries = {&entry, 1}}));
  entry.fields = StateEntry::kReliable;
  EXPECT_FALSE(is_sequenced(Id::kGhostState, StateBatch{.entries = {&entry, 1}}));
  EXPECT_TRUE(is_sequenced(Id::kEntityState, Sync{.reliable = false}));
  EXPECT_FALSE(is_sequenced(Id::kEntityState, Sync{.reliable = true}));
  EXPECT_TRUE(is_sequenced(Id::kClientFocusHint, FocusHint{.clear = false}));
  EXPECT_FALSE(is_sequenced(Id::kClientFocusHint, FocusHint{.clear = true}));
  EXPECT_TRUE(is_sequenced(Id::kOwnerState, OwnerState{}));
  EXPECT_FALSE(is_sequenced(Id::kEntityRpc, Rpc{}));
  EXPECT_EQ(UsualDeliveryOf({}), Delivery::kReliable);
}

TEST(ProtocolTest, AMessageTravelsOnlyAlongItsPaths) {
  EXPECT_TRUE(MayTravel(Id::kEntityForget, RoleNamed("worker"), RoleNamed("gateway")));
  EXPECT_FALSE(MayTravel(Id::kEntityForget, Role::kGateway, Role::kClient));
  EXPECT_EQ(RoleNamed("boss"), Role::kUnknown);
  EXPECT_EQ(FirstVersionWith(Id::kKicked), 23);
  EXPECT_EQ(FirstVersionWith(static_cast<Id>(57)), std::nullopt);
}

TEST(ProtocolTest, AGatewayTakesTheVersionBeforeItsOwnUnlessItBrokeWithIt) {
  EXPECT_TRUE(GatewayAccepts(25, 24));
  EXPECT_FALSE(GatewayAccepts(25, 23));
  EXPECT_FALSE(GatewayAccepts(24, 25));
  EXPECT_FALSE(GatewayAccepts(23, 22));
}

}  // namespace
}  // namespace wiretape::nebula
