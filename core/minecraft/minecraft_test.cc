// The native types and the shared handles, through a schema of one message.

#include <gmock/gmock.h>

#include "core/minecraft/entity_fields.h"
#include "core/minecraft/natives.h"
#include "core/schema/schema_codec.h"
#include "core/testing/script.h"
#include "core/testing/vectors.h"

namespace wiretape::minecraft {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class MinecraftTest : public testing::Test {
 protected:
  void GivenFields(const std::string& fields) {
    text_ = "versions 1\nmessage m id 0 {\n" + fields + "\n}";
    files_ = {{{"test.wire", text_}}};
    codec_.emplace(Codec::Traits{.name = "test", .versions = {1}},
                   schema::SchemaCodec::Source{files_, "test.wire", JavaAndBetaNatives()});
  }

  // The hex follows the message's id.
  ByteView Bytes(const std::string& hex) { return arena_.Copy(FromHex("00" + hex).value()); }
  Inspection Inspect(const std::string& hex) { return codec_->Inspect({1}, Bytes(hex)); }

  // The field `v`, which must give the same bytes back, through JSON too.
  Value Read(const std::string& hex) {
    EXPECT_EQ(CheckRoundTrip(*codec_, {1}, Bytes(hex)), Outcome::kOk);
    CheckMutations(*codec_, {1}, Bytes(hex));
    return Inspect(hex).fields["v"];
  }

  // The hex of a value of `v`, or why it has none.
  std::string Write(const Value& value) {
    const Result<Buffer> bytes = codec_->EncodeFields(
        {1}, Value::Object({{"message", "m"}, {"fields", Value::Object({{"v", value}})}}));
    return bytes ? ToHex(*bytes).substr(2) : bytes.error().message;
  }

  // Also makes `binder_`, for handles on the fields of the message.
  schema::View Decode(const std::string& hex) {
    const Message message = codec_->Decode({1}, Bytes(hex), arena_);
    binder_.emplace(*message.As<schema::Body>().root, names_, bound_);
    return schema::ViewOf(message);
  }

  Vector ReadVector(const std::string& hex) {
    const schema::View packet = Decode(hex);
    return VectorOf(packet[binder_->Required("v", schema::Wanted::kAnything)]);
  }

  void TearDown() override { EXPECT_TRUE(bound_) << bound_.error().message; }

  std::string text_;
  std::array<EmbeddedFile, 1> files_;
  std::optional<schema::SchemaCodec> codec_;
  Arena arena_;
  std::set<schema::Word> names_ = {"v",     "x",        "dx",    "dy",   "dz",   "yaw",
                                   "pitch", "metadata", "index", "type", "value"};
  Status bound_;
  std::optional<schema::Binder> binder_;
};

TEST_F(MinecraftTest, Utf16CountsUnitsAndJoinsPairs) {
  GivenFields("v: string16");
  EXPECT_EQ(Read("0003 00e9 d83d de80"), Value("é🚀"));
  EXPECT_EQ(Read("0000"), Value(""));
  EXPECT_EQ(Read("0002 feff 0061"), Value("\ufeffa"));
}

TEST_F(MinecraftTest, ALoneSurrogateIsShownAsHexAndKeepsItsBytes) {
  GivenFields("v: string16");
  EXPECT_EQ(Read("0002 0061 d83d"), QuotedJson("{'hex':'0061d83d'}"));
  EXPECT_EQ(Read("0002 de80 d83d"), QuotedJson("{'hex':'de80d83d'}"));
  EXPECT_THAT(Write(QuotedJson("{'hex':'006100'}")), HasSubstr("odd number of bytes"));
  EXPECT_THAT(Write("\xff"), HasSubstr("expected text in UTF-8"));
}

TEST_F(MinecraftTest, ModifiedUtf8HasNoZeroByteAndSplitsPairs) {
  GivenFields("v: modified_utf8");
  EXPECT_EQ(Read("0002 6162"), Value("ab"));
  EXPECT_EQ(Read("0004 c080 c3a9"), Value(std::string("\0é", 3)));
  EXPECT_EQ(Read("0006 eda0bd edba80"), Value("🚀"));
}

TEST_F(MinecraftTest, WhatJavaWouldNotWriteIsShownAsHex) {
  GivenFields("v: modified_utf8");
  for (const std::string hex : {"00", "f09f9a80", "eda0bd", "c1a1", "80"}) {
    EXPECT_EQ(Read(fmt::format("{:04x}{}", hex.size() / 2, hex))["hex"], Value(hex));
  }
}

TEST_F(MinecraftTest, APositionPacksThreeSignedNumbersInEitherOrder) {
  GivenFields("v: position_xyz");
  EXPECT_EQ(Read("000000400bfffffd"), Json("[1,2,-3]"));
  EXPECT_THAT(ReadVector("000000400bfffffd"), ElementsAre(1, 2, -3));
  GivenFields("v: position_xzy");
  EXPECT_EQ(Read("0000007fffffd002"), Json("[1,2,-3]"));
  EXPECT_THAT(ReadVector("0000007fffffd002"), ElementsAre(1, 2, -3));
}

TEST_F(MinecraftTest, AHeightMustFitTwelveBits) {
  GivenFields("v: position_xzy");
  EXPECT_EQ(Write(Json("[0,2047,0]")), "00000000000007ff");
  EXPECT_THAT(Write(Json("[0,2048,0]")), HasSubstr("26, 12 and 26 bits"));
}

// The steps 32766, 16383 and 0 are the top, the middle and the bottom of the range.
TEST_F(MinecraftTest, APackedVelocityIsAScaleTimesThreeSteps) {
  GivenFields("v: packed_velocity");
  EXPECT_EQ(Read("f2ff 0000ffff"),
            QuotedJson("{'scale':2,'steps':[32766,16383,0],'value':[2,0,-2]}"));
  EXPECT_THAT(ReadVector("f6ff 0000ffff 01"), ElementsAre(6, 0, -6));
  EXPECT_EQ(Read("f6ff 0000ffff 01")["scale"], Value(6));
  EXPECT_EQ(Read("00")["value"], Json("[0,0,0]"));
}

TEST_F(MinecraftTest, AVelocityThatCannotBeWrittenSoIsNamed) {
  GivenFields("v: packed_velocity");
  EXPECT_EQ(Inspect("f6ff 0000ffff 00").outcome, Outcome::kNonCanonical);
  EXPECT_THAT(Write(QuotedJson("{'scale':1,'steps':[32768,0,0]}")), HasSubstr("15 bits"));
  EXPECT_THAT(Write(QuotedJson("{'scale':0,'steps':[0,1,0]}")), HasSubstr("first byte is not 0"));
}

TEST_F(MinecraftTest, NbtHasTwelveTypes) {
  GivenFields("v: bare_nbt");
  const std::vector<std::pair<std::string, std::string>> values = {
      {"01 ff", "-1"},
      {"02 0102", "258"},
      {"03 00000003", "3"},
      {"04 0000000000000004", "'4'"},
      {"05 3fc00000", "1.5"},
      {"06 4004000000000000", "2.5"},
      {"07 00000002 01ff", "[1,-1]"},
      {"08 0001 61", "'a'"},
      {"09 01 00000001 07", "{'element':'byte','items':[7]}"},
      {"0a 00", "[]"},
      {"0b 00000001 00000005", "[5]"},
      {"0c 00000001 0000000000000006", "['6']"},
  };
  for (const auto& [hex, value] : values) EXPECT_EQ(Read(hex)["value"], QuotedJson(value)) << hex;
  EXPECT_EQ(Inspect("0d 00").problem.cause, "no NBT value has that type");
}

TEST_F(MinecraftTest, NbtKeepsRepeatedNamesAndTheTypeOfAnEmptyList) {
  GivenFields("v: named_nbt");
  EXPECT_EQ(
      Read("0a 000172  01 000161 02  09 000161 08 00000000  00"),
      QuotedJson("{'type':'compound','name':'r','value':[{'type':'byte','name':'a','value':2},"
                 "{'type':'list','name':'a','value':{'element':'string','items':[]}}]}"));
}

TEST_F(MinecraftTest, ALongInNbtMayBeHalfOfAUuidAndSoIsPersonal) {
  GivenFields("v: bare_nbt");
  const auto last_mark = [&](const std::string& hex) {
    return codec_->Inspect({1}, Bytes(hex), Codec::Detail::kSpans).spans.back().mark;
  };
  EXPECT_EQ(last_mark("04 0000000000000004"), Mark::kPersonal);
  EXPECT_EQ(last_mark("03 00000003"), Mark::kNone);
}

TEST_F(MinecraftTest, EncodingAnEmptyBodyLeavesItEmpty) {
  GivenFields("inner: { p: position_xyz, v: string16 }");
  const MessageType* type = codec_->CatalogFor({1})->Find("m");
  const Message message{.type = type, .body = type->layout->New(arena_)};
  ByteWriter out;
  codec_->Encode({1}, message, out);
  EXPECT_EQ(out.size(), 1 + 8 + 2);
  EXPECT_EQ(message.As<schema::Body>().slot.data, nullptr);
}

TEST_F(MinecraftTest, AxesAreFoundByTheirPrefix) {
  GivenFields("dx: i8, dy: i16, dz: f32");
  const schema::View packet = Decode("ff 0002 40600000");
  EXPECT_THAT(AxesFields::IfPresent(*binder_, "d")->Read(packet), ElementsAre(-1, 2, 3.5));
  EXPECT_FALSE(AxesFields::IfPresent(*binder_, ""));
  EXPECT_FALSE(FacingFields::IfPresent(*binder_));
  EXPECT_FALSE(MetadataFields::IfPresent(*binder_));
}

TEST_F(MinecraftTest, AnAngleIsInDegreesWhetherItWasAByteOrAFloat) {
  GivenFields("yaw: i8, pitch: f32");
  const schema::View packet = Decode("c0 42340000");
  const Facing facing = FacingFields::IfPresent(*binder_)->Read(packet);
  EXPECT_EQ(facing.yaw, -90);
  EXPECT_EQ(facing.pitch, 45);
}

TEST_F(MinecraftTest, MetadataComesInWireOrder) {
  GivenFields("metadata: [{ index: u8, type: enum u8 { byte, short }, value: i8 }; u8]");
  const schema::View packet = Decode("02 090105 0300ff");
  std::vector<std::string> entries;
  MetadataFields::IfPresent(*binder_)->ForEach(packet, [&](const MetadataEntry& entry) {
    entries.push_back(fmt::format("{} {} {}", entry.index, entry.type, entry.value.integer()));
  });
  EXPECT_THAT(entries, ElementsAre("9 short 5", "3 byte -1"));
}

}  // namespace
}  // namespace wiretape::minecraft
