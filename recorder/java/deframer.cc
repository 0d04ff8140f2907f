#include "core/java/codec.h"
#include "recorder/java/framer.h"
#include "recorder/java/recorder.h"

namespace wiretape::java {
namespace {

constexpr uint16_t kUsualPort = 25565;

// Whether a piece from the middle of a stream is whole frames, with something in it to prove that.
bool IsAligned(ByteView bytes, bool compressed, Context context) {
  int proof = 0;
  Arena arena;
  for (ByteReader in(bytes); in.remaining() > 0;) {
    const ByteView body = in.Take(in.ReadVarint<uint32_t>());
    const Result<ByteView> packet = UnpackFrame(body, compressed);
    if (in.failed() || !packet) return false;
    const Outcome outcome = GetCodec().Decode(context, *packet, arena).outcome;
    if (outcome == Outcome::kMalformed) return false;
    proof += outcome == Outcome::kOk || compressed ? 2 : 1;
  }
  return proof >= 2;
}

class JavaDeframer : public Deframer {
 public:
  JavaDeframer(Flow& flow, std::optional<int> handshake_sender)
      : flow_(flow),
        server_(handshake_sender ? 1 - *handshake_sender : flow.GuessServer(kUsualPort)) {
    flow.OpenClientLink(kProtocol,
                        handshake_sender ? RecordKind::kOpen : RecordKind::kMidConnection, server_);
    if (handshake_sender) framer_.emplace(0, flow.hints().read_as, Phase::kHandshaking, false);
    aligned_.fill(handshake_sender.has_value());
  }

  void Receive(const Piece& piece) override {
    const bool from_client = piece.side != server_;
    if (!piece.bytes.empty()) {
      if (!aligned_[piece.side]) Align(piece);
      aligned_[piece.side] ? framer_->Feed(from_client, piece.bytes, Emitter{*this, piece.side})
                           : flow_.EmitBytes(RecordKind::kRaw, piece.side, piece.bytes);
    }
    if (piece.missing == 0) return;
    if (aligned_[piece.side]) framer_->Stop(from_client, Emitter{*this, piece.side});
    flow_.EmitLostSegment(piece);
  }

  void Finish(std::optional<int> closed_by) override {
    for (int side = 0; framer_ && side < 2; ++side)
      framer_->Stop(side != server_, Emitter{*this, side});
    if (closed_by) flow_.EmitEvent(RecordKind::kClose, *closed_by);
  }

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
      // Without the start, a frame that seems wrong may be our own mistake.
      if (kind == RecordKind::kInvalid && !deframer.saw_handshake_) return;
      deframer.saw_handshake_ = deframer.saw_handshake_ || phase == Phase::kHandshaking;
      flow.Emit(
          {.kind = kind, .sender = static_cast<uint8_t>(side), .phase = phase, .payload = bytes});
    }
  };

  // A capture that starts late shows neither where frames begin nor whether they are compressed.
  void Align(const Piece& piece) {
    const Context context{flow_.hints().version, piece.side != server_};
    for (const bool compressed : {true, false}) {
      if (compressed_.value_or(compressed) != compressed ||
          !IsAligned(piece.bytes, compressed, context))
        continue;
      if (!framer_)
        framer_.emplace(context.version, flow_.hints().read_as, Phase::kPlay, compressed);
      compressed_ = compressed;
      aligned_[piece.side] = true;
      return;
    }
    flow_.Note(
        "a Java connection began before the capture, and stays raw until a segment starts on a "
        "frame; "
        "if it is encrypted, supply a capture that has its login");
  }

  Flow& flow_;
  int server_;
  std::optional<Framer> framer_;
  std::array<bool, 2> aligned_{};
  std::optional<bool> compressed_;
  bool saw_handshake_ = false;
};

// Whether the bytes are, or may become, a handshake frame.
Recognition JudgeHandshake(ByteView bytes) {
  constexpr size_t kLongestHandshake = 32 * kKiB;
  ByteReader frame(bytes);
  const size_t size = frame.ReadVarint<uint32_t>();
  if (size > kLongestHandshake || (frame.remaining() > 0 && (size < 6 || frame.rest()[0] != 0)))
    return Recognition::kNo;
  ByteReader in(frame.Take(size));
  if (frame.failed()) return frame.wanted() > 0 ? Recognition::kMaybe : Recognition::kNo;
  in.Take(1);
  in.ReadVarint<uint32_t>();
  in.Take(in.ReadVarint<uint32_t>() + size_t{2});
  const auto next = in.ReadVarint<uint32_t>();
  return !in.failed() && in.remaining() == 0 && next >= 1 && next <= 3 ? Recognition::kYes
                                                                       : Recognition::kNo;
}

}  // namespace

Recognition Recognize(std::span<const Piece> pieces, Flow& flow) {
  return flow.RecognizeStream(kProtocol, kUsualPort, pieces, JudgeHandshake);
}

std::unique_ptr<Deframer> MakeDeframer(Flow& flow) {
  return std::make_unique<JavaDeframer>(flow, flow.handshake_sender());
}

}  // namespace wiretape::java
