#include "core/bedrock/codec.h"

#include <gmock/gmock.h>

#include "core/bedrock/key_types.h"
#include "core/bedrock/update_packets.h"
#include "core/minecraft/library_vectors.h"
#include "core/testing/vectors.h"
#include "core/value/summary.h"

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

void ExpectVector(const Value& vector, Context context) {
  SCOPED_TRACE(fmt::format("{} in {}", vector["name"].text(), context.version));
  const Buffer bytes = HexOf(vector);
  const Value statuses =
      Json(R"({"":"ok","exact":"ok","noncanonical":"non_canonical","reject":"malformed"})");
  EXPECT_EQ(Name(CheckRoundTrip(GetCodec(), context, bytes)),
            statuses[vector["expect"].text()].text());
  if (vector.Find("fields") == nullptr) return;

  Inspection inspection = GetCodec().Inspect(context, bytes);
  ASSERT_NE(inspection.type, nullptr);
  EXPECT_EQ(inspection.type->name, vector["message"].text());
  inspection.fields.Erase("rest");  // The vectors list only the start of StartGame.
  EXPECT_EQ(Differs(vector["fields"], inspection.fields), "");
}

void ExpectVectors(const std::string& path) {
  for (const Value& vector : ReadJsonLines(path)) {
    const Context context = minecraft::ContextOfVector(vector);
    ExpectVector(vector, context);
    // No library speaks the preview 2208, whose entity packets are those of 2193.
    if (context.version == 2193) ExpectVector(vector, context.At(2208));
  }
}

TEST(BedrockVectorsTest, AgreeWithLibraries) {
  for (const char* name : {"packets", "edge", "bench"}) {
    ExpectVectors(fmt::format("corpora/bedrock/vectors/{}.jsonl", name));
  }
}

TEST(BedrockVectorsTest, AgreeWithRealServers) {
  const std::optional<std::string> path = ExternalVector("bedrock/recorded.jsonl");
  if (!path) GTEST_SKIP() << "WIRETAPE_EXTERNAL_VECTORS is not set";
  ExpectVectors(*path);
}

TEST(BedrockCodecTest, NbtNests512DeepAndNoDeeper) {
  const auto outcome_at = [](size_t depth) {
    std::string hex = "2701 01 760505";
    for (size_t level = 0; level < depth; ++level) hex += "0a00";
    const Buffer packet = FromHex(hex + std::string(2 * depth, '0') + "000000").value();
    Arena arena;
    const Outcome outcome = GetCodec().Decode({2208}, packet, arena).outcome;
    EXPECT_EQ(GetCodec().Inspect({2208}, packet).outcome, outcome);
    return outcome;
  };
  EXPECT_EQ(outcome_at(512), Outcome::kOk);
  EXPECT_EQ(outcome_at(513), Outcome::kMalformed);
}

TEST(BedrockCodecTest, ALinkIsAboutItsVehicleAndAlsoNamesItsRider) {
  const Buffer packet = FromHex("29 03 0e 01 00 00 00000000").value();
  Arena arena;
  const Message link = GetCodec().Decode({2208}, packet, arena);
  EXPECT_EQ(link.subject(), static_cast<EntityId>(-2));
  EXPECT_TRUE(link.Names(7));
  EXPECT_EQ(GetCodec().LastingEffectOf(link), LastingEffect::kOnEntity);
  EXPECT_FALSE(GetCodec().AliasIn(link));
}

TEST(BedrockCodecTest, EverySpawnTiesTheTwoIdsTogether) {
  for (const char* name : {"StartGame", "AddActor", "AddPlayer", "AddItemActor", "AddPainting"}) {
    const Value content =
        Value::Object({{"message", name}, {"fields", Json(R"({"runtime_id":5,"unique_id":-6})")}});
    const Buffer packet = GetCodec().EncodeFields({2208}, content).value();
    Arena arena;
    const EntityAlias ids = GetCodec().AliasIn(GetCodec().Decode({2208}, packet, arena)).value();
    EXPECT_EQ(ids.id, 5) << name;
    EXPECT_EQ(ids.alias, static_cast<EntityId>(-6)) << name;
  }
}

TEST(BedrockCodecTest, EncodingACompoundThatWasLeftOutDoesNotChangeTheEntry) {
  DataEntry entry{.key = 118, .type = DataEntry::kCompound};
  const SetActorData body{.runtime_id = 1, .data = {&entry, 1}};
  const MessageType* type = GetCodec().CatalogFor({2208})->Find("SetActorData");
  for (int pass = 0; pass < 2; ++pass) {
    ByteWriter out;
    GetCodec().Encode({2208}, {.header = type->id, .type = type, .body = &body}, out);
    EXPECT_EQ(ToHex(out.bytes()), "27010176050500000000");
    ASSERT_EQ(entry.compound.begin(), nullptr);
  }
}

}  // namespace
}  // namespace wiretape::bedrock
