#include "core/bedrock/codec.h"

#include <gmock/gmock.h>

#include "core/bedrock/key_types.h"
#include "core/testing/vectors.h"

namespace wiretape::bedrock {
namespace {

// The fields of a packet whose body is `hex`, which must be used up exactly.
Value FieldsOf(int version, std::string_view name, const std::string& hex) {
  ByteWriter packet;
  packet.WriteVarint(GetCodec().CatalogFor({version})->Find(name)->id);
  packet.Append(FromHex(hex).value());
  EXPECT_EQ(CheckRoundTrip(GetCodec(), {version}, packet.bytes()), Outcome::kOk);
  return GetCodec().Inspect({version}, packet.bytes()).fields;
}

TEST(BedrockCodecTest, TheSchemaIsValid) {
  const Status valid = GetCodec().Validate();
  EXPECT_TRUE(valid) << valid.error().message;
}

TEST(BedrockCodecTest, APreviewHasOnlyTheEntityPackets) {
  const Catalog& preview = *GetCodec().CatalogFor({2208});
  EXPECT_NE(preview.Find("AddActor")->layout, nullptr);
  EXPECT_EQ(preview.Find("Login")->layout, nullptr);
  EXPECT_FALSE(preview.has_every_id);
  EXPECT_NE(GetCodec().CatalogFor({2193})->Find("Login")->layout, nullptr);
}

TEST(BedrockCodecTest, PacketsAreCorrected) {
  EXPECT_EQ(FieldsOf(1001, "RemoveVolumeEntity", "05 02"),
            Json(R"({"entity_id":5,"dimension":1})"));
  EXPECT_EQ(FieldsOf(1001, "AgentAction", "00 01000000 00")["action_type"], Value("attack"));
  EXPECT_EQ(FieldsOf(1001, "SetLastHurtBy", "03")["entity_type"], Value(-2));
  EXPECT_EQ(FieldsOf(1001, "SetHud", "0102 02"),
            Json(R"({"elements":["Armour"],"visibility":"reset"})"));
  EXPECT_EQ(FieldsOf(1001, "Event", "03 00 00")["runtime_id"], Value("-2"));
}

TEST(BedrockCodecTest, AShieldsLastNumberIsFoundWithoutKnowingItsId) {
  const Value fields =
      FieldsOf(898, "MobEquipment",
               "01 8606 0100 00 00 00 12 0000 00000000 00000000 0700000000000000 000000");
  EXPECT_EQ(fields["item"]["extra"]["blocking_tick"], Value("7"));
}

TEST(BedrockCodecTest, APaddedVarintInsideNbtComesBack) {
  const Buffer packet = FromHex("38 000000 0a00 030161 8200 00").value();
  EXPECT_EQ(GetCodec().Inspect({898}, packet).outcome, Outcome::kNonCanonical);
  EXPECT_EQ(Reencoded(GetCodec(), {898}, packet), ToHex(packet));
}

TEST(BedrockCodecTest, OnlyKeysWithTwoSourcesHaveAType) {
  EXPECT_EQ(TypeOfKey(38), DataEntry::kFloat);
  EXPECT_EQ(TypeOfKey(16), std::nullopt);
  EXPECT_EQ(TypeOfKey(UINT32_MAX), std::nullopt);
}

}  // namespace
}  // namespace wiretape::bedrock
