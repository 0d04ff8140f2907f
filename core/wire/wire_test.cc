#include <gmock/gmock.h>

#include "core/wire/codings.h"
#include "core/wire/half.h"
#include "core/wire/reader.h"
#include "core/wire/writer.h"

namespace wiretape {
namespace {

using ::testing::HasSubstr;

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

TEST(HalfTest, RoundsTiesToEvenAndOverflowsToInfinity) {
  EXPECT_EQ(FloatToHalf(1), 0x3c00);
  EXPECT_EQ(HalfToFloat(FloatToHalf(2049)), 2048);
  EXPECT_EQ(HalfToFloat(FloatToHalf(2051)), 2052);
  EXPECT_EQ(FloatToHalf(65519), 0x7bff);
  EXPECT_EQ(FloatToHalf(65520), 0x7c00);
  EXPECT_EQ(FloatToHalf(-0x1p-24F), 0x8001);
}

TEST(ByteReaderTest, TheFirstFailureStaysAndSaysHowMuchWasWanted) {
  const Buffer bytes = {1, 2, 3};
  ByteReader in(bytes);
  EXPECT_EQ(in.ReadBig<uint16_t>(), 0x0102);
  EXPECT_EQ(in.Read<uint32_t>(), 0);
  EXPECT_EQ(in.Read<uint8_t>(), 0);
  in.Reject("a later cause");
  EXPECT_EQ(in.cause(), "needs 4 bytes, 1 left");
  EXPECT_EQ(in.wanted(), 6);
}

// A layout here is a lambda that takes a Reader or a Writer.
class LayoutTest : public testing::Test {
 protected:
  // The outcome, with its cause if it has one.
  std::string Read(std::string_view hex, auto describe) {
    bytes_ = FromHex(hex).value();
    Reader reader({}, bytes_, arena_);
    describe(reader);
    reader.Finish();
    const ByteReader& in = reader.in();
    if (in.outcome() == Outcome::kOk) return "ok";
    return fmt::format("{}: {}", Name(in.outcome()), in.cause());
  }

  // The hex, or why there is none.
  static std::string Write(auto describe, ByteView tail = {}) {
    ByteWriter out;
    Writer writer({}, out, tail);
    describe(writer);
    writer.Finish();
    return out.failed() ? out.cause() : ToHex(out.bytes());
  }

  Buffer bytes_;
  Arena arena_;
};

TEST_F(LayoutTest, ZigzagCountsOutwardsFromZero) {
  int32_t number = 0;
  const auto layout = [&](auto& io) { io.Field("n", Zigzag<int32_t>(), number); };
  EXPECT_EQ(Read("03", layout), "ok");
  EXPECT_EQ(number, -2);
  number = INT32_MIN;
  EXPECT_EQ(Write(layout), "ffffffff0f");
}

TEST_F(LayoutTest, ALengthMustFitItsFieldAndNotBeNegative) {
  const Buffer zeros(128);
  ByteView blob = ByteView(zeros).first(127);
  const auto layout = [&](auto& io) { io.Field("b", Blob<Fixed<int8_t>>(), blob); };
  EXPECT_THAT(Write(layout), testing::StartsWith("7f00"));
  blob = zeros;
  EXPECT_THAT(Write(layout), HasSubstr("too long"));
  EXPECT_EQ(Read("80", layout), "malformed: a length is negative");
}

TEST_F(LayoutTest, AFalseCountFailsBeforeAnythingIsAllocated) {
  List<uint8_t> items;
  const auto layout = [&](auto& io) { io.Field("l", ListOf{Fixed<uint32_t>(), kU8}, items); };
  EXPECT_EQ(Read("ffffffff 01", layout), "malformed: needs 4294967295 bytes, 1 left");
  EXPECT_TRUE(items.empty());
}

TEST_F(LayoutTest, ListsBeyondTheLimitAreOpaqueAndNotMalformed) {
  const auto read = [&](size_t count) {
    List<uint8_t> items;
    return Read(std::string(2 * count, '0'), [&](auto& io) { io.Items("l", kU8, items, count); });
  };
  EXPECT_EQ(read(kMaxListItems), "ok");
  EXPECT_THAT(read(kMaxListItems + 1), testing::StartsWith("opaque"));
}

TEST_F(LayoutTest, AListThatEndsWithAByteNeedsThatByteAndMustNotHoldIt) {
  List<uint8_t> items;
  const auto layout = [&](auto& io) { io.ItemsUntil("l", kU8, items, 0x7f); };
  EXPECT_EQ(Read("0102", layout), "malformed: the list lacks the 0x7f that ends it");
  EXPECT_EQ(Write(layout), "01027f");
  items[1] = 0x7f;
  EXPECT_THAT(Write(layout), HasSubstr("read as the end"));
}

TEST_F(LayoutTest, SizedFieldsMustUseUpTheirLength) {
  uint16_t number = 0;
  const auto layout = [&](auto& io) {
    io.Sized("s", Size<Fixed<uint8_t>>(), [&] { io.Field("n", Fixed<uint16_t>(), number); });
  };
  EXPECT_EQ(Read("02 0102", layout), "ok");
  EXPECT_EQ(Write(layout), "020102");
  EXPECT_THAT(Read("03 010203", layout), HasSubstr("end before their stated length"));
  EXPECT_EQ(Read("01 0102", layout), "malformed: needs 2 bytes, 1 left");
}

TEST_F(LayoutTest, AnEmptySectionIsWrittenOnlyToReachWhatFollows) {
  std::array<uint8_t, 2> values{};
  const auto layout = [&](auto& io) {
    for (uint8_t& value : values) {
      io.Section(1, [&] {
        io.Field("v", kU8, value);
        return value != 0;
      });
    }
  };
  values = {5, 0};
  EXPECT_EQ(Write(layout), "05");
  EXPECT_EQ(Write(layout, Buffer{9}), "050009");
  values = {0, 6};
  EXPECT_EQ(Write(layout), "0006");
  EXPECT_EQ(Read("0500", layout), "non_canonical: the last section holds only filler");
  EXPECT_EQ(Read("050009", layout), "ok");
}

TEST_F(LayoutTest, WritingAValueThatWasLeftOutDoesNotChangeTheStruct) {
  List<uint8_t> left_out;
  EXPECT_EQ(Write([&](Writer& io) { io.Field("v", kU8, io.Allocate(left_out, 1)[0]); }), "00");
  EXPECT_EQ(left_out.begin(), nullptr);
}

TEST(SinceTest, NarrowsTheVersionsThatShareALayout) {
  Arena arena;
  Reader reader({.version = 5}, {}, arena);
  EXPECT_TRUE(reader.Since(3));
  EXPECT_FALSE(reader.Since(8));
  EXPECT_EQ(reader.same_layout().first, 3);
  EXPECT_EQ(reader.same_layout().last, 7);
}

}  // namespace
}  // namespace wiretape
