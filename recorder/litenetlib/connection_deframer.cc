#include "recorder/litenetlib/connection_deframer.h"

#include "core/base/bytes.h"
#include "core/record/record.h"

namespace wiretape::litenetlib {

void ConnectionDeframer::Receive(const Piece& piece) {
  const bool cut = piece.missing > 0;
  const bool whole =
      ForEachPacketOf(piece, [&](const LitePacket& packet) { OnPacket(piece.side, packet); });
  if (!is_open()) return;
  if (!whole && cut)
    flow_.EmitEvent(RecordKind::kCut, piece.side, "a datagram was captured in part");
  if (!whole && !cut)
    flow_.Note(
        fmt::format("skipped datagrams on a {} link that LiteNetLib would discard too", game_));
  for (const int side : {0, 1}) {
    for (auto& [channel, reliable] : connection_->directions[side].reliable)
      reliable.SkipAcknowledgedHoles(flow_.now_ns(), Emitter{*this, side, channel});
  }
}

void ConnectionDeframer::Flush() {
  if (!is_open()) return;
  for (const int side : {0, 1}) {
    for (auto& [channel, reliable] : connection_->directions[side].reliable)
      reliable.Flush(Emitter{*this, side, channel});
  }
}

size_t ConnectionDeframer::held_bytes() const {
  if (!is_open()) return 0;
  size_t bytes = 0;
  for (const Direction& direction : connection_->directions) {
    for (const auto& [channel, reliable] : direction.reliable) bytes += reliable.held_bytes();
  }
  return bytes;
}

bool ConnectionDeframer::ForEachPacketOf(const Piece& piece, PacketVisitor visit) {
  return ForEachPacket(piece.bytes, piece.missing > 0, visit);
}

void ConnectionDeframer::Emitter::operator()(RecordKind kind, ByteView payload,
                                             int64_t time_ns) const {
  const Direction& direction = deframer.connection_->directions[side];
  const bool is_in_order = MethodOf(channel) == Method::kReliableOrdered &&
                           direction.ordered_channel.value_or(channel) == channel;
  deframer.OnRecord({.time_ns = time_ns,
                     .kind = kind,
                     .sender = static_cast<uint8_t>(side),
                     .delivery = is_in_order ? Delivery::kReliable : Delivery::kSequenced,
                     .payload = payload});
}

// A reliable, sequenced channel resends only its newest packet, so it is followed as a sequenced
// one.
bool ConnectionDeframer::IsReliable(uint8_t channel) const {
  const Method method = MethodOf(channel);
  return UsesChannel(channel) &&
         (method == Method::kReliableOrdered || method == Method::kReliableUnordered);
}

ReliableChannel& ConnectionDeframer::ReliableChannelOf(int side, uint8_t channel) {
  const bool from_start = connection_->connect_time.has_value();
  return connection_->directions[side].reliable.try_emplace(channel, from_start).first->second;
}

void ConnectionDeframer::OnPacket(int side, const LitePacket& packet) {
  const bool is_an_answer = packet.type == PacketType::kAck || packet.type == PacketType::kPong;
  if (is_an_answer) flow_.NoteAnswer(side);
  switch (packet.type) {
    case PacketType::kConnectRequest:
      OnConnect(side, packet);
      return;
    case PacketType::kConnectAccept:
      OnConnect(1 - side, packet);
      if (connection_->connect_time == packet.connect_time) connection_->number = packet.connection;
      return;
    case PacketType::kDisconnect:
      if (is_open() &&
          connection_->connect_time.value_or(packet.connect_time) == packet.connect_time) {
        Close(side, "disconnected");
      }
      return;
    case PacketType::kAck:
      if (is_open() && IsReliable(packet.channel) && connection_->number == packet.connection)
        ReliableChannelOf(1 - side, packet.channel).Acknowledge(packet, flow_.now_ns());
      return;
    case PacketType::kUnreliable:
      if (UsesUnreliablePackets()) OnCarrier(side, packet);
      return;
    case PacketType::kChanneled:
      OnCarrier(side, packet);
      return;
    default:
      return;
  }
}

// A request with the present connection's time is a repeat, and one with a slightly earlier time is
// late. One that is over a minute earlier is new: the dialer's clock was set back.
void ConnectionDeframer::OnConnect(int dialer, const LitePacket& packet) {
  constexpr int64_t kTicksOfOneMinute = 600'000'000;
  if (connection_ && connection_->connect_time) {
    const int64_t age = Elapsed(packet.connect_time, *connection_->connect_time);
    if (age >= 0 && age < kTicksOfOneMinute) return;
  }
  Open(dialer, packet.connect_time);
}

void ConnectionDeframer::OnCarrier(int side, const LitePacket& packet) {
  if (!connection_) Open(side, std::nullopt);
  if (!connection_->number) {
    // Before the accept, only the start of a stream can belong to the new connection.
    const bool may_be_new = packet.type == PacketType::kChanneled && packet.sequence <= kWindowSize;
    if (previous_number_ == packet.connection && !may_be_new) return;
    connection_->number = packet.connection;
  }
  if (connection_->number != packet.connection) {
    flow_.Note("skipped packets that carry the number of another LiteNetLib connection");
    return;
  }
  if (is_open()) OnData(side, packet);
}

void ConnectionDeframer::OnData(int side, const LitePacket& packet) {
  const bool has_channel = packet.type == PacketType::kChanneled;
  if (has_channel && IsReliable(packet.channel)) {
    std::optional<uint8_t>& ordered = connection_->directions[side].ordered_channel;
    if (!ordered && MethodOf(packet.channel) == Method::kReliableOrdered) ordered = packet.channel;
    ReliableChannelOf(side, packet.channel)
        .Add(packet, flow_.now_ns(), Emitter{*this, side, packet.channel});
    return;
  }
  if (has_channel && (!UsesChannel(packet.channel) || packet.part)) {
    flow_.EmitBytes(RecordKind::kRaw, side, packet.payload);
    return;
  }
  if (has_channel && !IsNewest(side, packet)) return;
  OnRecord({.time_ns = flow_.now_ns(),
            .kind = packet.cut ? RecordKind::kCut : RecordKind::kMessage,
            .sender = static_cast<uint8_t>(side),
            .delivery = Delivery::kSequenced,
            .payload =
                packet.cut ? AsBytes("a sequenced packet was captured in part") : packet.payload});
}

// From a connection's start, the first sequenced packet has the number 1.
bool ConnectionDeframer::IsNewest(int side, const LitePacket& packet) {
  const auto [last, is_first] =
      connection_->directions[side].last_sequenced.try_emplace(packet.channel, 0);
  const bool has_nothing_before = is_first && !connection_->connect_time;
  if (!has_nothing_before && Ahead(packet.sequence, last->second) <= 0) return false;
  last->second = packet.sequence;
  return true;
}

void ConnectionDeframer::Open(int dialer, std::optional<int64_t> connect_time) {
  if (is_open()) Close(dialer, "replaced by a new connection");
  previous_number_ = connection_ ? connection_->number : std::nullopt;
  connection_ = Connection{connect_time};
  OpenLink(connect_time ? RecordKind::kOpen : RecordKind::kMidConnection, dialer);
}

void ConnectionDeframer::Close(int side, std::string_view why) {
  Flush();
  flow_.EmitEvent(RecordKind::kClose, side, why);
  connection_->closed = true;
}

}  // namespace wiretape::litenetlib
