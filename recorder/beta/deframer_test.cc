#include <gmock/gmock.h>

#include <span>
#include <string>
#include <vector>

#include "core/base/random.h"
#include "core/base/text.h"
#include "core/beta/codec.h"
#include "recorder/beta/recorder.h"
#include "recorder/input/test_traffic.h"

namespace wiretape::beta {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

const ProtocolList& Protocols() {
  static const ProtocolList kProtocols = {{.codec = GetCodec(), .recorder = &kRecorder}};
  return kProtocols;
}

std::string Handshake() { return "0200010061"; }  // The player is called "a".
std::string Login(int version = 14) { return "01" + BigHex(version, 4) + ZeroHex(11); }

// A keep-alive, a time, a chat line, or metadata whose value is the byte that ends metadata.
std::string RandomPacket(Random& random) {
  const uint64_t size = random.Below(20);
  switch (random.Below(4)) {
    case 0:
      return "00";
    case 1:
      return "04" + RandomHex(random, 8);
    case 2:
      return "03" + BigHex(size, 2) + ZeroHex(2 * size);
    default:
      return "2800000007007f7f";
  }
}

class BetaDeframerTest : public testing::Test {
 protected:
  void LogIn(int version = 14) {
    capture_.Connect();
    capture_.SendTcp(kClientHost, Handshake() + Login(version));
  }

  TestCapture capture_{Protocols()};
};

TEST_F(BetaDeframerTest, AnySplitOrderAndRepetitionGivesTheSamePackets) {
  for (uint64_t seed = 0; seed < 50; ++seed) {
    Random random(seed);
    std::vector<std::string> sent = {Handshake(), Login()};
    TestCapture capture(Protocols());
    capture.Connect(UINT32_MAX - random.Below(100));
    capture.SendTcpInDisorder(kClientHost, Join(sent, ""), 1 + seed, random);
    for (int i = 0; i < 30; ++i) sent.push_back(RandomPacket(random));
    capture.SendTcpInDisorder(kServerHost, Join(std::span(sent).subspan(2), ""), 1 + seed, random);
    const Recorded& recorded = capture.Finish();
    ASSERT_EQ(recorded.Messages(), sent) << "seed " << seed;
    ASSERT_THAT(recorded.Events(), ElementsAre("open"));
    ASSERT_EQ(recorded.last_link().version, 14);
  }
}

TEST_F(BetaDeframerTest, ALostSegmentIsAGapAndLeavesTheRestRaw) {
  LogIn();
  capture_.SendTcp(kServerHost, "00 0401");
  capture_.LoseTcp(kServerHost, 7);
  capture_.SendTcp(kServerHost, "00");
  EXPECT_THAT(capture_.Finish().Lines(),
              ElementsAre("client open", "client " + Handshake(), "client " + Login(), "server 00",
                          "server raw 0401", StartsWith("server gap the capture lacks 7 bytes"),
                          "server raw 00"));
}

TEST_F(BetaDeframerTest, AnUnknownPacketIsBlamedOnItsSenderAndSparesTheOtherDirection) {
  LogIn();
  capture_.SendTcp(kServerHost, "00 00 9901");
  capture_.SendTcp(kClientHost, "00");
  capture_.SendTcp(kClientHost, "", kTcpReset);
  const std::vector<std::string> lines = capture_.Finish().Lines();
  EXPECT_THAT(
      std::span(lines).last(4),
      ElementsAre(StartsWith("server invalid the packet at byte 2 of the stream, with id 0x99"),
                  "server raw 9901", "client 00", "client close"));
}

TEST_F(BetaDeframerTest, AnotherVersionIsKeptRawAndBlamedOnNoOne) {
  LogIn(13);
  EXPECT_THAT(capture_.Finish().Events(), ElementsAre("open", "raw"));
  EXPECT_THAT(capture_.so_far().notes, ElementsAre(StartsWith("beta 13 has no layouts")));
}

TEST_F(BetaDeframerTest, AfterALateStartAnUnknownPacketIsBlamedOnNoOne) {
  TestCapture capture(Protocols(), {.protocol = "beta", .version = 14});
  capture.SendTcp(kServerHost, "1e00000007 99");
  EXPECT_THAT(capture.Finish().Lines(),
              ElementsAre("client mid_connection", "server 1e00000007", "server raw 99"));
  EXPECT_THAT(capture.so_far().notes, ElementsAre(HasSubstr("may start inside a packet")));
}

TEST_F(BetaDeframerTest, OnlyAHandshakeWithANameIsRecognised) {
  for (const char* start : {"0300010061", "020000", "020041", "0200016100"}) {
    TestCapture capture(Protocols());
    capture.Connect();
    capture.SendTcp(kClientHost, start + ZeroHex(200));
    EXPECT_THAT(capture.Finish().Lines(), IsEmpty()) << start;
  }
}

TEST_F(BetaDeframerTest, TheBundledCaptureGivesWhatItsEndpointsListed) {
  const Recorded recorded =
      ReadTraffic(Protocols(), {FileBytes("corpora/beta/captures/betrock-lo.pcap")});
  EXPECT_TRUE(StreamsIn(recorded) ==
              StreamsListedIn("corpora/beta/captures/betrock-lo.packets.jsonl.gz"));
  EXPECT_THAT(recorded.Events(), Each(testing::AnyOf("open", "close")));
}

}  // namespace
}  // namespace wiretape::beta
