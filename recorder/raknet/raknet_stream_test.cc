#include "recorder/raknet/raknet_stream.h"

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "core/base/bytes.h"
#include "core/base/random.h"
#include "core/record/record.h"
#include "recorder/raknet/test_raknet.h"

namespace wiretape::raknet {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::StartsWith;

// Writes down each message as hex, and each gap as "gap: DETAIL".
class Bystander {
 public:
  explicit Bystander(bool from_start = true) : stream_(from_start) {}

  void operator()(RecordKind kind, ByteView bytes, int64_t /*time_ns*/) const {
    lines_.push_back(kind == RecordKind::kMessage
                         ? ToHex(bytes)
                         : fmt::format("{}: {}", Name(kind), AsText(bytes)));
  }

  void See(const std::string& datagram, int64_t now_ns = 0) {
    EXPECT_TRUE(ForEachFrame(BytesOf(datagram),
                             [&](const Frame& frame) { stream_.Add(frame, now_ns, *this); }));
  }

  void SeeAcknowledged(uint32_t first, uint32_t last) { stream_.Acknowledge({first, last}, 0); }

  const std::vector<std::string>& lines() const { return lines_; }

  const std::vector<std::string>& Flush() {
    stream_.Flush(*this);
    stream_.ReportLackingDatagrams(*this);
    return lines_;
  }

 private:
  RakNetStream stream_;
  mutable std::vector<std::string> lines_;
};

std::vector<std::string> RandomMessages(Random& random) {
  std::vector<std::string> messages(40);
  for (std::string& message : messages) message = RandomHex(random, 4 + random.Below(60));
  return messages;
}

// Fragment `index` of two, of the ordered message `order`. Its split id is always 7.
std::string Half(int reliable, int order, int index, const std::string& body) {
  return FrameSet(RakNetFrame(
      0x70, LittleHex(reliable, 3) + LittleHex(order, 3) + "00 00000002 0007" + BigHex(index, 4),
      body));
}

TEST(RakNetStreamTest, AnySplitOrderAndRepetitionGivesTheSameMessagesAcrossTheWrap) {
  for (uint64_t seed = 0; seed < 100; ++seed) {
    Random random(seed);
    std::vector<std::string> sent = RandomMessages(random);
    RakNetSender sender(0xffffff - random.Below(40));
    Bystander bystander(/*from_start=*/false);
    bystander.See(sender.Whole("00"));
    for (const std::string& datagram : Disordered(sender.Scattered(sent, random), 1000, random))
      bystander.See(datagram);
    sent.insert(sent.begin(), "00");
    ASSERT_EQ(bystander.Flush(), sent) << "seed " << seed;
  }
}

TEST(RakNetStreamTest, AnyLostDatagramIsOneGapInPlaceOfItsMessages) {
  for (uint64_t seed = 0; seed < 100; ++seed) {
    Random random(seed);
    std::vector<std::string> sent = RandomMessages(random);
    RakNetSender sender;
    std::vector<std::string> datagrams = sender.Scattered(sent, random);
    datagrams.erase(datagrams.begin() + random.Between(0, std::ssize(datagrams) - 1));
    datagrams.push_back(sender.Whole("00"));
    sent.emplace_back("00");
    Bystander bystander;
    for (const std::string& datagram : Disordered(datagrams, 1000, random)) bystander.See(datagram);

    const std::vector<std::string>& seen = bystander.Flush();
    const auto gap = std::ranges::mismatch(seen, sent).in1;
    ASSERT_NE(gap, seen.end()) << "seed " << seed;
    ASSERT_THAT(*gap, StartsWith(fmt::format("gap: the capture lacks {} ordered",
                                             sent.size() + 1 - seen.size())));
    ASSERT_TRUE(std::equal(gap + 1, seen.end(), sent.end() - (seen.end() - gap - 1)))
        << "seed " << seed;
  }
}

TEST(RakNetStreamTest, AHoleIsWaitedForThirtySeconds) {
  RakNetSender sender(1);
  Bystander bystander;
  bystander.See(sender.Whole("01"));
  bystander.See(sender.Whole("02"), 30 * kSecond);
  EXPECT_THAT(bystander.lines(), IsEmpty());
  bystander.See(sender.Whole("03"), 30 * kSecond + 1);
  EXPECT_THAT(bystander.lines(), ElementsAre(StartsWith("gap"), "01", "02", "03"));
}

TEST(RakNetStreamTest, AnUnorderedMessageDoesNotWaitAndAReliableOneComesOnce) {
  Bystander bystander;
  bystander.See(RakNetSender(1).Whole("01"));
  const std::string unordered =
      FrameSet(RakNetFrame(0x00, "", "aa") + RakNetFrame(0x40, "050000", "bb"));
  bystander.See(unordered);
  bystander.See(unordered);
  EXPECT_THAT(bystander.lines(), ElementsAre("aa", "bb", "aa"));
}

TEST(RakNetStreamTest, ALateSequencedMessageIsDropped) {
  Bystander bystander;
  for (const int sequence : {0, 2, 1, 2, 3}) {
    bystander.See(
        FrameSet(RakNetFrame(0x20, LittleHex(sequence, 3) + "000000 00", BigHex(sequence, 1))));
  }
  EXPECT_THAT(bystander.Flush(), ElementsAre("00", "02", "03"));
}

TEST(RakNetStreamTest, AReusedSplitIdDoesNotJoinTwoMessages) {
  Bystander bystander;
  bystander.See(Half(0, 0, 0, "aa"));
  bystander.See(Half(3, 1, 1, "dd"));
  bystander.See(Half(2, 1, 0, "cc"));
  EXPECT_THAT(bystander.Flush(), ElementsAre(StartsWith("gap"), "ccdd"));
}

TEST(RakNetStreamTest, HalfAMessageIsAGapAtTheEndButNotAtALateStart) {
  Bystander bystander(/*from_start=*/false);
  bystander.See(Half(4, 4, 1, "bb"));
  bystander.See(RakNetSender(5).Whole("05"));
  EXPECT_THAT(bystander.Flush(), ElementsAre("05"));
  bystander.See(Half(6, 6, 0, "aa"));
  EXPECT_THAT(bystander.Flush(),
              ElementsAre("05", StartsWith("gap: a split message is incomplete")));
}

TEST(RakNetTest, OnlyTheFramesBeforeAWrongOneAreVisited) {
  for (const std::string& wrong :
       {std::string("000000"), std::string("000010aa"), RakNetFrame(0x60, "000000 000000 20", "aa"),
        RakNetFrame(0x10, "00000002 0007 00000002", "aa")}) {
    int visited = 0;
    EXPECT_FALSE(ForEachFrame(BytesOf(FrameSet(RakNetFrame(0, "", "aa") + wrong)),
                              [&](const Frame&) { ++visited; }));
    EXPECT_EQ(visited, 1) << wrong;
  }
}

// A datagram with that number, and one message that is reliable but not ordered.
std::string Numbered(int datagram, int reliable_index) {
  return "84" + LittleHex(datagram, 3) + RakNetFrame(0x40, LittleHex(reliable_index, 3), "aa");
}

TEST(RakNetStreamTest, AcknowledgedDatagramsAtTheEndAreAGap) {
  Bystander bystander;
  bystander.See(Numbered(0, 0));
  bystander.SeeAcknowledged(0, 2);
  bystander.See(Numbered(1, 1));
  EXPECT_THAT(bystander.Flush(),
              ElementsAre("aa", "aa", StartsWith("gap: the capture lacks 1 datagram")));
}

TEST(RakNetStreamTest, AnAcknowledgedDatagramIsNoLossIfTheReliableIndicesShowThat) {
  for (const int next_index : {1, 2}) {
    Bystander bystander;
    bystander.See(Numbered(0, 0));
    bystander.SeeAcknowledged(1, 1);
    bystander.See(Numbered(2, next_index));
    EXPECT_EQ(bystander.Flush().back().starts_with("gap"), next_index == 2);
  }
}

TEST(RakNetStreamTest, DatagramsFromBeforeALateStartAreNoLoss) {
  Bystander bystander(/*from_start=*/false);
  bystander.SeeAcknowledged(90, 95);
  bystander.See(Numbered(100, 50));
  bystander.SeeAcknowledged(96, 100);
  EXPECT_THAT(bystander.Flush(), ElementsAre("aa"));
}

TEST(RakNetTest, JoinedDatagramsAreTakenApart) {
  const std::string ack = "c0 0001 01 070000";
  for (const std::vector<std::string>& run : {std::vector{Numbered(1, 1), Numbered(2, 2), ack},
                                              std::vector{ack, ack}, std::vector{Numbered(1, 1)}}) {
    std::vector<Buffer> expected;
    Buffer joined;
    for (const std::string& datagram : run)
      Append(joined, expected.emplace_back(BytesOf(datagram)));
    std::vector<Buffer> found;
    ForEachDatagram(joined, [&](ByteView datagram) { found.push_back(ToBuffer(datagram)); });
    EXPECT_EQ(found, expected);
  }
}

}  // namespace
}  // namespace wiretape::raknet
