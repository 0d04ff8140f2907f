#include "core/value/contrast.h"

#include <gmock/gmock.h>

#include <functional>

#include "core/value/difference.h"
#include "core/value/field_path.h"
#include "core/value/json.h"

namespace wiretape {
namespace {

// Each stretch that differs, as "AT:EXPECTED/ACTUAL".
std::vector<std::string> MarksOf(const Value& expected, const Value& actual) {
  std::vector<std::string> marks;
  const Contrast contrast = ContrastOf(expected, actual, std::equal_to<>()).value_or(Contrast());
  for (const Contrast::Stretch& stretch : contrast.stretches) {
    if (stretch.sort == Contrast::Stretch::Sort::kDifferent)
      marks.push_back(fmt::format("{}:{}/{}", stretch.at, stretch.expected, stretch.actual));
  }
  return marks;
}

// The bytes 0, 1, 2 and so on.
Buffer Counting(size_t size) {
  Buffer bytes(size);
  for (size_t i = 0; i < size; ++i) bytes[i] = static_cast<uint8_t>(i);
  return bytes;
}

TEST(ContrastTest, AByteDeepInALongValueIsShownWithItsNeighbours) {
  Buffer wrong = Counting(5000);
  wrong[0x410] = 0xff;
  const Difference difference{"data", Value::Hex(Counting(5000)), Value::Hex(wrong)};
  EXPECT_EQ(difference.ToString(),
            "data: at byte 1040 of 5000: "
            "expected ... 08 09 0a 0b 0c 0d 0e 0f [10] 11 12 13 14 15 16 17 18 ..., "
            "got ... 08 09 0a 0b 0c 0d 0e 0f [ff] 11 12 13 14 15 16 17 18 ...");
}

TEST(ContrastTest, ValuesOfUnequalLengthAreAlignedFirst) {
  Buffer wrong = Counting(200);
  wrong[150] = 0xff;
  wrong.erase(wrong.begin() + 16, wrong.begin() + 18);
  EXPECT_THAT(MarksOf(Value::Hex(Counting(200)), Value::Hex(wrong)),
              testing::ElementsAre("16:10 11/", "150:96/ff"));
  EXPECT_THAT(MarksOf("na\u00efve text", "nave text!"), testing::ElementsAre("2:\u00ef/", "10:/!"));
  EXPECT_THAT(MarksOf(Value::Array({1, 2, 3}), Value::Array({1, 9, 2, 3})),
              testing::ElementsAre("1:/9"));
}

TEST(ContrastTest, ItsSizeIsBoundedWhateverDiffers) {
  Buffer every_other = Counting(100'000);
  for (size_t i = 0; i < every_other.size(); i += 2) ++every_other[i];
  EXPECT_EQ(MarksOf(Value::Hex(Counting(100'000)), Value::Hex(every_other)).size(), 8);
  EXPECT_THAT(MarksOf(std::string(100'000, 'x'), "y"),
              testing::ElementsAre("0:" + std::string(80, 'x') + "... 99920 more/y"));
}

TEST(ContrastTest, ThereIsNoneOfValuesThatAgreeOrAreOfDifferentSorts) {
  EXPECT_THAT(MarksOf(Value::Hex(Counting(16)), "000102030405060708090A0B0C0D0E0F"),
              testing::IsEmpty());
  EXPECT_THAT(MarksOf("1", Value::Array({1})), testing::IsEmpty());
}

TEST(ContrastTest, AnItemThatAListLacksIsNotBlamedOnTheNext) {
  const auto difference = [](const Value& expected, const Value& actual) {
    return FirstDifference(expected, actual).value_or(Difference()).ToString();
  };
  EXPECT_EQ(difference(Value::Array({1, 2, 3}), Value::Array({1, 3})),
            "[1]: expected 2, got nothing");
  EXPECT_EQ(difference(Value::Array({1, 3}), Value::Array({1, 2, 3})),
            "[1]: expected nothing, got 2");
  EXPECT_EQ(difference(Value::Array({1, 2, 3}), Value::Array({1, 9})), "[1]: expected 2, got 9");
}

TEST(FieldPathTest, APathLeadsToItsValue) {
  const Value root = ParseJson(R"({"a":[{"b":[5,6]}]})").value();
  EXPECT_EQ(FindAtPath(root, ""), &root);
  EXPECT_EQ(*FindAtPath(root, "a[0].b[1]"), Value(6));
  for (const char* nowhere : {"b", "a[1]", "a.b", "a[0].b[x]", "a[", "a[0].", "[0]"})
    EXPECT_EQ(FindAtPath(root, nowhere), nullptr) << nowhere;
  EXPECT_EQ(EnclosingItem("a[0].b[1].c"), "a[0].b[1]");
}

}  // namespace
}  // namespace wiretape
