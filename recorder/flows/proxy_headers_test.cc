// The headers of proxies, through the pipeline that takes them off.

#include <gmock/gmock.h>

#include <array>
#include <string>

#include "core/base/random.h"
#include "core/base/text.h"
#include "recorder/flows/test_capture.h"
#include "recorder/network/test_wrappers.h"

namespace wiretape {
namespace {

using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

// "CLIENT SERVER BYTES", for a capture of one link.
std::string Summary(const Recorded& recorded) {
  if (recorded.records.empty()) return "nothing";
  const Link& link = recorded.last_link();
  return fmt::format("{} {} {}", link.ends[0].name, link.ends[1].name,
                     Join(recorded.Messages(), ""));
}

class ProxyHeadersTest : public testing::Test {
 protected:
  ProxyHeadersTest() { capture_.Connect(); }

  // Sends the client's greeting and password, and the answers to them.
  void LogIntoSocks() {
    capture_.SendTcp(kClientHost, "05 02 0002");
    capture_.SendTcp(kServerHost, "05 02");
    capture_.SendTcp(kClientHost, "01 02" + TextHex("bo") + "07" + TextHex("hunter2"));
    capture_.SendTcp(kServerHost, "01 00");
  }

  TestCapture capture_{ToyProtocolsOver(Transport::kTcp)};
};

TEST(ProxyProtocolTest, AHeaderInAnySplitNamesTheClient) {
  for (uint64_t seed = 1; seed < 60; ++seed) {
    Random random(seed);
    TestCapture capture(ToyProtocolsOver(Transport::kTcp));
    capture.Connect();
    const std::string header = seed % 2 == 0 ? TextProxyHeader() : BinaryProxyHeader();
    capture.SendTcpInDisorder(kClientHost, header + "aabbcc", seed, random);
    ASSERT_EQ(Summary(capture.Finish()), "198.51.100.7:40000 10.0.0.1:9999 aabbcc") << seed;
  }
}

TEST(SocksTest, NoPasswordIsKeptWhereverTheCaptureStarts) {
  const std::array<std::string, 6> steps = {"05 02 0002",
                                            "05 02",
                                            "01 02" + TextHex("bo") + "07" + TextHex("hunter2"),
                                            "01 00",
                                            "05 01 00 01 c0000207 0050",
                                            "05 00 00 01 00000000 0000"};
  for (size_t first = 0; first < 3; ++first) {
    TestCapture capture(ToyProtocolsOver(Transport::kTcp));
    for (size_t i = first; i < steps.size(); ++i)
      capture.SendTcp(i % 2 == 0 ? kClientHost : kServerHost, steps[i]);
    capture.SendTcp(kClientHost, "aabb");
    EXPECT_THAT(capture.Finish().Messages(), ElementsAre("aabb")) << first;
  }
}

TEST(ProxyProtocolTest, DatagramsThatOffloadJoinedAreCutWhereTheHeaderRepeats) {
  TestCapture capture(ToyProtocolsOver(Transport::kUdp));
  const std::string header = BinaryProxyHeader();
  capture.SendUdp(kClientHost, header + "aa01" + header + "aa02" + header + "aa");
  EXPECT_THAT(capture.Finish().Messages(), ElementsAre("aa01", "aa02", "aa"));
}

TEST_F(ProxyHeadersTest, AClientMayHaveAnIpv6Address) {
  capture_.SendTcp(kClientHost, TextHex("PROXY TCP6 2001:db8::7 ::1 5 6\r\n") + "aabb");
  EXPECT_EQ(Summary(capture_.Finish()), "[2001:db8::7]:5 10.0.0.1:9999 aabb");
}

TEST_F(ProxyHeadersTest, AHeaderThatNamesNoClientKeepsTheAddress) {
  capture_.SendTcp(kClientHost, TextHex("PROXY UNKNOWN\r\n") + "aabb");
  EXPECT_EQ(Summary(capture_.Finish()), "10.0.0.2:50000 10.0.0.1:9999 aabb");
}

TEST_F(ProxyHeadersTest, AHealthCheckLeavesNothing) {
  capture_.SendTcp(kClientHost, "0d0a0d0a000d0a515549540a 20 00 0000", kTcpFin);
  EXPECT_THAT(capture_.Finish().notes, ElementsAre(HasSubstr("found no game traffic")));
}

TEST_F(ProxyHeadersTest, AHeaderWithoutAnEndIsNamed) {
  capture_.SendTcp(kClientHost, TextHex("PROXY " + std::string(200, 'x')));
  EXPECT_THAT(capture_.Finish().notes, Contains(HasSubstr("of a proxy whose header is damaged")));
}

TEST_F(ProxyHeadersTest, SocksNamesTheServerAndLeavesNoPassword) {
  LogIntoSocks();
  capture_.SendTcp(kClientHost, "05 01 00 01 c000020a 63dd");
  capture_.SendTcp(kServerHost, "05 00 00 01 00000000 0000");
  capture_.SendTcp(kClientHost, "aabb");
  capture_.SendTcp(kServerHost, "05");
  EXPECT_EQ(Summary(capture_.Finish()), "10.0.0.2:50000 192.0.2.10:25565 aabb05");
}

TEST_F(ProxyHeadersTest, SocksToAHostNameKeepsTheProxysAddress) {
  capture_.SendTcp(kClientHost, "05 01 00" + ("05 01 00 03 02" + TextHex("mc")) + "63dd aabb");
  EXPECT_EQ(Summary(capture_.Finish()), "10.0.0.2:50000 10.0.0.1:9999 aabb");
}

TEST(SocksTest, APasswordBehindAHoleIsNotKeptAsRawBytes) {
  TestCapture capture(ToyProtocolsOver(Transport::kTcp), {.protocol = "toy"});
  capture.Connect();
  capture.LoseTcp(kClientHost, 4);
  capture.SendTcp(kServerHost, "05 02");
  capture.SendTcp(kClientHost, "01 02" + TextHex("bo") + "07" + TextHex("hunter2"));
  EXPECT_THAT(capture.Finish().Messages(), IsEmpty());
  EXPECT_THAT(capture.so_far().Events(), Contains("gap"));
  EXPECT_THAT(capture.so_far().Lines(), Each(Not(HasSubstr(TextHex("hunter2")))));
}

TEST(ProxyDatagramsTest, AHeaderMayBeOnAnyOfThemOrStandAlone) {
  TestCapture capture(ToyProtocolsOver(Transport::kUdp));
  capture.SendUdp(kClientHost, TextProxyHeader());
  capture.SendUdp(kClientHost, BinaryProxyHeader() + "aa");
  capture.SendUdp(kServerHost, "01");
  capture.SendUdp(kClientHost, "02");
  EXPECT_EQ(Summary(capture.Finish()), "198.51.100.7:40000 10.0.0.1:9999 aa0102");
}

TEST(ProxyDatagramsTest, SocksPutsAHeaderOnEach) {
  TestCapture capture(ToyProtocolsOver(Transport::kUdp));
  capture.SendUdp(kClientHost, "000000 01 c000020a 4abc aa");
  capture.SendUdp(kServerHost, "000000 01 c000020a 4abc 01");
  EXPECT_THAT(capture.Finish().Messages(), ElementsAre("aa", "01"));
}

}  // namespace
}  // namespace wiretape
