// A schema's messages in TCP: behind a length, or one straight after another.

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "core/base/arena.h"
#include "core/base/text.h"
#include "core/loaded/mentions.h"
#include "core/schema/leaf_codings.h"
#include "recorder/loaded/declared_links.h"
#include "recorder/loaded/framings.h"

namespace wiretape::loaded {
namespace {

// Where the first message of some bytes lies.
struct FirstFrame {
  enum State : uint8_t { kWhole, kPartial, kInvalid };

  State state;
  size_t start = 0;  // After any prefix.
  size_t end = 0;    // If it is partial, how many bytes are worth waiting for.
};

class FrameFinder {
 public:
  explicit FrameFinder(const LoadedCodec& codec) : codec_(codec) {
    const schema::FramingSyntax& framing = *codec.declarations().framing;
    if (!framing.prefix) return;
    prefix_ = {.bound = schema::Bound::kPrefix,
               .prefix = *schema::IntegerNamed(framing.prefix->path[0], framing.byte_order),
               .factor = framing.prefix->factor,
               .number = framing.prefix->number};
  }

  bool needs_layouts() const { return !prefix_; }

  // The bytes behind the prefix, as far as they have come.
  ByteView AfterPrefix(ByteView bytes) const {
    if (!prefix_) return bytes;
    const FirstFrame frame = FindByPrefix(bytes);
    return frame.start > 0 ? bytes.subspan(frame.start) : ByteView();
  }

  FirstFrame Find(Context context, ByteView bytes) const {
    const FirstFrame frame = prefix_ ? FindByPrefix(bytes) : FindByLayouts(context, bytes);
    const bool is_too_long = frame.end - frame.start > kMaxRecordBytes;
    return is_too_long ? FirstFrame{FirstFrame::kInvalid} : frame;
  }

  // Whether the bytes start with a message, and all the whole ones in them decode exactly.
  bool IsInStep(Context context, ByteView bytes) const {
    bool has_message = false;
    while (!bytes.empty()) {
      const FirstFrame frame = Find(context, bytes);
      if (frame.state == FirstFrame::kPartial) break;
      if (frame.state == FirstFrame::kInvalid) return false;
      if (!DecodesExactly(context, bytes.first(frame.end).subspan(frame.start))) return false;
      has_message = true;
      bytes = bytes.subspan(frame.end);
    }
    return has_message;
  }

 private:
  FirstFrame FindByPrefix(ByteView bytes) const {
    ByteReader in(bytes);
    schema::Spelling spelling;
    const size_t size = schema::PrefixCoding{*prefix_, spelling}.Read(in);
    if (in.wanted() > 0) return {FirstFrame::kPartial, 0, in.wanted()};
    if (in.failed() || size > kMaxRecordBytes) return {FirstFrame::kInvalid};
    return {size <= in.remaining() ? FirstFrame::kWhole : FirstFrame::kPartial, in.offset(),
            in.offset() + size};
  }

  // While the link has no known version, the one that the message announces decides, and else the
  // newest that makes sense of the bytes.
  FirstFrame FindByLayouts(Context context, ByteView bytes) const {
    FirstFrame best{FirstFrame::kInvalid};
    for (const int version : VersionsToTry(context)) {
      Arena arena;
      const Codec::Measure measure = codec_.MeasureFirst(context.At(version), bytes, arena);
      if (measure.invalid) continue;
      const FirstFrame frame{measure.complete ? FirstFrame::kWhole : FirstFrame::kPartial, 0,
                             measure.size};
      if (best.state == FirstFrame::kInvalid) best = frame;
      if (!measure.complete || version == context.version) continue;
      const Message message = codec_.Decode(context.At(version), bytes.first(frame.end), arena);
      if (message.decoded() && AnnouncementIn(message).version == version) return frame;
    }
    return best;
  }

  std::vector<int> VersionsToTry(Context context) const {
    if (codec_.Knows(context.version)) return {context.version};
    return {codec_.traits().versions.rbegin(), codec_.traits().versions.rend()};
  }

  bool DecodesExactly(Context context, ByteView bytes) const {
    return std::ranges::any_of(VersionsToTry(context), [&](int version) {
      Arena arena;
      const Message message = codec_.Decode(context.At(version), bytes, arena);
      return message.outcome == Outcome::kOk && message.tail.empty();
    });
  }

  const LoadedCodec& codec_;
  std::optional<schema::Length> prefix_;
};

class StreamDeframer : public Deframer {
 public:
  explicit StreamDeframer(Flow& flow)
      : flow_(flow),
        finder_(CodecOf(flow)),
        link_(flow, flow.start_seen ? RecordKind::kOpen : RecordKind::kMidConnection,
              std::nullopt) {
    for (Stream& stream : streams_) {
      stream.is_in_step = flow.start_seen;
      stream.is_followed_from_start = flow.start_seen;
    }
  }

  void Receive(const Piece& piece) override {
    Stream& stream = streams_[piece.side];
    if (!stream.is_in_step)
      stream.is_in_step = finder_.IsInStep(link_.ContextOf(piece.side), piece.bytes);
    Append(stream.pending, piece.bytes);
    if (stream.is_in_step && stream.pending.size() >= stream.wanted) Split(piece.side);
    if (!stream.is_in_step || piece.missing > 0) KeepRaw(piece.side);
    if (piece.missing > 0) {
      flow_.EmitEvent(RecordKind::kGap, piece.side,
                      fmt::format("the capture lacks {}", Count(piece.missing, "byte")));
    }
  }

  void Flush() override {
    for (const int side : {0, 1}) {
      if (!streams_[side].pending.empty()) KeepRaw(side);
    }
  }

  size_t held_bytes() const override {
    return streams_[0].pending.capacity() + streams_[1].pending.capacity();
  }

 private:
  struct Stream {
    Buffer pending;
    size_t wanted = 0;  // Nothing can be cut off until `pending` has this many bytes.
    uint64_t offset = 0;
    bool is_in_step = false;  // `pending` starts with a message.
    bool is_followed_from_start = false;
  };

  // Emits the whole messages at the front of what is pending.
  void Split(int side) {
    Stream& stream = streams_[side];
    ByteView rest = stream.pending;
    stream.wanted = 0;
    while (!rest.empty()) {
      const FirstFrame frame = finder_.Find(link_.ContextOf(side), rest);
      if (frame.state == FirstFrame::kInvalid) LoseStep(side);
      if (frame.state == FirstFrame::kPartial) stream.wanted = frame.end;
      if (frame.state != FirstFrame::kWhole) break;
      link_.Emit({.time_ns = flow_.now_ns(),
                  .sender = static_cast<uint8_t>(side),
                  .payload = rest.first(frame.end).subspan(frame.start)});
      stream.offset += frame.end;
      rest = rest.subspan(frame.end);
    }
    stream.pending.erase(stream.pending.begin(), stream.pending.end() - std::ssize(rest));
    if (stream.pending.empty()) stream.pending = Buffer();
  }

  // The sender is blamed only if nothing else can be the cause.
  void LoseStep(int side) {
    Stream& stream = streams_[side];
    stream.is_in_step = false;
    const bool knows_how =
        !finder_.needs_layouts() || flow_.codec->Knows(flow_.link().link().version);
    if (!stream.is_followed_from_start || !knows_how) return;
    flow_.EmitEvent(RecordKind::kInvalid, side,
                    fmt::format("no message that the schema knows starts at byte {} of the stream, "
                                "or it is over the limit of 16 MiB",
                                stream.offset));
  }

  void KeepRaw(int side) {
    Stream& stream = streams_[side];
    ByteView rest = stream.pending;
    while (!rest.empty()) {
      const size_t size = std::min(rest.size(), kMaxRecordBytes);
      flow_.EmitBytes(RecordKind::kRaw, side, rest.first(size));
      rest = rest.subspan(size);
    }
    stream = {};
  }

  Flow& flow_;
  FrameFinder finder_;
  DeclaredLink link_;
  std::array<Stream, 2> streams_;
};

}  // namespace

Recognition RecognizeStream(std::span<const Piece> pieces, Flow& flow) {
  const FrameFinder finder(CodecOf(flow));
  return RecognizeByLines(flow, flow.start_seen, [&](ByteView magic) {
    // In the middle of a stream, any segment may be the first to start with a message.
    if (!flow.start_seen) {
      const bool fits =
          StartsWith(finder.AfterPrefix(pieces.back().bytes), magic) == Recognition::kYes;
      return fits ? Recognition::kYes : Recognition::kMaybe;
    }
    Recognition best = Recognition::kNo;
    for (const int side : {0, 1}) {
      Buffer start;
      for (const Piece& piece : pieces) {
        if (piece.side == side) Append(start, piece.bytes);
      }
      if (!start.empty()) best = std::max(best, StartsWith(finder.AfterPrefix(start), magic));
    }
    return best;
  });
}

std::unique_ptr<Deframer> MakeStreamDeframer(Flow& flow) {
  return std::make_unique<StreamDeframer>(flow);
}

}  // namespace wiretape::loaded
