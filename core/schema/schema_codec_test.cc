// What the layouts of a schema make of bytes. The expected values are worked out by hand.

#include "core/schema/schema_codec.h"

#include <gmock/gmock.h>

#include "core/testing/vectors.h"

namespace wiretape::schema {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class SchemaCodecTest : public testing::Test {
 protected:
  void Given(const std::string& statements) {
    text_ = "versions 1 2 3\n" + statements;
    files_ = {{{"test.wire", text_}}};
    codec_.emplace(Codec::Traits{.name = "test", .versions = {1, 2, 3}},
                   SchemaCodec::Source{files_, "test.wire"});
    const Status valid = codec_->Validate();
    ASSERT_TRUE(valid) << valid.error().message;
  }

  void GivenFields(const std::string& fields) { Given("message m id 0 {\n" + fields + "\n}"); }

  // The hex follows the message's id, which is 0.
  Inspection Read(const std::string& hex, int version = 1) {
    bytes_ = FromHex("00" + hex).value();
    return codec_->Inspect({version}, bytes_, Codec::Detail::kSpans);
  }

  Message Decode(const std::string& hex) {
    bytes_ = FromHex("00" + hex).value();
    return codec_->Decode({1}, bytes_, arena_);
  }

  // The bytes mean the fields, the fields give the bytes, and altered bytes keep every promise too.
  void ExpectMeaning(const std::string& hex, const std::string& fields, int version = 1) {
    SCOPED_TRACE(hex);
    const Inspection read = Read(hex, version);
    EXPECT_EQ(read.problem.ToString(), "");
    EXPECT_EQ(Differs(Json(fields), read.fields), "");
    CheckRoundTrip(*codec_, {version}, bytes_);
    CheckMutations(*codec_, {version}, bytes_);
  }

  void ExpectKeptThoughOdd(const std::string& hex) {
    EXPECT_EQ(Read(hex).outcome, Outcome::kNonCanonical) << hex;
    EXPECT_EQ(Reencoded(*codec_, {1}, bytes_), ToHex(bytes_));
  }

  std::string Encode(const std::string& fields) {
    const Result<Buffer> bytes =
        codec_->EncodeFields({1}, Value::Object({{"message", "m"}, {"fields", Json(fields)}}));
    return bytes ? ToHex(*bytes).substr(2) : bytes.error().message;
  }

  std::string text_;
  std::array<EmbeddedFile, 1> files_;
  std::optional<SchemaCodec> codec_;
  Buffer bytes_;
  Arena arena_;
};

TEST_F(SchemaCodecTest, FixedNumbersFollowTheirByteOrder) {
  Given(
      "byte_order little\nmessage m id 0 { a: i16, b: i16be, c: u32, d: u64be, e: f32, f: f64be }");
  ExpectMeaning("feff fffe 01000080 ffffffffffffffff 0000c03f c004000000000000",
                R"({"a":-2,"b":-2,"c":2147483649,"d":"18446744073709551615","e":1.5,"f":-2.5})");
}

TEST_F(SchemaCodecTest, VarintsKeepAllTheirBits) {
  GivenFields("a: varint, b: uvarint, c: varlong, d: zigzag32, e: zigzag64, f: uvarint128");
  ExpectMeaning("ffffffff0f ffffffff0f 808080808020 03 ffffffffffffffffff01 80808080808080808002",
                R"({"a":-1,"b":4294967295,"c":"1099511627776","d":-2,"e":"-9223372036854775808",
                    "f":"18446744073709551616"})");
}

TEST_F(SchemaCodecTest, WhatNoWriterSendsComesBackAsItWasSent) {
  GivenFields("n: varint, flag: bool, maybe: varint?, name: text(varint), items: [u8; varint]");
  ExpectKeptThoughOdd("8100 00 00 00 00");
  ExpectKeptThoughOdd("ffffffff7f 00 00 00 00");
  ExpectKeptThoughOdd("01 02 00 00 00");
  ExpectKeptThoughOdd("01 00 07858000 00 00");
  ExpectKeptThoughOdd("01 00 00 810061 81800009");
}

TEST_F(SchemaCodecTest, FloatBitsAndRawTextSurviveJson) {
  GivenFields("real: f32, name: text(u8)");
  ExpectMeaning("7fa00001 02c328", R"({"real":"NaN:7fa00001","name":{"hex":"c328"}})");
}

TEST_F(SchemaCodecTest, AnEnumValueNeedsNoName) {
  GivenFields("a: enum i8 { low = -1, zero, five = 5, six }, b: enum u8 { x } @number");
  ExpectMeaning("06 00", R"({"a":"six","b":0})");
  ExpectMeaning("03 09", R"({"a":3,"b":9})");
  EXPECT_THAT(Encode(R"({"a":"seven"})"), HasSubstr("one of: low, zero, five, six"));
}

TEST_F(SchemaCodecTest, EntriesAreNumberedInEachVersion) {
  GivenFields("a: enum u8 { first, added since 2, last }");
  ExpectMeaning("01", R"({"a":"last"})", 1);
  ExpectMeaning("01", R"({"a":"added"})", 2);
}

TEST_F(SchemaCodecTest, BitsKeepTheWholeWord) {
  GivenFields("...: bits u16 { low: 0..3 signed, spare: 4..14, top: 15 }\nx if top: u8");
  ExpectMeaning("801e 07", R"({"low":-2,"spare":1,"top":1,"x":7})");
  EXPECT_THAT(Encode(R"({"low":8})"), HasSubstr("low does not fit in 4 bits"));
}

TEST_F(SchemaCodecTest, ConditionsLookAtEarlierFields) {
  GivenFields(R"(f: flags u8 { a, b = 7 }, n: i8?, kind: text(u8)
                 x if f.a or f.b: u8
                 inner: { y if n < 0: u8, z if not f.b: u8, w if kind == "k": u8 })");
  ExpectMeaning("c0 01ff 016b 05 06 07",
                R"({"f":192,"n":-1,"kind":"k","x":5,"inner":{"y":6,"z":null,"w":7}})");
  ExpectMeaning("00 00 00 09",
                R"({"f":0,"n":null,"kind":"","x":null,"inner":{"y":null,"z":9,"w":null}})");
  EXPECT_THAT(Encode(R"({"x":1})"), HasSubstr("an earlier one rules it out"));
}

TEST_F(SchemaCodecTest, AMatchChoosesByNameRangeOrFallback) {
  GivenFields(R"(k: enum u16 { a, b, far = 1000 }, n: u16
                 v: match k { a: u8, far: bool, unnamed: opaque "who knows", else: nothing }
                 ...: match n { 0..256: { small: u8 }, 300: nothing })");
  ExpectMeaning("0000 0100 05 06", R"({"k":"a","n":256,"v":5,"small":6})");
  ExpectMeaning("03e8 012c 01", R"({"k":"far","n":300,"v":true})");
  ExpectMeaning("0001 012c", R"({"k":"b","n":300,"v":null})");
  EXPECT_EQ(Read("0002 012c").outcome, Outcome::kOpaque);
  EXPECT_EQ(Read("0002 012c").problem.cause, "who knows");
  EXPECT_EQ(Read("0001 0101").outcome, Outcome::kMalformed);
}

TEST_F(SchemaCodecTest, ListsEndInEachOfTheirWays) {
  GivenFields(R"(n: u8, a: [u8; n - 1], b: bytes(n * 2), c: [u8; 2], d: [u8; until 0xff]
                 e: [{ ...: bits u8 { more: 7, slot: 0..6 } }; while more])");
  ExpectMeaning("02 09 01020304 0506 0708ff 8102",
                R"({"n":2,"a":[9],"b":"01020304","c":[5,6],"d":[7,8],
                    "e":[{"more":1,"slot":1},{"more":0,"slot":2}]})");
  EXPECT_EQ(Read("00").problem.cause, "a count is negative");
  EXPECT_EQ(Read("01 0102 0506 07").problem.ToString(),
            "field d[1] at byte 7: the list lacks the 0xff that ends it");
  EXPECT_THAT(Encode(R"({"n":1,"b":"0102","c":[1,2],"e":[{"more":1}]})"),
              HasSubstr("another follows"));
}

TEST_F(SchemaCodecTest, AListThatIsCutShortKeepsItsCountAndItsPartialItem) {
  GivenFields("n: u8, items: [(u8, u16); up to n], partial: rest");
  ExpectMeaning("01 010002", R"({"n":1,"items":[[1,2]],"partial":""})");
  ExpectMeaning("09 010002 0300", R"({"n":9,"items":[[1,2]],"partial":"0300"})");
}

TEST_F(SchemaCodecTest, ASizedRecordStaysWithinItsLength) {
  GivenFields("a: sized(varint, { x: u8, y: u16 or end, unread: rest }) or 0x00, after: u8");
  ExpectMeaning("00 09", R"({"a":null,"after":9})");
  ExpectMeaning("0105 09", R"({"a":{"x":5,"y":null,"unread":""},"after":9})");
  ExpectMeaning("04050006aa 09", R"({"a":{"x":5,"y":6,"unread":"aa"},"after":9})");
  ExpectKeptThoughOdd("810005 09");
  EXPECT_EQ(Read("020500 09").problem.ToString(), "field a.y at byte 3: needs 2 bytes, 1 left");
  GivenFields("a: sized(u8, { x: u8 })");
  EXPECT_EQ(Read("020506").problem.cause, "the fields end before their stated length");
}

TEST_F(SchemaCodecTest, ANullInsideAnOptionalDiffersFromItsAbsence) {
  GivenFields("a: u8 or 0xff?");
  ExpectMeaning("00", R"({"a":null})");
  ExpectMeaning("01ff", R"({"a":{"value":null}})");
  ExpectMeaning("0105", R"({"a":{"value":5}})");
}

TEST_F(SchemaCodecTest, ATypeMayTakeAFieldAndMayUseItself) {
  Given(R"(type Data(size) = { bytes: bytes(size) }
           type Chain { n: u8, data: Data(n), next: Chain? }
           message m id 0 { chain: Chain })");
  ExpectMeaning(
      "01aa01 0000",
      R"({"chain":{"n":1,"data":{"bytes":"aa"},"next":{"n":0,"data":{"bytes":""},"next":null}}})");
  std::string deep;
  for (int i = 0; i < kMaxNesting; ++i) deep += "0001";
  EXPECT_EQ(Decode(deep + "0000").outcome, Outcome::kOk);
  EXPECT_EQ(Decode(deep + "00010000").outcome, Outcome::kMalformed);
}

TEST_F(SchemaCodecTest, AFalseCountFailsBeforeAnythingIsAllocated) {
  GivenFields("items: [u64; u64]");
  EXPECT_THAT(Read("7fffffffffffffff 00").problem.cause, HasSubstr("1 left"));
  EXPECT_EQ(Decode("ffffffffffffffff 00").outcome, Outcome::kMalformed);
}

TEST_F(SchemaCodecTest, AFieldThatIsLeftOutTakesItsDefault) {
  GivenFields("a: u8, id: uuid, inner if a == 0: { n: u8, x if n > 0: u8, y if x == 0: u8 }");
  EXPECT_EQ(Encode("{}"), "00" + std::string(32, '0') + "00");
}

TEST_F(SchemaCodecTest, AMisfitOnTrustIsOpaqueAndKeepsWhatWasRead) {
  Given("message m id 0 @trusted { a: u8, b: u16 }\nmark message m since 2 @checked");
  const Inspection cut = Read("0506");
  EXPECT_EQ(cut.outcome, Outcome::kOpaque);
  EXPECT_EQ(cut.opacity, Opacity::kMisfit);
  EXPECT_EQ(Differs(Json(R"({"a":5})"), cut.fields), "");
  EXPECT_EQ(ToHex(Read("050006aabb").tail), "aabb");
  EXPECT_EQ(Read("0506", 2).outcome, Outcome::kMalformed);
  EXPECT_EQ(codec_->Decode({.version = 2, .is_borrowed = true}, bytes_, arena_).opacity,
            Opacity::kMisfit);
}

TEST_F(SchemaCodecTest, WhatFollowsATrustedPartIsOnTrustToo) {
  GivenFields("k: u8, v: match k { 0: u8, 1: u8 @trusted }, after: u16");
  EXPECT_EQ(Decode("000506").outcome, Outcome::kMalformed);
  EXPECT_EQ(Decode("010506").opacity, Opacity::kMisfit);
}

TEST_F(SchemaCodecTest, OverridesReachFieldsCasesAndIds) {
  Given(R"(type T { k: enum u8 { a, b }, v: match k { a: [{ x: u8 }; u8], b: u8 } }
           message m { t: T }
           message other {}
           ids { m, other }
           override type T.v.a.x since 2 = u16
           override type T.k since 3 = zigzag32
           override ids since 2 until 2 { other = 7 }
           override ids since 3 { other = none })");
  ExpectMeaning("00 0105", R"({"t":{"k":"a","v":[{"x":5}]}})", 1);
  ExpectMeaning("00 010005", R"({"t":{"k":"a","v":[{"x":5}]}})", 2);
  ExpectMeaning("02 05", R"({"t":{"k":"b","v":5}})", 3);
  EXPECT_EQ(codec_->CatalogFor({1})->Find("other")->id, 1);
  EXPECT_EQ(codec_->CatalogFor({2})->Find("other")->id, 7);
  EXPECT_EQ(codec_->CatalogFor({3})->Find("other"), nullptr);
}

TEST_F(SchemaCodecTest, MarksReachTheMessageAndItsSpans) {
  Given(
      R"(message m id 0 { ids: [i8; u8], token: { t: text(u8) }, kind: text(u8), x if kind == "k": u8 }
           mark message *.ids @entity
           mark message m.token @secret)");
  const Message message = Decode("0205ff 0161 00");
  EXPECT_THAT(std::vector(message.entities.begin(), message.entities.end()),
              ElementsAre(5, UINT64_MAX));
  EXPECT_TRUE(message.type->holds_secrets);
  const auto mark_of = [&](const std::string& hex, std::string_view path) {
    const std::vector<FieldSpan> spans = Read(hex).spans;
    const auto path_of = [](const FieldSpan& span) { return span.path.ToString(); };
    return std::ranges::find(spans, path, path_of)->mark;
  };
  EXPECT_EQ(mark_of("00 0161 00", "token.t"), Mark::kSecret);
  EXPECT_EQ(mark_of("00 00 016b 01", "kind"), Mark::kPublic);
  EXPECT_EQ(mark_of("00 00 016c", "kind"), Mark::kNone);
}

TEST_F(SchemaCodecTest, PhasesAndDirectionsHaveTheirOwnIds) {
  Given("message a id 0 from client in login {}\nmessage b id 0 from server {}");
  EXPECT_EQ(codec_->CatalogFor({1, true, Phase::kLogin})->Find(0)->name, "a");
  EXPECT_EQ(codec_->CatalogFor({1, true, Phase::kPlay})->Find(0), nullptr);
  EXPECT_EQ(codec_->CatalogFor({1, false, Phase::kLogin})->Find(0)->name, "b");
  EXPECT_EQ(codec_->CatalogFor({4}), nullptr);
  EXPECT_EQ(codec_->CatalogFor({-1}), nullptr);
}

TEST_F(SchemaCodecTest, VersionsShareALayoutOnlyIfItIsTheSameThroughout) {
  Given("type T { next: T?, e: enum u8 { a, b since 3 } }\nmessage m id 0 { t: T }");
  const auto layout = [&](int version) { return codec_->CatalogFor({version})->Find(0)->layout; };
  EXPECT_EQ(layout(1), layout(2));
  EXPECT_NE(layout(2), layout(3));
}

TEST_F(SchemaCodecTest, AHandleIsCheckedWhenItIsBound) {
  Given("type T { n: u8, name if n > 0: text(u8), later since 2: u8 }\nmessage m id 0 = T");
  const auto binding = [&](auto bind) {
    Status status;
    const std::set<Word> names = {"n", "name", "later"};
    Binder fields(*codec_->TypeNamed(1, "T"), names, status);
    bind(fields);
    return status ? "" : status.error().message;
  };
  EXPECT_THAT(binding([](Binder& f) { f.Optional("nmae", Wanted::kBytes); }),
              HasSubstr("in no version"));
  EXPECT_THAT(binding([](Binder& f) { f.Required("n", Wanted::kList); }),
              HasSubstr("not of the type"));
  EXPECT_THAT(binding([](Binder& f) { f.Required("name", Wanted::kBytes); }),
              HasSubstr("not always there"));
  EXPECT_EQ(binding([&](Binder& fields) {
              const OptionalField name = fields.Optional("name", Wanted::kBytes);
              EXPECT_EQ(ViewOf(Decode("010161"))[name]->bytes(), "a");
              EXPECT_FALSE(ViewOf(Decode("00"))[name]);
              EXPECT_FALSE(ViewOf(Decode("00"))[fields.Optional("later", Wanted::kInteger)]);
              EXPECT_EQ(ViewOf(Decode("0700"))[fields.Required("n", Wanted::kInteger)].integer(),
                        7);
            }),
            "");
}

}  // namespace
}  // namespace wiretape::schema
