#include "core/beta/codec.h"

#include <gmock/gmock.h>

#include "core/beta/packet_fields.h"
#include "core/minecraft/library_vectors.h"
#include "core/testing/vectors.h"

namespace wiretape::beta {
namespace {

using ::testing::ElementsAre;

class BetaCodecTest : public testing::Test {
 protected:
  ByteView Bytes(std::string_view hex) { return arena_.Copy(FromHex(hex).value()); }

  Message Decode(std::string_view hex, bool from_client = false) {
    return GetCodec().Decode({kOnlyVersion, from_client}, Bytes(hex), arena_);
  }

  Arena arena_;
};

TEST_F(BetaCodecTest, TheSchemaIsValid) {
  const Status valid = GetCodec().Validate();
  EXPECT_TRUE(valid) << valid.error().message;
}

TEST_F(BetaCodecTest, AgreesWithOtherImplementations) {
  for (const char* name : {"mc173", "minecart"}) {
    minecraft::ExpectLibraryVectors(
        GetCodec(), std::array{kOnlyVersion},
        ReadJsonLines(fmt::format("corpora/beta/vectors/{}.jsonl", name)));
  }
}

TEST_F(BetaCodecTest, ASpawnHasItsEntityPlaceAndFacing) {
  const Message mob = Decode("18 00000007 5a 00000020 00000040 ffffffe0 40 00 7f");
  const EntityFields& fields = *FieldsOf<EntityFields>(mob);
  const schema::View packet = schema::ViewOf(mob);
  EXPECT_EQ(packet[fields.entity].integer(), 7);
  EXPECT_EQ(packet[fields.type]->integer(), 90);
  EXPECT_THAT(fields.position->Read(packet), ElementsAre(32, 64, -32));
  EXPECT_EQ(fields.facing->Read(packet).yaw, 90);
  EXPECT_FALSE(fields.delta);
  EXPECT_EQ(GetCodec().MessageMarkOf(mob), MessageMark::kSpawn);
}

TEST_F(BetaCodecTest, OnlyAThrownObjectHasAVelocity) {
  const std::string start = "17 00000007 3c 00000000 00000000 00000000 ";
  const Message thrown = Decode(start + "00000001 0001 0002 0003");
  const schema::OptionalField velocity = FieldsOf<EntityFields>(thrown)->thrown_velocity;
  EXPECT_THAT(minecraft::VectorOf(*schema::ViewOf(thrown)[velocity]), ElementsAre(1, 2, 3));
  EXPECT_FALSE(schema::ViewOf(Decode(start + "00000000"))[velocity]);
}

TEST_F(BetaCodecTest, TheTwoHeightsSwapPlacesBetweenTheDirections) {
  const auto feet = [&](bool from_client) {
    const Message position = Decode(
        "0b 0000000000000000 3ff0000000000000 4000000000000000 0000000000000000 01", from_client);
    return FieldsOf<PlayerFields>(position)->feet.Read(schema::ViewOf(position))[1];
  };
  EXPECT_EQ(feet(/*from_client=*/true), 1);
  EXPECT_EQ(feet(/*from_client=*/false), 2);
}

TEST_F(BetaCodecTest, ALoginNamesThePlayerAndARespawnDoesNot) {
  const Message login = Decode("01 0000002e 0000 0000000000000000 00");
  EXPECT_EQ(schema::ViewOf(login)[FieldsOf<DimensionFields>(login)->player]->integer(), 46);

  const Message respawn = Decode("09 ff");
  const DimensionFields& fields = *FieldsOf<DimensionFields>(respawn);
  EXPECT_FALSE(schema::ViewOf(respawn)[fields.player]);
  EXPECT_EQ(schema::ViewOf(respawn)[fields.dimension].integer(), -1);
  EXPECT_EQ(GetCodec().LastingEffectOf(respawn), LastingEffect::kOnLink);
}

TEST_F(BetaCodecTest, ACollectionIsAboutTheItemAndNotItsCollector) {
  const Message collect = Decode("16 00000007 00000008");
  EXPECT_EQ(collect.subject(), 7);
  EXPECT_TRUE(collect.Names(8));
  EXPECT_EQ(schema::ViewOf(collect)[FieldsOf<EntityFields>(collect)->entity].integer(), 7);
}

TEST_F(BetaCodecTest, NeitherLightningNorAClientChangesAnEntity) {
  EXPECT_EQ(FieldsOf<EntityFields>(Decode("47 00000007 01 00000000 00000000 00000000")), nullptr);
  EXPECT_EQ(FieldsOf<EntityFields>(Decode("12 00000007 01", /*from_client=*/true)), nullptr);
}

}  // namespace
}  // namespace wiretape::beta
