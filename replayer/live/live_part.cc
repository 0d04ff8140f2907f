#include "replayer/live/live_part.h"

#include "replayer/live/channel.h"

namespace wiretape {

void Manners::Play(const Record& /*recorded*/, ByteView bytes) { channel_.SendBytes(bytes); }

Result<const LivePart*> LivePartOf(const Protocol& protocol) {
  static constexpr LivePart kDefault;
  const LivePart* part = protocol.live != nullptr ? protocol.live : &kDefault;
  if (part->make_framing != nullptr) return part;
  return Fail("wiretape cannot speak {} to a live program; {}", protocol.name(), part->instead);
}

}  // namespace wiretape
