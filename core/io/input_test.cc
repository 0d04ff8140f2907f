// Input, and what reads through it: the decompressors, zips and lines.

#include "core/io/input.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <deque>

#include "core/io/line_reader.h"
#include "core/io/zip.h"

namespace wiretape {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

// "hello\n" as gzip (RFC 1952) and as zstd (RFC 8878), each in one block that is not compressed.
constexpr std::string_view kGzip = "1f8b0800000000000003 010600f9ff 68656c6c6f0a 20303a36 06000000";
constexpr std::string_view kZstd = "28b52ffd 2006 310000 68656c6c6f0a";

// A zip whose one member, "a", stores "hello\n": its header and data, the index, and the end.
constexpr std::string_view kZip =
    "504b0304 0a00 0000 0000 00000000 20303a36 06000000 06000000 0100 0000 61 68656c6c6f0a"
    "504b0102 0a00 0a00 0000 0000 00000000 20303a36 06000000 06000000 0100 0000 0000 0000 0000"
    "00000000 00000000 61"
    "504b0506 0000 0000 0100 0100 2f000000 25000000 0000";
constexpr size_t kZipDataOffset = 31;
constexpr size_t kZipIndexFlagsOffset = 45;

Buffer Hex(std::string_view hex) { return FromHex(hex).value(); }
Input FromText(std::string_view text) { return Input::FromBytes("f", ToBuffer(AsBytes(text))); }

std::string Drain(Input& input) {
  std::string text(AsText(input.Peek(kMiB)));
  input.Skip(text.size());
  return text;
}

// A pipe that gives one piece for each read. After the last it ends, or fails as one that has
// nothing more yet would hang.
class Pipe : public ByteSource {
 public:
  Pipe(std::deque<Buffer> pieces, bool ends) : pieces_(std::move(pieces)), ends_(ends) {}

  Result<size_t> Read(std::span<uint8_t> into) override {
    if (pieces_.empty() && ends_) return 0;
    if (pieces_.empty()) return Fail("would wait");
    const size_t size = pieces_.front().size();
    std::ranges::copy(pieces_.front(), into.begin());
    pieces_.pop_front();
    return size;
  }

 private:
  std::deque<Buffer> pieces_;
  bool ends_;
};

Input ByteByByte(ByteView bytes, bool ends = true) {
  std::deque<Buffer> pieces;
  for (const uint8_t byte : bytes) pieces.push_back({byte});
  return {"f", std::make_unique<Pipe>(std::move(pieces), ends)};
}

// Every line, and then the error if there is one.
std::vector<std::string> Lines(Input input) {
  LineReader reader(std::move(input));
  std::vector<std::string> lines;
  while (true) {
    const Result<std::optional<std::string_view>> line = reader.Next();
    if (!line) lines.push_back(line.error().message);
    if (!line || !*line) return lines;
    lines.emplace_back(**line);
  }
}

TEST(InputTest, PeekingGathersPiecesAndConsumesNothing) {
  Input input = ByteByByte(AsBytes("abcd"));
  EXPECT_EQ(AsText(input.Peek(3)), "abc");
  input.Skip(2);
  EXPECT_EQ(AsText(input.Peek(9)), "cd");
  EXPECT_EQ(input.offset(), 2);
  EXPECT_EQ(input.progress(), std::nullopt);
}

TEST(InputTest, OneOfKnownSizeCanSeekBackFromItsEnd) {
  Input input = FromText("abcd");
  EXPECT_EQ(Drain(input), "abcd");
  input.Seek(1);
  EXPECT_EQ(input.progress(), 0.25);
  EXPECT_EQ(Drain(input), "bcd");
}

TEST(InputTest, AFailedReadLooksLikeTheEndUntilTheStatusIsAsked) {
  Input input = ByteByByte(AsBytes("ab"), /*ends=*/false);
  EXPECT_EQ(Drain(input), "ab");
  EXPECT_EQ(input.status().error().message, "f: would wait");
}

TEST(DecompressTest, FramesInARowAreOneStream) {
  for (const std::string_view frame : {kGzip, kZstd}) {
    Input input = Input::FromBytes("f", Hex(fmt::format("{0}{0}", frame)));
    EXPECT_EQ(Drain(input), "hello\nhello\n");
    EXPECT_EQ(input.damage(), "");
  }
}

TEST(DecompressTest, ACutAtAnyByteGivesWhatPrecedesItAndIsReported) {
  for (const std::string_view frame : {kGzip, kZstd}) {
    const Buffer whole = Hex(frame);
    for (size_t size = 4; size < whole.size(); ++size) {
      Input input = Input::FromBytes("f", ToBuffer(ByteView(whole).first(size)));
      EXPECT_THAT("hello\n", testing::StartsWith(Drain(input)));
      EXPECT_THAT(input.damage(), HasSubstr("it is cut short")) << size;
    }
  }
}

TEST(DecompressTest, AWrongChecksumIsDamage) {
  Buffer bytes = Hex(kGzip);
  bytes[15] = 'j';
  Input input = Input::FromBytes("f", bytes);
  EXPECT_EQ(Drain(input), "jello\n");
  EXPECT_THAT(input.damage(), HasSubstr("the gzip data stops at byte"));
}

TEST(ZipTest, AMemberIsFoundByItsExactNameEvenThroughAPipe) {
  EXPECT_TRUE(LooksLikeZip(Hex(kZip)));
  EXPECT_FALSE(LooksLikeZip(Hex(kGzip)));
  ZipFile zip = ZipFile::Open(ByteByByte(Hex(kZip))).value();
  EXPECT_EQ(zip.OpenMember("A").error().message, "f: the zip has no A");
  Input member = zip.OpenMember("a").value();
  EXPECT_EQ(member.name(), "f: a");
  EXPECT_EQ(Drain(member), "hello\n");
  EXPECT_EQ(member.damage(), "");
}

TEST(ZipTest, AChangedMemberOutlivesItsZipAndReportsItsChecksum) {
  Buffer bytes = Hex(kZip);
  bytes[kZipDataOffset] = 'j';
  Input member = ZipFile::Open(Input::FromBytes("f", bytes))->OpenMember("a").value();
  EXPECT_EQ(Drain(member), "jello\n");
  EXPECT_EQ(member.damage(), "its checksum is wrong");
}

TEST(ZipTest, AnEncryptedMemberAndACutZipAreRefused) {
  Buffer bytes = Hex(kZip);
  bytes[kZipIndexFlagsOffset] = 1;
  EXPECT_EQ(ZipFile::Open(Input::FromBytes("f", bytes))->OpenMember("a").error().message,
            "f: a is encrypted");
  bytes.resize(40);
  EXPECT_THAT(ZipFile::Open(Input::FromBytes("f", bytes)).error().message, HasSubstr("cut short"));
}

TEST(LineReaderTest, TakesEveryLineEndAndSkipsBlanksAndMarks) {
  const std::string text = "\ufeffa\r\n\r\n b \rc\n\ufeffd";
  EXPECT_THAT(Lines(FromText(text)), ElementsAre("a", "b", "c", "d"));
  EXPECT_THAT(Lines(ByteByByte(AsBytes(text))), ElementsAre("a", "b", "c", "d"));
  EXPECT_THAT(Lines(FromText("")), IsEmpty());
}

TEST(LineReaderTest, CountsBlankLinesAndKnowsAnUnfinishedOne) {
  LineReader reader(FromText("a\r\n\r\nb"));
  EXPECT_EQ(reader.Next().value(), "a");
  EXPECT_FALSE(reader.unterminated());
  EXPECT_EQ(reader.Next().value(), "b");
  EXPECT_TRUE(reader.unterminated());
  EXPECT_EQ(reader.place(), "f: line 3");
}

TEST(LineReaderTest, ReadsUtf16WithAMarkHoweverItArrives) {
  for (const char* hex : {"feff 00e9 000d 000a d83d de80", "fffe e900 0d00 0a00 3dd8 80de"}) {
    EXPECT_THAT(Lines(Input::FromBytes("f", Hex(hex))), ElementsAre("é", "🚀"));
    EXPECT_THAT(Lines(ByteByByte(Hex(hex))), ElementsAre("é", "🚀"));
  }
}

TEST(LineReaderTest, WaitsForNothingBeyondTheLineThatIsAskedFor) {
  for (const char* hex : {"61 0d", "fffe 6100 0d00"}) {
    LineReader reader(ByteByByte(Hex(hex), /*ends=*/false));
    EXPECT_EQ(reader.Next().value(), "a");
    EXPECT_TRUE(reader.input().status());
  }
}

TEST(LineReaderTest, Utf16WithoutAMarkIsRefusedWithAdvice) {
  for (const char* hex : {"007b 007d", "7b00 7d00"}) {
    EXPECT_THAT(Lines(Input::FromBytes("f", Hex(hex))),
                ElementsAre(testing::AllOf(HasSubstr("f: seems to be UTF-16 without a byte-order"),
                                           HasSubstr("save it as UTF-8"))));
  }
}

TEST(LineReaderTest, InvalidUtf16IsAnErrorAfterTheWholeLinesBeforeIt) {
  EXPECT_THAT(
      Lines(Input::FromBytes("f", Hex("feff 0061 000a 0062 d83d 0063"))),
      ElementsAre("a", "f: is not valid UTF-16 at byte 8: half of a surrogate pair stands alone"));
  EXPECT_THAT(Lines(Input::FromBytes("f", Hex("feff 0061 000a 00"))),
              ElementsAre("a", "f: is not valid UTF-16 at byte 6: it ends inside a character"));
}

TEST(LineReaderTest, GoesOnBehindALineThatIsTooLong) {
  LineReader reader(FromText(std::string(kMaxLineBytes + 1, 'a') + "\r\nb\n"));
  EXPECT_EQ(reader.Next().error().message, "f: line 1: longer than the limit of 48 MiB");
  EXPECT_EQ(reader.Next().value(), "b");
  EXPECT_EQ(reader.place(), "f: line 2");
}

TEST(LineReaderTest, AListLosesItsCommentsAndAnErrorGetsItsLine) {
  std::vector<std::string> seen;
  const Status read = LineReader(FromText("# only this\na # and this\nbad\nlater"))
                          .ForEachUncommented([&](std::string_view text) -> Status {
                            if (text == "bad") return Fail("no good");
                            seen.emplace_back(text);
                            return {};
                          });
  EXPECT_THAT(seen, ElementsAre("a"));
  EXPECT_EQ(read.error().message, "f: line 3: no good");
}

TEST(LineReaderTest, AListThatWasCutIsAnError) {
  Buffer bytes = Hex(kGzip);
  bytes.pop_back();
  const Status read =
      LineReader(Input::FromBytes("f", bytes)).ForEachUncommented([](std::string_view) {
        return Status();
      });
  EXPECT_THAT(read.error().message, HasSubstr("cut short"));
}

TEST(PaddingTest, ZerosAfterCompressedDataAreNoDamageButOtherBytesAre) {
  for (const std::string_view compressed : {kGzip, kZstd}) {
    Input padded = Input::FromBytes("f", Hex(fmt::format("{0} 000000 {0} 00", compressed)));
    EXPECT_EQ(Drain(padded), "hello\nhello\n");
    EXPECT_EQ(padded.damage(), "");
    Input spoilt = Input::FromBytes("f", Hex(fmt::format("{} 0000 0102030405", compressed)));
    EXPECT_EQ(Drain(spoilt), "hello\n");
    EXPECT_NE(spoilt.damage(), "");
  }
}

}  // namespace
}  // namespace wiretape
