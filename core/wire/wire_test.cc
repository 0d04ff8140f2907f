#include <gmock/gmock.h>

#include <cmath>

#include "core/value/difference.h"
#include "core/value/json.h"
#include "core/value/spelling.h"
#include "core/wire/codings.h"
#include "core/wire/half.h"

namespace wiretape {
namespace {

using ::testing::HasSubstr;

Value Json(std::string_view text) { return ParseJson(text).value(); }

TEST(JsonTest, KeepsOrderLargeIntegersAndNegativeZero) {
  EXPECT_EQ(ToJson(Json(R"({"b":18446744073709551615,"a":[-0.0,1.5,null,true]})")),
            R"({"b":"18446744073709551615","a":[-0.0,1.5,null,true]})");
}

TEST(JsonTest, EscapesControlCharacters) {
  EXPECT_EQ(ToJson("\x1b\x7f\xc2\x9b\"\\é"), R"("\u001b\u007f\u009b\"\\é")");
}

TEST(JsonTest, RefusesWhatWouldLoseData) {
  EXPECT_THAT(ParseJson(R"({"a":1,"a":2})").error().message, HasSubstr("\"a\" is repeated"));
  EXPECT_THAT(ParseJson(std::string_view("{}\0{}", 5)).error().message, HasSubstr("column 3"));
  EXPECT_THAT(ParseJson(R"({"a":1} x)").error().message, HasSubstr("column 9"));
  EXPECT_THAT(ParseJson(std::string(5000, '[')).error().message, HasSubstr("limit of 2048"));
}

TEST(DifferenceTest, NamesThePathAndBothValues) {
  const Value expected = Json(R"({"a":[{"x":1},{"x":2}],"b":0})");
  EXPECT_EQ(FirstDifference(expected, Json(R"({"b":0,"a":[{"x":1.0},{"x":3}]})"))->ToString(),
            "a[1].x: expected 2, got 3");
  EXPECT_EQ(FirstDifference(expected, Json(R"({"a":[{"x":1}]})"))->ToString(),
            R"(a[1]: expected {"x":2}, got nothing)");
  EXPECT_FALSE(FirstDifference(expected, Json(R"({"b":0,"c":1})"), Members::kShared));
  EXPECT_TRUE(FirstDifference(Json("0"), Json("-0.0")));
}

TEST(SpellingTest, EveryNanAndEveryStringSurvivesJson) {
  Arena arena;
  for (const uint32_t bits : {0xffc00000U, 0x7fc00000U, 0x7f800001U, 0xff800000U, 0x80000000U}) {
    float real = 0;
    ASSERT_TRUE(FromValue(Json(ToJson(ToValue(std::bit_cast<float>(bits)))), real, arena));
    EXPECT_EQ(std::bit_cast<uint32_t>(real), bits);
  }
  std::string_view text;
  ASSERT_TRUE(FromValue(Json(ToJson(ToValue(std::string_view("a\xff")))), text, arena));
  EXPECT_EQ(text, "a\xff");
}

TEST(SpellingTest, IntegersMustFitAndBeExact) {
  EXPECT_EQ(IntegerFromValue<uint8_t>(Json("\"255\"")).value(), 255);
  EXPECT_EQ(IntegerFromValue<int8_t>(Json("-128.0")).value(), -128);
  for (const char* json : {"256", "-1", "1.5", "\"x\"", "true", "\"\""}) {
    EXPECT_FALSE(IntegerFromValue<uint8_t>(Json(json))) << json;
  }
  EXPECT_FALSE(IntegerFromValue<uint64_t>(Json("1e18")));
}

TEST(HalfTest, EveryHalfSurvivesWidening) {
  for (uint32_t half = 0; half <= 0xffff; ++half) ASSERT_EQ(FloatToHalf(HalfToFloat(half)), half);
}

TEST(VarintTest, PaddingIsNonCanonicalAndExcessIsMalformed) {
  const auto outcome = [](std::string_view hex) {
    const Buffer bytes = FromHex(hex).value();
    ByteReader in(bytes);
    in.ReadVarint<uint32_t>();
    return in.outcome();
  };
  EXPECT_EQ(outcome("ffffffff0f"), Outcome::kOk);
  EXPECT_EQ(outcome("8100"), Outcome::kNonCanonical);
  EXPECT_EQ(outcome("ffffffff1f"), Outcome::kNonCanonical);
  EXPECT_EQ(outcome("ffffffffff00"), Outcome::kMalformed);
  EXPECT_EQ(outcome("ff"), Outcome::kMalformed);
}

}  // namespace
}  // namespace wiretape
