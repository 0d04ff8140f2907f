// Follows RakNet connections between two addresses, and opens the batches that are not encrypted.

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "core/base/bytes.h"
#include "core/bedrock/codec.h"
#include "core/record/record.h"
#include "core/wire/byte_reader.h"
#include "recorder/bedrock/batch.h"
#include "recorder/bedrock/raknet_stream.h"
#include "recorder/bedrock/recorder.h"

namespace wiretape::bedrock {
namespace {

constexpr uint16_t kUsualPort = 19132;

// How batches are packed. Each stage begins, in both directions, with the batch after the one that
// announces it. It is unknown after a late start or a loss.
enum class Stage { kPlain, kCompressed, kEncrypted, kUnknown };

struct Connection {
  explicit Connection(ByteView opening)
      : request(ToBuffer(opening)),
        streams{RakNetStream(!opening.empty()), RakNetStream(!opening.empty())},
        stage(opening.empty() ? Stage::kUnknown : Stage::kPlain) {}

  Buffer request;  // Its ConnectionRequest; empty if it began before the capture.
  std::array<RakNetStream, 2> streams;
  Stage stage;
  int server = 0;
  bool closed = false;
};

class BedrockDeframer : public Deframer {
 public:
  explicit BedrockDeframer(Flow& flow) : flow_(flow) {}

  void Receive(const Piece& piece) override {
    if (OfflineId(piece.bytes) || IsAcknowledgement(piece.bytes)) return;
    const bool whole =
        ForEachFrame(piece.bytes, [&](const Frame& frame) { OnFrame(piece.side, frame); });
    if (piece.missing > 0 && is_open()) {
      flow_.EmitEvent(RecordKind::kCut, piece.side, "a datagram was captured in part");
    } else if (!whole) {
      flow_.Note("skipped datagrams on a Bedrock link that RakNet would discard too");
    }
  }

  void Finish(std::optional<int> /*closed_by*/) override {
    if (is_open()) Flush();
  }

 private:
  bool is_open() const { return connection_ && !connection_->closed; }

  void OnFrame(int side, const Frame& frame) {
    // A request holds the client's id and time, so a repeat can be told from a new connection. A
    // client may also try again with a new time, which starts nothing new until a batch was sent.
    const bool requests = frame.Starts(kConnectionRequest) && !frame.split;
    if (!connection_ || (requests && !Equal(frame.body, connection_->request) && has_batches_))
      Open(side, requests ? frame.body : ByteView());
    if (!is_open()) return;
    connection_->streams[side].Add(frame, flow_.now_ns(), [&](RecordKind kind, ByteView bytes) {
      OnOrdered(side, kind, bytes);
    });
    // Closing flushes the streams, so it must wait until Add has returned.
    if (disconnecting_side_) Close(*disconnecting_side_, "disconnected");
  }

  void Open(int side, ByteView request) {
    if (is_open()) Close(side, "replaced by a new connection");
    has_batches_ = false;
    connection_.emplace(request);
    connection_->server = request.empty() ? flow_.GuessServer(kUsualPort) : 1 - side;
    flow_.OpenClientLink(kProtocol,
                         request.empty() ? RecordKind::kMidConnection : RecordKind::kOpen,
                         connection_->server);
  }

  void Close(int side, std::string_view why) {
    Flush();
    flow_.EmitEvent(RecordKind::kClose, side, why);
    connection_->closed = true;
  }

  void Flush() {
    for (int side = 0; side < 2; ++side) {
      connection_->streams[side].Flush(
          [&](RecordKind kind, ByteView bytes) { OnOrdered(side, kind, bytes); });
    }
    disconnecting_side_.reset();
  }

  void OnOrdered(int side, RecordKind kind, ByteView bytes) {
    if (kind != RecordKind::kMessage) {
      // What was lost may have announced the next stage.
      if (connection_->stage != Stage::kEncrypted) connection_->stage = Stage::kUnknown;
      flow_.EmitBytes(kind, side, bytes);
    } else if (bytes[0] == kDisconnect) {
      disconnecting_side_ = side;
    } else if (bytes[0] == kBatch) {
      OnBatch(side, bytes);
    }
  }

  void OnBatch(int side, ByteView batch) {
    has_batches_ = true;
    Stage& stage = connection_->stage;
    if (stage == Stage::kEncrypted) {
      EmitUnopened(RecordKind::kEncrypted, side, batch);
      return;
    }
    const auto packets = UnpackBatch(batch.subspan(1), /*has_method=*/stage != Stage::kPlain);
    if (packets) {
      for (const ByteView packet : *packets) OnPacket(side, packet);
    } else if (stage == Stage::kUnknown) {
      flow_.Note(
          "an encrypted Bedrock link can be opened only if the capture has all of it, from the "
          "handshake on");
      EmitUnopened(RecordKind::kEncrypted, side, batch);
    } else {
      // An unknown version may frame its batches in another way.
      if (GetCodec().Knows(flow_.link().link().version)) {
        flow_.EmitEvent(RecordKind::kInvalid, side,
                        "a batch cannot be unpacked: " + packets.error().message);
      }
      EmitUnopened(RecordKind::kRaw, side, batch);
    }
  }

  // The server's packets announce the stages, and the client's state the version.
  void OnPacket(int side, ByteView packet) {
    ByteReader in(packet);
    const Id id = IdInHeader(in.ReadVarint<uint32_t>());
    if (side == connection_->server) {
      if (id == Id::kNetworkSettings) connection_->stage = Stage::kCompressed;
      if (id == Id::kServerToClientHandshake) connection_->stage = Stage::kEncrypted;
    } else if ((id == Id::kRequestNetworkSettings || id == Id::kLogin) &&
               in.remaining() >= sizeof(int32_t)) {
      const auto version = in.ReadBig<int32_t>();
      flow_.link().SetVersion(version);
      flow_.link().Settle();
      flow_.NoteServer(connection_->server, version);
    }
    flow_.EmitBytes(RecordKind::kMessage, side, packet);
  }

  void EmitUnopened(RecordKind kind, int side, ByteView batch) {
    if (batch.size() <= kMaxRecordBytes) {
      flow_.EmitBytes(kind, side, batch);
    } else {
      flow_.EmitEvent(RecordKind::kGap, side, "a batch is over the limit of 16 MiB");
    }
  }

  Flow& flow_;
  std::optional<Connection> connection_;
  std::optional<int> disconnecting_side_;
  bool has_batches_ = false;
};

}  // namespace

// Other games use RakNet too, so only a batch shows that it is Bedrock.
Recognition Recognize(std::span<const Piece> pieces, Flow& flow) {
  constexpr uint8_t kFirstGameMessage = 0x86;  // RakNet keeps the ids below this for itself.
  constexpr int kBatchesNeededWithoutHandshake = 3;
  bool handshake = false;
  bool other_game = false;
  int batches = 0;
  for (const Piece& piece : pieces) {
    if (const std::optional<OfflineMessage> id = OfflineId(piece.bytes)) {
      handshake =
          handshake || id == OfflineMessage::kOpenRequest2 || id == OfflineMessage::kOpenReply2;
      continue;
    }
    if (IsAcknowledgement(piece.bytes)) continue;
    const bool whole = ForEachFrame(piece.bytes, [&](const Frame& frame) {
      handshake = handshake || frame.Starts(kConnectionRequest);
      if (frame.Starts(kBatch)) ++batches;
      other_game = other_game ||
                   (!frame.split && frame.body[0] >= kFirstGameMessage && frame.body[0] != kBatch);
    });
    if (!whole && (piece.missing == 0 || !handshake)) return Recognition::kNo;
  }
  const bool expected = handshake || flow.expected_protocol() == kProtocol;
  if (batches >= (expected ? 1 : kBatchesNeededWithoutHandshake)) return Recognition::kYes;
  if (other_game) return handshake ? Recognition::kNever : Recognition::kNo;
  return Recognition::kMaybe;
}

std::unique_ptr<Deframer> MakeDeframer(Flow& flow) {
  return std::make_unique<BedrockDeframer>(flow);
}

}  // namespace wiretape::bedrock
