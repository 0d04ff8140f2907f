#include <gmock/gmock.h>

#include <map>

#include "core/base/bytes.h"
#include "core/base/random.h"
#include "core/base/recent_map.h"
#include "core/base/text.h"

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

TEST(RecentMapTest, KeepsWhatIsUsedAndForgetsTheRest) {
  RecentMap<int, int> map(4);
  map[-1] = 7;
  for (int key = 0; key < 100; ++key) {
    map[key] = key;
    ASSERT_THAT(map.Find(-1), testing::Pointee(7));
  }
  EXPECT_EQ(map.Find(0), nullptr);
  EXPECT_THAT(map.Find(97), testing::Pointee(97));
}

TEST(RecentMapTest, AgreesWithAPlainMapWhileItHasRoom) {
  RecentMap<uint64_t, uint64_t> map(1000);
  std::map<uint64_t, uint64_t> plain;
  Random random(3);
  for (uint64_t step = 1; step < 50'000; ++step) {
    const uint64_t key = random.Next() % 500;
    const uint64_t* found = map.Find(key);
    ASSERT_EQ(found != nullptr ? *found : 0, plain[key]);
    plain[key] = step % 3 == 0 ? 0 : step;
    step % 3 == 0 ? map.Erase(key) : static_cast<void>(map[key] = step);
  }
}

}  // namespace
}  // namespace wiretape
