#include "cli/text/times.h"

#include <gmock/gmock.h>

#include "core/record/record.h"

namespace wiretape::cli {
namespace {

// As `date -u -d 2026-03-01T12:00:00Z +%s` gives it.
constexpr int64_t kNoonOnFirstOfMarch = 1'772'366'400 * kSecond;

TEST(TimesTest, AWallClockTimeIsADateAndAnyOtherIsSeconds) {
  EXPECT_EQ(FormatTime(kNoonOnFirstOfMarch + 250 * kMillisecond), "2026-03-01T12:00:00.250000Z");
  EXPECT_EQ(FormatTime(12'500 * kMillisecond), "12.500000");
  EXPECT_EQ(FormatTime(-250 * kMillisecond), "-0.250000");
}

TEST(TimesTest, BothFormsAreReadBack) {
  EXPECT_EQ(ParseTime("2026-03-01T12:00:00Z").value(), kNoonOnFirstOfMarch);
  EXPECT_EQ(ParseTime("2026-03-01T12:00:00.000000001").value(), kNoonOnFirstOfMarch + 1);
  EXPECT_EQ(ParseTime("-0.25").value(), -250 * kMillisecond);
}

TEST(TimesTest, AnythingElseIsAnErrorThatShowsBothForms) {
  for (const std::string_view text : {"", "noon", "1.2.3", "2026-03-01", "9223372037"}) {
    const Result<int64_t> time = ParseTime(text);
    ASSERT_FALSE(time) << text;
    EXPECT_THAT(time.error().message, testing::HasSubstr("neither seconds (12.5) nor a time"));
  }
}

}  // namespace
}  // namespace wiretape::cli
