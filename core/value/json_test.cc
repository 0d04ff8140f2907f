#include "core/value/json.h"

#include <gmock/gmock.h>

#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "core/base/random.h"
#include "core/value/json_members.h"
#include "core/value/json_writer.h"
#include "core/value/spelling.h"

namespace wiretape {
namespace {

std::string ErrorIn(std::string_view text) {
  const Result<Value> value = ParseJson(text);
  return value ? "no error" : value.error().message;
}

TEST(ParseJsonTest, EveryFiniteDoubleComesBackExactly) {
  Random random(1);
  for (int i = 0; i < 20'000; ++i) {
    const auto real = std::bit_cast<double>(random.Next());
    if (!std::isfinite(real)) continue;
    ASSERT_EQ(ParseJson(ToJson(real)).value(), Value(real));
  }
}

TEST(ParseJsonTest, NumbersAtTheEdges) {
  EXPECT_EQ(ParseJson("-9223372036854775808")->integer(), INT64_MIN);
  EXPECT_EQ(ParseJson("9223372036854775808")->text(), "9223372036854775808");
  EXPECT_EQ(ParseJson("18446744073709551616")->real(), 0x1p64);
  EXPECT_EQ(ParseJson("5e-324")->real(), std::numeric_limits<double>::denorm_min());
  EXPECT_EQ(ParseJson("-1e-99999999999").value(), Value(-0.0));
  EXPECT_EQ(ErrorIn("2e308"), R"(the number "2e308" is too large)");
  EXPECT_THAT(ErrorIn("1e99999999999"), testing::HasSubstr("too big"));
}

TEST(ParseJsonTest, WhatIsNoTextIsNamedWithItsColumn) {
  EXPECT_EQ(ErrorIn("[\"a\xff\"]"), "not valid JSON at column 4: a byte is not valid UTF-8");
  EXPECT_EQ(ErrorIn(R"(["\udc00"])"),
            "not valid JSON at column 3: a string has half of a surrogate pair");
  EXPECT_THAT(ErrorIn(R"("\ud83d")"), testing::HasSubstr("surrogate pair"));
  EXPECT_EQ(ParseJson(R"("\ud83d\ude00\u0000")")->text(), std::string("\U0001f600") + '\0');
}

TEST(ParseJsonTest, NoControlCharacterMayStandInAStringAtAnyPlace) {
  for (char control = 1; control < ' '; ++control) {
    for (size_t before = 0; before < 40; ++before)
      ASSERT_THAT(ErrorIn('"' + std::string(before, 'a') + control + '"'),
                  testing::EndsWith("a control character must be written as an escape"));
  }
}

TEST(ParseJsonTest, ATextThatIsCutAnywhereEndsTooEarly) {
  const std::string_view text = R"({"a":[1,"b"],"c":{}})";
  for (size_t size = 0; size < text.size(); ++size)
    EXPECT_THAT(ErrorIn(text.substr(0, size)), testing::EndsWith("the text ends too early"))
        << size;
}

TEST(ParseJsonTest, AByteOrderMarkAndWhiteSpaceAreSkipped) {
  EXPECT_EQ(ToJson(ParseJson("\xef\xbb\xbf {\r\n\t\"a\" : 1 }\n").value()), R"({"a":1})");
}

TEST(JsonMembersTest, ItKeepsOnlyTheChosenMembersOfTheOutermostObject) {
  constexpr auto kKeys = std::to_array<std::string_view>({"a", "b", "c", "d"});
  JsonMembers members(kKeys);
  ASSERT_TRUE(members.Parse(R"({"x":{"d":1},"\u0061":"t\"x","":0,"b":-1.50,"c":[true]})"));
  EXPECT_TRUE(members.is_object());
  EXPECT_EQ(members[0].text, "t\"x");
  EXPECT_EQ(members[1].kind, Value::Kind::kReal);
  EXPECT_EQ(members[1].text, "-1.50");
  EXPECT_EQ(members[2].kind, Value::Kind::kArray);
  EXPECT_TRUE(members[3].is_null());
  EXPECT_EQ(members.Whole().value()["x"]["d"], 1);

  ASSERT_TRUE(members.Parse(R"([{"a":1}])"));
  EXPECT_FALSE(members.is_object());
  EXPECT_TRUE(members[0].is_null());
  EXPECT_EQ(members.Parse(R"({"a":null,"a":1})").error().message, R"(key "a" is repeated)");
}

TEST(JsonWriterTest, ItPlacesCommasAndColons) {
  JsonWriter json;
  json.StartObject();
  json.Key("list").StartArray();
  json.Real(2);
  json.Real(1e21);
  json.Wide(UINT64_MAX);
  json.Hex(Buffer{0xab, 1});
  json.EndArray();
  json.Key("a\nb").Text("");
  json.ReplaceEmptyWithNull();
  json.EndObject();
  json.EndLine();
  EXPECT_EQ(json.text(), R"({"list":[2.0,1e+21,"18446744073709551615","ab01"],"a\u000ab":null})"
                         "\n");
  json.Clear();
  json.Boolean(true);
  EXPECT_EQ(json.text(), "true");
}

TEST(JsonWriterTest, SpellWritesWhatToValueGives) {
  const auto expect_the_same = [](const auto& value) {
    JsonWriter json;
    Spell(value, json);
    EXPECT_EQ(json.text(), ToJson(ToValue(value)));
  };
  expect_the_same(true);
  expect_the_same(int8_t{-7});
  expect_the_same(UINT32_MAX);
  expect_the_same(INT64_MIN);
  expect_the_same(std::array{0.1F, -0.0F, std::nanf(""), -HUGE_VALF});
  expect_the_same(std::string_view("a\xff"));
  expect_the_same(AsBytes("bytes"));
}

}  // namespace
}  // namespace wiretape
