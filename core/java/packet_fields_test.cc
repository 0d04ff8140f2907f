// The handles and the marks, which must read alike in every version.

#include "core/java/packet_fields.h"

#include <gmock/gmock.h>

#include "core/testing/script.h"

namespace wiretape::java {
namespace {

using ::testing::ElementsAre;

class PacketFieldsTest : public testing::Test {
 protected:
  // Encodes and decodes a packet from the server, which becomes `message_`.
  schema::View Receive(int version, std::string_view name, std::string_view fields) {
    const Result<Buffer> bytes = GetCodec().EncodeFields(
        {version}, Value::Object({{"message", name}, {"fields", QuotedJson(fields)}}));
    EXPECT_TRUE(bytes) << bytes.error().message;
    message_ = GetCodec().Decode({version}, arena_.Copy(bytes.value()), arena_);
    return schema::ViewOf(message_);
  }

  template <typename Fields>
  const Fields& Handles() const {
    return std::get<Fields>(FieldsOf(message_));
  }

  Arena arena_;
  Message message_;
};

TEST_F(PacketFieldsTest, APositionIsInBlocksInEveryForm) {
  schema::View packet = Receive(47, "spawn_entity_living", "{'x':48,'y':64,'z':-32}");
  EXPECT_THAT(Handles<SpawnFields>().Position(packet), ElementsAre(1.5, 2, -1));
  packet = Receive(769, "spawn_entity", "{'x':1.5,'y':2,'z':-1}");
  EXPECT_THAT(Handles<SpawnFields>().Position(packet), ElementsAre(1.5, 2, -1));
  packet = Receive(47, "spawn_entity_painting", "{'location':[1,2,-1]}");
  EXPECT_THAT(Handles<SpawnFields>().Position(packet), ElementsAre(1, 2, -1));
}

TEST_F(PacketFieldsTest, AVelocityIsInBlocksATickInEveryForm) {
  const auto velocity = [&](int version, std::string_view fields) {
    const schema::View packet = Receive(version, "entity_velocity", fields);
    return std::get<VelocityFields>(Handles<UpdateFields>().change).Read(packet);
  };
  EXPECT_THAT(velocity(769, "{'velocity':[8000,0,-8000]}"), ElementsAre(1, 0, -1));
  EXPECT_THAT(velocity(775, "{'velocity':{'scale':1,'steps':[32766,16383,0]}}"),
              ElementsAre(1, 0, -1));
}

TEST_F(PacketFieldsTest, AWorldHasANameInEveryVersion) {
  const auto world = [&](int version, std::string_view fields) {
    const schema::View packet = Receive(version, "respawn", fields);
    return Handles<RespawnFields>().world.Read(packet);
  };
  EXPECT_EQ(world(47, "{'dimension':-1}"), "-1");
  EXPECT_EQ(world(763, "{'world_name':'nether'}"), "nether");
  EXPECT_EQ(world(769, "{'world_state':{'name':'end'}}"), "end");
}

TEST_F(PacketFieldsTest, ThePassengersAreOnlyRelatedToTheirVehicle) {
  Receive(769, "set_passengers", "{'entity_id':5,'passengers':[6,7]}");
  EXPECT_EQ(message_.subject(), 5);
  EXPECT_TRUE(message_.Names(6) && message_.Names(7));
  EXPECT_EQ(GetCodec().LastingEffectOf(message_), LastingEffect::kOnEntity);
}

TEST_F(PacketFieldsTest, AnAttachmentIsAboutTheRider) {
  Receive(47, "attach_entity", "{'entity_id':5,'vehicle_id':6}");
  EXPECT_EQ(message_.subject(), 5);
  EXPECT_TRUE(message_.Names(6));
  EXPECT_EQ(GetCodec().MessageMarkOf(message_), MessageMark::kAttach);
}

TEST_F(PacketFieldsTest, ACollectionIsAboutTheItemAndHasNoLastingEffect) {
  Receive(769, "collect", "{'collected_entity_id':5,'collector_entity_id':6}");
  EXPECT_EQ(message_.subject(), 5);
  EXPECT_TRUE(message_.Names(6));
  EXPECT_EQ(GetCodec().LastingEffectOf(message_), LastingEffect::kNone);
}

TEST_F(PacketFieldsTest, ARemovalOfNothingHasNoSubject) {
  Receive(769, "entity_destroy", "{'entity_ids':[8,9]}");
  EXPECT_EQ(message_.subject(), 8);
  Receive(769, "entity_destroy", "{'entity_ids':[]}");
  EXPECT_EQ(message_.subject(), std::nullopt);
}

TEST_F(PacketFieldsTest, PlayerInfoLastsOnlyIfItAddsPlayers) {
  Receive(47, "player_info", "{'action':0}");
  EXPECT_EQ(GetCodec().LastingEffectOf(message_), LastingEffect::kOnLink);
  Receive(47, "player_info", "{'action':2}");
  EXPECT_EQ(GetCodec().LastingEffectOf(message_), LastingEffect::kNone);
}

}  // namespace
}  // namespace wiretape::java
