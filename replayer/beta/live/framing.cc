// The streams have no lengths, so finding the next packet means decoding this one.

#include <array>
#include <utility>

#include "core/beta/codec.h"
#include "replayer/beta/live/live_part.h"

namespace wiretape::beta {
namespace {

class BetaFraming : public LiveFraming {
 public:
  void Split(bool from_client, ByteView bytes, Emit emit) override {
    Stream& stream = streams_[from_client ? 1 : 0];
    Append(stream.pending, bytes);
    ByteView rest = stream.pending;
    while (!rest.empty() && rest.size() >= stream.wanted) {
      arena_.Reset();
      const Codec::Measure first =
          GetCodec().MeasureFirst({kOnlyVersion, from_client}, rest, arena_);
      if (first.invalid || first.size > kMaxRecordBytes) {
        emit(RecordKind::kInvalid, Phase::kPlay,
             AsBytes(fmt::format("a packet with id 0x{:02x} is unknown or malformed", rest[0])));
        emit(RecordKind::kRaw, Phase::kPlay, std::exchange(rest, {}));
      } else if (first.complete) {
        emit(RecordKind::kMessage, Phase::kPlay, rest.first(first.size));
        rest = rest.subspan(first.size);
      }
      stream.wanted = first.complete ? 0 : first.size;
      if (!first.complete) break;
    }
    stream.pending.erase(stream.pending.begin(), stream.pending.end() - std::ssize(rest));
  }

  bool holds_part(bool from_client) const override {
    return !streams_[from_client ? 1 : 0].pending.empty();
  }

  void Finish(bool from_client, Emit emit) override {
    const Buffer rest = std::exchange(streams_[from_client ? 1 : 0].pending, {});
    if (!rest.empty()) emit(RecordKind::kRaw, Phase::kPlay, rest);
  }

  Buffer Frame(ByteView message) const override { return ToBuffer(message); }

 private:
  struct Stream {
    Buffer pending;
    size_t wanted = 0;  // Decoding cannot get further until `pending` has this many bytes.
  };

  std::array<Stream, 2> streams_;
  Arena arena_;
};

}  // namespace

std::unique_ptr<LiveFraming> MakeLiveFraming(const Link& /*link*/) {
  return std::make_unique<BetaFraming>();
}

}  // namespace wiretape::beta
