#include "core/codec/codec.h"

#include <gmock/gmock.h>

#include "core/codec/entity_id.h"
#include "core/testing/script.h"
#include "core/testing/toy_protocol.h"
#include "core/wire/codings.h"
#include "core/wire/layout_of.h"

namespace wiretape {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

// It names another entity before the one that it is about, and gains a field in version 2.
struct Hit {
  uint8_t attacker = 0;
  uint8_t victim = 0;
  uint8_t damage = 0;
};

template <typename Io>
void Describe(Io& io, Hit& m) {
  io.Field("attacker", MarkAs<Mark::kRelatedEntity>(kU8), m.attacker);
  io.Field("victim", MarkAs<Mark::kEntity>(kU8), m.victim);
  if (io.Since(2)) io.Field("damage", kU8, m.damage);
}

struct Bundle {
  List<ByteView> items;
};

template <typename Io>
void Describe(Io& io, Bundle& m) {
  io.Field("items", ListOf{kU8, MarkAs<Mark::kMessage>(Blob<Fixed<uint8_t>>())}, m.items);
}

// Versions 1 and 2 of a protocol that keeps tails, and whose header has four bits beside the id.
class GameCodec : public Codec {
 public:
  GameCodec()
      : Codec({.name = "game",
               .versions = {1, 2},
               .id_mask = 0x0f,
               .keeps_tail = true,
               .signed_entity_ids = true}) {
    const Layout* hit = &kLayoutOf<Hit>;
    catalog_.Add({.id = 1, .name = "Hit", .layout = hit});
    catalog_.Add({.id = 2, .name = "Kill", .layout = hit, .mark = MessageMark::kRemove});
    catalog_.Add({.id = 3, .name = "Enter", .layout = hit, .mark = MessageMark::kJoin});
    catalog_.Add({.id = 4, .name = "Bundle", .layout = &kLayoutOf<Bundle>});
    catalog_.Add({.id = 5, .name = "NameOnly", .layout = nullptr});
    catalog_.Add(
        {.id = 7, .name = "Guessed", .layout = hit, .is_on_trust = true, .holds_secrets = true});
    catalog_.Add({.id = 8, .name = "Late", .layout = hit, .has_late_layout = true});
  }

  const Catalog* CatalogFor(Context context) const override {
    return Knows(context.version) ? &catalog_ : nullptr;
  }

  bool PromisesTolerance(const MessageType& type, int /*writer*/, int /*reader*/) const override {
    return type.name == "Hit";
  }

 private:
  Catalog catalog_;
};

class CodecTest : public testing::Test {
 protected:
  ByteView Bytes(std::string_view hex) { return arena_.Copy(FromHex(hex).value()); }

  Message Decode(std::string_view hex, Context context = {1}) {
    return codec_->Decode(context, Bytes(hex), arena_);
  }

  // The outcome and the problem. Decode must come to the same outcome.
  std::string Judge(std::string_view hex, Context context = {1}) {
    const Inspection inspection = codec_->Inspect(context, Bytes(hex));
    EXPECT_EQ(Decode(hex, context).outcome, inspection.outcome) << hex;
    return fmt::format("{} {}", Name(inspection.outcome), inspection.problem.ToString());
  }

  std::string Encode(std::string_view content, int version = 1) {
    const Result<Buffer> bytes = codec_->EncodeFields({version}, QuotedJson(content));
    return bytes ? ToHex(*bytes) : bytes.error().message;
  }

  void UseToy() { codec_ = &toy::GetCodec(); }

  GameCodec game_;
  const Codec* codec_ = &game_;
  Arena arena_;
};

TEST_F(CodecTest, TheSubjectIsTheEntityThatAMessageIsAboutWhereverItStands) {
  const Message hit = Decode("01 0708");
  EXPECT_EQ(hit.subject(), 8);
  EXPECT_TRUE(hit.Names(7));
  EXPECT_FALSE(hit.Names(9));

  UseToy();
  const Message move = Decode("03 05000000 0100 06000000");
  EXPECT_EQ(move.subject(), 5);
  EXPECT_TRUE(move.Names(6));
}

TEST_F(CodecTest, AMessageCutBeforeItsEntityHasNoSubject) {
  const Message cut = Decode("01 07");
  EXPECT_FALSE(cut.decoded());
  EXPECT_EQ(cut.subject(), std::nullopt);
}

TEST_F(CodecTest, TheLastingEffectFollowsTheMarkAndABatchHasItsGreatest) {
  EXPECT_EQ(game_.LastingEffectOf(Decode("01 0708")), LastingEffect::kNone);
  EXPECT_EQ(game_.LastingEffectOf(Decode("02 0708")), LastingEffect::kOnEntity);
  EXPECT_EQ(game_.LastingEffectOf(Decode("03 0708")), LastingEffect::kOnLink);
  EXPECT_EQ(game_.LastingEffectOf(Decode("0f")), LastingEffect::kNone);
  EXPECT_EQ(game_.LastingEffectOf(Decode("04 02 03030708 03020708")), LastingEffect::kOnLink);
}

TEST_F(CodecTest, ATailMayBeTheNextVersionsField) {
  const auto newer = game_.DecodeAsNewer({1}, Decode("01 0708 09"), arena_);
  ASSERT_TRUE(newer);
  EXPECT_EQ(newer->message.As<Hit>().damage, 9);
}

TEST_F(CodecTest, TheNextVersionMustBePromisedAndExplainTheWholeTail) {
  EXPECT_FALSE(game_.DecodeAsNewer({1}, Decode("02 0708 09"), arena_));
  EXPECT_FALSE(game_.DecodeAsNewer({1}, Decode("01 0708 090a"), arena_));
}

using CodecDeathTest = CodecTest;

TEST_F(CodecDeathTest, AskingForAnotherStructOrForAMissingOneEndsTheProgram) {
  EXPECT_EQ(Decode("01 0708").As<Hit>().victim, 8);
  EXPECT_DEATH(Decode("01 0708").As<Bundle>(), "Hit was not decoded as the struct");
  EXPECT_DEATH(Decode("01 07").As<Hit>(), "Hit was not decoded as the struct");
  EXPECT_DEATH(Decode("0f").As<Hit>(), "an unknown message was not decoded");
}

TEST_F(CodecTest, SurplusBytesAreATailOnlyInAProtocolThatKeepsOne) {
  EXPECT_EQ(Judge("01 0708 ff"), "ok ");
  EXPECT_EQ(ToHex(Decode("01 0708 ff").tail), "ff");
  UseToy();
  EXPECT_EQ(Judge("04 05000000 ff"), "malformed field id at byte 1: followed by 1 byte too many");
}

TEST_F(CodecTest, AMessageWithoutALayoutIsOpaqueAndSaysWhy) {
  EXPECT_EQ(Judge("05"), "opaque NameOnly has no layout in version 1");
  EXPECT_EQ(Judge("06"), "opaque id 6 has no layout in version 1");
  EXPECT_EQ(Judge("01", {3}), "opaque version 3 has no layouts");
  EXPECT_EQ(Judge("01", {0}), "opaque the version is not known");
  EXPECT_EQ(Judge(""), "malformed field id at byte 0: needs 1 byte, 0 left");
}

TEST_F(CodecTest, AMisfitIsMalformedOnlyIfItsLayoutIsCertain) {
  EXPECT_EQ(Judge("01 07"), "malformed field victim at byte 2: needs 1 byte, 0 left");
  EXPECT_EQ(Judge("07 07"), "opaque field victim at byte 2: needs 1 byte, 0 left");
  EXPECT_EQ(Decode("01 07", {.version = 1, .is_borrowed = true}).opacity, Opacity::kMisfit);
}

TEST_F(CodecTest, BlankingAndRedactionAreNotBlamedOnTheSender) {
  constexpr Context kRedacted{.version = 1, .is_redacted = true};
  EXPECT_EQ(Judge("07 00"), "opaque its credentials were blanked");
  EXPECT_EQ(Judge("08", kRedacted), "opaque redaction left only its id");
  EXPECT_THAT(Judge("08"), HasSubstr("malformed"));
  EXPECT_THAT(Judge("01", kRedacted), HasSubstr("malformed"));
}

TEST_F(CodecTest, TheSpansOfABatchLeadIntoItsParts) {
  const Inspection batch = game_.Inspect({1}, Bytes("04 01 03010708 ff"), Codec::Detail::kSpans);
  std::vector<std::string> places;
  ForEachFlatSpan(batch, [&](const FieldSpan& span) {
    places.push_back(fmt::format("{} {}+{}", span.path.ToString(), span.offset, span.size));
  });
  EXPECT_THAT(places, ElementsAre("id 0+1", "items 1+1", "items[0] 2+1", "items[0].id 3+1",
                                  "items[0].attacker 4+1", "items[0].victim 5+1", "tail 6+1"));
}

TEST_F(CodecTest, AStreamIsMeasuredByReadingItsFirstMessage) {
  const Codec::Measure whole = game_.MeasureFirst({1}, Bytes("01 0708 01"), arena_);
  EXPECT_TRUE(whole.complete);
  EXPECT_EQ(whole.size, 3);

  const Codec::Measure cut = game_.MeasureFirst({1}, Bytes("04 01 05 01"), arena_);
  EXPECT_FALSE(cut.complete || cut.invalid);
  EXPECT_EQ(cut.size, 8);

  EXPECT_TRUE(game_.MeasureFirst({1}, Bytes("05"), arena_).invalid);
}

TEST_F(CodecTest, FieldsAreEncodedWithTheirHeaderAndTail) {
  EXPECT_EQ(Encode("{'message':'Hit','fields':{'victim':8},'header':33,'tail':'ff'}"), "210008ff");
  EXPECT_EQ(game_.Inspect({1}, Bytes("210008")).header, 33);
  EXPECT_EQ(Encode("{'message':'Hit','header':2}"), "header: it is not that of Hit");
  EXPECT_THAT(Encode("{'message':'Hit','tail':'f'}"), HasSubstr("tail: "));
  EXPECT_THAT(Encode("{'message':'NameOnly'}"), HasSubstr("no layout for a message called"));
  EXPECT_EQ(Encode("{'message':'Hit'}", 3), "cannot encode fields: version 3 has no layouts");
  EXPECT_EQ(Encode("{'message':'Bundle','fields':{'items':[{'message':'Bundle'}]}}"),
            "fields.items[0]: a batch inside a batch");
}

TEST_F(CodecTest, ACatalogHasNothingInTheGapsBetweenItsIds) {
  const Catalog& catalog = *game_.CatalogFor({1});
  EXPECT_EQ(catalog.Find(6), nullptr);
  EXPECT_EQ(catalog.Find(""), nullptr);
  EXPECT_EQ(catalog.Find("Late"), catalog.Find(8));
  EXPECT_THAT(toy::GetCodec().MessageNames(), ElementsAre("Login", "Spawn", "Move", "Remove"));
}

TEST_F(CodecTest, EntityIdsAreReadAndShownAsPeopleWriteThem) {
  EXPECT_EQ(ParseEntity("0x10").value(), 16);
  EXPECT_EQ(game_.EntityName(ParseEntity("-2").value()), "-2");
  EXPECT_EQ(toy::GetCodec().EntityName(ParseEntity("-1").value()), "18446744073709551615");
  EXPECT_EQ(ParseEntity("ant").error().message, "\"ant\" is not an entity's id");
}

}  // namespace
}  // namespace wiretape
