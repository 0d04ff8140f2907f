// A schema's messages in UDP: bare, or in LiteNetLib or RakNet.

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "core/base/arena.h"
#include "recorder/litenetlib/connection_deframer.h"
#include "recorder/loaded/declared_links.h"
#include "recorder/loaded/framings.h"
#include "recorder/raknet/connection_deframer.h"

namespace wiretape::loaded {
namespace {

class DatagramDeframer : public Deframer {
 public:
  explicit DatagramDeframer(Flow& flow) : flow_(flow) {}

  void Receive(const Piece& piece) override {
    if (!link_) Open(piece);
    NoteHello(piece);
    const bool is_cut = piece.missing > 0;
    link_->Emit({.time_ns = flow_.now_ns(),
                 .kind = is_cut ? RecordKind::kCut : RecordKind::kMessage,
                 .sender = static_cast<uint8_t>(piece.side),
                 .delivery = Delivery::kSequenced,
                 .payload = is_cut ? AsBytes("a datagram was captured in part") : piece.bytes});
  }

  void Flush() override {}
  size_t held_bytes() const override { return 0; }

 private:
  void Open(const Piece& first) {
    // A proxy sees every flow from its start, and that is the client's.
    if (flow_.hints().is_all_game) {
      link_.emplace(flow_, RecordKind::kOpen, first.side);
      return;
    }
    const bool is_dialers = first.side != DeclaredLink::GuessListener(flow_);
    link_.emplace(
        flow_, is_dialers && IsHello(first.bytes) ? RecordKind::kOpen : RecordKind::kMidConnection,
        std::nullopt);
  }

  // A hello that gives another name or version is that of another peer, which has got the same
  // port.
  void NoteHello(const Piece& piece) {
    const Context context = link_->ContextOf(piece.side);
    ByteReader in(piece.bytes);
    const MessageType* type = flow_.codec->TakeType(context, in);
    if (type != nullptr && type->mark != MessageMark::kHello) return;
    Arena arena;
    const int version = type != nullptr ? context.version : flow_.codec->traits().reference_version;
    const Message hello = flow_.codec->Decode(context.At(version), piece.bytes, arena);
    if (!hello.decoded() || hello.type->mark != MessageMark::kHello) return;
    const Announcement announced = AnnouncementIn(hello);
    const std::optional<Announcement>& before = announced_[piece.side];
    if (before && (before->node != announced.node || before->version != announced.version)) {
      flow_.EmitEvent(RecordKind::kClose, piece.side, "another hello came from the same port");
      link_.emplace(flow_, RecordKind::kOpen, std::nullopt);
      announced_ = {};
    }
    announced_[piece.side] = announced;
  }

  bool IsHello(ByteView bytes) const {
    const LoadedCodec& codec = CodecOf(flow_);
    const bool from_client = codec.declarations().links[flow_.declared_line].dialer == kClientRole;
    return std::ranges::any_of(codec.traits().versions, [&](int version) {
      Arena arena;
      const Message message = codec.Decode({version, from_client}, bytes, arena);
      return message.decoded() && message.type->mark == MessageMark::kHello;
    });
  }

  Flow& flow_;
  std::optional<DeclaredLink> link_;
  std::array<std::optional<Announcement>, 2> announced_;
};

class LiteNetLibDeframer : public litenetlib::ConnectionDeframer {
 public:
  explicit LiteNetLibDeframer(Flow& flow) : ConnectionDeframer(flow, flow.codec->name()) {}

 private:
  void OpenLink(RecordKind how, int dialer) override {
    link_.emplace(flow_, how, how == RecordKind::kOpen ? std::optional(dialer) : std::nullopt);
  }
  void OnRecord(Record record) override { link_->Emit(record); }

  std::optional<DeclaredLink> link_;
};

// Whether a message with that first byte is none of those that keep up a RakNet connection.
bool IsOfTheGame(uint8_t id) {
  constexpr std::array<uint8_t, 7> kRakNetsOwn = {
      0x00, 0x03, 0x04, raknet::kConnectionRequest, 0x10, 0x13, raknet::kDisconnect};
  return std::ranges::count(kRakNetsOwn, id) == 0;
}

class RakNetDeframer : public raknet::ConnectionDeframer {
 public:
  explicit RakNetDeframer(Flow& flow) : ConnectionDeframer(flow, flow.codec->name()) {}

 private:
  int GuessServer() const override { return DeclaredLink::GuessListener(flow_); }
  void OpenLink(RecordKind how, int server) override { link_.emplace(flow_, how, 1 - server); }
  bool IsGameMessage(uint8_t id) const override { return IsOfTheGame(id); }
  void OnRecord(Record record) override { link_->Emit(record); }

  std::optional<DeclaredLink> link_;
};

}  // namespace

Recognition RecognizeDatagrams(std::span<const Piece> pieces, Flow& flow) {
  // A capture may start anywhere, so nothing tells a first datagram from a later one.
  return RecognizeByLines(flow, /*shows_start=*/false, [&](ByteView magic) {
    const bool fits = StartsWith(pieces.back().bytes, magic) == Recognition::kYes;
    return fits ? Recognition::kYes : Recognition::kNo;
  });
}

std::unique_ptr<Deframer> MakeDatagramDeframer(Flow& flow) {
  return std::make_unique<DatagramDeframer>(flow);
}

Recognition RecognizeLiteNetLib(std::span<const Piece> pieces, Flow& flow) {
  const Piece& last = pieces.back();
  std::optional<ByteView> connect_data;
  const bool is_whole = litenetlib::ForEachPacket(
      last.bytes, last.missing > 0, [&](const litenetlib::LitePacket& packet) {
        if (packet.type == litenetlib::PacketType::kConnectRequest) connect_data = packet.payload;
      });
  if (!is_whole && last.missing == 0) return Recognition::kNo;
  return RecognizeByLines(flow, connect_data.has_value(), [&](ByteView magic) {
    const bool fits = connect_data && AsText(*connect_data).contains(AsText(magic));
    return fits ? Recognition::kYes : Recognition::kNo;
  });
}

std::unique_ptr<Deframer> MakeLiteNetLibDeframer(Flow& flow) {
  return std::make_unique<LiteNetLibDeframer>(flow);
}

Recognition RecognizeRakNet(std::span<const Piece> pieces, Flow& flow) {
  using enum raknet::OfflineMessage;
  const Piece& last = pieces.back();
  const std::optional<raknet::OfflineMessage> offline = raknet::OfflineId(last.bytes);
  if (offline == kPing || offline == kPingIfOpen || offline == kPong) return Recognition::kQuery;
  std::vector<ByteView> starts;
  const bool is_raknet = offline || raknet::IsAcknowledgement(last.bytes) ||
                         raknet::ForEachFrame(last.bytes, [&](const raknet::Frame& frame) {
                           const uint8_t id = frame.body[0];
                           if (IsOfTheGame(id) && frame.Starts(id)) starts.push_back(frame.body);
                         });
  if (!is_raknet && last.missing == 0) return Recognition::kNo;
  return RecognizeByLines(flow, /*shows_start=*/false, [&](ByteView magic) {
    if (starts.empty()) return Recognition::kMaybe;
    const bool fits = std::ranges::any_of(
        starts, [&](ByteView start) { return StartsWith(start, magic) == Recognition::kYes; });
    return fits ? Recognition::kYes : Recognition::kNo;
  });
}

std::unique_ptr<Deframer> MakeRakNetDeframer(Flow& flow) {
  return std::make_unique<RakNetDeframer>(flow);
}

}  // namespace wiretape::loaded
