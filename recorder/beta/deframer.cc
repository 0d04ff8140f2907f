// The stream has no lengths, so finding the next packet means decoding this one.

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "core/base/arena.h"
#include "core/base/bytes.h"
#include "core/base/text.h"
#include "core/beta/codec.h"
#include "core/record/record.h"
#include "recorder/beta/recorder.h"

namespace wiretape::beta {
namespace {

constexpr uint16_t kUsualPort = 25565;

// A client's login packet starts with its id and an i32 version.
constexpr size_t kLoginVersionEnd = 5;

class BetaDeframer : public Deframer {
 public:
  explicit BetaDeframer(Flow& flow) : flow_(flow) {
    if (const std::optional<int> client = flow.handshake_sender()) {
      server_ = 1 - *client;
      flow.OpenClientLink(kProtocol, RecordKind::kOpen, server_);
      return;
    }
    server_ = flow.GuessServer(kUsualPort);
    if (flow.hints().version != 0) version_ = flow.hints().version;
    flow.OpenClientLink(
        kProtocol, flow.has_only_servers_side() ? RecordKind::kOpen : RecordKind::kMidConnection,
        server_);
  }

  void Receive(const Piece& piece) override {
    Stream& stream = streams_[piece.side];
    Append(stream.pending, piece.bytes);
    if (stream.pending.size() >= stream.wanted && !stream.stopped) Split(piece.side);
    if (piece.missing > 0) stream.stopped = true;
    if (stream.stopped) KeepRaw(piece.side);
    if (piece.missing > 0) flow_.EmitLostSegment(piece);
  }

  void Flush() override {
    for (int side = 0; side < 2; ++side) {
      if (!streams_[side].pending.empty()) streams_[side].stopped = true;
      KeepRaw(side);
    }
  }

  size_t held_bytes() const override {
    return streams_[0].pending.size() + streams_[1].pending.size();
  }

 private:
  struct Stream {
    Buffer pending;
    size_t wanted = 0;     // Decoding cannot get further until `pending` has this many bytes.
    uint64_t offset = 0;   // Of `pending`, in the stream.
    bool stopped = false;  // If so, the rest is kept raw.
  };

  // Emits the whole packets at the front of what is pending.
  void Split(int side) {
    Stream& stream = streams_[side];
    const bool from_client = side != server_;
    ByteView rest = stream.pending;
    stream.wanted = 0;
    while (!rest.empty()) {
      if (from_client && static_cast<Id>(rest[0]) == Id::kLogin &&
          rest.size() >= kLoginVersionEnd) {
        version_ = LoadBig<int32_t>(&rest[1]);
        flow_.link().SetVersion(version_);
        flow_.link().Settle();
        flow_.NoteServer(server_, version_);
      }
      arena_.Reset();
      const Codec::Measure first = GetCodec().MeasureFirst({version_, from_client}, rest, arena_);
      if (!first.complete) {
        stream.wanted = first.size;
        if (first.invalid || first.size > kMaxRecordBytes) Stop(side, rest[0]);
        break;
      }
      flow_.EmitBytes(RecordKind::kMessage, side, rest.first(first.size));
      stream.offset += first.size;
      rest = rest.subspan(first.size);
    }
    stream.pending.erase(stream.pending.begin(), stream.pending.end() - std::ssize(rest));
    if (stream.pending.empty()) stream.pending = Buffer();
  }

  void Stop(int side, uint8_t id) {
    streams_[side].stopped = true;
    if (version_ != kOnlyVersion) {
      flow_.Note(fmt::format("beta {} has no layouts, so its streams are kept raw", version_));
      return;
    }
    const std::string where = fmt::format(
        "the packet at byte {} of the stream, with id 0x{:02x}, is unknown or malformed; the rest "
        "is kept raw",
        streams_[side].offset, id);
    // The sender is blamed only if the stream was followed from its start.
    if (flow_.handshake_sender()) {
      flow_.EmitEvent(RecordKind::kInvalid, side, where);
    } else {
      flow_.Note(where +
                 ". The capture may start inside a packet: supply one that has the login, or check "
                 "--server-port");
    }
  }

  void KeepRaw(int side) {
    Buffer& pending = streams_[side].pending;
    for (size_t at = 0; at < pending.size(); at += kMaxRecordBytes) {
      flow_.EmitBytes(
          RecordKind::kRaw, side,
          ByteView(pending).subspan(at, std::min(kMaxRecordBytes, pending.size() - at)));
    }
    pending = Buffer();
  }

  Flow& flow_;
  int server_ = 0;
  int version_ = kOnlyVersion;
  std::array<Stream, 2> streams_;
  Arena arena_;
};

// A handshake is the id, a u16 count of UTF-16 units, and the player's name.
Recognition JudgeHandshake(ByteView bytes) {
  constexpr size_t kLongestName = 64;
  constexpr size_t kNameAt = 3;
  if (static_cast<Id>(bytes[0]) != Id::kHandshake) return Recognition::kNo;
  if (bytes.size() < kNameAt) return Recognition::kMaybe;
  const size_t units = LoadBig<uint16_t>(&bytes[1]);
  if (units == 0 || units > kLongestName) return Recognition::kNo;
  if (bytes.size() < kNameAt + 2 * units) return Recognition::kMaybe;
  const bool starts_like_a_name = bytes[kNameAt] == 0 && bytes[kNameAt + 1] > ' ';
  return starts_like_a_name ? Recognition::kYes : Recognition::kNo;
}

}  // namespace

Recognition Recognize(std::span<const Piece> pieces, Flow& flow) {
  return flow.RecognizeStream(kProtocol, kUsualPort, pieces, JudgeHandshake);
}

std::unique_ptr<Deframer> MakeDeframer(Flow& flow) { return std::make_unique<BetaDeframer>(flow); }

}  // namespace wiretape::beta
