// Splits both streams of a Java connection into packets, following its phases and compression.
#pragma once

#include "core/base/function_ref.h"
#include "core/record/record.h"

namespace wiretape::java {

constexpr size_t kMaxFrameBytes = (1 << 21) - 1;
constexpr size_t kMaxPacketBytes = 8 * kMiB;

// The packet in a frame's body. It lasts until the next call on this thread.
Result<ByteView> UnpackFrame(ByteView body, bool compressed);

class Framer {
 public:
  // Gets messages with their phase, and kInvalid, kRaw and kEncrypted records.
  using Emit = FunctionRef<void(RecordKind, Phase, ByteView)>;

  // `read_as` is the version whose ids to follow if the connection's own has no layouts, or 0.
  Framer(int version, int read_as, Phase phase, bool compressed)
      : version_(version),
        read_as_(read_as),
        compressed_(compressed),
        streams_{{{phase}, {phase}}} {}

  // The two streams must be fed in their true interleaving.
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
    Buffer pending;
    uint64_t offset = 0;
  };

  // Returns how many bytes it used; 0 if it needs more.
  size_t TakeFrame(bool from_client, ByteView bytes, Emit emit);
  void Follow(bool from_client, ByteView packet);
  void FollowByKind(bool from_client, uint32_t id, ByteView body);
  void FollowLogin(bool from_client, uint32_t id, ByteView body);

  int version_;
  int read_as_;
  bool compressed_;
  std::array<Stream, 2> streams_;  // The server's, then the client's.
};

}  // namespace wiretape::java
