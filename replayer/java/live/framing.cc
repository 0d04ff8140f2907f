// The recorder's own framer reads both streams, so a live session has the records, and the
// findings, that a capture of it would have.

#include <zlib.h>

#include <optional>

#include "core/java/codec.h"
#include "core/wire/byte_writer.h"
#include "recorder/java/framer.h"
#include "replayer/java/live/live_part.h"

namespace wiretape::java {
namespace {

class JavaFraming : public LiveFraming {
 public:
  explicit JavaFraming(const Link& link)
      : framer_(/*version=*/0, link.read_as, Phase::kHandshaking, /*compressed=*/false) {}

  void Split(bool from_client, ByteView bytes, Emit emit) override {
    framer_.Feed(from_client, bytes, emit);
  }
  bool holds_part(bool from_client) const override { return framer_.holds_part(from_client); }
  void Finish(bool from_client, Emit emit) override { framer_.Stop(from_client, emit); }
  Phase phase(bool from_client) const override { return framer_.phase(from_client); }

  Buffer Frame(ByteView packet) const override {
    const std::optional<size_t> threshold = framer_.threshold_for_senders();
    const bool deflates = threshold && packet.size() >= *threshold;
    ByteWriter body;
    if (threshold) body.WriteVarint(deflates ? packet.size() : 0);
    if (deflates) {
      const size_t start = body.size();
      uLongf size = compressBound(packet.size());
      compress(body.Extend(size), &size, packet.data(), packet.size());
      body.Truncate(start + size);
    } else {
      body.Append(packet);
    }
    ByteWriter frame;
    frame.WriteVarint(body.size());
    frame.Append(body.bytes());
    return ToBuffer(frame.bytes());
  }

 private:
  Framer framer_;
};

}  // namespace

std::unique_ptr<LiveFraming> MakeLiveFraming(const Link& link) {
  return std::make_unique<JavaFraming>(link);
}

}  // namespace wiretape::java
