#include "recorder/flows/packet_pipeline.h"

#include <gmock/gmock.h>

#include <map>
#include <string>

#include "core/base/random.h"
#include "core/record/record.h"
#include "recorder/flows/test_capture.h"

namespace wiretape {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

const ProtocolList& OverTcp() { return ToyProtocolsOver(Transport::kTcp); }
const ProtocolList& OverUdp() { return ToyProtocolsOver(Transport::kUdp); }

TEST(PacketPipelineTest, AStreamInAnySplitOrderAndRepetitionIsTheSameAcrossTheWrap) {
  for (uint64_t seed = 0; seed < 100; ++seed) {
    Random random(seed);
    const std::string request = "aabb" + RandomHex(random, 200);
    const std::string answer = RandomHex(random, 200);
    TestCapture capture(OverTcp());
    capture.Connect(UINT32_MAX - random.Below(250));
    capture.SendTcpInDisorder(kClientHost, request, 20, random);
    capture.SendTcpInDisorder(kServerHost, answer, 20, random);
    const Recorded& recorded = capture.Finish();
    std::map<std::string, std::string> streams;
    for (const OwnedRecord& record : recorded.records) {
      streams[record.view().from().role] += ToHex(record.view().payload);
    }
    ASSERT_EQ(streams["client"], request) << "seed " << seed;
    ASSERT_EQ(streams["server"], answer) << "seed " << seed;
    ASSERT_THAT(recorded.Events(), ElementsAre("open"));
  }
}

TEST(PacketPipelineTest, ALostSegmentIsAGapThatSaysItsSize) {
  TestCapture capture(OverTcp());
  capture.Connect();
  capture.SendTcp(kClientHost, "aabb");
  capture.LoseTcp(kServerHost, 7);
  capture.SendTcp(kServerHost, "01");
  EXPECT_THAT(capture.Finish().Lines(),
              ElementsAre("client open", "client aabb",
                          StartsWith("server gap the capture lacks 7 bytes"), "server 01"));
}

TEST(PacketPipelineTest, PiecesThatWaitedToBeRecognisedKeepTheirTimes) {
  TestCapture capture(OverTcp());
  capture.Connect();
  capture.SendTcp(kClientHost, "aa");
  EXPECT_THAT(capture.so_far().Lines(), IsEmpty());
  capture.SendTcp(kClientHost, "bb");
  ASSERT_THAT(capture.so_far().Lines(), ElementsAre("client open", "client aa", "client bb"));
  EXPECT_EQ(capture.so_far().records[1].view().time_ns, 20 * kMillisecond);
  EXPECT_EQ(capture.so_far().records[2].view().time_ns, 30 * kMillisecond);
}

TEST(PacketPipelineTest, AConnectionIsClosedByTheFirstToFinishOnceBothHave) {
  TestCapture capture(OverTcp());
  capture.Connect();
  capture.SendTcp(kClientHost, "aabb");
  capture.SendTcp(kServerHost, "", kTcpFin);
  capture.SendTcp(kClientHost, "01", kTcpFin);
  EXPECT_THAT(capture.so_far().Lines(),
              ElementsAre("client open", "client aabb", "client 01", "server close"));
}

TEST(PacketPipelineTest, NothingIsReadAfterAReset) {
  TestCapture capture(OverTcp());
  capture.Connect();
  capture.SendTcp(kClientHost, "aabb");
  capture.SendTcp(kClientHost, "", kTcpReset);
  capture.SendTcp(kServerHost, "01");
  EXPECT_THAT(capture.Finish().Lines(), ElementsAre("client open", "client aabb", "client close"));
}

TEST(PacketPipelineTest, ANewSynOnTheSamePortsStartsANewLink) {
  TestCapture capture(OverTcp());
  for (const uint32_t sequence : {100, 900}) {
    capture.Connect(sequence);
    capture.SendTcp(kClientHost, "aabb");
  }
  EXPECT_THAT(capture.Finish().Events(), ElementsAre("open", "open"));
  EXPECT_EQ(capture.so_far().last_link().id, 1);
}

TEST(PacketPipelineTest, TheAnswerToASynAloneShowsWhoTheServerIs) {
  TestCapture capture(OverTcp());
  capture.Add(TcpPacket(kClientHost, kServerHost, 0, "", kTcpSyn | kTcpAck));
  capture.SendTcp(kServerHost, "aabb");
  EXPECT_EQ(capture.Finish().last_link().ends[1].Label(), "server:10.0.0.2:50000");
}

TEST(PacketPipelineTest, AStreamBegunBeforeTheCaptureIsReadOnlyOnTheUsersWord) {
  const auto read = [](const TrafficHints& hints) {
    TestCapture capture(OverTcp(), hints);
    capture.SendTcp(kServerHost, "01");
    return capture.Finish();
  };
  EXPECT_THAT(read({}).notes, ElementsAre("found no game traffic in 1 packet",
                                          HasSubstr("1 TCP connection begun before the capture")));
  EXPECT_THAT(read({.protocol = "toy"}).Lines(), ElementsAre("client mid_connection", "server 01"));
  EXPECT_THAT(read({.protocol = "toy", .server_port = 50000}).Lines(),
              ElementsAre("server mid_connection", "server 01"));
  EXPECT_THAT(read({.protocol = "toy", .server_port = 1}).notes,
              Contains("found no toy traffic in 1 packet"));
}

TEST(PacketPipelineTest, AStreamThatStartsAsSomethingElseIsSkippedForGood) {
  TestCapture capture(OverTcp());
  capture.Connect();
  capture.SendTcp(kClientHost, "01");
  capture.SendTcp(kClientHost, "aabb");
  EXPECT_THAT(capture.Finish().Lines(), IsEmpty());
  EXPECT_THAT(capture.so_far().notes,
              Contains("skipped 1 TCP connection of an unknown protocol on port 9999"));
}

TEST(PacketPipelineTest, AUdpFlowIsTriedAgainUnlessItIsRuledOut) {
  const auto read = [](const std::string& first) {
    TestCapture capture(OverUdp());
    capture.SendUdp(kClientHost, "cc");
    capture.SendUdp(kClientHost, first);
    capture.SendUdp(kClientHost, "aa");
    return capture.Finish();
  };
  EXPECT_THAT(read("cc").Messages(), ElementsAre("cc", "cc", "aa"));
  EXPECT_THAT(read("01").Messages(), ElementsAre("aa"));
  EXPECT_THAT(read("01").notes,
              ElementsAre("skipped 2 UDP datagrams that came before a link was recognised"));
  EXPECT_THAT(read("ee").notes,
              Contains("skipped 3 UDP datagrams of an unknown protocol on port 9999"));
}

TEST(PacketPipelineTest, TheLatest64DatagramsWaitToBeRecognised) {
  const auto messages_after = [](int undecided) {
    TestCapture capture(OverUdp());
    for (int i = 0; i < undecided; ++i) capture.SendUdp(kClientHost, "cc");
    capture.SendUdp(kClientHost, "aa");
    return capture.Finish().Messages().size();
  };
  EXPECT_EQ(messages_after(63), 64);
  EXPECT_EQ(messages_after(200), 64);
}

TEST(PacketPipelineTest, ASilentFlowIsForgottenButNotOnOneJumpOfTheClock) {
  const auto links_after = [](int jumps) {
    TestCapture capture(OverUdp());
    capture.SendUdp(kClientHost, "aa");
    for (int i = 0; i < jumps; ++i) {
      capture.Wait(700 * kSecond);
      capture.Add(UdpPacket({"0a000003", 1}, kServerHost, "01"));
    }
    capture.SendUdp(kClientHost, "aa");
    return capture.Finish().Events().size();
  };
  EXPECT_EQ(links_after(1), 1);
  EXPECT_EQ(links_after(2), 2);
}

TEST(PacketPipelineTest, AFloodOfUnrelatedFlowsDoesNotEndAGamesFlow) {
  TestCapture capture(OverUdp());
  capture.SendUdp(kClientHost, "aa");
  for (uint16_t port = 0; port < PacketPipeline::kMaxFlows; ++port) {
    capture.Add(UdpPacket({"0a000003", port}, kServerHost, "01"));
  }
  capture.SendUdp(kClientHost, "02");
  EXPECT_THAT(capture.Finish().Lines(),
              ElementsAre("client mid_connection", "client aa", "client 02"));
}

TEST(PacketPipelineTest, AStrayResetOrSynDoesNotEndALink) {
  TestCapture capture(OverTcp());
  capture.Connect();
  capture.SendTcp(kClientHost, "aabb");
  for (const uint8_t flags : {kTcpReset, kTcpSyn, static_cast<uint8_t>(kTcpSyn | kTcpAck)})
    capture.Add(TcpPacket(kClientHost, kServerHost, 0x40000000, "", flags));
  capture.SendTcp(kClientHost, "01");
  EXPECT_THAT(capture.Finish().Lines(), ElementsAre("client open", "client aabb", "client 01"));
}

TEST(PacketPipelineTest, AMissingDirectionIsAGapBeforeTheFirstMessage) {
  const auto read = [](const TrafficHints& hints) {
    TestCapture capture(OverTcp(), hints);
    capture.Add(TcpPacket(kServerHost, kClientHost, UINT32_MAX, "", kTcpSyn | kTcpAck));
    capture.SendTcp(kServerHost, "01");
    return capture.Finish();
  };
  EXPECT_THAT(read({.protocol = "toy"}).Lines(),
              ElementsAre("client open", StartsWith("client gap the client's direction is missing"),
                          "server 01"));
  EXPECT_THAT(read({}).notes, Contains(HasSubstr("whose client's direction is missing")));
}

TEST(PacketPipelineTest, ASkippedStreamIsNamedByItsFirstBytes) {
  TestCapture capture(OverTcp());
  capture.Connect();
  capture.SendTcp(kClientHost, "160301");
  EXPECT_THAT(capture.Finish().notes, Contains("skipped 1 TCP connection of TLS"));
}

}  // namespace
}  // namespace wiretape
