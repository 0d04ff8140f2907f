#include "conformance/check/misreading.h"

#include <gmock/gmock.h>

#include "core/loaded/test_schema.h"

namespace wiretape {
namespace {

// What version 2 makes of the bytes 05 06, which version 1 has written.
ComparedReadings ReadingsOf(std::string_view first, std::string_view second) {
  const auto codec = loaded::GameCodec(
      fmt::format("versions 1 2\nmessage m id 1 until 1 {{ {} }}\nmessage m id 1 since 2 {{ {} }}",
                  first, second));
  const Buffer bytes = {1, 5, 6};
  Arena arena;
  return CompareReadings({{1}, codec->Decode({1}, bytes, arena)},
                         {{2}, codec->Decode({2}, bytes, arena)});
}

TEST(MisreadingTest, ItNamesTheFieldAndBothValues) {
  EXPECT_EQ(ReadingsOf("a: u8, b: u8", "b: u8, a: u8").misreading, "a = 5 is read as 6");
  EXPECT_EQ(ReadingsOf("a: u8, b: u8", "wide: u16").misreading, "a = 5 is read as wide = 1286");
}

TEST(MisreadingTest, ARenamedFieldIsOnlyListed) {
  const ComparedReadings compared = ReadingsOf("a: u8, b: u8", "a: u8, c: u8");
  EXPECT_EQ(compared.misreading, "");
  EXPECT_THAT(compared.renamed, testing::ElementsAre(testing::Pair("b", "c")));
}

TEST(MisreadingTest, ANameMustNotMoveToAnotherNumber) {
  EXPECT_EQ(ReadingsOf("e: enum u8 { x = 5, y }", "e: enum u8 { y = 5, x }").misreading,
            R"(in e, 5 means "x" to the writer and "y" to the reader)");
}

}  // namespace
}  // namespace wiretape
