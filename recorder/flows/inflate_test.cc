#include "recorder/flows/inflate.h"

#include <gmock/gmock.h>

#include <string>

#include "core/base/bytes.h"
#include "core/base/result.h"
#include "recorder/flows/test_capture.h"

namespace wiretape {
namespace {

using testing::StartsWith;

// The hex, or the error.
std::string Inflated(const std::string& hex, DeflateFormat format, size_t limit = kMiB) {
  const Result<ByteView> plain = Inflate(BytesOf(hex), format, limit);
  return plain ? ToHex(*plain) : plain.error().message;
}

TEST(InflateTest, ReadsBothFormatsUpToTheLimit) {
  EXPECT_EQ(Inflated(DeflateHex("aabbcc"), DeflateFormat::kRaw, 3), "aabbcc");
  EXPECT_EQ(Inflated(ZlibHex("aabbcc"), DeflateFormat::kZlib, 3), "aabbcc");
  EXPECT_EQ(Inflated(ZlibHex("aabbcc"), DeflateFormat::kZlib, 2),
            "it inflates to more than 2 bytes");
}

TEST(InflateTest, ARawStreamMayEndAfterABlockThatIsNotItsLast) {
  EXPECT_EQ(Inflated("00 0100 feff aa", DeflateFormat::kRaw), "aa");
  EXPECT_EQ(Inflated("00 0200 fdff aa", DeflateFormat::kRaw),
            "it does not inflate: it is cut short");
}

TEST(InflateTest, TheResultMayOutgrowTheFirstBuffer) {
  const std::string block = "00 409c bf63" + ZeroHex(40'000);
  EXPECT_EQ(ByteCount(Inflated(block + block + DeflateHex("aa"), DeflateFormat::kRaw)), 80'001);
}

TEST(InflateTest, AWrongChecksumIsAnError) {
  EXPECT_THAT(Inflated("7801" + DeflateHex("aa") + "00000000", DeflateFormat::kZlib),
              StartsWith("it does not inflate: "));
}

}  // namespace
}  // namespace wiretape
