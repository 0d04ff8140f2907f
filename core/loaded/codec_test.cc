#include "core/loaded/codec.h"

#include <gmock/gmock.h>

#include "core/io/input.h"
#include "core/loaded/mentions.h"
#include "core/loaded/test_schema.h"
#include "core/testing/script.h"
#include "core/testing/vectors.h"

namespace wiretape::loaded {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Buffer SpacedHex(std::string hex) {
  std::erase(hex, ' ');
  return FromHex(hex).value();
}

// The bytes decode to the fields, the fields encode to the bytes, and no change to them does harm.
void ExpectBothWays(std::string_view schema, const std::string& hex, std::string_view fields,
                    int version = 1) {
  SCOPED_TRACE(schema);
  const auto codec = GameCodec(schema);
  const Buffer bytes = SpacedHex(hex);
  const Inspection inspection = codec->Inspect({version}, bytes);
  ASSERT_EQ(inspection.outcome, Outcome::kOk) << inspection.problem.ToString();
  EXPECT_EQ(Differs(QuotedJson(fields), inspection.fields), "");
  const Result<Buffer> encoded = codec->EncodeFields(
      {version},
      Value::Object({{"message", inspection.type->name}, {"fields", QuotedJson(fields)}}));
  EXPECT_EQ(encoded ? ToHex(*encoded) : encoded.error().message, ToHex(bytes));
  for (size_t size = 0; size < bytes.size(); ++size) {
    const ByteView cut = ByteView(bytes).first(size);
    Arena arena;
    EXPECT_EQ(codec->Decode({version}, cut, arena).outcome, codec->Inspect({version}, cut).outcome);
  }
}

TEST(LoadedCodecTest, IntegersOfAnyWidthAndOrder) {
  ExpectBothWays("message m id 1 { a: u24, b: i24le, c: zigzag32 }", "01 010203 feffff 03",
                 "{'a':66051,'b':-2,'c':-2}");
}

TEST(LoadedCodecTest, HalfScaledAndQuantizedReals) {
  ExpectBothWays("message m id 1 { a: f16, b: scaled(i16, 1/32), c: quantized(u8, -1, 1) }",
                 "01 c500 ffd0 ff", "{'a':-5.0,'b':-1.5,'c':1.0}");
}

TEST(LoadedCodecTest, ABitStreamFillsBytesFromEitherEnd) {
  constexpr std::string_view kMessage = "message m id 1 stream { a: bool, b: u3, c: i6 }";
  ExpectBothWays(kMessage, "01 eb 03", "{'a':true,'b':5,'c':-2}");
  ExpectBothWays(fmt::format("bit_order msb\n{}", kMessage), "01 df 80", "{'a':true,'b':5,'c':-2}");
}

TEST(LoadedCodecTest, AStreamMayHoldTheHeader) {
  ExpectBothWays("header stream { type: u3 @id }\nmessage m id 5 { a: u5, b: u4? }", "fd 13",
                 "{'a':31,'b':9}");
}

TEST(LoadedCodecTest, TextsWithEveryKindOfLength) {
  ExpectBothWays(
      "message m id 1 { a: text(until 0), b: text(padded 4), c: utf16(u8), d: text(u8 - 1), e: "
      "text(rest) }",
      "01 6100 62000000 0100e9 0264 6566", "{'a':'a','b':'b','c':'é','d':'d','e':'ef'}");
}

TEST(LoadedCodecTest, AHeaderHasConstantsALengthAndFieldsThatTheBodyUses) {
  constexpr std::string_view kSchema = R"(
header { magic: const "GM", size: whole_length(u8), type: u16 @id, count: u8 }
message m id 700 { items: [u8; count] })";
  ExpectBothWays(kSchema, "474d 08 02bc 02 0506", "{'count':2,'items':[5,6]}");
  const auto codec = GameCodec(kSchema);
  EXPECT_THAT(codec->Inspect({1}, SpacedHex("474e 08 02bc 02 0506")).problem.cause,
              HasSubstr("expected the bytes 474d"));
  EXPECT_THAT(codec->Inspect({1}, SpacedHex("474d 09 02bc 02 0506")).problem.cause,
              HasSubstr("it says that the message has 9 bytes"));
}

constexpr std::string_view kSections = R"(
versions 1 2
compatible 1 2
message m id 1 {
  a: u8
  section since 2 { b: u8 = 7 }
  section unless default since 2 { c: u8 = 9 }
})";

TEST(LoadedCodecTest, AWriterLeavesOutASectionThatHasItsDefaults) {
  ExpectBothWays(kSections, "01 01 07", "{'a':1,'b':7,'c':9}", 2);
  ExpectBothWays(kSections, "01 01 07 00", "{'a':1,'b':7,'c':0}", 2);
}

TEST(LoadedCodecTest, AnOlderWritersMessageGetsTheDefaultsAndKeepsItsBytes) {
  const auto codec = GameCodec(kSections);
  EXPECT_EQ(Differs(QuotedJson("{'a':1,'b':7,'c':9}"), codec->Inspect({2}, Buffer{1, 1}).fields),
            "");
  EXPECT_EQ(Reencoded(*codec, {2}, Buffer{1, 1}), "0101");
}

TEST(LoadedCodecTest, AnEmbeddedSectionIsAlwaysThere) {
  ExpectBothWays("type T { section unless default { a: u8 } }\nmessage m id 1 { t: T, z: u8 }",
                 "01 00 05", "{'t':{'a':0},'z':5}");
}

TEST(LoadedCodecTest, FieldsThatTakeNoBytesCannotOutgrowTheMessage) {
  const auto codec = GameCodec("type T { a: T, b: T }\nmessage m id 1 { t: T }");
  Arena arena;
  EXPECT_FALSE(codec->Decode({1}, Buffer{1}, arena).decoded());
  EXPECT_LT(arena.used_bytes(), kMiB);
}

TEST(LoadedCodecTest, AMentionTakesItsEpochFromItsItemOrElseFromAroundIt) {
  const auto codec = GameCodec(R"(
no_entity 0
message m id 1 { epoch: u8 @epoch, plain: [u8 @entity; u8], own: [{ id: u8 @entity, at: u8 @epoch }; u8] })");
  const Buffer bytes = SpacedHex("01 05 02 0700 01 0809");
  Arena arena;
  std::vector<std::pair<EntityId, uint64_t>> mentions;
  ForEachMention(*codec, codec->Decode({1}, bytes, arena), [&](const Mention& mention) {
    mentions.emplace_back(mention.entity, mention.epoch.value());
  });
  EXPECT_THAT(mentions, ElementsAre(testing::Pair(7, 5), testing::Pair(8, 9)));
}

TEST(LoadedCodecTest, AUuidIsFoundHoweverItIsSpelt) {
  const auto codec = GameCodec("message m id 1 { id: uuid @entity }");
  const Buffer bytes = SpacedHex("01 00112233445566778899aabbccddeeff");
  Arena arena;
  const EntityId id = codec->Decode({1}, bytes, arena).subject().value();
  EXPECT_EQ(id, EntityIdNamed("00112233-4455-6677-8899-AABBCCDDEEFF"));
  EXPECT_EQ(codec->EntityName(id), "00112233445566778899aabbccddeeff");
}

TEST(LoadedCodecTest, TheExamplesOfTheReferenceCompile) {
  Input page = Input::Open("docs/schemas.md").value();
  constexpr std::string_view kFence = "```wire\n";
  int examples = 0;
  for (std::string_view rest = AsText(page.Peek(kMiB)); rest.contains(kFence);) {
    rest.remove_prefix(rest.find(kFence) + kFence.size());
    if (!rest.starts_with("protocol")) continue;
    const auto codec = Compiled(rest.substr(0, rest.find("```")));
    EXPECT_EQ(codec ? "" : codec.error().message, "");
    ++examples;
  }
  EXPECT_EQ(examples, 6);
}

}  // namespace
}  // namespace wiretape::loaded
