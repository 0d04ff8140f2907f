#include "recorder/network/tcp_connection.h"

#include <gmock/gmock.h>

#include <string>
#include <string_view>
#include <vector>

#include "core/base/bytes.h"
#include "recorder/network/test_packets.h"

namespace wiretape {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr int kClient = 0;
constexpr int kServer = 1;

// The client's first byte has the number 100, and the server's 500. Windows are 1,000 bytes.
// Segments are a second apart, and the handshake takes the seconds 0 and 1.
class TcpConnectionTest : public testing::Test, public TcpConnection::Receiver {
 protected:
  TcpConnectionTest() {
    Add(kClient, 99, 0, "", kTcpSyn);
    Add(kServer, 499, 100, "", kTcpSyn | kTcpAck);
  }

  Segment SegmentOf(int side, uint32_t sequence, uint32_t acknowledgement,
                    std::string_view text = "", uint8_t flags = kTcpAck) const {
    return {.time_ns = now_ns_,
            .transport = Transport::kTcp,
            .from = {.port = static_cast<uint16_t>(side)},
            .payload = AsBytes(text),
            .sequence = sequence,
            .acknowledgement = acknowledgement,
            .window = 1000,
            .flags = flags};
  }

  void Add(int side, uint32_t sequence, uint32_t acknowledgement, std::string_view text = "",
           uint8_t flags = kTcpAck) {
    connection_.Add(side, SegmentOf(side, sequence, acknowledgement, text, flags));
    now_ns_ += kSecond;
  }

  const std::vector<std::string>& Flush() {
    connection_.Flush();
    return lines_;
  }

  void OnBytes(int /*side*/, ByteView bytes, int64_t time_ns) override {
    lines_.push_back(fmt::format("{} at {}", AsText(bytes), time_ns / kSecond));
  }

  void OnHole(int side, uint64_t size, int64_t time_ns) override {
    lines_.push_back(fmt::format("{} lost of side {} at {}", size, side, time_ns / kSecond));
  }

  TcpConnection connection_{*this};
  int64_t now_ns_ = 0;
  std::vector<std::string> lines_;
};

TEST_F(TcpConnectionTest, AReplyThatWasStoredFirstIsReadAfterItsRequest) {
  Add(kServer, 500, 103, "reply");
  EXPECT_THAT(lines_, IsEmpty());
  Add(kClient, 100, 500, "ask");
  EXPECT_THAT(lines_, ElementsAre("ask at 3", "reply at 2"));
}

TEST_F(TcpConnectionTest, AcknowledgedBytesAtTheEndAreAHoleAtTheTimeOfTheAcknowledgement) {
  Add(kClient, 100, 956);
  Add(kClient, 100, 956, "late");
  EXPECT_THAT(Flush(), ElementsAre("456 lost of side 1 at 2", "late at 3"));
}

TEST_F(TcpConnectionTest, AHoleThatIsAcknowledgedInStepsIsOneHole) {
  Add(kClient, 100, 548, "a");
  Add(kClient, 101, 956, "b");
  EXPECT_THAT(Flush(), ElementsAre("456 lost of side 1 at 2", "a at 2", "b at 3"));
}

TEST_F(TcpConnectionTest, BytesBehindAHoleKeepTheirTimes) {
  Add(kServer, 510, 100, "b");
  Add(kServer, 511, 100, "c");
  Add(kClient, 100, 500, "x");
  EXPECT_THAT(Flush(), ElementsAre("x at 4", "10 lost of side 1 at 2", "b at 2", "c at 3"));
}

TEST_F(TcpConnectionTest, AnAcknowledgedHoleHoldsUpTheOtherSideOnlyForAWhile) {
  Add(kClient, 100, 510, "x");
  for (uint64_t i = 0; i < TcpConnection::kReorderSegments; ++i) Add(kClient, 101, 510);
  EXPECT_THAT(lines_, IsEmpty());
  Add(kClient, 101, 510);
  EXPECT_THAT(lines_, ElementsAre("10 lost of side 1 at 2", "x at 2"));
}

TEST_F(TcpConnectionTest, AnAbsurdAcknowledgementInventsNoHole) {
  Add(kClient, 100, 0x40000000, "x");
  Add(kClient, 0x40000000, 600);
  EXPECT_THAT(Flush(), ElementsAre("x at 2"));
}

TEST_F(TcpConnectionTest, AStraySegmentFarAheadInventsNoHole) {
  Add(kServer, 1'000'000'000, 100, "stray", kTcpAck | kTcpFin);
  Add(kServer, 500, 100, "a");
  EXPECT_THAT(Flush(), ElementsAre("a at 3"));
}

TEST_F(TcpConnectionTest, ASenderThatGoesOnFromFarAheadHasLeftAHole) {
  Add(kServer, 1'000'000'499, 100, "a");
  Add(kServer, 1'000'000'500, 100, "b");
  EXPECT_THAT(Flush(), ElementsAre("1000000000 lost of side 1 at 3", "b at 3"));
}

TEST_F(TcpConnectionTest, AnUnansweredSynGivesWayToTheOneThatIsAnswered) {
  TcpConnection connection(*this);
  connection.Add(kClient, SegmentOf(kClient, 100, 0, "", kTcpSyn));
  connection.Add(kClient, SegmentOf(kClient, 200'100, 0, "", kTcpSyn));
  const auto answer_to = [&](uint32_t syn) {
    return SegmentOf(kServer, 7, syn + 1, "", kTcpSyn | kTcpAck);
  };
  EXPECT_FALSE(connection.IsSupersededBy(kServer, answer_to(100)));
  EXPECT_TRUE(connection.IsSupersededBy(kServer, answer_to(200'100)));
}

TEST_F(TcpConnectionTest, OneNumberMoreIsAFinIfTheConnectionIsClosing) {
  Add(kClient, 100, 501, "", kTcpAck | kTcpFin);
  EXPECT_THAT(Flush(), IsEmpty());
}

TEST_F(TcpConnectionTest, OneNumberMoreIsOtherwiseAByte) {
  Add(kClient, 100, 501);
  EXPECT_THAT(Flush(), ElementsAre("1 lost of side 1 at 2"));
}

TEST_F(TcpConnectionTest, AResetCountsOnlyWithinTheWindow) {
  Add(kServer, 1501, 0, "", kTcpReset);
  EXPECT_EQ(connection_.closed_by(), std::nullopt);
  Add(kServer, 1500, 0, "", kTcpReset);
  EXPECT_EQ(connection_.closed_by(), kServer);
  EXPECT_FALSE(connection_.is_over());
  Add(kServer, 500, 0, "", kTcpReset);
  EXPECT_TRUE(connection_.is_over());
}

TEST_F(TcpConnectionTest, AResetInTheWindowIsForgottenIfItsSenderGoesBeyondIt) {
  Add(kServer, 502, 0, "", kTcpReset);
  Add(kServer, 500, 100, "abc");
  EXPECT_EQ(connection_.closed_by(), std::nullopt);
  EXPECT_THAT(lines_, ElementsAre("abc at 3"));
}

TEST_F(TcpConnectionTest, WhatFollowsAForgedResetIsNotSwallowed) {
  Add(kServer, 500, 0, "", kTcpReset);
  EXPECT_FALSE(connection_.IsSupersededBy(kClient, SegmentOf(kClient, 100, 500, "in flight")));
  EXPECT_TRUE(connection_.IsSupersededBy(kServer, SegmentOf(kServer, 500, 100, "goes on")));
}

TEST_F(TcpConnectionTest, AnotherSynCountsOnlyOnceItIsAccepted) {
  EXPECT_FALSE(connection_.IsSupersededBy(kClient, SegmentOf(kClient, 90'000, 0, "", kTcpSyn)));
  Add(kClient, 90'000, 0, "", kTcpSyn);
  EXPECT_FALSE(connection_.IsSupersededBy(kClient, SegmentOf(kClient, 100, 500, "old")));
  Add(kClient, 100, 500, "old");
  EXPECT_THAT(lines_, ElementsAre("old at 3"));
  EXPECT_TRUE(
      connection_.IsSupersededBy(kServer, SegmentOf(kServer, 7, 90'001, "", kTcpSyn | kTcpAck)));
  EXPECT_TRUE(connection_.IsSupersededBy(kClient, SegmentOf(kClient, 90'001, 8, "new")));
}

TEST_F(TcpConnectionTest, WhatAResetAcknowledgesIsAHoleIfTheCaptureLacksIt) {
  Add(kClient, 100, 517, "", kTcpReset | kTcpAck);
  EXPECT_THAT(Flush(), ElementsAre("17 lost of side 1 at 2"));
}

TEST_F(TcpConnectionTest, WhatAResetAcknowledgesMayBeStoredAfterIt) {
  Add(kClient, 100, 503, "", kTcpReset | kTcpAck);
  Add(kServer, 500, 100, "abc");
  EXPECT_THAT(Flush(), ElementsAre("abc at 3"));
  EXPECT_EQ(connection_.closed_by(), kClient);
}

TEST_F(TcpConnectionTest, WithoutTheSecondSegmentTheThirdShowsWhereTheServerStarts) {
  TcpConnection connection(*this);
  connection.Add(kClient, SegmentOf(kClient, 99, 0, "", kTcpSyn));
  connection.Add(kClient, SegmentOf(kClient, 100, 500));
  connection.Add(kServer, SegmentOf(kServer, 504, 100, "b"));
  connection.Flush();
  EXPECT_THAT(lines_, ElementsAre("4 lost of side 1 at 2", "b at 2"));
}

TEST_F(TcpConnectionTest, AFinOfAnEarlierConnectionHidesNoLoss) {
  Add(kServer, 100, 77, "", kTcpAck | kTcpFin);
  Add(kServer, 510, 100, "b");
  EXPECT_THAT(Flush(), ElementsAre("10 lost of side 1 at 3", "b at 3"));
  EXPECT_EQ(connection_.closed_by(), std::nullopt);
}

TEST_F(TcpConnectionTest, AFinIsForgottenIfItsSenderGoesBeyondIt) {
  Add(kServer, 502, 100, "", kTcpAck | kTcpFin);
  Add(kServer, 500, 100, "abcd");
  Add(kServer, 510, 100, "b");
  EXPECT_THAT(Flush(), ElementsAre("abcd at 3", "6 lost of side 1 at 4", "b at 4"));
}

TEST_F(TcpConnectionTest, ASecondAnswerToTheSynCountsIfTheClientTakesIt) {
  Add(kServer, 90'000, 100, "", kTcpSyn | kTcpAck);
  EXPECT_FALSE(connection_.IsSupersededBy(kClient, SegmentOf(kClient, 100, 500)));
  EXPECT_TRUE(connection_.IsSupersededBy(kClient, SegmentOf(kClient, 100, 90'001)));
}

}  // namespace
}  // namespace wiretape
