#include "core/trace/trace_file.h"

#include <gmock/gmock.h>

#include <string>
#include <string_view>
#include <vector>

#include "core/trace/trace_writer.h"

namespace wiretape {
namespace {

using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::StartsWith;

// A trace of one message, on link 0.
std::string TraceOf(std::string_view text, const TraceOptions& options = {}) {
  const auto link = std::make_shared<Link>();
  MemorySink sink;
  TraceWriter writer(sink, options);
  EXPECT_TRUE(writer.Write({.link = link.get(), .payload = AsBytes(text)}));
  EXPECT_TRUE(writer.Finish());
  return std::string(AsText(sink.bytes));
}

std::string PartOf(std::string_view text, uint32_t part) {
  return TraceOf(text, {.header = {.part = part, .recording = 7}, .first_record = part});
}

// A message as "NUMBER on LINK: TEXT", and an event as "KIND: DETAIL".
std::vector<std::string> Read(const std::string& bytes) {
  TraceFile file(Input::FromBytes("joined", ToBuffer(AsBytes(bytes))));
  std::vector<std::string> lines;
  EXPECT_TRUE(ForEachRecord(file, [&](const Record& record) {
    const std::string what = record.is_message()
                                 ? fmt::format("{} on {}", record.number, record.link->id)
                                 : std::string(Name(record.kind));
    lines.push_back(fmt::format("{}: {}", what, AsText(record.payload)));
  }));
  return lines;
}

TEST(TraceFileTest, JoinedTracesAreAnnouncedAndKeptApart) {
  const std::string first = TraceOf("a");
  EXPECT_THAT(
      Read(first + TraceOf("b") + TraceOf("c")),
      ElementsAre("0 on 0: a", fmt::format("open: another trace starts at byte {}", first.size()),
                  "2 on 1: b", StartsWith("open"), "4 on 2: c"));
}

TEST(TraceFileTest, JoinedPartsAreOneRecording) {
  EXPECT_THAT(
      Read(PartOf("a", 0) + PartOf("b", 1) + PartOf("d", 3)),
      ElementsAre("0 on 0: a", "1 on 0: b", HasSubstr("records 2 to 2 are lost"), "3 on 0: d"));
}

TEST(TraceFileTest, AJoinedPartWithADamagedHeaderKeepsItsPlace) {
  const auto damaged = [](std::string part) { return part.replace(0, 4, "xxxx"); };
  EXPECT_THAT(Read(PartOf("a", 0) + damaged(PartOf("b", 1)) + PartOf("c", 2)),
              ElementsAre("0 on 0: a", EndsWith("no record is lost"), EndsWith("no record is lost"),
                          "1 on 0: b", "2 on 0: c"));
  EXPECT_THAT(Read(damaged(PartOf("a", 0)) + PartOf("b", 1)),
              ElementsAre(EndsWith("no record is lost"), "0 on 0: a", "1 on 0: b"));
}

TEST(TraceFileTest, PartsThatAreJoinedOutOfOrderAreRefused) {
  for (const std::string& bytes :
       {PartOf("b", 1) + PartOf("a", 0), PartOf("a", 0) + TraceOf("x") + PartOf("b", 1)}) {
    TraceFile file(Input::FromBytes("joined", ToBuffer(AsBytes(bytes))));
    const Status read = ForEachRecord(file, [](const Record& /*record*/) {});
    ASSERT_FALSE(read);
    EXPECT_THAT(read.error().message, HasSubstr("is out of order"));
  }
}

TEST(TraceFileTest, ALaterPartOfAnotherRecordingStartsLate) {
  EXPECT_THAT(
      Read(TraceOf("a") + PartOf("b", 3)),
      ElementsAre("0 on 0: a", StartsWith("open"), StartsWith("mid_connection"), "2 on 1: b"));
}

TEST(TraceFileTest, OnlyPaddingOrAFewBytesAfterTheEndAreKnownToHoldNoRecord) {
  for (const std::string& harmless : {std::string(5000, '\0'), std::string("\r\n")})
    EXPECT_THAT(Read(TraceOf("a") + harmless).back(), EndsWith("no record is lost"));
  EXPECT_THAT(Read(TraceOf("a") + R"({"protocol": "beta", "version": 14, "hex": "00"})").back(),
              EndsWith("in another format are lost"));
}

TEST(TraceFileTest, TheSecondTraceIsWholeWhereverTheFirstWasCut) {
  const std::string first = TraceOf("a");
  for (size_t size = FileHeader::kSize; size < first.size(); ++size) {
    const std::vector<std::string> lines = Read(first.substr(0, size) + TraceOf("b"));
    ASSERT_GE(lines.size(), 3) << size;
    EXPECT_THAT(lines[lines.size() - 3], StartsWith("damage")) << size;
    EXPECT_THAT(lines[lines.size() - 2], StartsWith("open")) << size;
    EXPECT_THAT(lines.back(), HasSubstr(": b")) << size;
  }
}

TEST(TraceFileTest, ASecondTraceIsFoundBehindRubbishAndWithoutItsHeader) {
  EXPECT_THAT(Read(TraceOf("a") + "rubbish" + TraceOf("b").substr(5)),
              testing::Contains("2 on 1: b"));
}

TEST(TraceFileTest, TheIndexOfTheLastTraceDoesNotSpeakForAll) {
  TraceFile file(Input::FromBytes("joined", ToBuffer(AsBytes(TraceOf("a") + TraceOf("a")))));
  EXPECT_FALSE(file.StoredTotals());
}

}  // namespace
}  // namespace wiretape
