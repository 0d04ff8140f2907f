#include "recorder/flows/test_capture.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/bytes.h"
#include "core/base/random.h"
#include "core/base/text.h"
#include "core/record/record.h"
#include "core/testing/toy_protocol.h"

namespace wiretape {

namespace {

constexpr uint16_t kUsualToyPort = 7777;

TestHost PeerOf(TestHost host) { return host == kClientHost ? kServerHost : kClientHost; }

std::string_view SenderOf(const Record& record) {
  if (record.link->id == NoLink().id) return "all";
  return record.from().address == "10.0.0.2:50000" ? "client" : "server";
}

class ToyDeframer : public Deframer {
 public:
  explicit ToyDeframer(Flow& flow) : flow_(flow) {
    const RecordKind how = flow.start_seen ? RecordKind::kOpen : RecordKind::kMidConnection;
    flow.OpenClientLink("toy", how, flow.GuessServer(kUsualToyPort)).Settle();
  }

  void Receive(const Piece& piece) override {
    if (!piece.bytes.empty()) flow_.EmitBytes(RecordKind::kMessage, piece.side, piece.bytes);
    if (piece.missing > 0) flow_.EmitLostSegment(piece);
  }

  void Flush() override {}
  size_t held_bytes() const override { return 0; }

 private:
  Flow& flow_;
};

Recognition RecognizeToyStream(std::span<const Piece> pieces, Flow& flow) {
  return flow.RecognizeStream("toy", kUsualToyPort, pieces, [](ByteView start) {
    const std::string hex = ToHex(start);
    if (hex == "aa") return Recognition::kMaybe;
    return hex.starts_with("aabb") ? Recognition::kYes : Recognition::kNo;
  });
}

Recognition RecognizeToyDatagrams(std::span<const Piece> pieces, Flow& /*flow*/) {
  for (const Piece& piece : pieces) {
    const std::string hex = ToHex(piece.bytes);
    if (hex == "cc") continue;
    if (hex == "ee") return Recognition::kNever;
    return hex.starts_with("aa") ? Recognition::kYes : Recognition::kNo;
  }
  return Recognition::kMaybe;
}

}  // namespace

std::vector<std::string> Recorded::Lines() const {
  std::vector<std::string> lines;
  for (const OwnedRecord& owned : records) {
    const Record record = owned.view();
    std::vector<std::string> words = {std::string(SenderOf(record))};
    if (!record.is_message()) words.emplace_back(Name(record.kind));
    if (record.phase != Phase::kPlay) words.emplace_back(Name(record.phase));
    if (HoldsWireBytes(record.kind)) {
      words.push_back(ToHex(record.payload));
    } else if (!record.payload.empty()) {
      words.emplace_back(AsText(record.payload));
    }
    lines.push_back(Join(words, " "));
  }
  return lines;
}

std::vector<std::string> Recorded::Messages() const {
  std::vector<std::string> messages;
  for (const OwnedRecord& record : records) {
    if (record.view().is_message()) messages.push_back(ToHex(record.view().payload));
  }
  return messages;
}

std::vector<std::string> Recorded::Events() const {
  std::vector<std::string> events;
  for (const OwnedRecord& record : records) {
    if (!record.view().is_message()) events.emplace_back(Name(record.view().kind));
  }
  return events;
}

TestCapture::TestCapture(const ProtocolList& protocols, TrafficHints hints)
    : pipeline_(protocols, std::move(hints), /*patience_ns=*/10 * kSecond) {}

void TestCapture::Add(const std::string& packet, size_t snap_length) {
  AddBytes(BytesOf(packet), snap_length);
}

void TestCapture::AddBytes(ByteView bytes, size_t snap_length) {
  pipeline_.Add({.time_ns = now_ns_,
                 .link_type = kRawIpLink,
                 .bytes = bytes.first(std::min(bytes.size(), snap_length)),
                 .wire_size = bytes.size()});
  now_ns_ += 10 * kMillisecond;
  Drain();
}

void TestCapture::SendUdp(TestHost from, const std::string& payload, size_t snap_length) {
  Add(UdpPacket(from, PeerOf(from), payload), snap_length);
}

void TestCapture::Connect(uint32_t sequence) {
  Add(TcpPacket(kClientHost, kServerHost, sequence, "", kTcpSyn));
  Add(TcpPacket(kServerHost, kClientHost, sequence, "", kTcpSyn | kTcpAck));
  sequences_.fill(sequence + 1);
}

void TestCapture::SendTcp(TestHost from, const std::string& payload, uint8_t flags) {
  Add(NextSegment(from, payload, flags));
}

void TestCapture::SendTcpInDisorder(TestHost from, const std::string& payload, size_t max_size,
                                    Random& random) {
  constexpr size_t kReach = 8;
  std::vector<std::string> packets = SplitAtRandom(payload, max_size, random);
  for (std::string& packet : packets) packet = NextSegment(from, packet, kTcpAck);
  for (const std::string& packet : Disordered(packets, kReach, random)) Add(packet);
}

const Recorded& TestCapture::Finish() {
  pipeline_.Finish();
  Drain();
  recorded_.notes = pipeline_.Notes();
  return recorded_;
}

std::string TestCapture::NextSegment(TestHost from, const std::string& payload, uint8_t flags) {
  const uint32_t sequence = SequenceOf(from);
  SequenceOf(from) += ByteCount(payload);
  return TcpPacket(from, PeerOf(from), sequence, payload, flags);
}

void TestCapture::Drain() {
  while (const Record* record = pipeline_.queue().Pop()) recorded_.records.emplace_back(*record);
}

Framing ToyFraming(Transport transport) {
  return {.transport = transport,
          .recognize = transport == Transport::kTcp ? RecognizeToyStream : RecognizeToyDatagrams,
          .make_deframer = [](Flow& flow) -> std::unique_ptr<Deframer> {
            return std::make_unique<ToyDeframer>(flow);
          }};
}

const ProtocolList& ToyProtocolsOver(Transport transport) {
  static const Recorder kTcpRecorder = {.framing = ToyFraming(Transport::kTcp)};
  static const Recorder kUdpRecorder = {.framing = ToyFraming(Transport::kUdp)};
  static const ProtocolList kOverTcp = {{.codec = toy::GetCodec(), .recorder = &kTcpRecorder}};
  static const ProtocolList kOverUdp = {{.codec = toy::GetCodec(), .recorder = &kUdpRecorder}};
  return transport == Transport::kTcp ? kOverTcp : kOverUdp;
}

std::string DeflateHex(const std::string& hex) {
  return "01" + LittleHex(ByteCount(hex), 2) + LittleHex(~ByteCount(hex), 2) + hex;
}

std::string ZlibHex(const std::string& hex) {
  constexpr uint32_t kAdlerModulus = 65521;
  uint32_t low = 1;
  uint32_t high = 0;
  for (const uint8_t byte : BytesOf(hex)) {
    low = (low + byte) % kAdlerModulus;
    high = (high + low) % kAdlerModulus;
  }
  return "7801" + DeflateHex(hex) + BigHex(high, 2) + BigHex(low, 2);
}

}  // namespace wiretape
