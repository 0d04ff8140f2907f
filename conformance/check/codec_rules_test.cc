// The rules that only a faulty codec can break, and what other versions' readers make of a message.

#include "conformance/check/codec_rules.h"

#include <gmock/gmock.h>

#include "core/wire/codings.h"
#include "core/wire/layout_of.h"

namespace wiretape {
namespace {

// Forgets the top bit.
struct LossyByte {
  using Type = uint8_t;
  uint8_t Read(ByteReader& in) const { return in.Read<uint8_t>() & 0x7f; }
  void Write(ByteWriter& out, uint8_t value) const { out.Write(value); }
};

struct Note {
  uint8_t added = 0;
  uint8_t level = 0;
};

// Version 2 put its new field first, where it had promised to append it.
template <typename Io>
void Describe(Io& io, Note& m) {
  if (io.Since(2)) io.Field("added", kU8, m.added);
  io.Field("level", LossyByte(), m.level);
}

class FaultyCodec : public Codec {
 public:
  FaultyCodec() : Codec({.name = "faulty", .versions = {1, 2}, .keeps_tail = true}) {
    catalog_.Add({1, "Note", &kLayoutOf<Note>});
    catalog_.Add({.id = 2, .name = "Guess", .layout = &kLayoutOf<Note>, .is_on_trust = true});
  }
  const Catalog* CatalogFor(Context /*context*/) const override { return &catalog_; }
  bool PromisesTolerance(const MessageType& /*type*/, int writer, int reader) const override {
    return writer > reader;
  }

 private:
  Catalog catalog_;
};

std::vector<std::string> BrokenBy(std::string_view hex) {
  const FaultyCodec codec;
  const auto link = std::make_shared<Link>();
  link->version = 2;
  link->ends[1].role = kClientRole;
  const Buffer bytes = FromHex(hex).value();
  const Record record{.link = link.get(), .payload = bytes};

  Arena arena;
  Findings findings({});
  CodecRules(findings).Check(codec, record, codec.Decode(record.context(), bytes, arena));
  std::vector<std::string> broken;
  for (const Finding& finding : findings.listed())
    broken.push_back(fmt::format("{}: {}", finding.rule->name, finding.message));
  return broken;
}

TEST(CodecRulesTest, AMessageThatHidesBothFaultsPasses) {
  EXPECT_THAT(BrokenBy("01 05 05"), testing::IsEmpty());
}

TEST(CodecRulesTest, LostBitsAreFound) {
  EXPECT_THAT(
      BrokenBy("01 05 85"),
      testing::ElementsAre(
          "roundtrip/bytes-differ: Note: encoding its fields gives other bytes, from byte 2 on"));
}

TEST(CodecRulesTest, ABrokenPromiseIsFound) {
  EXPECT_THAT(BrokenBy("01 09 05"),
              testing::ElementsAre("compat/reader-disagrees: Note: the reader of version 1 "
                                   "misreads: level: expected 5, got 9"));
}

TEST(CodecRulesTest, NotFittingALayoutOnTrustIsOnlyAMismatch) {
  EXPECT_THAT(BrokenBy("02 05 05"), testing::IsEmpty());
  EXPECT_THAT(BrokenBy("02 05"),
              testing::ElementsAre(testing::StartsWith("wire/layout-mismatch: Guess")));
  EXPECT_THAT(BrokenBy("01 05"), testing::ElementsAre(testing::StartsWith("wire/malformed: Note")));
}

TEST(CodecRulesTest, BytesThatNoVersionExplainsAreSurplus) {
  EXPECT_THAT(
      BrokenBy("01 05 05 aa bb"),
      testing::ElementsAre("compat/surplus-bytes: Note has 2 bytes that version 2 does not know"));
}

TEST(CodecRulesTest, AReaderThatNeedsMoreBytesFails) {
  std::string how;
  EXPECT_EQ(ReadAs(FaultyCodec(), {1}, 2, Buffer{1, 5}, &how), Reading::kFails);
  EXPECT_THAT(how, testing::HasSubstr("level"));
}

TEST(CodecRulesTest, ComparingStopsAtTheLimitAndCountsTheRest) {
  const FaultyCodec codec;
  const auto link = std::make_shared<Link>();
  link->version = 2;
  const Buffer bytes = {1, 9, 5};
  const Record record{.link = link.get(), .payload = bytes};
  Arena arena;
  const Message message = codec.Decode(record.context(), bytes, arena);
  Findings findings({});
  CodecRules rules(findings);
  for (uint64_t i = 0; i < CodecRules::kMaxComparisons + 3; ++i)
    rules.Check(codec, record, message);

  const std::vector<Compatibility> rows = rules.compatibility();
  ASSERT_EQ(rows.size(), 1);
  EXPECT_EQ(rows[0].reader, 1);
  EXPECT_EQ(rows[0].count(Reading::kMisreads), CodecRules::kMaxComparisons);
  EXPECT_EQ(rows[0].not_compared, 3);
  // The promise is made only to clients, and this link has none.
  EXPECT_THAT(findings.listed(), testing::IsEmpty());
}

TEST(CodecRulesTest, OnlyARowThatPromisesNothingStopsAtTheLimitOnBytes) {
  const FaultyCodec codec;
  Buffer bytes = {1, 9, 5};
  bytes.resize(CodecRules::kMaxUnpromisedBytes / 4);
  Findings findings({});
  CodecRules rules(findings);
  for (const int writer : {1, 2}) {
    const auto link = std::make_shared<Link>();
    link->version = writer;
    const Record record{.link = link.get(), .payload = bytes};
    Arena arena;
    const Message message = codec.Decode(record.context(), bytes, arena);
    for (int i = 0; i < 6; ++i) rules.Check(codec, record, message);
  }

  const std::vector<Compatibility> rows = rules.compatibility();
  ASSERT_EQ(rows.size(), 2);
  EXPECT_FALSE(rows[0].promised);
  EXPECT_EQ(rows[0].count(Reading::kMisreads), 4);
  EXPECT_EQ(rows[0].not_compared, 2);
  EXPECT_TRUE(rows[1].promised);
  EXPECT_EQ(rows[1].count(Reading::kMisreads), 6);
  EXPECT_EQ(rows[1].not_compared, 0);
}

}  // namespace
}  // namespace wiretape
