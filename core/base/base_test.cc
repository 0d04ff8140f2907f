#include <gmock/gmock.h>

#include <algorithm>
#include <cctype>

#include "core/base/arena.h"
#include "core/base/bytes.h"
#include "core/base/hash.h"
#include "core/base/random.h"
#include "core/base/text.h"
#include "core/base/utf16.h"

namespace wiretape {
namespace {

TEST(HexTest, TakesTheSpellingsThatPeopleType) {
  for (const char* hex : {"0aff10", "0AFF10", "0a ff 10", "0a:ff:10", "0x0aff10", " 0aff\t10\n"}) {
    EXPECT_EQ(FromHex(hex).value(), (Buffer{0x0a, 0xff, 0x10})) << hex;
  }
}

TEST(HexTest, NamesTheBadCharacter) {
  EXPECT_EQ(FromHex("0aZ0").error().message, "character 3 is not a hex digit");
  EXPECT_EQ(FromHex("0af").error().message, "the byte at character 3 needs two hex digits");
  EXPECT_FALSE(FromHex("0 a"));
}

TEST(HexTest, EachCharacterIsReadOrRefusedInEachPlaceOfAnyLength) {
  for (const size_t digits : {2, 30, 32, 34, 70}) {
    for (size_t place = 0; place < digits; ++place) {
      for (int c = 0; c < 256; ++c) {
        std::string hex(digits, '7');
        hex[place] = static_cast<char>(c);
        const Result<Buffer> bytes = FromHex(hex);
        ASSERT_EQ(bytes.has_value(), std::isxdigit(c) != 0) << c << " at " << place;
        if (!bytes) continue;
        hex[place] = static_cast<char>(std::tolower(c));
        ASSERT_EQ(ToHex(*bytes), hex);
      }
    }
  }
}

TEST(TextTest, RefusesOverlongFormsSurrogatesAndCutCharacters) {
  EXPECT_TRUE(IsUtf8("zoë 🚀"));
  for (const char* text :
       {"\xc0\x80", "\xed\xa0\x80", "\xf0\x9f\x9a", "\xf4\x90\x80\x80", "\x80"}) {
    EXPECT_FALSE(IsUtf8(text));
  }
}

TEST(TextTest, CountsAnEmojiAsTwoUtf16Units) { EXPECT_EQ(Utf16Length("é名🚀"), 4); }

TEST(TextTest, SpellsOutWhatWouldSteerATerminal) {
  EXPECT_EQ(Printable("a\x1b[2J\xff\xc2\x9b🚀"), "a\\x1b[2J\\xff\\u009b🚀");
}

TEST(RandomTest, GivesThePublishedSplitMix64Sequence) {
  Random random(1234567);
  EXPECT_EQ(random.Next(), 6457827717110365317U);
  EXPECT_EQ(random.Next(), 3203168211198807973U);
}

TEST(TextTest, QuotingCutsAfterEightyCharacters) {
  const std::string eighty = std::string(79, 'a') + "é";
  EXPECT_EQ(Quoted(eighty), '"' + eighty + '"');
  EXPECT_EQ(Quoted(eighty + "b"), '"' + eighty + "...\"");
}

TEST(TextTest, SplittingKeepsEmptyPieces) {
  EXPECT_THAT(Split(",a,,b", ','), testing::ElementsAre("", "a", "", "b"));
  EXPECT_THAT(Split("", ','), testing::ElementsAre(""));
  EXPECT_EQ(Join(Split(",a,,b", ','), "+"), "+a++b");
}

TEST(TextTest, ANumberMustBeTheWholeTextAndFit) {
  EXPECT_EQ(ParseNumber<uint8_t>("255"), 255);
  EXPECT_EQ(ParseNumber<uint8_t>("ff", 16), 255);
  for (const char* text : {"256", "-1", "1 ", ""}) EXPECT_FALSE(ParseNumber<uint8_t>(text)) << text;
}

// The example is that of RFC 2781, section 5: U+12345, then "=Ra".
TEST(Utf16Test, ConvertsBothWaysInBothOrders) {
  const std::string text = "\U00012345=Ra";
  const Buffer big = FromHex("d808 df45 003d 0052 0061").value();
  const Buffer little = FromHex("08d8 45df 3d00 5200 6100").value();
  EXPECT_EQ(Utf16ToUtf8(big, std::endian::big), text);
  EXPECT_EQ(Utf16ToUtf8(little, std::endian::little), text);
  EXPECT_EQ(Utf8ToUtf16(text, std::endian::big), big);
  EXPECT_EQ(Utf8ToUtf16(text, std::endian::little), little);
  EXPECT_EQ(Utf16ToUtf8({}, std::endian::big), "");
}

TEST(Utf16Test, EveryUnitButASurrogateSurvivesAlone) {
  for (uint32_t unit = 0; unit <= 0xffff; ++unit) {
    const Buffer bytes = {static_cast<uint8_t>(unit >> 8), static_cast<uint8_t>(unit)};
    const std::optional<std::string> text = Utf16ToUtf8(bytes, std::endian::big);
    ASSERT_EQ(text.has_value(), unit < 0xd800 || unit > 0xdfff) << unit;
    if (!text) continue;
    ASSERT_EQ(Utf8ToUtf16(*text, std::endian::big), bytes) << unit;
  }
}

TEST(Utf16Test, APrefixTellsACutCharacterFromAnInvalidOne) {
  const ConvertedText cut = ConvertUtf16Prefix(FromHex("0061 d808 df").value(), std::endian::big);
  EXPECT_EQ(cut.text, "a");
  EXPECT_EQ(cut.bytes_used, 2);
  EXPECT_FALSE(cut.stopped_at_invalid);

  const ConvertedText bad = ConvertUtf16Prefix(FromHex("0061 d808 0062").value(), std::endian::big);
  EXPECT_EQ(bad.text, "a");
  EXPECT_TRUE(bad.stopped_at_invalid);
}

TEST(Utf16Test, InvalidUtf8IsRefused) {
  EXPECT_EQ(Utf8ToUtf16("a\xff", std::endian::big), std::nullopt);
  EXPECT_EQ(Utf8ToUtf16("\xed\xa0\x80", std::endian::big), std::nullopt);
}

TEST(HashTest, IsXxh3) { EXPECT_EQ(Hash({}), 0x2d06800538d394c2U); }

TEST(ArenaTest, AListKeepsItsItemsAsItGrowsAmongOthers) {
  Arena arena;
  List<int> list;
  for (int i = 0; i < 20'000; ++i) {
    arena.Append(list) = i;
    arena.New<int>() = -1;
  }
  for (int i = 0; i < 20'000; ++i) ASSERT_EQ(list[i], i);
}

TEST(ArenaTest, MemoryIsUsedAgainAfterAResetAndStartsAsZero) {
  Arena arena;
  const List<int> first = arena.NewList<int>(3);
  std::ranges::fill(first, 7);
  arena.Reset();
  const List<int> second = arena.NewList<int>(3);
  EXPECT_EQ(second.begin(), first.begin());
  EXPECT_EQ(std::ranges::count(second, 0), 3);
}

TEST(TextTest, PlainAsciiEndsAtTheFirstOtherByteWhereverThatIs) {
  for (const char other : {'\0', '\x1f', '\x80', '\xff'}) {
    for (size_t place = 0; place < 20; ++place) {
      std::string text(20, place % 2 == 0 ? ' ' : '\x7f');
      text[place] = other;
      EXPECT_EQ(CountPlainAscii(text), place);
    }
  }
}

}  // namespace
}  // namespace wiretape
