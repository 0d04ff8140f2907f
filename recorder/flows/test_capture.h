// A capture that a test makes up, and what the PacketPipeline finds in it.
//
//   TestCapture capture(protocols);
//   capture.Connect();
//   capture.SendTcp(kClientHost, "aabb");
//   EXPECT_THAT(capture.Finish().Lines(), ElementsAre("client open", "client aabb"));
#pragma once

#include <array>
#include <string>
#include <vector>

#include "core/base/random.h"
#include "core/record/record.h"
#include "recorder/flows/packet_pipeline.h"
#include "recorder/flows/recorder.h"
#include "recorder/network/test_packets.h"

namespace wiretape {

// What was read from some input.
struct Recorded {
  std::vector<OwnedRecord> records;
  std::vector<std::string> notes;

  // A message is "SENDER HEX", with its phase before the hex unless that is play. Any other record
  // is "SENDER KIND", and then its bytes or its detail if it has any. SENDER is "client" for
  // kClientHost, "all" for a record of no link, and else "server".
  std::vector<std::string> Lines() const;

  // The hex of each message.
  std::vector<std::string> Messages() const;

  // The kind of each record that is no message.
  std::vector<std::string> Events() const;

  // The link of the last record.
  const Link& last_link() const { return *records.at(records.size() - 1).view().link; }
};

// Its packets are 10 ms apart. The Send functions go between kClientHost and kServerHost.
class TestCapture {
 public:
  explicit TestCapture(const ProtocolList& protocols, TrafficHints hints = {});

  // Takes an IP packet, and captures at most `snap_length` bytes of it.
  void Add(const std::string& packet, size_t snap_length = SIZE_MAX);
  void AddBytes(ByteView bytes, size_t snap_length = SIZE_MAX);
  void Wait(int64_t duration_ns) { now_ns_ += duration_ns; }

  void SendUdp(TestHost from, const std::string& payload, size_t snap_length = SIZE_MAX);

  // The client's SYN and the server's answer, both with this sequence number.
  void Connect(uint32_t sequence = 0);
  void SendTcp(TestHost from, const std::string& payload, uint8_t flags = kTcpAck);
  void LoseTcp(TestHost from, size_t size) { SequenceOf(from) += size; }

  // Sends the bytes in segments of at most `max_size`, which are then Disordered.
  void SendTcpInDisorder(TestHost from, const std::string& payload, size_t max_size,
                         Random& random);

  // The records that have left the queue, before and after the end of the capture.
  const Recorded& so_far() const { return recorded_; }
  const Recorded& Finish();

 private:
  uint32_t& SequenceOf(TestHost host) { return sequences_[host == kClientHost ? 0 : 1]; }
  std::string NextSegment(TestHost from, const std::string& payload, uint8_t flags);
  void Drain();

  PacketPipeline pipeline_;
  int64_t now_ns_ = 0;
  std::array<uint32_t, 2> sequences_{};
  Recorded recorded_;
};

// A framing in which each piece is a message, for tests of the code that knows no protocol.
//
// A TCP stream is recognised if it starts with aabb. A UDP flow is judged by its first datagram
// that is not cc: one that starts with aa is recognised, and ee rules the flow out for good.
Framing ToyFraming(Transport transport);

// The toy protocol with that framing.
const ProtocolList& ToyProtocolsOver(Transport transport);

// Up to 65,535 bytes as one stored block of RFC 1951, and that in the wrapping of RFC 1950.
std::string DeflateHex(const std::string& hex);
std::string ZlibHex(const std::string& hex);

}  // namespace wiretape
