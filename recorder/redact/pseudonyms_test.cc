#include "recorder/redact/pseudonyms.h"

#include <gmock/gmock.h>

#include "core/base/text.h"

namespace wiretape {
namespace {

std::string Replaced(Pseudonyms& pseudonyms, ContentKind kind, std::string_view hex) {
  Buffer value = FromHex(hex).value();
  pseudonyms.Replace(kind, value);
  return ToHex(value);
}

TEST(PseudonymsTest, CountTheValuesOfEachLengthInOrderOfAppearance) {
  Pseudonyms pseudonyms;
  EXPECT_EQ(pseudonyms.ForText("Herobrine"), "anon____1");
  EXPECT_EQ(pseudonyms.ForText("Alexandra"), "anon____2");
  EXPECT_EQ(pseudonyms.ForText("Herobrine"), "anon____1");
  EXPECT_EQ(pseudonyms.ForText("Bo"), "_1");
  EXPECT_EQ(pseudonyms.ForText(""), "");
}

TEST(PseudonymsTest, KeepTheNumberOfBytesAndOfCharacters) {
  const std::string name = "Zoë名🚀";
  const std::string pseudonym = Pseudonyms().ForText(name);
  EXPECT_NE(pseudonym, name);
  EXPECT_TRUE(IsUtf8(pseudonym));
  EXPECT_EQ(pseudonym.size(), name.size());
  EXPECT_EQ(Utf16Length(pseudonym), Utf16Length(name));
}

TEST(PseudonymsTest, ANameGetsTheSameOneInUtf16) {
  Pseudonyms pseudonyms;
  EXPECT_EQ(pseudonyms.ForText("Al"), "_1");
  EXPECT_EQ(pseudonyms.ForText("Bo"), "_2");
  EXPECT_EQ(Replaced(pseudonyms, ContentKind::kUtf16, "0042006f"), "005f0032");
}

TEST(PseudonymsTest, BytesBecomeTheirNumber) {
  Pseudonyms pseudonyms;
  EXPECT_EQ(Replaced(pseudonyms, ContentKind::kBytes, "c0ffee"), "000001");
  EXPECT_EQ(Replaced(pseudonyms, ContentKind::kBytes, "facade"), "000002");
  EXPECT_EQ(Replaced(pseudonyms, ContentKind::kBytes, "c0ffee"), "000001");
}

TEST(PseudonymsTest, AnAddressLosesItsHostAndKeepsItsPort) {
  Pseudonyms pseudonyms;
  EXPECT_EQ(pseudonyms.ForAddress("203.0.113.7:50000"), "[2001:db8:1::0:1]:50000");
  EXPECT_EQ(pseudonyms.ForAddress("game.example"), "[2001:db8:1::0:2]");
  EXPECT_EQ(pseudonyms.ForAddress("203.0.113.7:50001"), "[2001:db8:1::0:1]:50001");
  EXPECT_EQ(pseudonyms.ForAddress(""), "");
}

TEST(PseudonymsTest, AnAddressThatTheFirstReleaseRedactedStaysRecognisable) {
  EXPECT_EQ(Pseudonyms().ForAddress("[2001:db8::0:9]:25565"), "[2001:db8::0:1]:25565");
}

}  // namespace
}  // namespace wiretape
