// Bedrock links in packet captures: batches, stages, decryption and the pong.

#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "core/base/bytes.h"
#include "core/base/random.h"
#include "core/bedrock/codec.h"
#include "core/record/record.h"
#include "core/testing/vectors.h"
#include "recorder/bedrock/batch.h"
#include "recorder/bedrock/recorder.h"
#include "recorder/input/test_traffic.h"
#include "recorder/raknet/test_raknet.h"

namespace wiretape::bedrock {
namespace {

using raknet::FrameSet;
using raknet::RakNetSender;
using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::SizeIs;
using testing::StartsWith;

const ProtocolList& Protocols() {
  static const ProtocolList kProtocols = {{.codec = GetCodec(), .recorder = &kRecorder}};
  return kProtocols;
}

std::string MagicHex() { return "00ffff00fefefefefdfdfdfd12345678"; }
std::string AskForSettings(int version = 685) { return "c101" + BigHex(version, 4); }
std::string Settings() { return "8f01" + ZeroHex(10); }
std::string StoredBatch(const std::string& packet) { return "feff" + WithVarintLength(packet); }

// The packets of a batch that has a method byte, or the error.
std::vector<std::string> Unpacked(const std::string& hex) {
  const Buffer body = BytesOf(hex);
  const Result<Batch> batch = UnpackBatch(body, PackingsOnceCompressed(685));
  if (!batch) return {batch.error().message};
  std::vector<std::string> found;
  for (const ByteView packet : batch->packets) found.push_back(ToHex(packet));
  return found;
}

TEST(BatchTest, EachMethodGivesTheSamePackets) {
  const std::string packets = "01aa 02bbcc";
  EXPECT_THAT(Unpacked("ff" + packets), ElementsAre("aa", "bbcc"));
  EXPECT_THAT(Unpacked("00" + DeflateHex(packets)), ElementsAre("aa", "bbcc"));
  // Snappy: the length, and the tag of a literal of 5 bytes.
  EXPECT_THAT(Unpacked("01 05 10" + packets), ElementsAre("aa", "bbcc"));
}

TEST(BatchTest, AWrongBatchYieldsNoPacket) {
  EXPECT_THAT(Unpacked(""), ElementsAre("it is empty"));
  EXPECT_THAT(Unpacked("02 01aa"), ElementsAre("its compression method is 2"));
  EXPECT_THAT(Unpacked("ff 01aa 02bb"), ElementsAre(StartsWith("its packet 2 ")));
  EXPECT_THAT(Unpacked("01 ffffff07 00aa"), ElementsAre(StartsWith("it is not Snappy data")));
}

class BedrockDeframerTest : public testing::Test {
 protected:
  void Send(TestHost from, const std::string& message) {
    capture_.SendUdp(from, (from == kClientHost ? client_ : server_).Whole(message));
  }

  // Starts a connection, and takes it to the stage in which batches have a method byte.
  void Connect(int version = 685, int time = 1) {
    client_ = RakNetSender();
    server_ = RakNetSender();
    Send(kClientHost, "09" + ZeroHex(8) + BigHex(time, 8) + "00");
    Send(kClientHost, "fe" + WithVarintLength(AskForSettings(version)));
    Send(kServerHost, "fe" + WithVarintLength(Settings()));
  }

  // The lines that follow those of Connect.
  std::vector<std::string> Rest() {
    const std::vector<std::string> lines = capture_.Finish().Lines();
    if (lines.size() < 3) return {"not connected"};
    return {lines.begin() + 3, lines.end()};
  }

  TestCapture capture_{Protocols()};
  RakNetSender client_;
  RakNetSender server_;
};

TEST_F(BedrockDeframerTest, TheFirstBatchesGiveTheRolesAndTheVersion) {
  Connect();
  EXPECT_THAT(capture_.so_far().Lines(),
              ElementsAre("client open", "client " + AskForSettings(), "server " + Settings()));
  EXPECT_EQ(capture_.so_far().last_link().version, 685);
  EXPECT_EQ(capture_.so_far().last_link().ends[1].Label(), "server:10.0.0.1:9999");
}

TEST_F(BedrockDeframerTest, BatchesSurviveAnySplitOrderAndRepetition) {
  Connect();
  Random random(1);
  std::vector<std::string> expected;
  std::vector<std::string> batches;
  for (int i = 0; i < 200; ++i) {
    const std::string packet = "12" + RandomHex(random, random.Below(100));
    expected.push_back("server " + packet);
    batches.push_back("fe00" + DeflateHex(WithVarintLength(packet)));
  }
  for (const std::string& datagram : Disordered(server_.Scattered(batches, random), 50, random))
    capture_.SendUdp(kServerHost, datagram);
  EXPECT_EQ(Rest(), expected);
}

TEST_F(BedrockDeframerTest, BothDirectionsAreEncryptedAfterTheServersHandshake) {
  Connect();
  Send(kServerHost, StoredBatch("0300"));
  Send(kClientHost, StoredBatch("04"));
  EXPECT_THAT(Rest(), ElementsAre("server 0300", "client encrypted feff0104"));
}

TEST_F(BedrockDeframerTest, AWrongBatchIsItsSendersFaultInAKnownVersion) {
  Connect();
  Send(kServerHost, "fe02");
  EXPECT_THAT(Rest(), ElementsAre(StartsWith("server invalid a batch cannot be unpacked"),
                                  "server raw fe02"));
}

TEST_F(BedrockDeframerTest, AWrongBatchIsNoOnesFaultInAnUnknownVersion) {
  Connect(1);
  Send(kServerHost, "fe02");
  EXPECT_THAT(Rest(), ElementsAre("server raw fe02"));
}

TEST_F(BedrockDeframerTest, AfterALossAWrongBatchMayBeEncrypted) {
  Connect();
  server_.Whole(StoredBatch("0300"));
  Send(kServerHost, "fe02");
  EXPECT_THAT(Rest(), ElementsAre("server gap the capture lacks 1 ordered message",
                                  "server encrypted fe02"));
  EXPECT_THAT(capture_.so_far().notes, ElementsAre(HasSubstr("from the handshake on")));
}

TEST_F(BedrockDeframerTest, NothingIsReadAfterADisconnect) {
  Connect();
  Send(kServerHost, "15");
  Send(kClientHost, StoredBatch("12"));
  EXPECT_THAT(Rest(), ElementsAre("server close disconnected"));
}

TEST_F(BedrockDeframerTest, ANewRequestStartsANewLinkButARepeatedOneDoesNot) {
  Connect(685, 1);
  Connect(685, 1);
  Connect(685, 2);
  EXPECT_THAT(capture_.Finish().Events(), ElementsAre("open", "close", "open"));
  EXPECT_THAT(capture_.so_far().Messages(), SizeIs(4));
}

TEST_F(BedrockDeframerTest, ACutDatagramIsALossAndAWrongOneIsOnlyNoted) {
  Connect();
  capture_.SendUdp(kServerHost, "c0 0001 01000000");  // An ACK.
  capture_.SendUdp(kServerHost, FrameSet("000000"));
  capture_.SendUdp(kServerHost, server_.Whole(StoredBatch(ZeroHex(100))), 96);
  EXPECT_THAT(Rest(), ElementsAre("server cut a datagram was captured in part"));
  EXPECT_THAT(capture_.so_far().notes, ElementsAre(HasSubstr("RakNet would discard")));
}

TEST_F(BedrockDeframerTest, WithoutAHandshakeItTakesThreeBatches) {
  Send(kServerHost, StoredBatch("12"));
  Send(kServerHost, StoredBatch("13"));
  EXPECT_THAT(capture_.so_far().Lines(), IsEmpty());
  Send(kServerHost, StoredBatch("14"));
  EXPECT_THAT(capture_.Finish().Lines(),
              ElementsAre("client mid_connection", "server 12", "server 13", "server 14"));
}

TEST_F(BedrockDeframerTest, AnyNumberOfPingsLeavesTheHandshake) {
  Send(kClientHost, "09" + ZeroHex(17));
  for (int i = 0; i < 200; ++i)
    capture_.SendUdp(kClientHost, "01" + ZeroHex(8) + MagicHex() + ZeroHex(8));
  Send(kClientHost, "fe" + WithVarintLength(AskForSettings()));
  EXPECT_THAT(capture_.Finish().Lines(), ElementsAre("client open", "client " + AskForSettings()));
  EXPECT_THAT(capture_.so_far().notes, IsEmpty());
}

TEST_F(BedrockDeframerTest, EarlierAttemptsFromTheSamePortCostNothing) {
  for (int time = 100; time < 150; ++time) {
    client_ = RakNetSender();
    Send(kClientHost, "09" + ZeroHex(8) + BigHex(time, 8) + "00");
    Send(kClientHost, time % 2 == 0 ? "15" : "13");
  }
  Connect();
  EXPECT_THAT(capture_.Finish().Messages(), ElementsAre(AskForSettings(), Settings()));
  EXPECT_THAT(capture_.so_far().Events(), Not(Contains("gap")));
}

TEST_F(BedrockDeframerTest, ARequestThatWasStoredAfterTheServersFirstBatchStartsNoSecondLink) {
  capture_.SendUdp(kClientHost, "05" + MagicHex() + "0b");
  capture_.SendUdp(kClientHost, "07" + MagicHex() + ZeroHex(17));
  Send(kServerHost, "fe" + WithVarintLength(Settings()));
  Send(kClientHost, "09" + ZeroHex(17));
  Send(kClientHost, "fe" + WithVarintLength(AskForSettings()));
  EXPECT_THAT(capture_.Finish().Events(), ElementsAre("open"));
  EXPECT_THAT(capture_.so_far().Messages(), SizeIs(2));
}

TEST_F(BedrockDeframerTest, TheClientsBatchesNeedNothingOfTheServersToBeRead) {
  Send(kClientHost, "09" + ZeroHex(17));
  Send(kClientHost, "fe" + WithVarintLength(AskForSettings()));
  Send(kClientHost, StoredBatch("01000002ad"));
  Send(kClientHost, "fe77");
  Send(kServerHost, "fe" + WithVarintLength(Settings()));
  Send(kServerHost, StoredBatch("0300"));
  EXPECT_THAT(Rest(), ElementsAre("server " + Settings(), "server 0300", "client encrypted fe77"));
}

TEST_F(BedrockDeframerTest, CiphertextThatUnpacksByChanceIsNeverDecoded) {
  for (const std::string& batch :
       {StoredBatch("12"), std::string("fe77"), StoredBatch("13"), StoredBatch("14"),
        std::string("fe78"), std::string("fe79"), std::string("fe7a"), StoredBatch("15")})
    Send(kServerHost, batch);
  EXPECT_THAT(capture_.Finish().Messages(), IsEmpty());
  EXPECT_EQ(std::ranges::count(capture_.so_far().Events(), "encrypted"), 8);
}

TEST_F(BedrockDeframerTest, APlainLinkIsNotCalledEncryptedAfterALoss) {
  Connect();
  Send(kServerHost, StoredBatch("0200000000"));
  server_.Whole(StoredBatch("12"));
  Send(kServerHost, "fe02");
  EXPECT_THAT(capture_.Finish().Events(), ElementsAre("open", "gap", "invalid", "raw"));
}

TEST_F(BedrockDeframerTest, MessagesBehindAHoleKeepTheirTimes) {
  Connect();
  server_.Whole(StoredBatch("11"));
  Send(kServerHost, StoredBatch("12"));
  Send(kServerHost, StoredBatch("13"));
  capture_.Wait(kSecond);
  Send(kClientHost, "00");
  std::vector<int64_t> times;
  for (const OwnedRecord& record : capture_.Finish().records)
    times.push_back(record.view().time_ns / kMillisecond);
  EXPECT_THAT(times, ElementsAre(0, 10, 20, 30, 30, 40));
}

TEST_F(BedrockDeframerTest, Before649ABatchHasNoMethodByte) {
  Connect(630);
  Send(kClientHost, "fe" + DeflateHex(WithVarintLength("0100000276")));
  Send(kServerHost, "fe 02 04 0112");
  EXPECT_THAT(Rest(), ElementsAre("client 0100000276", "server 12"));
}

TEST_F(BedrockDeframerTest, AnotherGameOverRakNetIsRuledOut) {
  capture_.SendUdp(kClientHost, "07" + MagicHex() + ZeroHex(17));
  Send(kClientHost, "86");
  for (int i = 0; i < 3; ++i) Send(kClientHost, StoredBatch("12"));
  EXPECT_THAT(capture_.Finish().Lines(), IsEmpty());
}

std::string PongWith(const std::string& ports) {
  const std::string text = "MCPE;name;685;1.21;0;10;1;level;Survival;1;" + ports;
  return "1c" + ZeroHex(16) + MagicHex() + BigHex(text.size(), 2) + TextHex(text);
}

std::string Advertised(const std::string& datagram) {
  Buffer rewritten;
  return Advertise(BytesOf(datagram), 777, rewritten) ? ToHex(rewritten) : "unchanged";
}

TEST(PongTest, ThePortsThatItNamesBecomeTheProxys) {
  EXPECT_EQ(Advertised(PongWith("19132;19133;")), PongWith("777;777;"));
  EXPECT_EQ(Advertised(PongWith("19132;0")), PongWith("777;0"));
}

TEST(PongTest, OneThatNamesNoOtherPortIsLeftAlone) {
  EXPECT_EQ(Advertised(PongWith("777;19133;")), "unchanged");
  EXPECT_EQ(Advertised(PongWith("")), "unchanged");
  EXPECT_EQ(Advertised("01" + ZeroHex(8) + MagicHex() + ZeroHex(8)), "unchanged");
}

Buffer CaptureNamed(const std::string& name) {
  return FileBytes("corpora/bedrock/captures/" + name + ".pcap");
}

TEST(BedrockCapturesTest, EachGivesWhatItsEndpointsListed) {
  for (const std::string name :
       {"2193-deflate-encrypted", "2193-snappy-plain-lossy", "685-stored-encrypted"}) {
    std::map<std::string, std::vector<std::string>> expected;
    for (const Value& line : ReadJsonLines("corpora/bedrock/captures/" + name + ".packets.jsonl")) {
      expected[line["direction"].text()].push_back("play " + line["hex"].text());
    }
    const Recorded recorded =
        ReadTraffic(Protocols(), {CaptureNamed(name)}, {.keys = CorpusKeys()});
    const PacketsByStream found = StreamsIn(recorded);
    EXPECT_EQ(found.size(), 2) << name;
    for (const auto& [stream, packets] : found) {
      EXPECT_TRUE(packets == expected[stream.substr(stream.find(' ') + 1)])
          << name << " " << stream;
    }
    for (const OwnedRecord& record : recorded.records) {
      ASSERT_FALSE(IsLoss(record.view().kind)) << name;
      if (!record.view().is_message()) continue;
      ASSERT_EQ(record.view().link->version, std::stoi(name));
    }
  }
}

TEST(BedrockCapturesTest, AWrongKeyLeavesTheBatchesEncrypted) {
  const Buffer capture = CaptureNamed("685-stored-encrypted");
  const Recorded recorded = ReadTraffic(Protocols(), {capture}, {.keys = {Buffer(16), Buffer(32)}});
  EXPECT_TRUE(recorded.Lines() == ReadTraffic(Protocols(), {capture}).Lines());
  EXPECT_THAT(recorded.notes, Contains(HasSubstr("no key fits")));
}

TEST(BedrockCapturesTest, BatchesAfterALostOneStayEncrypted) {
  const Buffer capture = FilterPcap(CaptureNamed("685-stored-encrypted"),
                                    [](size_t place) { return place < 150 || place >= 170; });
  const Recorded recorded = ReadTraffic(Protocols(), {capture}, {.keys = CorpusKeys()});
  EXPECT_THAT(recorded.Events(),
              AllOf(Contains("gap"), Contains("encrypted"), Not(Contains("invalid"))));
  EXPECT_THAT(recorded.notes, Contains(HasSubstr("a batch is missing")));
}

}  // namespace
}  // namespace wiretape::bedrock
