#include "replayer/testee/compare.h"

#include <gtest/gtest.h>

#include <array>

#include "core/testing/script.h"

namespace wiretape {
namespace {

bool Accepts(const Value& expected, std::string_view actual) {
  return !CompareValues(expected, QuotedJson(actual));
}

TEST(CompareValuesTest, AnIntegerMayBeANumberOrADecimalString) {
  EXPECT_TRUE(Accepts(7, "'7'"));
  EXPECT_TRUE(Accepts(Value::Wide(-7), "-7"));
  EXPECT_FALSE(Accepts(7, "'8'"));
  EXPECT_FALSE(Accepts(Value::Wide(7), "8"));
  EXPECT_FALSE(Accepts(0, "null"));
}

TEST(CompareValuesTest, AFloatIsComparedAtItsOwnWidth) {
  EXPECT_TRUE(Accepts(double{0.1F}, "0.1"));
  EXPECT_FALSE(Accepts(double{0.1F}, "0.10000002"));
  EXPECT_FALSE(Accepts(0.1, "0.10000000149011612"));
  EXPECT_TRUE(Accepts(-0.0, "0"));
}

TEST(CompareValuesTest, APlainNanMatchesAnyButTwoWithBitsMustBeEqual) {
  EXPECT_TRUE(Accepts("NaN:7fc00001", "'NaN'"));
  EXPECT_TRUE(Accepts("NaN", "'NaN:7fc00001'"));
  EXPECT_FALSE(Accepts("NaN:7fc00001", "'NaN:7fc00002'"));
}

TEST(CompareValuesTest, CaseIsIgnoredInHexButNotInText) {
  EXPECT_TRUE(Accepts(Value("ab", Value::Style::kHex), "'AB'"));
  EXPECT_FALSE(Accepts("ab", "'AB'"));
}

TEST(CompareValuesTest, NullMatchesWhatIsEmptyButAMissingKeyDoesNot) {
  const Value expected = QuotedJson("{'name':'','list':[]}");
  EXPECT_TRUE(Accepts(expected, "{'name':null,'list':null,'extra':1}"));
  EXPECT_FALSE(Accepts(expected, "{'name':null}"));
  EXPECT_FALSE(Accepts(expected, "{'name':null,'list':[0]}"));
}

TEST(CompareValuesTest, AToleranceGrowsWithLargeNumbers) {
  const Value near = Near(Value::Array({1.0, 1000.0}), 0.5);
  EXPECT_TRUE(Accepts(near, "[1.5,995]"));
  EXPECT_FALSE(Accepts(near, "[1.6,1000]"));
  EXPECT_FALSE(Accepts(near, "[1,994.9]"));
  EXPECT_FALSE(Accepts(near, "['1',1000]"));
}

// The path at which a testee's entities differ from those of a fixed reference, or "same".
std::string WhereDiffers(std::string_view entities) {
  static constexpr auto kKeys = std::to_array<ComparedKey>(
      {{.name = "x", .tolerance = 0.01}, {.name = "data", .allows_extra_members = false}});
  const Value reference =
      QuotedJson("{'entities':[{'id':'1','x':5,'data':{'a':1},'own':3},{'id':'2'}]}");
  const auto difference =
      CompareStates(reference, Value::Object({{"entities", QuotedJson(entities)}}), kKeys);
  return difference ? difference->path : "same";
}

TEST(CompareStatesTest, EntitiesAreMatchedByIdAndComparedOnlyOnTheKeysOfTheModel) {
  EXPECT_EQ(WhereDiffers("[{'id':2,'x':9},{'id':'1','x':5.005,'data':{'a':1}}]"), "same");
  EXPECT_EQ(WhereDiffers("[{'id':2},{'id':1,'x':5.02,'data':{'a':1}}]"), "entities[id 1].x");
  EXPECT_EQ(WhereDiffers("[{'id':2},{'id':1,'x':5,'data':{'a':1,'b':2}}]"), "entities[id 1].data");
}

TEST(CompareStatesTest, AMissingExtraOrRepeatedEntityIsADifference) {
  EXPECT_EQ(WhereDiffers("[{'id':2}]"), "entities[id 1]");
  EXPECT_EQ(WhereDiffers("[{'id':1,'x':5,'data':{'a':1}},{'id':2},{'id':3}]"), "entities[id 3]");
  EXPECT_EQ(WhereDiffers("[{'id':1,'x':5,'data':{'a':1}},{'id':2},{'id':'2'}]"), "entities[id 2]");
  EXPECT_EQ(WhereDiffers("null"), "entities");
}

}  // namespace
}  // namespace wiretape
