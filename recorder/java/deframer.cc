// Feeds a TCP flow to a Framer, after finding where frames start if the capture began late.

#include <array>
#include <memory>
#include <optional>
#include <span>

#include "core/base/bytes.h"
#include "core/java/codec.h"
#include "core/record/record.h"
#include "core/wire/byte_reader.h"
#include "recorder/java/framer.h"
#include "recorder/java/packet_ids.h"
#include "recorder/java/recorder.h"

namespace wiretape::java {
namespace {

constexpr uint16_t kUsualPort = 25565;

class JavaDeframer : public Deframer {
 public:
  explicit JavaDeframer(Flow& flow) : flow_(flow) {
    const std::optional<int> client = flow.handshake_sender();
    if (!client) {
      server_ = flow.GuessServer(kUsualPort);
      const bool from_start = flow.has_only_servers_side();
      flow.OpenClientLink(kProtocol, from_start ? RecordKind::kOpen : RecordKind::kMidConnection,
                          server_);
      if (from_start && flow.hints().version != 0) flow.link().Settle();
      return;
    }
    server_ = 1 - *client;
    flow.OpenClientLink(kProtocol, RecordKind::kOpen, server_);
    framer_.emplace(/*version=*/0, flow.hints().read_as, Phase::kHandshaking, /*compressed=*/false);
    aligned_.fill(true);
  }

  void Receive(const Piece& piece) override {
    const bool from_client = piece.side != server_;
    if (!piece.bytes.empty()) {
      if (!aligned_[piece.side]) Align(piece);
      if (aligned_[piece.side]) {
        const bool had_handshake = saw_handshake_;
        framer_->Feed(from_client, piece.bytes, Emitter{*this, piece.side});
        // The server's answer may have been stored first, and have waited for this.
        if (saw_handshake_ && !had_handshake) framer_->Feed(false, {}, Emitter{*this, server_});
      } else {
        flow_.EmitBytes(RecordKind::kRaw, piece.side, piece.bytes);
      }
    }
    if (piece.missing == 0) return;
    has_lost_bytes_ = true;
    if (aligned_[piece.side]) framer_->Stop(from_client, Emitter{*this, piece.side});
    flow_.EmitLostSegment(piece);
  }

  void Flush() override {
    if (!framer_) return;
    for (const int side : {0, 1}) framer_->Stop(side != server_, Emitter{*this, side});
  }

  size_t held_bytes() const override { return framer_ ? framer_->held_bytes() : 0; }

 private:
  struct Emitter {
    JavaDeframer& deframer;
    int side;

    void operator()(RecordKind kind, Phase phase, ByteView bytes) const {
      Flow& flow = deframer.flow_;
      if (phase == Phase::kHandshaking) {
        flow.link().SetVersion(deframer.framer_->version());
        flow.link().Settle();
      }
      // A client that only asks for the status may state any version.
      if (phase == Phase::kLogin && deframer.saw_handshake_)
        flow.NoteServer(deframer.server_, deframer.framer_->version());
      // Without the start, a frame that seems wrong may be our own mistake.
      if (kind == RecordKind::kInvalid && !deframer.saw_handshake_) return;
      if (phase == Phase::kHandshaking) deframer.saw_handshake_ = true;
      flow.Emit(
          {.kind = kind, .sender = static_cast<uint8_t>(side), .phase = phase, .payload = bytes});
    }
  };

  // A capture that starts late shows neither where frames begin nor whether they are compressed.
  void Align(const Piece& piece) {
    const Context context{flow_.expected_version(), piece.side != server_};
    if (flow_.has_only_servers_side() && !has_lost_bytes_) {
      const bool is_status = AsText(piece.bytes).contains("\"protocol\"");
      framer_.emplace(context.version, flow_.hints().read_as,
                      is_status ? Phase::kStatus : Phase::kLogin, /*compressed=*/false);
      aligned_[piece.side] = true;
      return;
    }
    for (const bool compressed : {true, false}) {
      const bool contradicts_other_side = compressed_.has_value() && *compressed_ != compressed;
      if (contradicts_other_side || !IsAligned(piece.bytes, compressed, context)) continue;
      if (!framer_) {
        framer_.emplace(context.version, flow_.hints().read_as, Phase::kPlay, compressed);
        framer_->DoubtPhase();
      }
      compressed_ = compressed;
      aligned_[piece.side] = true;
      return;
    }
    flow_.Note(
        "a Java connection began before the capture, and stays raw until a segment starts on a "
        "frame; if it is encrypted, supply a capture that has its login");
  }

  Flow& flow_;
  int server_ = 0;
  std::optional<Framer> framer_;
  std::array<bool, 2> aligned_{};  // Whether it is known where each side's frames start.
  std::optional<bool> compressed_;
  bool saw_handshake_ = false;
  bool has_lost_bytes_ = false;
};

// Whether the bytes are, or may become, a handshake frame.
Recognition JudgeHandshake(ByteView bytes) {
  constexpr size_t kShortestHandshake = 6;
  constexpr size_t kLongestHandshake = 32 * kKiB;  // A proxy may forward much in the host.
  constexpr uint32_t kLastIntent = 3;              // Status, login, or login after a transfer.
  constexpr std::string_view kLegacyPing = "\xfe\x01\xfa";  // Server lists still send it.
  if (AsText(bytes).starts_with(kLegacyPing)) return Recognition::kQuery;
  ByteReader frame(bytes);
  const size_t size = frame.ReadVarint<uint32_t>();
  if (size > kLongestHandshake) return Recognition::kNo;
  if (frame.remaining() > 0 && (size < kShortestHandshake || frame.rest()[0] != kHandshakeId))
    return Recognition::kNo;
  ByteReader in(frame.Take(size));
  if (frame.failed()) return frame.wanted() > 0 ? Recognition::kMaybe : Recognition::kNo;
  in.Take(1);                          // The id.
  in.ReadVarint<uint32_t>();           // The version.
  in.Take(in.ReadVarint<uint32_t>());  // The host.
  in.Take(2);                          // The port.
  const auto intent = in.ReadVarint<uint32_t>();
  const bool fits = !in.failed() && in.remaining() == 0 && intent >= 1 && intent <= kLastIntent;
  return fits ? Recognition::kYes : Recognition::kNo;
}

}  // namespace

Recognition Recognize(std::span<const Piece> pieces, Flow& flow) {
  return flow.RecognizeStream(kProtocol, kUsualPort, pieces, JudgeHandshake);
}

std::unique_ptr<Deframer> MakeDeframer(Flow& flow) { return std::make_unique<JavaDeframer>(flow); }

}  // namespace wiretape::java
