#include "core/value/value.h"

#include <gmock/gmock.h>

#include <bit>

#include "core/value/difference.h"
#include "core/value/json.h"
#include "core/value/spelling.h"
#include "core/value/summary.h"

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

TEST(SpellingTest, AFlagIsTrueOrFalseHoweverItIsWritten) {
  Arena arena;
  for (const char* json : {"true", "1", R"("true")", R"("1")"}) {
    bool flag = false;
    EXPECT_TRUE(FromValue(Json(json), flag, arena) && flag) << json;
  }
  for (const char* json : {"false", "0", R"("false")"}) {
    bool flag = true;
    EXPECT_TRUE(FromValue(Json(json), flag, arena) && !flag) << json;
  }
  bool flag = false;
  EXPECT_EQ(FromValue(2, flag, arena).error().message, "expected true or false, got 2");
}

TEST(SpellingTest, AFloatMustFitAndANanMustBeOne) {
  Arena arena;
  float real = 0;
  EXPECT_TRUE(FromValue(3e38, real, arena));
  EXPECT_THAT(FromValue(4e38, real, arena).error().message, HasSubstr("fits 32 bits"));
  EXPECT_FALSE(FromValue("NaN:3f800000", real, arena));
  EXPECT_FALSE(FromValue("NaNa", real, arena));
  EXPECT_FALSE(FromValue("one", real, arena));
}

TEST(SpellingTest, OnlyA64BitIntegerIsAString) {
  EXPECT_EQ(ToJson(ToValue(uint32_t{7})), "7");
  EXPECT_EQ(ToJson(ToValue(uint64_t{7})), R"("7")");
  EXPECT_EQ(IntegerFromValue<uint16_t>("0xffff").value(), 65535);
}

TEST(ValueTest, AMissingMemberIsNullAndAnotherKindReadsAsEmpty) {
  const Value value = Json(R"({"a":"text"})");
  EXPECT_TRUE(value["b"]["c"].is_null());
  EXPECT_EQ(value["a"].integer(), 0);
  EXPECT_EQ(Value(5).text(), "");
}

TEST(ValueTest, SettingKeepsAMembersPlaceAndErasingClosesTheGap) {
  Value value = Json(R"({"a":1,"b":2,"c":3})");
  value.Set("a", 4);
  value.Set("d", 5);
  value.Erase("b");
  value.Erase("absent");
  EXPECT_EQ(ToJson(value), R"({"a":4,"c":3,"d":5})");
}

TEST(ValueTest, EqualityIgnoresTheOrderOfMembersButNotOfItems) {
  EXPECT_EQ(Json(R"({"a":1,"b":2})"), Json(R"({"b":2.0,"a":1})"));
  EXPECT_NE(Json(R"({"a":1,"b":2})"), Json(R"({"b":2,"c":1})"));
  EXPECT_NE(Json("[1,2]"), Json("[2,1]"));
  EXPECT_NE(Json("1"), Json("true"));
}

TEST(ValueTest, BlankMeansNothingButZerosThoughAZeroByteIsContent) {
  EXPECT_TRUE(Json(R"({"a":[0,false,null,"","0"]})").IsBlank());
  EXPECT_FALSE(Json("[0,1]").IsBlank());
  EXPECT_FALSE(Value::Hex(Buffer{0}).IsBlank());
}

TEST(JsonTest, NestsToItsLimitAndNoDeeper) {
  const auto nested = [](size_t depth) {
    return std::string(depth, '[') + std::string(depth, ']');
  };
  EXPECT_TRUE(ParseJson(nested(kMaxJsonDepth)));
  EXPECT_FALSE(ParseJson(nested(kMaxJsonDepth + 1)));
}

TEST(JsonTest, CountsValuesButNotTheCommasInAString) {
  std::string many = "[";
  for (size_t i = 0; i < kMaxJsonValues; ++i) many += "0,";
  EXPECT_EQ(ParseJson(many + "0]").error().message, "over the limit of 1000000 values");
  EXPECT_TRUE(ParseJson(R"("\")" + many + '"'));
}

TEST(JsonTest, ABriefValueIsCutAfterAHundredCharacters) {
  EXPECT_EQ(Brief(std::string(98, 'a')), '"' + std::string(98, 'a') + '"');
  EXPECT_EQ(Brief(std::string(99, 'a')), '"' + std::string(99, 'a') + "...");
}

TEST(DifferenceTest, AnExtraMemberCountsOnlyIfAllMustMatch) {
  const Value more = Json(R"({"a":1,"b":2})");
  EXPECT_EQ(FirstDifference(Json(R"({"a":1})"), more)->ToString(), "b: expected nothing, got 2");
  EXPECT_FALSE(FirstDifference(Json(R"({"a":1})"), more, Members::kExpected));
}

TEST(DifferenceTest, TheCallerMayJudgeTheLeaves) {
  const Sameness same_kind = [](const Value& a, const Value& b) { return a.kind() == b.kind(); };
  EXPECT_EQ(FirstDifference(Json("[1,2]"), Json("[3,null]"), Members::kAll, same_kind)->path,
            "[1]");
}

TEST(SummaryTest, LeavesOutBlanksAndShortensTheRest) {
  Value fields = Json(R"({"zero":0,"x":1.23456789,"name":"a\n","list":[1,2,3,4,5,6,7,8]})");
  fields.Add("id", Value::Wide(9));
  fields.Add("blob", Value::Hex(Buffer(3)));
  EXPECT_EQ(Summarize(fields),
            R"(x=1.23457 name="a\x0a" list=[1, 2, 3, 4, 5, 6, +2] id=9 blob=<3 bytes>)");
}

TEST(SummaryTest, StopsAtFourLevels) {
  EXPECT_EQ(SummarizeValue(Json(R"({"a":{"b":{"c":{"d":{"e":1}}}}})")), "{a={b={c={d={...}}}}}");
}

}  // namespace
}  // namespace wiretape
