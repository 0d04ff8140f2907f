// Java connections in packet captures: frames, phases, compression and decryption.

#include <gmock/gmock.h>
#include <openssl/evp.h>

#include <span>
#include <string>
#include <vector>

#include "core/base/bytes.h"
#include "core/base/random.h"
#include "core/java/codec.h"
#include "core/record/record.h"
#include "recorder/input/test_traffic.h"
#include "recorder/java/framer.h"
#include "recorder/java/recorder.h"

namespace wiretape::java {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

const ProtocolList& Protocols() {
  static const ProtocolList kProtocols = {{.codec = GetCodec(), .recorder = &kRecorder}};
  return kProtocols;
}

// A frame before compression is on, and the two kinds of frame after that.
std::string Framed(const std::string& packet) { return WithVarintLength(packet); }
std::string Stored(const std::string& packet) { return Framed("00" + packet); }
std::string Deflated(const std::string& packet) {
  return Framed(VarintHex(ByteCount(packet)) + ZlibHex(packet));
}

// `intent` is 1 for status and 2 for login.
std::string Handshake(int version, int intent = 2) {
  return "00" + VarintHex(version) + "016863dd" + BigHex(intent, 1);
}

class JavaDeframerTest : public testing::Test {
 protected:
  void Connect(int version, int intent = 2) {
    capture_.Connect();
    Client(Framed(Handshake(version, intent)));
  }

  void Client(const std::string& bytes) { capture_.SendTcp(kClientHost, bytes); }
  void Server(const std::string& bytes) { capture_.SendTcp(kServerHost, bytes); }

  // The lines that follow the handshake.
  std::vector<std::string> Rest() {
    const std::vector<std::string> lines = capture_.Finish().Lines();
    if (lines.size() < 2) return {"not connected"};
    return {lines.begin() + 2, lines.end()};
  }

  TestCapture capture_{Protocols()};
};

TEST_F(JavaDeframerTest, AnySplitOrderAndRepetitionGivesTheSamePackets) {
  for (uint64_t seed = 0; seed < 50; ++seed) {
    Random random(seed);
    std::vector<std::string> expected = {"client open", "client handshaking " + Handshake(47),
                                         "server login 0340", "server login 02"};
    std::string stream = Framed("0340") + Stored("02");
    for (int i = 0; i < 15; ++i) {
      const std::string packet = "21" + RandomHex(random, random.Below(200));
      expected.push_back("server " + packet);
      stream += ByteCount(packet) < 0x40 || random.OneIn(2) ? Stored(packet) : Deflated(packet);
    }
    TestCapture capture(Protocols());
    capture.Connect(UINT32_MAX - random.Below(1000));
    capture.SendTcpInDisorder(kClientHost, Framed(Handshake(47)), 1 + seed, random);
    capture.SendTcpInDisorder(kServerHost, stream, 1 + seed * seed, random);
    ASSERT_EQ(capture.Finish().Lines(), expected) << "seed " << seed;
    ASSERT_EQ(capture.so_far().last_link().version, 47);
  }
}

TEST_F(JavaDeframerTest, AStatusRequestNeverLeavesItsPhase) {
  Connect(769, 1);
  Client(Framed("01" + ZeroHex(8)) + Framed("00"));
  EXPECT_THAT(Rest(), ElementsAre(StartsWith("client status 01"), "client status 00"));
}

TEST_F(JavaDeframerTest, EachStreamChangesPhaseAfterItsOwnPacket) {
  Connect(769);
  Server(Framed("02") + Framed("03") + Framed("70"));
  Client(Framed("03") + Framed("03") + Framed("0b") + Framed("0e") + Framed("00"));
  Server(Framed("00"));
  EXPECT_THAT(Rest(),
              ElementsAre("server login 02", "server configuration 03", "server 70",
                          "client login 03", "client configuration 03", "client 0b", "client 0e",
                          "client configuration 00", "server configuration 00"));
}

TEST_F(JavaDeframerTest, ConfigurationEndsWithAnotherIdBefore766) {
  Connect(765);
  Server(Framed("02") + Framed("03") + Framed("02") + Framed("00"));
  EXPECT_THAT(Rest(), ElementsAre("server login 02", "server configuration 03",
                                  "server configuration 02", "server 00"));
}

TEST_F(JavaDeframerTest, Version47MayTurnCompressionOnAndOffInPlay) {
  Connect(47);
  Server(Framed("02") + Framed("4600"));
  Client(Deflated("0007"));
  Server(Stored("46ffffffff0f") + Framed("0008"));
  EXPECT_THAT(Rest(), ElementsAre("server login 02", "server 4600", "client 0007",
                                  "server 46ffffffff0f", "server 0008"));
}

TEST_F(JavaDeframerTest, AWrongFrameIsKeptRawAndTheNextIsRead) {
  Connect(47);
  const std::string wrong_size = Framed("05" + ZlibHex("1407"));
  Server(Framed("0300") + wrong_size + Stored("02"));
  EXPECT_THAT(Rest(), ElementsAre("server login 0300",
                                  "server invalid the frame at byte 3 of the stream is wrong: it "
                                  "claims 5 bytes, and inflates to 2",
                                  "server raw " + wrong_size, "server login 02"));
}

TEST_F(JavaDeframerTest, AFrameHoldsAPacketOfAtMost8MiB) {
  EXPECT_EQ(UnpackFrame(BytesOf("00"), /*compressed=*/true).error().message, "it holds no packet");
  EXPECT_THAT(UnpackFrame(BytesOf(VarintHex(8 * kMiB) + ZlibHex("00")), true).error().message,
              EndsWith("inflates to 1"));
  EXPECT_THAT(UnpackFrame(BytesOf(VarintHex(8 * kMiB + 1) + ZlibHex("00")), true).error().message,
              EndsWith("over the limit of 8 MiB"));
}

TEST_F(JavaDeframerTest, ALengthOfOverThreeBytesLeavesTheRestRaw) {
  Connect(47);
  Client("ffff7f");
  Server("80808001");
  Server(Framed("02"));
  EXPECT_THAT(Rest(), ElementsAre(EndsWith("its length is over 3 bytes long"),
                                  "server raw 80808001", "server raw 0102", "client raw ffff7f"));
}

TEST_F(JavaDeframerTest, ALostSegmentIsAGapAndLeavesTheRestRaw) {
  Connect(47);
  Server(Framed("02") + "0914");
  capture_.LoseTcp(kServerHost, 8);
  Server(Framed("00"));
  Client(Framed("00"));
  capture_.SendTcp(kClientHost, "", kTcpReset);
  EXPECT_THAT(Rest(), ElementsAre("server login 02", "client 00", "server raw 0914",
                                  StartsWith("server gap the capture lacks 8 bytes"),
                                  "server raw 0100", "client close"));
}

TEST_F(JavaDeframerTest, ALossInTheServersLoginStopsTheClientsStreamToo) {
  Connect(47);
  capture_.Add(TcpPacket(kServerHost, kClientHost, 5, "aa"));
  capture_.Wait(121 * kSecond);
  capture_.Add(TcpPacket(kServerHost, kClientHost, 6, "bb"));
  Client(Framed("00"));
  EXPECT_THAT(Rest(), ElementsAre(StartsWith("server gap"), "server raw aa", "server raw bb",
                                  "client raw 0100"));
}

TEST_F(JavaDeframerTest, AfterALateStartAStreamIsRawUntilASegmentStartsOnAFrame) {
  TestCapture capture(Protocols(), {.protocol = "java", .version = 47});
  capture.SendTcp(kServerHost, "7f01");
  capture.SendTcp(kServerHost, Stored("1407"));
  capture.SendTcp(kServerHost, Framed("00") + Deflated("1408"));
  EXPECT_THAT(capture.Finish().Lines(),
              ElementsAre("client mid_connection", "server raw 7f01", "server 1407",
                          "server raw 0100", "server 1408"));
  EXPECT_THAT(capture.so_far().notes, ElementsAre(HasSubstr("began before the capture")));
}

TEST_F(JavaDeframerTest, ALengthMayBePaddedToThreeBytesButNoFurther) {
  Connect(47);
  Server("818000 02" + std::string("81808000 21"));
  EXPECT_THAT(Rest(), ElementsAre("server login 02", HasSubstr("padded to 4 bytes"), "server 21"));
}

TEST_F(JavaDeframerTest, APacketBelowTheThresholdMustNotBeCompressed) {
  Connect(47);
  Server(Framed("0303") + Stored("02") + Deflated("210000") + Deflated("2100") +
         Stored("21000000"));
  EXPECT_THAT(Rest(), ElementsAre("server login 0303", "server login 02", "server 210000",
                                  HasSubstr("2 bytes is compressed, though the threshold is 3"),
                                  "server 2100", "server 21000000"));
}

TEST_F(JavaDeframerTest, AKickAfterTheEncryptionRequestIsInTheClear) {
  Connect(763);
  Server(Framed("01") + "04");
  Server("00027b7d");
  EXPECT_THAT(Rest(), ElementsAre("server login 01", "server login 00027b7d"));
}

TEST_F(JavaDeframerTest, CiphertextThatStartsLikeAKickIsStillCiphertext) {
  Connect(763);
  Server(Framed("01") + "0400");
  Server("037b7d");
  EXPECT_THAT(Rest(), ElementsAre("server login 01", "server encrypted 0400037b7d"));
}

TEST_F(JavaDeframerTest, AClientThatRunsAheadOfTheServersLoginIsReadByItsOwnPackets) {
  Connect(763);
  Client(Framed("00016100") + Stored("0007"));
  Server(Framed("0340") + Stored("02"));
  EXPECT_THAT(Rest(), ElementsAre("client login 00016100", "client 0007", "server login 0340",
                                  "server login 02"));
}

TEST_F(JavaDeframerTest, AnAnswerThatWasStoredBeforeTheHandshakeWaitsForIt) {
  capture_.Connect();
  Server(Framed("02"));
  Client(Framed(Handshake(47)));
  EXPECT_THAT(Rest(), ElementsAre("server login 02"));
}

TEST_F(JavaDeframerTest, ALateStartMayBeInTheConfiguration) {
  TestCapture capture(Protocols(), {.protocol = "java", .version = 769});
  const std::string feature_flags = "0c01" + WithVarintLength(TextHex("minecraft:vanilla"));
  capture.SendTcp(kServerHost, Stored(feature_flags) + Stored("03") + Stored("00"));
  EXPECT_THAT(capture.Finish().Lines(),
              ElementsAre("client mid_connection", "server configuration " + feature_flags,
                          "server configuration 03", "server 00"));
}

TEST_F(JavaDeframerTest, OnlyAHandshakeIsRecognised) {
  for (const std::string& start : {TextHex("GET / HTTP/1.1\r\n"), Framed(Handshake(47, 4)),
                                   Framed(Handshake(47) + "00"), std::string("0200010061")}) {
    TestCapture capture(Protocols());
    capture.Connect();
    capture.SendTcp(kClientHost, start);
    EXPECT_THAT(capture.Finish().Lines(), IsEmpty()) << start;
  }
}

// Plays a login that turns encryption on.
class JavaDecryptorTest : public JavaDeframerTest {
 protected:
  JavaDecryptorTest() {
    Connect(763);
    Server(Framed("01"));
    Client(Framed("01"));
  }

  // The start of a stream, in AES-128-CFB8 with the secret as both key and IV.
  std::string Encrypted(const std::string& hex) const {
    Buffer bytes = BytesOf(hex);
    EVP_CIPHER_CTX* context = EVP_CIPHER_CTX_new();
    EVP_EncryptInit_ex(context, EVP_aes_128_cfb8(), nullptr, secret_.data(), secret_.data());
    int size = static_cast<int>(bytes.size());
    EVP_EncryptUpdate(context, bytes.data(), &size, bytes.data(), size);
    EVP_CIPHER_CTX_free(context);
    return ToHex(bytes);
  }

  // The lines of what followed the key exchange, and then why some stayed encrypted.
  std::vector<std::string> DecryptedWith(const std::vector<Buffer>& keys) {
    const auto decryptor = MakeDecryptor(keys);
    Recorded decrypted;
    const auto keep = [&](const Record& record) { decrypted.records.emplace_back(record); };
    const std::vector<OwnedRecord>& records = capture_.Finish().records;
    for (const OwnedRecord& record : std::span(records).subspan(4))
      decryptor->Receive(record.view(), keep);
    const std::string trouble = decryptor->Finish(records.back().view(), keep);
    std::vector<std::string> lines = decrypted.Lines();
    if (!trouble.empty()) lines.push_back(trouble);
    return lines;
  }

  const Buffer secret_ = BytesOf("000102030405060708090a0b0c0d0e0f");
};

TEST_F(JavaDecryptorTest, TheKeyThatFitsIsFoundAmongOthers) {
  Server(Encrypted(Framed("0302") + Stored("02")));
  Client(Encrypted(Deflated("1207") + "09"));
  EXPECT_THAT(DecryptedWith({Buffer(16), Buffer(32), secret_}),
              ElementsAre("server login 0302", "server login 02", "client 1207", "client raw 09"));
}

TEST_F(JavaDecryptorTest, WithoutItTheBytesStayAsTheyWere) {
  Server(Encrypted(Framed("0340")));
  EXPECT_THAT(
      DecryptedWith({Buffer(16)}),
      ElementsAre("server encrypted " + Encrypted(Framed("0340")), StartsWith("no key fits")));
}

TEST_F(JavaDecryptorTest, AfterAGapTheBytesStayEncrypted) {
  Server(Encrypted(Framed("0340")));
  capture_.LoseTcp(kServerHost, 1);
  Server("aa");
  EXPECT_THAT(DecryptedWith({secret_}),
              ElementsAre("server login 0340", StartsWith("server gap"), "server encrypted aa"));
}

class FirstEncryptedPacketTest : public JavaDecryptorTest,
                                 public testing::WithParamInterface<std::string> {};

// A disconnect, a success with its uuid as bytes and as text, a plugin's request, and a cookie's.
INSTANTIATE_TEST_SUITE_P(EveryLoginPacket, FirstEncryptedPacketTest,
                         testing::Values("00027b7d", "02" + ZeroHex(16) + "016100", "0201750161",
                                         "040703613a62", "0503613a62"));

TEST_P(FirstEncryptedPacketTest, ShowsThatTheKeyFits) {
  Server(Encrypted(Framed(GetParam())));
  EXPECT_THAT(DecryptedWith({secret_}), ElementsAre("server login " + GetParam()));
}

TEST(JavaCapturesTest, EachGivesWhatItsEndpointsListed) {
  for (const std::string name :
       {"scripted-1.20.1-encrypted.pcap", "scripted-1.21.4-ipv6.pcapng", "scripted-26.1-any.pcap",
        "squid-1.20.1-sll.pcap", "squid-1.8.8-lo.pcap"}) {
    const std::string path = "corpora/java/captures/" + name;
    const Recorded recorded = ReadTraffic(Protocols(), {FileBytes(path)}, {.keys = CorpusKeys()});
    EXPECT_TRUE(StreamsIn(recorded) ==
                StreamsListedIn(path.substr(0, path.rfind('.')) + ".packets.jsonl.gz"))
        << name;
    EXPECT_THAT(recorded.Events(), Each(testing::AnyOf("open", "close"))) << name;
  }
}

}  // namespace
}  // namespace wiretape::java
