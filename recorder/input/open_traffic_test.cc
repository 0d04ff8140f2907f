#include "recorder/input/open_traffic.h"

#include <gmock/gmock.h>

#include <string>
#include <string_view>
#include <vector>

#include "core/base/bytes.h"
#include "core/io/input.h"
#include "core/trace/trace_writer.h"
#include "recorder/input/test_traffic.h"

namespace wiretape {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

Recorded Read(const std::vector<Buffer>& files, const TrafficOptions& options = {}) {
  return ReadTraffic(ToyProtocolsOver(Transport::kUdp), files, options);
}

Buffer TextFile(std::string_view text) { return ToBuffer(AsBytes(text)); }

Buffer JsonLine(const std::string& hex, int version = 1) {
  return TextFile(
      fmt::format(
          R"({{"protocol":"toy","version":{},"from":"client:c","to":"server:s","hex":"{}"}})",
          version, hex) +
      "\n");
}

// A capture of one datagram from the client.
Buffer Pcap(const std::string& payload) {
  const std::string packet = UdpPacket(kClientHost, kServerHost, payload);
  const std::string size = LittleHex(ByteCount(packet), 4);
  return BytesOf("d4c3b2a1 0200 0400 00000000 00000000 ffff0000 65000000" + ZeroHex(8) + size +
                 size + packet);
}

// A trace of one message. With a `recording`, it is that recording's part with that number.
Buffer Trace(const std::string& hex, uint64_t recording = 0, uint32_t part = 0) {
  TraceOptions options{.first_record = part};
  options.header.recording = recording;
  options.header.part = part;
  MemorySink sink;
  TraceWriter writer(sink, options);
  EXPECT_TRUE(writer.Write(Read({JsonLine(hex)}).records.at(0).view()));
  EXPECT_TRUE(writer.Finish());
  return sink.bytes;
}

TEST(OpenTrafficTest, InputsOfEveryFormatAreReadInTheOrderGiven) {
  EXPECT_THAT(Read({Trace("01"), Pcap("aa"), JsonLine("02")}).Messages(),
              ElementsAre("01", "aa", "02"));
}

TEST(OpenTrafficTest, CapturesAreOneOnlyIfTheyFollowEachOther) {
  EXPECT_THAT(Read({Pcap("aa"), Pcap("01")}).Messages(), ElementsAre("aa", "01"));
  EXPECT_THAT(Read({Pcap("aa"), JsonLine("02"), Pcap("01")}).Messages(), ElementsAre("aa", "02"));
}

TEST(OpenTrafficTest, ThePartsOfARecordingArePutInOrderWhereTheFirstWasNamed) {
  const Recorded recorded = Read({Trace("02", 7, 1), JsonLine("03"), Trace("01", 7, 0)});
  EXPECT_THAT(recorded.Messages(), ElementsAre("01", "02", "03"));
  EXPECT_THAT(recorded.Events(), IsEmpty());
}

TEST(OpenTrafficTest, ACutCaptureEndsInDamageAndTheNextIsStillRead) {
  Buffer cut = Pcap("01");
  cut.pop_back();
  EXPECT_THAT(Read({Pcap("aa"), cut, Pcap("02")}).Lines(),
              ElementsAre("client mid_connection", "client aa", StartsWith("all damage byte 24: "),
                          "client 02"));
}

TEST(OpenTrafficTest, AnEmptyFileAmongSeveralIsSkippedWithANote) {
  const Recorded recorded = Read({Trace("01", 7, 0), Trace("02", 7, 1), Buffer()});
  EXPECT_THAT(recorded.Messages(), ElementsAre("01", "02"));
  EXPECT_THAT(recorded.notes, ElementsAre("file3: is empty"));
}

TEST(OpenTrafficTest, AnEmptyFileLeavesTheOthersAsTheyWouldBeWithoutIt) {
  EXPECT_THAT(Read({Pcap("aa"), Buffer(), Pcap("01")}).Messages(), ElementsAre("aa", "01"));
  EXPECT_EQ(Read({Buffer(), Pcap("aa")}).last_link().key, "0");
  EXPECT_THAT(
      Read({Buffer(), Pcap("01")}).notes,
      ElementsAre("file1: is empty", StartsWith("found no game"), StartsWith("skipped 1 UDP")));
}

TEST(OpenTrafficTest, EmptyFilesAloneHoldNoRecord) {
  EXPECT_THAT(Read({Buffer()}).Lines(), IsEmpty());
  EXPECT_THAT(Read({Buffer()}).notes, IsEmpty());
  EXPECT_THAT(Read({Buffer(), Buffer()}).Lines(), IsEmpty());
  EXPECT_THAT(Read({Buffer(), Buffer()}).notes, ElementsAre("file1: is empty", "file2: is empty"));
}

TEST(OpenTrafficTest, ACompressedFileThatIsCutBeforeItsContentIsNotEmpty) {
  const Recorded recorded = Read({JsonLine("01"), BytesOf("1f8b 0800 00000000 0003")});
  EXPECT_THAT(recorded.notes, Not(Contains("file2: is empty")));
  EXPECT_THAT(recorded.Events(), ElementsAre("damage"));
}

TEST(OpenTrafficTest, Utf16IsTakenForJsonLinesWithOrWithoutItsMark) {
  std::string little;
  std::string big;
  for (const uint8_t character : JsonLine("01")) {
    little += LittleHex(character, 2);
    big += BigHex(character, 2);
  }
  EXPECT_THAT(Read({BytesOf("fffe" + little)}).Messages(), ElementsAre("01"));
  EXPECT_THAT(Read({BytesOf("feff" + big)}).Messages(), ElementsAre("01"));
  // Without the mark it is for LineReader to say what is wrong.
  EXPECT_THAT(Read({BytesOf(little)}).notes, Not(Contains(HasSubstr("is not a trace"))));
  EXPECT_THAT(Read({BytesOf(big)}).notes, Not(Contains(HasSubstr("is not a trace"))));
}

TEST(OpenTrafficTest, AFileOfNoKnownFormatIsAnErrorThatQuotesItsStart) {
  EXPECT_THAT(Read({TextFile("time,entity")}).notes,
              ElementsAre(AllOf(StartsWith("error: file1: is not a trace"),
                                EndsWith("starts \"time,entity\""))));
}

TEST(OpenTrafficTest, ATraceIsKnownEvenWithoutItsFirstBytes) {
  const auto is_trace = [](const Buffer& bytes) {
    Input input = Input::FromBytes("file", bytes);
    return IsTrace(ToyProtocolsOver(Transport::kUdp), input);
  };
  Buffer trace = Trace("01");
  EXPECT_TRUE(is_trace(trace));
  std::fill_n(trace.begin(), 12, 0);
  EXPECT_TRUE(is_trace(trace));
  EXPECT_FALSE(is_trace(Pcap("aa")));
  EXPECT_FALSE(is_trace(TextFile("time,entity")));
}

TEST(OpenTrafficTest, OptionsFillInOnlyWhatALinkDoesNotSay) {
  EXPECT_EQ(Read({Trace("01")}, {.hints = {.version = 5}}).last_link().version, 1);
  EXPECT_EQ(Read({Pcap("aa")}, {.hints = {.version = 5}}).last_link().version, 5);
  EXPECT_EQ(Read({Pcap("aa")}, {.captured_at = "server:s"}).last_link().captured_at, "server:s");
}

TEST(OpenTrafficTest, LayoutsAreLentOnlyToAVersionThatHasNone) {
  EXPECT_EQ(Read({JsonLine("01", 2)}, {.hints = {.read_as = 1}}).last_link().read_as, 1);
  EXPECT_EQ(Read({JsonLine("01", 1)}, {.hints = {.read_as = 1}}).last_link().read_as, 0);
  EXPECT_EQ(
      Read({JsonLine("01", 2)}, {.hints = {.protocol = "other", .read_as = 1}}).last_link().read_as,
      0);
}

}  // namespace
}  // namespace wiretape
