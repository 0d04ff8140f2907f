// Nebula links in packet captures.

#include <gmock/gmock.h>

#include <bit>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/bytes.h"
#include "core/base/random.h"
#include "core/nebula/codec.h"
#include "core/record/record.h"
#include "core/testing/vectors.h"
#include "recorder/input/test_traffic.h"
#include "recorder/litenetlib/test_litenetlib.h"
#include "recorder/nebula/recorder.h"

namespace wiretape::nebula {
namespace {

using litenetlib::AckPacket;
using litenetlib::ChanneledPacket;
using litenetlib::FragmentPacket;
using litenetlib::ReliableDatagrams;
using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

const ProtocolList& Protocols() {
  static const ProtocolList kProtocols = {{.codec = GetCodec(), .recorder = &kRecorder}};
  return kProtocols;
}

constexpr int kSequenced = 1;
constexpr int kReliable = 6;

std::string StringHex(std::string_view text) {
  return LittleHex(text.size() + 1, 2) + TextHex(text);
}

// In version 25. The roles are 1 for a client, 2 for a gateway and 3 for a worker.
std::string HelloFrom(int role = 2, int index = 0) {
  return "011900" + BigHex(role, 1) + StringHex("g0") + LittleHex(index, 4) + "00" + StringHex("") +
         StringHex("") + ZeroHex(4) + StringHex("") + ZeroHex(4);
}

std::string PingAt(double time) { return "03" + LittleHex(std::bit_cast<uint64_t>(time), 8); }

std::string ConnectRequest(int64_t time, std::string_view key = "nebula-v1") {
  return "050d000000" + LittleHex(time, 8) + ZeroHex(4) + "10" + ZeroHex(16) + StringHex(key);
}

class NebulaDeframerTest : public testing::Test {
 protected:
  void Connect(int64_t time = 1000, int number = 0) {
    capture_.SendUdp(kClientHost, ConnectRequest(time));
    capture_.SendUdp(kServerHost, "06" + LittleHex(time, 8) + BigHex(number, 1) + ZeroHex(5));
  }

  void Send(int sequence, const std::string& message, int channel = kReliable, int number = 0) {
    capture_.SendUdp(kClientHost, ChanneledPacket(sequence, message, channel, number));
  }

  // The labels of the link's ends, once the capture is over.
  std::string Ends() {
    const Link& link = capture_.Finish().last_link();
    return link.ends[0].Label() + " " + link.ends[1].Label();
  }

  TestCapture capture_{Protocols()};
};

TEST_F(NebulaDeframerTest, DatagramsThatOffloadJoinedAreTakenApart) {
  Connect();
  capture_.SendUdp(kClientHost, ChanneledPacket(0, PingAt(1)) + ChanneledPacket(1, PingAt(2)));
  capture_.SendUdp(kClientHost,
                   FragmentPacket(2, 7, 0, 2, "f0aa") + FragmentPacket(3, 7, 1, 2, "bb"));
  EXPECT_THAT(capture_.Finish().Messages(), ElementsAre(PingAt(1), PingAt(2), "f0aabb"));
}

TEST_F(NebulaDeframerTest, AMessageThatOffloadJoinedToALastFragmentIsNoPartOfIt) {
  Connect();
  capture_.SendUdp(kClientHost, FragmentPacket(0, 7, 0, 2, "f0" + ZeroHex(9)));
  capture_.SendUdp(kClientHost,
                   FragmentPacket(1, 7, 1, 2, ZeroHex(8)) + ChanneledPacket(2, PingAt(1)));
  EXPECT_THAT(capture_.Finish().Messages(), ElementsAre("f0" + ZeroHex(17), PingAt(1)));
}

TEST_F(NebulaDeframerTest, JoinedDatagramsAreTakenApartByTheLayoutsOfTheirLink) {
  const std::string hello_of_22 = "0116" + HelloFrom().substr(4);
  const std::string despawn_player = "1f" + ZeroHex(16);  // From 23 on, it has one more byte.
  Connect();
  Send(0, hello_of_22);
  capture_.SendUdp(kClientHost,
                   ChanneledPacket(1, despawn_player) + ChanneledPacket(2, despawn_player));
  EXPECT_THAT(capture_.Finish().Messages(),
              ElementsAre(hello_of_22, despawn_player, despawn_player));
}

TEST_F(NebulaDeframerTest, AnAcknowledgementThatOffloadJoinedToAMessageIsNoPartOfIt) {
  Connect();
  capture_.SendUdp(kClientHost, ChanneledPacket(0, PingAt(1)) + "02000002" + ZeroHex(9));
  EXPECT_THAT(capture_.Finish().Messages(), ElementsAre(PingAt(1)));
}

TEST_F(NebulaDeframerTest, AMessageThatOffloadJoinedToAnAcknowledgementIsRead) {
  Connect();
  capture_.SendUdp(kClientHost, "02000002" + ZeroHex(9) + ChanneledPacket(0, PingAt(1)));
  EXPECT_THAT(capture_.Finish().Messages(), ElementsAre(PingAt(1)));
}

TEST_F(NebulaDeframerTest, AMessageThatHoldsTheNextHeaderByChanceStaysWhole) {
  Connect();
  Send(0, "03 01010006 00000000");
  Send(1, PingAt(1) + "01020006 ffff");
  EXPECT_THAT(capture_.Finish().Messages(),
              ElementsAre("030101000600000000", PingAt(1) + "01020006ffff"));
}

TEST_F(NebulaDeframerTest, AGapAndWhatWaitedBehindItKeepTheirTimes) {
  Connect();
  Send(1, PingAt(1));
  Send(2, PingAt(2));
  capture_.Wait(kSecond);
  capture_.SendUdp(kServerHost, "030100");
  std::vector<int64_t> times;
  for (const OwnedRecord& record : capture_.Finish().records)
    times.push_back(record.view().time_ns / kMillisecond);
  EXPECT_THAT(times, ElementsAre(0, 20, 20, 30));
}

TEST_F(NebulaDeframerTest, TheChecksumLayerIsNamedAndNotMisread) {
  capture_.SendUdp(kClientHost, ConnectRequest(1000) + "e06f152b");
  Send(0, PingAt(1) + "00000000");
  EXPECT_THAT(capture_.Finish().Lines(), ElementsAre("client mid_connection", HasSubstr("CRC32C")));
}

TEST_F(NebulaDeframerTest, BothDirectionsSurviveAnySplitOrderAndRepetition) {
  for (uint64_t seed = 0; seed < 20; ++seed) {
    Random random(seed);
    TestCapture capture(Protocols());
    capture.SendUdp(kClientHost, ConnectRequest(1000));
    std::vector<std::string> expected = {"client open"};
    for (const TestHost host : {kClientHost, kServerHost}) {
      std::vector<std::string> sent(30);
      for (std::string& message : sent) {
        message = "30" + RandomHex(random, random.Below(80));
        expected.push_back((host == kClientHost ? "client " : "server ") + message);
      }
      for (const std::string& datagram : Disordered(ReliableDatagrams(sent, 0, random), 30, random))
        capture.SendUdp(host, datagram);
    }
    ASSERT_EQ(capture.Finish().Lines(), expected) << "seed " << seed;
  }
}

TEST_F(NebulaDeframerTest, SequenceNumbersWrapThroughReorderingAndRepeats) {
  Connect();
  Send(0, HelloFrom());
  for (int sequence = 1; sequence < 32767; ++sequence) Send(sequence, PingAt(sequence));
  for (const int sequence : {32769, 32767, 32767, 32768, 32766, 32770})
    Send(sequence, PingAt(sequence));
  const std::vector<std::string> messages = capture_.Finish().Messages();
  ASSERT_EQ(messages.size(), 32771);
  for (int sequence = 1; sequence <= 32770; ++sequence)
    ASSERT_EQ(messages[sequence], PingAt(sequence));
  EXPECT_THAT(capture_.so_far().Events(), ElementsAre("open"));
}

TEST_F(NebulaDeframerTest, ALateSequencedPacketIsDroppedAsItsReceiverWould) {
  Connect();
  Send(0, HelloFrom());
  for (const int sequence : {1, 3, 2, 4}) Send(sequence, PingAt(sequence), kSequenced);
  EXPECT_THAT(capture_.Finish().Messages(),
              ElementsAre(HelloFrom(), PingAt(1), PingAt(3), PingAt(4)));
  EXPECT_THAT(capture_.so_far().Events(), ElementsAre("open"));
  EXPECT_EQ(capture_.so_far().records.back().view().delivery, Delivery::kSequenced);
}

TEST_F(NebulaDeframerTest, AReconnectIsANewLinkThatIgnoresTheOldOnesPackets) {
  Connect();
  Send(0, HelloFrom());
  Send(1, PingAt(1));
  Connect(2000, 1);
  Send(0, HelloFrom(), kReliable, 1);
  Send(1, PingAt(9), kReliable, 0);
  Send(1, PingAt(2), kReliable, 1);
  const Recorded& recorded = capture_.Finish();
  EXPECT_THAT(recorded.Messages(), ElementsAre(HelloFrom(), PingAt(1), HelloFrom(), PingAt(2)));
  EXPECT_THAT(recorded.Events(), ElementsAre("open", "close", "open"));
  std::string keys;
  for (const OwnedRecord& record : recorded.records) {
    if (record.view().is_message()) keys += record.view().link->key;
  }
  EXPECT_EQ(keys, "0011");
}

TEST_F(NebulaDeframerTest, ARepeatedOrLateRequestIsNoReconnectUnlessTheClockWasSetBack) {
  constexpr int64_t kMinute = 600'000'000;
  Connect(2 * kMinute);
  Connect(2 * kMinute);
  Connect(kMinute + 1);
  Connect(kMinute);
  EXPECT_THAT(capture_.Finish().Events(), ElementsAre("open", "close", "open"));
}

TEST_F(NebulaDeframerTest, ADisconnectCountsOnlyWithTheConnectionsTime) {
  Connect(1000);
  capture_.SendUdp(kServerHost, "07" + LittleHex(999, 8));
  Send(0, PingAt(1));
  capture_.SendUdp(kServerHost, "07" + LittleHex(1000, 8));
  Send(1, PingAt(2));
  EXPECT_THAT(capture_.Finish().Lines(),
              ElementsAre("client open", "client " + PingAt(1), "server close disconnected"));
}

TEST_F(NebulaDeframerTest, AnAcknowledgedPacketThatTheCaptureLacksIsAGap) {
  Connect();
  Send(0, HelloFrom());
  Send(2, PingAt(2));
  capture_.SendUdp(kServerHost, AckPacket(0, 0b111));
  for (int sequence = 10; sequence < 20; ++sequence) Send(sequence, PingAt(sequence), kSequenced);
  EXPECT_THAT(capture_.Finish().Events(), ElementsAre("open", "gap"));
  // What waited behind the hole did not wait for the end of the capture.
  EXPECT_THAT(capture_.so_far().Messages(), Contains(PingAt(2)));
  EXPECT_EQ(capture_.so_far().Messages().back(), PingAt(19));
}

TEST_F(NebulaDeframerTest, ASnapLengthIsReported) {
  Connect();
  Send(0, HelloFrom());
  capture_.SendUdp(kClientHost, ChanneledPacket(1, "30" + ZeroHex(300)), 96);
  Send(2, PingAt(2));
  EXPECT_THAT(capture_.Finish().Events(), ElementsAre("open", "cut"));
  EXPECT_THAT(capture_.so_far().Messages(), ElementsAre(HelloFrom(), PingAt(2)));
}

TEST_F(NebulaDeframerTest, WhatIsNoMessageIsKeptRawOrNoted) {
  Connect();
  Send(0, "aa", /*channel=*/2);
  capture_.SendUdp(kClientHost, ChanneledPacket(1, ZeroHex(100), kSequenced), 96);
  capture_.SendUdp(kClientHost, ChanneledPacket(0, "aa"), 30);
  capture_.SendUdp(kClientHost, "1f");
  EXPECT_THAT(capture_.Finish().Events(), ElementsAre("open", "raw", "cut", "cut"));
  EXPECT_THAT(capture_.so_far().notes, ElementsAre(HasSubstr("LiteNetLib would discard")));
}

TEST_F(NebulaDeframerTest, ServersAreNamedByTheirHellos) {
  Connect();
  Send(0, HelloFrom(2));
  capture_.SendUdp(kServerHost, ChanneledPacket(0, HelloFrom(3, 7)));
  EXPECT_EQ(Ends(), "gateway:g0 worker:7");
  EXPECT_EQ(capture_.so_far().last_link().version, 25);
}

TEST_F(NebulaDeframerTest, AClientsLinkGetsTheNameThatItsGatewayTellsAWorker) {
  Connect();
  Send(0, HelloFrom(1));
  const TestHost worker = {"0a000003", 7101};
  capture_.Add(UdpPacket(kServerHost, worker, ConnectRequest(5)));
  capture_.Add(UdpPacket(kServerHost, worker, ChanneledPacket(0, HelloFrom(2))));
  Send(1, PingAt(1));
  EXPECT_EQ(Ends(), "client:10.0.0.2:50000 gateway:g0");
}

TEST_F(NebulaDeframerTest, AnEncryptedLinkIsAClients) {
  Connect();
  Send(0, "e001" + ZeroHex(64));
  Send(1, "e3" + ZeroHex(30));
  EXPECT_EQ(Ends(), "client:10.0.0.2:50000 gateway:10.0.0.1:9999");
  EXPECT_THAT(capture_.so_far().Events(), ElementsAre("open", "encrypted", "encrypted"));
}

TEST_F(NebulaDeframerTest, WithoutItsRequestALinkIsKnownByTwoWholeMessages) {
  Send(500, PingAt(1));
  capture_.SendUdp(kServerHost, AckPacket(500, 0));
  Send(501, PingAt(2));
  EXPECT_THAT(capture_.Finish().Lines(),
              ElementsAre("client mid_connection", "client " + PingAt(1), "client " + PingAt(2)));
}

TEST_F(NebulaDeframerTest, OneMessageIsNotEnough) {
  Send(500, PingAt(1));
  EXPECT_THAT(capture_.Finish().Lines(), IsEmpty());
}

TEST_F(NebulaDeframerTest, AnotherGamesKeyRulesAFlowOut) {
  capture_.SendUdp(kClientHost, ConnectRequest(1000, "other"));
  Send(0, HelloFrom());
  EXPECT_THAT(capture_.Finish().Lines(), IsEmpty());
}

TEST_F(NebulaDeframerTest, LiteNetLib2IsNamed) {
  capture_.SendUdp(kClientHost, "06" + ConnectRequest(1000).substr(2));
  EXPECT_THAT(capture_.Finish().Lines(),
              Contains(HasSubstr("gap a Nebula link uses LiteNetLib 2")));
}

Buffer CleanCapture() { return FileBytes("corpora/nebula/captures/litenetlib-clean.pcap"); }

// Everything about each record that a dump shows.
std::vector<std::string> Dump(const std::vector<Buffer>& files) {
  const Recorded recorded = ReadTraffic(Protocols(), files);
  std::vector<std::string> lines = recorded.Lines();
  for (size_t i = 0; i < lines.size(); ++i) {
    const Record record = recorded.records[i].view();
    lines[i] +=
        fmt::format(" {} {} {} {} {} {}", record.number, record.time_ns, record.link->ToString(),
                    record.link->version, record.from().address, wiretape::Name(record.delivery));
  }
  return lines;
}

TEST(NebulaCapturesTest, BothGiveWhatTheirReceiversGot) {
  for (const std::string name : {"clean", "lossy"}) {
    const std::string path = "corpora/nebula/captures/litenetlib-" + name;
    std::map<std::string, std::vector<std::string>> expected;
    for (const Value& line : ReadJsonLines(path + ".expected.jsonl")) {
      const char* receiver =
          line["direction"].text() == "to_listener" ? "192.0.2.1:7000" : "192.0.2.2:50000";
      expected[receiver].push_back(line["delivery"].text() + line["hex"].text());
    }
    std::map<std::string, std::vector<std::string>> found;
    std::set<std::string> senders;
    const Recorded recorded = ReadTraffic(Protocols(), {FileBytes(path + ".pcap")});
    for (const OwnedRecord& owned : recorded.records) {
      const Record record = owned.view();
      EXPECT_FALSE(IsLoss(record.kind));
      if (!record.is_message()) continue;
      found[record.to().address].push_back(std::string(wiretape::Name(record.delivery)) +
                                           ToHex(record.payload));
      senders.insert(fmt::format("{} {}", record.from().Label(), record.link->version));
    }
    EXPECT_TRUE(found == expected) << name;
    EXPECT_THAT(senders, ElementsAre("worker:1 25", "worker:2 25"));
  }
}

TEST(NebulaCapturesTest, OneThatIsRotatedGivesTheSameRecords) {
  const Buffer whole = CleanCapture();
  const Buffer first = FilterPcap(whole, [](size_t place) { return place < 100; });
  const Buffer second = FilterPcap(whole, [](size_t place) { return place >= 100; });
  EXPECT_TRUE(Dump({first, second}) == Dump({whole}));
}

TEST(NebulaCapturesTest, ALateStartIsNoLossAndTheMessagesShowTheRoles) {
  const Buffer late = FilterPcap(CleanCapture(), [](size_t place) { return place >= 60; });
  const Recorded recorded = ReadTraffic(Protocols(), {late}, {.hints = {.version = 25}});
  ASSERT_THAT(recorded.Messages(), Not(IsEmpty()));
  EXPECT_EQ(recorded.Events().at(0), "mid_connection");
  EXPECT_THAT(recorded.Events(), Each(testing::AnyOf("mid_connection", "close")));
  for (const Endpoint& end : recorded.last_link().ends) EXPECT_EQ(end.role, "worker");
}

}  // namespace
}  // namespace wiretape::nebula
