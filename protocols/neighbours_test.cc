// A flow without its handshake, to a server that another flow shows.

#include <gmock/gmock.h>

#include <algorithm>

#include "protocols/built_in.h"
#include "recorder/flows/test_capture.h"

namespace wiretape {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr TestHost kEarlyClient{"0a000003", 50001};

class NeighboursTest : public testing::Test {
 protected:
  // The server goes on with a connection that began before the capture.
  void ToEarlyClient(const std::string& hex) {
    capture_.Add(TcpPacket(kServerHost, kEarlyClient, sequence_, hex, kTcpAck));
    sequence_ += hex.size() / 2;
  }

  void BetaLogin() {
    capture_.Connect();
    capture_.SendTcp(kClientHost, "0200010061" + std::string("010000000e") + ZeroHex(11));
  }

  // A handshake for version 47, and a login_start.
  void JavaLogin() {
    capture_.Connect();
    capture_.SendTcp(kClientHost, "07002f016863dd02" + std::string("03000161"));
  }

  // Each record of the early client's links, as "VERSION KIND".
  std::vector<std::string> OfEarlyClient() {
    std::vector<std::string> lines;
    for (const OwnedRecord& owned : capture_.Finish().records) {
      const Record record = owned.view();
      if (std::ranges::count(record.link->ends, "10.0.0.3:50001", &Endpoint::address) == 0)
        continue;
      lines.push_back(fmt::format("{} {}", record.link->version, Name(record.kind)));
    }
    return lines;
  }

  TestCapture capture_{BuiltInProtocols()};
  uint32_t sequence_ = 5000;
};

constexpr std::string_view kBetaTime = "040000000000000009";
constexpr std::string_view kJava47Velocity = "081207000100020003";

TEST_F(NeighboursTest, AStreamIsReadFromItsFirstSegmentThoughItsNeighbourComesLater) {
  ToEarlyClient(std::string(kBetaTime));
  capture_.Wait(60 * kSecond);
  BetaLogin();
  ToEarlyClient(std::string(kBetaTime));
  EXPECT_THAT(OfEarlyClient(), ElementsAre("14 mid_connection", "14 message", "14 message"));
  EXPECT_THAT(capture_.so_far().notes, ElementsAre(HasSubstr("is read as version 14")));
}

TEST_F(NeighboursTest, AStreamThatEndedBeforeItsNeighbourBeganIsReadToo) {
  ToEarlyClient(std::string(kJava47Velocity));
  capture_.Add(TcpPacket(kServerHost, kEarlyClient, sequence_, "", kTcpReset));
  JavaLogin();
  EXPECT_THAT(OfEarlyClient(), ElementsAre("47 mid_connection", "47 message", "47 close"));
}

TEST_F(NeighboursTest, AStreamFromTheSamePortOfAnotherHostIsNotSkipped) {
  JavaLogin();
  TestHost backend = kServerHost;
  backend.ip = "0a000009";
  capture_.Add(TcpPacket(backend, kEarlyClient, 1, std::string(kJava47Velocity), kTcpAck));
  EXPECT_THAT(OfEarlyClient(), ElementsAre("0 mid_connection", "0 message"));
}

TEST_F(NeighboursTest, AVersionThatDoesNotFitIsNotLent) {
  JavaLogin();
  ToEarlyClient(std::string(kJava47Velocity));
  ToEarlyClient(
      "03120700");  // In 47 it is cut short, and in the client's own version it may be right.
  EXPECT_THAT(OfEarlyClient(), ElementsAre("0 mid_connection", "0 message", "0 message"));
}

TEST_F(NeighboursTest, WhatCannotBeFramedIsKeptRaw) {
  JavaLogin();
  ToEarlyClient("ffffffffffffff");
  EXPECT_THAT(OfEarlyClient(), ElementsAre("0 mid_connection", "0 raw"));
}

TEST_F(NeighboursTest, AConnectionThatStartsAsSomethingElseIsAGap) {
  capture_.Add(TcpPacket(kEarlyClient, kServerHost, 0, "", kTcpSyn));
  capture_.Add(TcpPacket(kEarlyClient, kServerHost, 1, TextHex("GET / HTTP/1.1\r\n"), kTcpAck));
  JavaLogin();
  EXPECT_THAT(OfEarlyClient(), ElementsAre("0 mid_connection", "0 gap"));
  EXPECT_THAT(capture_.so_far().notes, IsEmpty());
}

TEST_F(NeighboursTest, AWebRequestThroughTheSameSocksProxyIsNoLoss) {
  const std::string to_a_host_by_name = "050100" + ("0501000302" + TextHex("ww")) + "0050";
  capture_.Add(TcpPacket(kEarlyClient, kServerHost, 0, "", kTcpSyn));
  capture_.Add(TcpPacket(kEarlyClient, kServerHost, 1,
                         to_a_host_by_name + TextHex("GET / HTTP/1.1\r\n"), kTcpAck));
  JavaLogin();
  EXPECT_THAT(OfEarlyClient(), IsEmpty());
  EXPECT_THAT(capture_.so_far().notes, ElementsAre(HasSubstr("HTTP")));
}

TEST_F(NeighboursTest, AServerListPingAndAnotherPortAreNoLoss) {
  capture_.Add(TcpPacket(kEarlyClient, kServerHost, 0, "", kTcpSyn));
  capture_.Add(TcpPacket(kEarlyClient, kServerHost, 1, "fe01fa000b", kTcpAck));
  capture_.Add(TcpPacket(kServerHost, kEarlyClient, 1, "ff0001", kTcpAck));
  capture_.Add(TcpPacket({kServerHost.ip, 22}, kEarlyClient, 1, std::string(kBetaTime), kTcpAck));
  JavaLogin();
  EXPECT_THAT(OfEarlyClient(), IsEmpty());
}

TEST_F(NeighboursTest, AStreamTooLongToKeepIsReadFromThereOnAndHasAGap) {
  const std::string keep_alives = ZeroHex(60'000);
  for (size_t sent = 0; sent <= SkippedPieces::kMaxBytesOfAFlow; sent += 60'000)
    ToEarlyClient(keep_alives);
  BetaLogin();
  ToEarlyClient(std::string(kBetaTime));
  ToEarlyClient(std::string(kBetaTime));
  EXPECT_THAT(OfEarlyClient(),
              ElementsAre("14 mid_connection", "14 message", "0 mid_connection", "0 gap"));
}

TEST_F(NeighboursTest, AFlowThatWasForgottenBeforeItsServerWasKnownIsAGapInAll) {
  ToEarlyClient(std::string(kBetaTime));
  for (int sweep = 0; sweep < 2; ++sweep) {
    capture_.Wait(700 * kSecond);
    capture_.Add(UdpPacket({"0a000004", 53}, {"0a000005", 53}, "01"));
  }
  BetaLogin();
  EXPECT_THAT(capture_.Finish().Lines(),
              Contains(HasSubstr("all gap 9 bytes to or from TCP 10.0.0.1")));
}

TEST_F(NeighboursTest, ANebulaLinkTakesTheVersionOfItsGatewaysOtherClient) {
  const auto reliable = [](std::string_view message) { return "01000006" + std::string(message); };
  capture_.Add(UdpPacket(kServerHost, kEarlyClient,
                         reliable("0b070000000000010001000000"
                                  "0000")));
  const std::string hello =
      "01190001"
      "0100" +
      ZeroHex(5) + "01000100" + ZeroHex(4) + "0100" + ZeroHex(4);
  capture_.SendUdp(kClientHost, reliable(hello));
  EXPECT_THAT(OfEarlyClient(), ElementsAre("25 mid_connection", "25 message"));
}

}  // namespace
}  // namespace wiretape
