// Tunnels and link headers, through the NetworkStack that unwraps them.

#include <gmock/gmock.h>

#include <string>

#include "core/base/bytes.h"
#include "recorder/network/network_stack.h"
#include "recorder/network/test_frames.h"
#include "recorder/network/test_wrappers.h"
#include "recorder/network/traffic_names.h"

namespace wiretape {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::SizeIs;

std::string ToServer(const std::string& payload) {
  return "10.0.0.2:50000 > 10.0.0.1:9999 " + payload;
}

class TunnelsTest : public testing::Test {
 protected:
  std::string Add(const std::string& hex, uint32_t link_type = kRawIpLink, size_t cut = 0) {
    return DescribeFrame(stack_, BytesOf(hex), link_type, cut);
  }

  const std::string sample_ = UdpPacket(kClientHost, kServerHost, "aabb");
  NetworkStack stack_;
};

TEST_F(TunnelsTest, EachTunnelUnderEachLinkHeaderLeadsToThePacketInside) {
  for (const Tunnel& link : AllLinkHeaders()) {
    for (const Tunnel& tunnel : AllTunnels()) {
      const std::string frame = link.wrap(tunnel.wrap(sample_));
      EXPECT_EQ(Add(frame, kEthernetLink), ToServer("aabb")) << link.name << ", " << tunnel.name;
      EXPECT_EQ(Add(frame, kEthernetLink, 1), ToServer("aa+1")) << link.name << ", " << tunnel.name;
    }
  }
}

TEST_F(TunnelsTest, TunnelsNestUpToTheLimit) {
  std::string packet = sample_;
  for (int depth = 0; depth < 8; ++depth) packet = AllTunnels()[depth].wrap(packet);
  EXPECT_EQ(Add(packet), ToServer("aabb"));
  EXPECT_EQ(Add(AllTunnels().back().wrap(packet)), "");
  EXPECT_THAT(stack_.Skipped(), ElementsAre("1 packet inside more than 8 tunnels"));
}

TEST_F(TunnelsTest, DatagramsOfATunnelThatOffloadJoinedAreEachRead) {
  const auto vxlan = [](const std::string& payload) {
    return "0800000000002a00" + ZeroHex(12) + "0800" + UdpPacket(kClientHost, kServerHost, payload);
  };
  EXPECT_EQ(
      Add(UdpPacket(kClientHost, {"0a000001", 1234}, vxlan("aa01") + vxlan("aa02") + vxlan("bb"))),
      ToServer("aa01") + ", " + ToServer("aa02") + ", " + ToServer("bb"));
}

TEST_F(TunnelsTest, AGameOnATunnelsPortIsLeftAlone) {
  // A sequenced packet of LiteNetLib starts as TZSP does.
  const std::string payload = "0100000101" + ZeroHex(40);
  EXPECT_EQ(Add(UdpPacket(kServerHost, {"0a000002", 37008}, payload)),
            "10.0.0.1:9999 > 10.0.0.2:37008 " + payload);
}

TEST_F(TunnelsTest, WhatATunnelCarriesBesidesIpIsNamed) {
  Add(UdpPacket(kClientHost, {"0a000001", 4789},
                "0800000000002a00" + ZeroHex(12) + "0806" + ZeroHex(28)));
  Add(Ipv4Packet(kClientHost, kServerHost, 50, ZeroHex(20)));
  EXPECT_THAT(stack_.Skipped(), ElementsAre("1 packet of ARP", HasSubstr("of IPsec")));
}

TEST_F(TunnelsTest, RadiotapLeadsTo80211) {
  EXPECT_EQ(Add("00000800 00000000" + AllLinkHeaders()[3].wrap(sample_), 127), ToServer("aabb"));
}

TEST(TrafficNamesTest, AFlowIsNamedByItsContentOrItsPorts) {
  EXPECT_EQ(NameByContent(Transport::kTcp, AsBytes("SSH-2.0")), "SSH");
  EXPECT_EQ(NameByContent(Transport::kUdp, AsBytes("SSH-2.0")), "");
  EXPECT_EQ(NameByPorts(Transport::kUdp, 40000, 53), "DNS");
  EXPECT_EQ(NameByPorts(Transport::kTcp, 40000, 123), "an unknown protocol on port 123");
}

TEST(TrafficNamesTest, APortScanMakesAShortList) {
  SkipCounts counts;
  for (int port = 0; port < 100; ++port) counts.Add("packet", fmt::format("to {}", port));
  EXPECT_THAT(counts.Phrases(), SizeIs(25));
  EXPECT_THAT(counts.Phrases(), Contains("76 packets of yet other kinds"));
}

}  // namespace
}  // namespace wiretape
