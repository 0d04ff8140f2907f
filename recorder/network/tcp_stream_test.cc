#include "recorder/network/tcp_stream.h"

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "core/base/bytes.h"
#include "core/base/random.h"
#include "core/record/record.h"
#include "recorder/network/test_packets.h"

namespace wiretape {
namespace {

// Writes down a stream as hex, with "[N]" for a hole of N bytes.
class Transcript final : TcpStream::Receiver {
 public:
  void Add(uint32_t sequence, const std::string& hex, uint8_t flags = kTcpAck,
           size_t uncaptured = 0) {
    const Buffer bytes = BytesOf(hex);
    stream.Add({.time_ns = now_ns,
                .transport = Transport::kTcp,
                .payload = bytes,
                .uncaptured = uncaptured,
                .sequence = sequence,
                .flags = flags},
               *this);
  }

  const std::string& Flush() {
    stream.Flush(*this);
    return text;
  }

  TcpStream stream;
  int64_t now_ns = 0;
  std::string text;

 private:
  void OnBytes(ByteView bytes, int64_t /*time_ns*/) override { text += ToHex(bytes); }
  void OnHole(uint64_t size, int64_t /*time_ns*/) override { text += fmt::format("[{}]", size); }
};

TEST(TcpStreamTest, AnySplitOrderAndOverlapGivesTheSameBytesAcrossTheWrap) {
  for (uint64_t seed = 0; seed < 200; ++seed) {
    Random random(seed);
    const std::string sent = RandomHex(random, 300);
    const auto syn = static_cast<uint32_t>(UINT32_MAX - random.Below(400));

    // A retransmission may be cut up differently, so the stream is sent twice, split in two ways.
    std::vector<std::string> segments;
    for (int round = 0; round < 2; ++round) {
      uint32_t sequence = syn + 1;
      for (const std::string& piece : SplitAtRandom(sent, 40, random)) {
        segments.push_back(BigHex(sequence, 4) + piece);
        sequence += ByteCount(piece);
      }
    }
    Transcript received;
    received.Add(syn, "", kTcpSyn);
    for (const std::string& segment : Disordered(segments, 1000, random)) {
      received.Add(LoadBig<uint32_t>(BytesOf(segment).data()), segment.substr(8));
    }
    ASSERT_EQ(received.text, sent) << "seed " << seed;
    ASSERT_EQ(received.Flush(), sent) << "seed " << seed;
  }
}

TEST(TcpStreamTest, AnyLostSegmentIsAHoleOfItsSize) {
  for (uint64_t seed = 0; seed < 100; ++seed) {
    Random random(seed);
    const std::vector<std::string> pieces = SplitAtRandom(RandomHex(random, 200), 20, random);
    const size_t lost = random.Below(pieces.size());
    uint32_t sequence = UINT32_MAX - 100;
    Transcript received;
    received.Add(sequence - 1, "", kTcpSyn);
    std::string expected;
    for (size_t i = 0; i < pieces.size(); ++i) {
      if (i != lost) received.Add(sequence, pieces[i]);
      expected += i == lost ? fmt::format("[{}]", ByteCount(pieces[i])) : pieces[i];
      sequence += ByteCount(pieces[i]);
    }
    received.Add(sequence, "", kTcpFin);
    ASSERT_EQ(received.Flush(), expected) << "seed " << seed;
  }
}

TEST(TcpStreamTest, AHoleIsWaitedForTwoMinutes) {
  Transcript received;
  received.Add(10, "aa");
  received.Add(13, "bb");
  received.now_ns = 120 * kSecond;
  received.Add(14, "cc");
  EXPECT_EQ(received.text, "aa");
  received.now_ns += 1;
  received.Add(15, "dd");
  EXPECT_EQ(received.text, "aa[2]bbccdd");
}

TEST(TcpStreamTest, AHoleIsGivenUpWhenTooMuchWaitsBehindIt) {
  struct Counter final : TcpStream::Receiver {
    void OnBytes(ByteView /*bytes*/, int64_t /*time_ns*/) override {}
    void OnHole(uint64_t size, int64_t /*time_ns*/) override { missing += size; }
    uint64_t missing = 0;
  } counter;
  const Buffer mebibyte(kMiB);
  TcpStream stream;
  stream.Add({.flags = kTcpSyn}, counter);
  for (uint32_t i = 1; i <= 32; ++i) {
    EXPECT_EQ(counter.missing, 0);
    stream.Add({.payload = mebibyte, .sequence = 1 + (i << 20)}, counter);
  }
  EXPECT_EQ(counter.missing, kMiB);
}

TEST(TcpStreamTest, WhatASnapLengthCutOffIsAHole) {
  Transcript received;
  received.Add(10, "aa", kTcpAck, /*uncaptured=*/5);
  EXPECT_EQ(received.Flush(), "aa[5]");
}

TEST(TcpStreamTest, AKeepAliveDoesNotFixTheStart) {
  Transcript received;
  received.Add(9, "");
  received.Add(10, "aa");
  EXPECT_EQ(received.Flush(), "aa");
}

TEST(TcpStreamTest, ItIsFinishedOnlyWhenAllBeforeTheFinHasCome) {
  Transcript received;
  received.Add(9, "", kTcpSyn);
  received.Add(11, "", kTcpFin);
  EXPECT_FALSE(received.stream.finished());
  received.Add(10, "aa");
  EXPECT_TRUE(received.stream.finished());
  received.Add(12, "", kTcpFin);
  EXPECT_EQ(received.Flush(), "aa");
}

TEST(TcpStreamTest, ARepeatedSynIsNoNewConnection) {
  Transcript received;
  received.Add(9, "", kTcpSyn);
  EXPECT_FALSE(received.stream.IsNewConnection(9));
  EXPECT_TRUE(received.stream.IsNewConnection(10));
}

}  // namespace
}  // namespace wiretape
