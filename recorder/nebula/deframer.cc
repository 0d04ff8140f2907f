// Follows LiteNetLib connections between two addresses, and yields what each receiver is given.

#include <array>
#include <memory>
#include <optional>
#include <string_view>

#include "core/base/bytes.h"
#include "core/record/record.h"
#include "recorder/nebula/joined_packets.h"
#include "recorder/nebula/link_namer.h"
#include "recorder/nebula/recorder.h"
#include "recorder/nebula/reliable_channel.h"

namespace wiretape::nebula {
namespace {

// The two channels on which one side sends. From a connection's start, the first sequenced packet
// has the number 1.
struct Direction {
  explicit Direction(bool from_start) : reliable(from_start) {
    if (from_start) last_sequenced = 0;
  }

  ReliableChannel reliable;
  std::optional<int> last_sequenced;
};

// It is made once the flow has opened its link.
struct Connection {
  Connection(Flow& flow, std::optional<int64_t> time)
      : connect_time(time),
        directions{Direction(time.has_value()), Direction(time.has_value())},
        namer(flow.link(), flow.queue()) {}

  std::optional<int64_t> connect_time;  // Unknown if it began before the capture.
  std::optional<uint8_t> number;  // From 0 to 3. It tells its packets from those of the one before.
  std::array<Direction, 2> directions;
  HelloNamer namer;
  bool closed = false;
};

class NebulaDeframer : public Deframer {
 public:
  explicit NebulaDeframer(Flow& flow) : flow_(flow) {}

  void Receive(const Piece& piece) override {
    const bool cut = piece.missing > 0;
    const int stated = connection_ ? flow_.link().link().version : 0;
    const int version = stated != 0 ? stated : flow_.expected_version();
    const bool whole = ForEachPacketIn(
        piece, version, [&](const LitePacket& packet) { OnPacket(piece.side, packet); });
    if (!is_open()) return;
    if (!whole && cut)
      flow_.EmitEvent(RecordKind::kCut, piece.side, "a datagram was captured in part");
    if (!whole && !cut)
      flow_.Note("skipped datagrams on a Nebula link that LiteNetLib would discard too");
    for (int side = 0; side < 2; ++side) {
      connection_->directions[side].reliable.SkipAcknowledgedHoles(flow_.now_ns(),
                                                                   ReliableEmitter{*this, side});
    }
  }

  void Flush() override {
    if (!is_open()) return;
    for (int side = 0; side < 2; ++side)
      connection_->directions[side].reliable.Flush(ReliableEmitter{*this, side});
  }

  size_t held_bytes() const override {
    if (!is_open()) return 0;
    return connection_->directions[0].reliable.held_bytes() +
           connection_->directions[1].reliable.held_bytes();
  }

 private:
  struct ReliableEmitter {
    NebulaDeframer& deframer;
    int side;

    void operator()(RecordKind kind, ByteView payload, int64_t time_ns) const {
      deframer.Emit(kind, side, Delivery::kReliable, payload, time_ns);
    }
  };

  bool is_open() const { return connection_ && !connection_->closed; }

  void OnPacket(int side, const LitePacket& packet) {
    const bool is_an_answer = packet.type == PacketType::kAck || packet.type == PacketType::kPong;
    if (is_an_answer) flow_.NoteAnswer(side);
    switch (packet.type) {
      case PacketType::kConnectRequest:
        OnConnect(side, packet);
        return;
      case PacketType::kConnectAccept:
        OnConnect(1 - side, packet);
        if (connection_->connect_time == packet.connect_time)
          connection_->number = packet.connection;
        return;
      case PacketType::kDisconnect:
        if (is_open() &&
            connection_->connect_time.value_or(packet.connect_time) == packet.connect_time) {
          Close(side, "disconnected");
        }
        return;
      case PacketType::kAck:
        if (is_open() && packet.channel == kReliableChannel &&
            connection_->number == packet.connection) {
          connection_->directions[1 - side].reliable.Acknowledge(packet, flow_.now_ns());
        }
        return;
      case PacketType::kChanneled:
        OnChanneled(side, packet);
        return;
      default:
        return;
    }
  }

  // A request with the present connection's time is a repeat, and one with a slightly earlier time
  // is late. One that is over a minute earlier is new: the dialer's clock was set back.
  void OnConnect(int dialer, const LitePacket& packet) {
    constexpr int64_t kTicksOfOneMinute = 600'000'000;
    if (connection_ && connection_->connect_time) {
      const int64_t age = Elapsed(packet.connect_time, *connection_->connect_time);
      if (age >= 0 && age < kTicksOfOneMinute) return;
    }
    Open(dialer, packet.connect_time);
  }

  // Passes on the packet if it belongs to the present connection.
  void OnChanneled(int side, const LitePacket& packet) {
    if (!connection_) Open(side, std::nullopt);
    if (!connection_->number) {
      // Before the accept, only the start of a stream can belong to the new connection.
      if (previous_number_ == packet.connection && packet.sequence > kWindowSize) return;
      connection_->number = packet.connection;
    }
    if (connection_->number != packet.connection) {
      flow_.Note("skipped packets that carry the number of another LiteNetLib connection");
      return;
    }
    if (is_open()) OnData(side, packet);
  }

  void OnData(int side, const LitePacket& packet) {
    Direction& direction = connection_->directions[side];
    if (packet.channel == kReliableChannel) {
      direction.reliable.Add(packet, flow_.now_ns(), ReliableEmitter{*this, side});
    } else if (packet.channel != kSequencedChannel || packet.part) {
      flow_.EmitBytes(RecordKind::kRaw, side, packet.payload);
    } else if (!direction.last_sequenced || Ahead(packet.sequence, *direction.last_sequenced) > 0) {
      direction.last_sequenced = packet.sequence;
      if (packet.cut) {
        Emit(RecordKind::kCut, side, Delivery::kSequenced,
             AsBytes("a sequenced packet was captured in part"), flow_.now_ns());
      } else {
        Emit(RecordKind::kMessage, side, Delivery::kSequenced, packet.payload, flow_.now_ns());
      }
    }
  }

  void Emit(RecordKind kind, int side, Delivery delivery, ByteView payload, int64_t time_ns) {
    if (kind == RecordKind::kMessage) {
      connection_->namer.Observe(side, payload);
      if (IsEncrypted(payload)) kind = RecordKind::kEncrypted;
    }
    flow_.EmitAt(time_ns, {.kind = kind,
                           .sender = static_cast<uint8_t>(side),
                           .delivery = delivery,
                           .payload = payload});
  }

  void Open(int dialer, std::optional<int64_t> connect_time) {
    if (is_open()) Close(dialer, "replaced by a new connection");
    previous_number_ = connection_ ? connection_->number : std::nullopt;
    flow_.OpenLink(kProtocol, connect_time ? RecordKind::kOpen : RecordKind::kMidConnection,
                   dialer);
    connection_.emplace(flow_, connect_time);
  }

  void Close(int side, std::string_view why) {
    Flush();
    flow_.EmitEvent(RecordKind::kClose, side, why);
    connection_->closed = true;
  }

  Flow& flow_;
  std::optional<Connection> connection_;
  std::optional<uint8_t> previous_number_;
};

}  // namespace

std::unique_ptr<Deframer> MakeDeframer(Flow& flow) {
  return std::make_unique<NebulaDeframer>(flow);
}

}  // namespace wiretape::nebula
