#include "recorder/litenetlib/reliable_channel.h"

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "core/base/bytes.h"
#include "core/base/random.h"
#include "core/record/record.h"
#include "recorder/litenetlib/test_litenetlib.h"

namespace wiretape::litenetlib {
namespace {

using testing::ElementsAre;
using testing::EndsWith;
using testing::IsEmpty;
using testing::StartsWith;

// Writes down each message as hex, and each event as "KIND: DETAIL".
class Bystander {
 public:
  explicit Bystander(bool from_start = true) : channel_(from_start) {}

  void operator()(RecordKind kind, ByteView bytes, int64_t /*time_ns*/) const {
    lines_.push_back(kind == RecordKind::kMessage
                         ? ToHex(bytes)
                         : fmt::format("{}: {}", wiretape::Name(kind), AsText(bytes)));
  }

  void See(const std::string& datagram, bool cut = false) {
    EXPECT_TRUE(ForEachPacket(BytesOf(datagram), cut, [&](const LitePacket& packet) {
      if (packet.type == PacketType::kAck) {
        channel_.Acknowledge(packet, 0);
      } else {
        channel_.Add(packet, 0, *this);
      }
    }));
  }

  void WaitUntil(int64_t now_ns) { channel_.SkipAcknowledgedHoles(now_ns, *this); }

  const std::vector<std::string>& lines() const { return lines_; }

  const std::vector<std::string>& Flush() {
    channel_.Flush(*this);
    return lines_;
  }

 private:
  ReliableChannel channel_;
  mutable std::vector<std::string> lines_;
};

std::vector<std::string> RandomMessages(Random& random) {
  std::vector<std::string> messages(60);
  for (std::string& message : messages) message = RandomHex(random, 4 + random.Below(60));
  return messages;
}

TEST(ReliableChannelTest, AnySplitOrderAndRepetitionGivesTheSameMessagesAcrossTheWrap) {
  for (uint64_t seed = 0; seed < 100; ++seed) {
    Random random(seed);
    std::vector<std::string> sent = RandomMessages(random);
    const int first = 32767 - static_cast<int>(random.Below(60));
    Bystander bystander(/*from_start=*/false);
    bystander.See(ChanneledPacket(first, "00"));
    // A datagram holds up to two packets, so this stays within the sender's window of 64.
    for (const std::string& datagram :
         Disordered(ReliableDatagrams(sent, first + 1, random), 30, random))
      bystander.See(datagram);
    sent.insert(sent.begin(), "00");
    ASSERT_EQ(bystander.Flush(), sent) << "seed " << seed;
  }
}

TEST(ReliableChannelTest, AnyLostDatagramIsOneGapInPlaceOfItsMessages) {
  for (uint64_t seed = 0; seed < 100; ++seed) {
    Random random(seed);
    const std::vector<std::string> sent = RandomMessages(random);
    std::vector<std::string> datagrams = ReliableDatagrams(sent, 0, random);
    datagrams.erase(datagrams.begin() + random.Between(0, std::ssize(datagrams) - 2));
    Bystander bystander;
    for (const std::string& datagram : Disordered(datagrams, 30, random)) bystander.See(datagram);

    const std::vector<std::string>& seen = bystander.Flush();
    const auto gap = std::ranges::mismatch(seen, sent).in1;
    ASSERT_NE(gap, seen.end()) << "seed " << seed;
    ASSERT_THAT(*gap, StartsWith("gap: the capture lacks"));
    ASSERT_TRUE(std::equal(gap + 1, seen.end(), sent.end() - (seen.end() - gap - 1)))
        << "seed " << seed;
    // The datagram held parts of two messages at most.
    ASSERT_GE(seen.size(), sent.size() - 1);
  }
}

TEST(ReliableChannelTest, AHoleIsGivenUpWhenTheSenderIsOverAWindowPastIt) {
  Bystander bystander;
  bystander.See(ChanneledPacket(1, "01"));
  bystander.See(ChanneledPacket(64, "40"));
  EXPECT_THAT(bystander.lines(), IsEmpty());
  bystander.See(ChanneledPacket(65, "41"));
  EXPECT_THAT(bystander.lines(), ElementsAre("gap: the capture lacks 1 reliable packet", "01"));
}

TEST(ReliableChannelTest, AnAcknowledgedHoleIsGivenUpAfter50Milliseconds) {
  Bystander bystander;
  bystander.See(ChanneledPacket(1, "01"));
  bystander.See(AckPacket(0, 0b11));
  bystander.WaitUntil(50 * kMillisecond);
  EXPECT_THAT(bystander.lines(), IsEmpty());
  bystander.WaitUntil(50 * kMillisecond + 1);
  EXPECT_THAT(bystander.lines(), ElementsAre(StartsWith("gap"), "01"));
}

TEST(ReliableChannelTest, AHoleThatIsNotAcknowledgedIsWaitedFor) {
  Bystander bystander;
  bystander.See(ChanneledPacket(1, "01"));
  bystander.See(AckPacket(0, 0b10));
  bystander.WaitUntil(kSecond);
  bystander.See(ChanneledPacket(0, "00"));
  EXPECT_THAT(bystander.Flush(), ElementsAre("00", "01"));
}

TEST(ReliableChannelTest, OnlyAnAckShowsThatTheLastPacketsAreMissing) {
  Bystander bystander;
  bystander.See(AckPacket(2, 0));
  EXPECT_THAT(bystander.Flush(), ElementsAre("gap: the capture lacks the last 2 reliable packets"));
}

TEST(ReliableChannelTest, ALateStartOnARetransmissionIsNoLoss) {
  Bystander bystander(/*from_start=*/false);
  bystander.See(ChanneledPacket(100, "64"));
  bystander.See(ChanneledPacket(110, "6e"));
  EXPECT_THAT(bystander.Flush(), ElementsAre("64", StartsWith("mid_connection"), "6e"));
}

TEST(ReliableChannelTest, AWholeRetransmissionReplacesACutPacketThatStillWaits) {
  Bystander bystander;
  bystander.See(ChanneledPacket(1, "01"), /*cut=*/true);
  bystander.See(ChanneledPacket(1, "0102"));
  bystander.See(ChanneledPacket(0, "00"), /*cut=*/true);
  EXPECT_THAT(bystander.Flush(), ElementsAre(StartsWith("cut"), "0102"));
}

TEST(ReliableChannelTest, FragmentsThatMakeNoMessageAreGaps) {
  Bystander bystander;
  bystander.See(FragmentPacket(0, 7, 0, 3, "aa"));
  bystander.See(FragmentPacket(1, 7, 0, 3, "aa"));
  bystander.See(FragmentPacket(2, 7, 2, 3, "cc"));
  bystander.See(FragmentPacket(3, 8, 0, 2, "aa"));
  EXPECT_THAT(bystander.Flush(),
              ElementsAre(EndsWith("was never finished"), EndsWith("are out of order"),
                          EndsWith("ends inside a fragmented message")));
}

TEST(LiteNetLibTest, WhatLiteNetLibWouldDiscardIsNotVisited) {
  for (const std::string& datagram :
       {std::string("12"), std::string("010000"), std::string("01008006"),
        FragmentPacket(0, 7, 2, 2, "aa"), "06" + ZeroHex(15), "050c000000" + ZeroHex(13),
        std::string("0c050001000006")}) {
    int visited = 0;
    EXPECT_FALSE(ForEachPacket(BytesOf(datagram), /*cut=*/false, [&](const LitePacket&) {
      ++visited;
    })) << datagram;
    EXPECT_EQ(visited, 0) << datagram;
  }
}

}  // namespace
}  // namespace wiretape::litenetlib
