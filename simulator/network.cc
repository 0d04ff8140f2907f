#include "simulator/network.h"

namespace wiretape::nebula {
namespace {

constexpr int64_t kWallClockAtStart = 1'780'000'000 * kSecond;
constexpr uint64_t kOneLostIn = 100;

}  // namespace

std::array<Port, 2> Network::Connect(Node& dialer, Node& listener, int64_t latency_ns,
                                     int version) {
  auto wire = std::make_shared<Wire>(Wire{
      .link = std::make_shared<Link>(), .nodes = {&dialer, &listener}, .latency_ns = latency_ns});
  Link& link = *wire->link;
  link.id = next_link_++;
  link.key = std::to_string(link.id);
  link.protocol = kProtocol;
  link.version = version;
  link.ends = {dialer.endpoint, listener.endpoint};
  link.captured_at = vantage_.node;
  Capture({wire, 0}, RecordKind::kOpen);
  return {Port{wire, 0}, Port{wire, 1}};
}

void Network::Close(const Port& port) {
  if (!port.is_open()) return;
  Capture(port, RecordKind::kClose);
  port.wire->open = false;
}

void Network::SendBytes(const Port& port, ByteView bytes, Delivery delivery) {
  if (!port.is_open()) return;
  ++messages_sent_;
  now_ns_ += random_.Between(1, 4) * kMicrosecond / 2;
  Wire& wire = *port.wire;
  if (IsVantage(*wire.nodes[port.side])) Capture(port, RecordKind::kMessage, delivery, bytes);

  const bool lost = random_.OneIn(kOneLostIn);
  int64_t arrival_ns = now_ns_ + wire.latency_ns + random_.Between(0, wire.latency_ns / 8);
  Wire::Direction& direction = wire.directions[port.side];
  if (delivery == Delivery::kReliable) {
    // A retransmission holds up everything behind it.
    if (lost) arrival_ns += 25 * kMillisecond + 4 * wire.latency_ns;
    arrival_ns = std::max(arrival_ns, direction.last_reliable_ns);
    direction.last_reliable_ns = arrival_ns;
  } else {
    if (lost) return;
    arrival_ns = std::max(arrival_ns, direction.last_sequenced_ns);
    direction.last_sequenced_ns = arrival_ns;
  }
  in_transit_.emplace(arrival_ns, MessageInTransit{port, delivery, ToBuffer(bytes)});
}

void Network::RunUntil(int64_t time_ns) {
  while (!in_transit_.empty() && in_transit_.begin()->first <= time_ns) {
    const auto entry = in_transit_.extract(in_transit_.begin());
    const MessageInTransit& sent = entry.mapped();
    if (!sent.from.is_open()) continue;
    now_ns_ = std::max(now_ns_, entry.key());
    Node& receiver = *sent.from.wire->nodes[1 - sent.from.side];
    if (vantage_.node.empty() || IsVantage(receiver))
      Capture(sent.from, RecordKind::kMessage, sent.delivery, sent.bytes);
    arena_.Reset();
    const Message message = GetCodec().Decode({sent.from.version()}, sent.bytes, arena_);
    if (message.decoded())
      receiver.Receive(*sent.from.wire->nodes[sent.from.side], message, sent.delivery);
  }
  now_ns_ = std::max(now_ns_, time_ns);
}

bool Network::IsVantage(const Node& node) const {
  return !vantage_.node.empty() && node.endpoint.Label() == vantage_.node;
}

void Network::Capture(const Port& from, RecordKind kind, Delivery delivery, ByteView bytes) {
  Wire& wire = *from.wire;
  const bool in_sight =
      vantage_.node.empty() || IsVantage(*wire.nodes[0]) || IsVantage(*wire.nodes[1]);
  if (!in_sight || now_ns_ < vantage_.start_ns) return;
  const bool is_first_record = !wire.recorded;
  wire.recorded = true;
  if (is_first_record && kind != RecordKind::kOpen) Capture(from, RecordKind::kMidConnection);
  if (kind == RecordKind::kMessage && vantage_.gap_every > 0 &&
      capture_random_.OneIn(vantage_.gap_every)) {
    // Nothing shows that a sequenced message is missing.
    if (delivery == Delivery::kReliable)
      Capture(from, RecordKind::kGap, delivery, AsBytes("the capture lacks 1 reliable packet"));
    return;
  }
  records_.emplace_back(Record{.number = next_record_++,
                               .time_ns = kWallClockAtStart + vantage_.clock_offset_ns +
                                          now_ns_ / kMicrosecond * kMicrosecond,
                               .link = wire.link.get(),
                               .kind = kind,
                               .sender = from.side,
                               .delivery = delivery,
                               .payload = bytes});
}

}  // namespace wiretape::nebula
