#include "recorder/network/network_stack.h"

#include <gmock/gmock.h>

#include <string>
#include <string_view>
#include <vector>

#include "core/base/bytes.h"
#include "core/base/random.h"
#include "recorder/network/test_frames.h"
#include "recorder/network/test_packets.h"

namespace wiretape {
namespace {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

constexpr std::string_view kSample = "10.0.0.2:50000 > 10.0.0.1:9999 aabb";

std::string SamplePacket() { return UdpPacket(kClientHost, kServerHost, "aabb"); }

// From 2001:db8::2 to 2001:db8::1, as in RFC 8200.
std::string Ipv6Packet(uint8_t next_header, const std::string& body) {
  const std::string prefix = "20010db8" + ZeroHex(11);
  return fmt::format("60000000{:04x}{:02x}40{}02{}01{}", ByteCount(body), next_header, prefix,
                     prefix, body);
}

// The packets of a fragmented UDP datagram. Each but the last holds a multiple of 8 bytes.
std::vector<std::string> Fragments(bool ipv6, const std::string& payload, Random& random) {
  const std::string datagram = UdpDatagram(kClientHost, kServerHost, payload);
  std::vector<std::string> packets;
  size_t offset = 0;
  while (offset < ByteCount(datagram)) {
    const std::string piece = datagram.substr(2 * offset, 16 * (1 + random.Below(5)));
    const bool more = offset + ByteCount(piece) < ByteCount(datagram);
    if (ipv6) {
      packets.push_back(
          Ipv6Packet(44, fmt::format("1100{:04x}00000007{}", offset | (more ? 1 : 0), piece)));
    } else {
      packets.push_back(
          Ipv4Packet(kClientHost, kServerHost, 17, piece, 7, offset / 8 | (more ? 0x2000 : 0)));
    }
    offset += ByteCount(piece);
  }
  return packets;
}

class NetworkStackTest : public testing::Test {
 protected:
  std::string Add(const std::string& hex, uint32_t link_type = kRawIpLink, size_t cut = 0) {
    return DescribeFrame(stack_, BytesOf(hex), link_type, cut);
  }

  // The payload lasts until the next call.
  Segment SegmentOf(const Packet& packet) {
    segments_ = SegmentsOf(stack_, packet);
    return segments_.at(0).view();
  }

  std::vector<OwnedSegment> segments_;
  NetworkStack stack_;
};

TEST_F(NetworkStackTest, EveryLinkLayerLeadsToTheSameDatagram) {
  EXPECT_EQ(Add(SamplePacket()), kSample);
  EXPECT_EQ(Add("02000000" + SamplePacket(), 0), kSample);
  EXPECT_EQ(Add(ZeroHex(12) + "0800" + SamplePacket(), 1), kSample);
  EXPECT_EQ(Add(ZeroHex(12) + "88a8 0001 8100 0002 0800" + SamplePacket(), 1), kSample);
  EXPECT_EQ(Add(ZeroHex(14) + "0800" + SamplePacket(), 113), kSample);
  EXPECT_EQ(Add("0800" + ZeroHex(18) + SamplePacket(), 276), kSample);
  EXPECT_THAT(stack_.Skipped(), IsEmpty());
}

TEST_F(NetworkStackTest, EthernetPaddingIsNoPayload) {
  EXPECT_EQ(
      Add(ZeroHex(12) + "0800" + TcpPacket(kClientHost, kServerHost, 1, "aabb") + ZeroHex(4), 1),
      kSample);
}

TEST_F(NetworkStackTest, ATcpSegmentHasItsSequenceNumberAndFlags) {
  const Buffer bytes = BytesOf(TcpPacket(kClientHost, kServerHost, 0xfedcba98, "", kTcpSyn));
  const Segment segment = SegmentOf({.link_type = kRawIpLink, .bytes = bytes});
  EXPECT_EQ(segment.transport, Transport::kTcp);
  EXPECT_EQ(segment.sequence, 0xfedcba98);
  EXPECT_EQ(segment.flags, Segment::kSyn);
}

TEST_F(NetworkStackTest, AFrameWithoutATimeGetsThatOfTheOneBefore) {
  const Buffer bytes = BytesOf(SamplePacket());
  SegmentOf({.time_ns = 77, .link_type = kRawIpLink, .bytes = bytes});
  EXPECT_EQ(SegmentOf({.link_type = kRawIpLink, .bytes = bytes}).time_ns, 77);
}

TEST_F(NetworkStackTest, Ipv6ExtensionHeadersAreSkipped) {
  const std::string hop_by_hop = "3301" + ZeroHex(14);
  const std::string authentication = "1101" + ZeroHex(10);
  EXPECT_EQ(
      Add(Ipv6Packet(0, hop_by_hop + authentication + UdpDatagram(kClientHost, kServerHost, "aa"))),
      "[2001:db8::2]:50000 > [2001:db8::1]:9999 aa");
}

TEST_F(NetworkStackTest, ALengthThatOffloadLeftAtZeroMeansTheWholeFrame) {
  EXPECT_EQ(Add(SamplePacket().replace(4, 4, "0000").replace(48, 4, "0000")), kSample);
}

TEST_F(NetworkStackTest, ASnapLengthIsCountedInThePayloadAndFatalInAHeader) {
  EXPECT_THAT(Add(SamplePacket(), kRawIpLink, 1), EndsWith(" aa+1"));
  EXPECT_THAT(Add(SamplePacket(), kRawIpLink, 2), EndsWith(" +2"));
  EXPECT_EQ(Add(SamplePacket(), kRawIpLink, 3), "");
  EXPECT_EQ(Add(SamplePacket(), kRawIpLink, 15), "");
  EXPECT_THAT(stack_.Skipped(), ElementsAre(HasSubstr("2 packets with cut or invalid headers")));
}

TEST_F(NetworkStackTest, WhatIsSkippedIsCountedByItsReason) {
  EXPECT_EQ(Add(SamplePacket(), 160), "");
  EXPECT_EQ(Add(ZeroHex(12) + "0806" + ZeroHex(28), 1), "");                // ARP
  EXPECT_EQ(Add(Ipv4Packet(kClientHost, kServerHost, 1, ZeroHex(8))), "");  // ICMP
  EXPECT_THAT(stack_.Skipped(), ElementsAre("1 packet of ARP", "1 packet of ICMP",
                                            HasSubstr("1 packet of link type 160")));
}

TEST_F(NetworkStackTest, FragmentsInAnySplitOrderAndRepetitionGiveTheDatagram) {
  for (uint64_t seed = 0; seed < 200; ++seed) {
    stack_ = {};
    Random random(seed);
    const std::string payload = RandomHex(random, 100 + random.Below(100));
    std::vector<std::string> datagrams;
    for (const std::string& packet :
         Disordered(Fragments(seed % 2 == 1, payload, random), 100, random)) {
      const std::string datagram = Add(packet);
      if (!datagram.empty()) datagrams.push_back(datagram);
    }
    // If every fragment is repeated, so is the datagram.
    ASSERT_THAT(datagrams, AllOf(Not(IsEmpty()), Each(EndsWith(":9999 " + payload))))
        << "seed " << seed;
  }
}

TEST_F(NetworkStackTest, AnyMissingFragmentLosesTheDatagramAndIsNoted) {
  for (uint64_t seed = 0; seed < 50; ++seed) {
    stack_ = {};
    Random random(seed);
    std::vector<std::string> packets = Fragments(seed % 2 == 1, ZeroHex(150), random);
    packets.erase(packets.begin() + random.Between(0, std::ssize(packets) - 1));
    for (const std::string& packet : Disordered(packets, 100, random)) ASSERT_EQ(Add(packet), "");
    ASSERT_THAT(stack_.Skipped(), ElementsAre(HasSubstr("1 IP datagram with a missing fragment")));
  }
}

TEST_F(NetworkStackTest, ACutFirstFragmentStillTellsWhoseDatagramWasLost) {
  const std::string start = UdpDatagram(kClientHost, kServerHost, ZeroHex(100)).substr(0, 32);
  EXPECT_THAT(Add(Ipv4Packet(kClientHost, kServerHost, 17, start, 7, 0x2000), kRawIpLink, 7),
              EndsWith(":9999 00+99"));
}

TEST_F(NetworkStackTest, ASynHasItsWindowAndScale) {
  const Buffer bytes = BytesOf(Ipv4Packet(kClientHost, kServerHost, 6,
                                          "0001 0002 00000003 00000004 7012 0500 00000000"
                                          "020405b4 01 030307"));
  const Segment segment = SegmentOf({.link_type = kRawIpLink, .bytes = bytes});
  EXPECT_EQ(segment.acknowledgement, 4);
  EXPECT_EQ(segment.window, 0x500);
  EXPECT_EQ(segment.window_scale, 7);
}

}  // namespace
}  // namespace wiretape
