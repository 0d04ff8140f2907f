#include "core/java/codec.h"

#include <gmock/gmock.h>

#include "core/java/entity_kinds.h"
#include "core/java/plain_text.h"
#include "core/minecraft/library_vectors.h"
#include "core/testing/vectors.h"
#include "core/value/summary.h"

namespace wiretape::java {
namespace {

const MessageType* TypeOf(Context context, std::string_view name) {
  return GetCodec().CatalogFor(context)->Find(name);
}

// The fields of a packet whose body is `hex`, which must be used up exactly.
Value DecodedFields(Context context, std::string_view name, const std::string& hex) {
  ByteWriter packet;
  packet.WriteVarint(TypeOf(context, name)->id);
  packet.Append(FromHex(hex).value());
  EXPECT_EQ(CheckRoundTrip(GetCodec(), context, packet.bytes()), Outcome::kOk);
  return GetCodec().Inspect(context, packet.bytes()).fields;
}

// The value of a component, on an item in a cursor or a slot.
Value ComponentValue(int version, std::string_view name, const std::string& hex) {
  const int64_t id = *GetCodec().TypeNamed(version, "SlotComponentType")->names->NumberOf(name);
  const Value fields =
      DecodedFields({version}, "set_slot", fmt::format("00000000 01010100 {:02x} {}", id, hex));
  return fields["item"]["patch"]["added"].items()[0]["value"];
}

TEST(JavaCodecTest, TheSchemaIsValidAndEveryVersionBinds) {
  const Status valid = GetCodec().Validate();
  ASSERT_TRUE(valid) << valid.error().message;
  for (const int version : GetCodec().traits().versions)
    EXPECT_FALSE(TypeOf({version}, "entity_metadata")->is_peripheral);
}

TEST(JavaCodecTest, APacketHasOneNameInEveryVersion) {
  for (const int version : GetCodec().traits().versions) {
    for (const std::string_view name :
         {"entity_destroy", "teams", "entity_update_attributes", "add_resource_pack"})
      EXPECT_NE(TypeOf({version}, name), nullptr) << version << " " << name;
  }
  EXPECT_EQ(DecodedFields({755}, "entity_destroy", "05")["entity_ids"], Json("[5]"));
}

TEST(JavaCodecTest, PacketsAreCorrected) {
  const std::string point(48, '0');
  EXPECT_EQ(DecodedFields({404}, "face_player", "00" + point + "010501")["entity_feet_eyes"],
            Value(1));
  EXPECT_EQ(DecodedFields({768}, "move_minecart", "0501" + point + point + "0102 3f800000")["steps"]
                .items()[0]["pitch"],
            Value(2));
  EXPECT_EQ(DecodedFields({771, true}, "custom_click_action", "0161 0100")["nbt"],
            Json(R"({"value":null})"));
  EXPECT_EQ(TypeOf({770, true}, "spectate")->id, 0x3c);
  EXPECT_EQ(TypeOf({769, true, Phase::kConfiguration}, "server_links"), nullptr);
}

TEST(JavaCodecTest, ComponentsAreCorrected) {
  EXPECT_EQ(ComponentValue(768, "custom_model_data", "07"), Value(7));
  EXPECT_EQ(ComponentValue(766, "food", "04 3f800000 00 3f800000 00")["nutrition"], Value(4));
  EXPECT_EQ(ComponentValue(767, "food", "04 3f800000 00 3f800000 00 00")["using_converts_to"],
            Value());
  const Value cursed =
      ComponentValue(767, "food", "04 3f800000 00 3f800000 00 01 11 00 64 00010100 3f000000");
  EXPECT_EQ(cursed["effects"].items()[0]["detail"]["duration"], Value(100));
  EXPECT_EQ(ComponentValue(767, "potion_contents", "0105 00 00")["potion"], Value(5));
  EXPECT_EQ(ComponentValue(775, "damage_resistant", "0209")["ids"], Json("[9]"));
  EXPECT_EQ(ComponentValue(775, "instrument", "03")["id"], Value(3));
}

TEST(JavaCodecTest, AWolfVariantOfZeroIsInlineOnlyFrom767) {
  EXPECT_EQ(DecodedFields({766}, "entity_metadata", "01 161700 ff")["metadata"].items()[0]["value"],
            Value(0));
}

TEST(EntityKindsTest, AKindHasItsOwnIndicesAfterThoseOfItsAncestors) {
  const EntityKind& zombie = *EntityKinds::Of(775).OfType(150);
  EXPECT_EQ(zombie.name, "zombie");
  EXPECT_EQ(zombie.At(0).type, "byte");
  EXPECT_EQ(zombie.At(9).name, "health");
  EXPECT_EQ(zombie.At(16).name, "baby");
  EXPECT_EQ(zombie.At(40).type, "");
  EXPECT_TRUE(EntityKinds::Of(769).OfType(147)->is_player);
  EXPECT_EQ(EntityKinds::Of(775).OfType(9999), nullptr);
}

TEST(EntityKindsTest, HealthMovesAsIndicesAreAddedBeforeIt) {
  for (const auto& [version, index] : {std::pair(47, 6), {110, 6}, {340, 7}, {754, 8}, {759, 9}})
    EXPECT_EQ(EntityKinds::Of(version).living().At(index).name, "health") << version;
}

TEST(EntityKindsTest, EveryKindIsDescribedFrom760InTypesThatItsVersionHas) {
  for (const int version : GetCodec().traits().versions) {
    const EntityKinds& kinds = EntityKinds::Of(version);
    std::vector<const EntityKind*> all = {&kinds.player()};
    for (int type = 0; kinds.OfType(type) != nullptr; ++type) all.push_back(kinds.OfType(type));
    EXPECT_EQ(all.size() > 100, version >= 759) << version;
    const schema::Names& types = *GetCodec().TypeNamed(version, "MetadataType")->names;
    for (const EntityKind* kind : all) {
      SCOPED_TRACE(fmt::format("{} {}", version, kind->name));
      EXPECT_EQ(kind->has_every_index, version >= 760);
      for (const MetadataIndex& index : kind->indices)
        EXPECT_TRUE(types.NumberOf(index.type) || (version == 47 && index.type.empty()))
            << index.type;
    }
  }
}

TEST(PlainTextTest, GivesTheWordsOfJsonAndOfNbt) {
  EXPECT_EQ(PlainText(R"({"text":"a","extra":["b",{"translate":"k","with":[1,"c"]}]})"),
            "abk [1, c]");
  EXPECT_EQ(PlainText("not JSON"), "not JSON");
  EXPECT_EQ(PlainText(Json(R"({"type":"string","value":"bare"})")), "bare");
  EXPECT_EQ(
      PlainText(Json(R"({"type":"compound","value":[{"type":"string","name":"text","value":"a"},
      {"type":"list","name":"extra","value":{"element":"string","items":["b","c"]}}]})")),
      "abc");
}

// The versions that the other implementations' vectors are compared in.
constexpr std::array kComparedVersions = {47, 763, 769, 775};

TEST(JavaVectorsTest, AgreeWithALibrary) {
  for (const char* name : {"library-encoded", "findings"}) {
    minecraft::ExpectLibraryVectors(
        GetCodec(), kComparedVersions,
        ReadJsonLines(fmt::format("corpora/java/vectors/{}.jsonl", name)));
  }
}

TEST(JavaVectorsTest, AgreeWithRealServers) {
  for (const char* name : {"vanilla-47", "vanilla-763", "public-servers", "findings"}) {
    const std::optional<std::string> path = ExternalVector(fmt::format("java/{}.jsonl", name));
    if (!path) GTEST_SKIP() << "WIRETAPE_EXTERNAL_VECTORS is not set";
    minecraft::ExpectLibraryVectors(GetCodec(), kComparedVersions, ReadJsonLines(*path));
  }
}

TEST(JavaCodecTest, AnUnknownItemComponentIsOpaqueAndAnUnknownTypeIsMalformed) {
  const Buffer component = FromHex("5d01 0000 05 0807 01 05 01 00 42 abcd ff").value();
  const Inspection item = GetCodec().Inspect({769}, component);
  EXPECT_EQ(item.outcome, Outcome::kOpaque);
  EXPECT_EQ(item.fields["metadata"].items()[0]["value"], Value(5));
  EXPECT_EQ(GetCodec().Inspect({769}, FromHex("5d01 0063 05 ff").value()).outcome,
            Outcome::kMalformed);
}

}  // namespace
}  // namespace wiretape::java
