// Splits both streams of a Java connection into packets, following its phases and compression.
#pragma once

#include <array>

#include "core/base/bytes.h"
#include "core/base/function_ref.h"
#include "core/base/result.h"
#include "core/record/record.h"

namespace wiretape::java {

// The protocol's own limits: a frame's length fits a varint of three bytes, and this is the most
// that its packet may inflate to.
constexpr size_t kMaxFrameBytes = (1 << 21) - 1;
constexpr size_t kMaxPacketBytes = 8 * kMiB;

// Returns the packet in a frame's body, which is what follows the length. `compressed` says whether
// the connection has turned compression on. The packet may point into `body`, and lasts until the
// next call on this thread.
Result<ByteView> UnpackFrame(ByteView body, bool compressed);

// The streams may be split anywhere. A frame whose content is wrong is reported and kept raw, and
// the next is read. A wrong length leaves the rest of its stream raw. After the key exchange, the
// bytes are passed on as kEncrypted.
class Framer {
 public:
  // Gets messages with their phase, and kInvalid, kRaw and kEncrypted records. The bytes last only
  // for the call.
  using Emit = FunctionRef<void(RecordKind, Phase, ByteView)>;

  // Both streams start in `phase`. `version` is 0 if a handshake will state it. `read_as` is the
  // version whose ids to follow if the connection's own has no layouts, or 0.
  Framer(int version, int read_as, Phase phase, bool compressed)
      : version_(version),
        read_as_(read_as),
        compressed_(compressed),
        streams_{{{phase}, {phase}}} {}

  // Emits the packets that these bytes complete. The two streams must be fed in their true
  // interleaving, since a packet of the server's can change how the client's are read.
  void Feed(bool from_client, ByteView bytes, Emit emit);

  // For a packet that comes without a frame. Returns its phase, and follows what it announces.
  Phase TakePacket(bool from_client, ByteView packet);

  // Gives up on a stream: what it holds, and all that follows, is kept as it is.
  void Stop(bool from_client, Emit emit);

  int version() const { return version_; }

 private:
  struct Stream {
    Phase phase;
    RecordKind output = RecordKind::kMessage;  // Else what its bytes are passed on as.
    Buffer pending;                            // The start of a frame.
    uint64_t offset = 0;                       // Of that frame, in the stream.
  };

  Stream& StreamOf(bool from_client) { return streams_[from_client ? 1 : 0]; }

  // Returns how many bytes it used; 0 if it needs more.
  size_t TakeFrame(bool from_client, ByteView bytes, Emit emit);

  // These apply the change of phase, compression or encryption that a packet announces.
  void Follow(bool from_client, ByteView packet);
  void FollowByKind(bool from_client, uint32_t id, ByteView body);
  void FollowLogin(bool from_client, uint32_t id, ByteView body);

  int version_;
  int read_as_;
  bool compressed_;
  std::array<Stream, 2> streams_;  // The server's, then the client's.
};

}  // namespace wiretape::java
