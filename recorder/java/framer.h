// Splits both streams of a Java connection into packets, following its phases and compression.
#pragma once

#include <array>
#include <optional>

#include "core/base/bytes.h"
#include "core/base/function_ref.h"
#include "core/record/record.h"
#include "recorder/java/frame.h"

namespace wiretape::java {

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
        streams_{{{phase, compressed}, {phase, compressed}}} {}

  // Says that the phase given was a guess. Each stream's first packets may then correct it.
  void DoubtPhase();

  // Emits the packets that these bytes complete. The two streams should be fed in their true
  // interleaving, since a packet of the server's can change how the client's are read. If the
  // client's login runs ahead of the server's, its own packets must show how.
  void Feed(bool from_client, ByteView bytes, Emit emit);

  // For a packet that comes without a frame. Returns its phase, and follows what it announces.
  Phase TakePacket(bool from_client, ByteView packet);

  // Gives up on a stream: what it holds, and all that follows, is kept as it is.
  void Stop(bool from_client, Emit emit);

  int version() const { return version_; }
  Phase phase(bool from_client) const { return streams_[from_client ? 1 : 0].phase; }
  // The size from which a sender must now deflate a packet. Nothing while compression is off.
  std::optional<size_t> threshold_for_senders() const { return threshold_for_senders_; }
  bool holds_part(bool from_client) const { return !streams_[from_client ? 1 : 0].pending.empty(); }
  size_t held_bytes() const { return streams_[0].pending.size() + streams_[1].pending.size(); }

 private:
  struct Stream {
    Phase phase;
    bool compressed;
    RecordKind output = RecordKind::kMessage;  // Else what its bytes are passed on as.
    Buffer pending;                            // The start of a frame.
    uint64_t offset = 0;                       // Of that frame, in the stream.
    int doubtful_frames = 0;                   // How many more may correct the phase.

    // The cipher starts with the client's response, so a server that tires of waiting for it says
    // so in the clear.
    bool may_be_kicked = false;
  };

  Stream& StreamOf(bool from_client) { return streams_[from_client ? 1 : 0]; }

  // Returns how many bytes it used; 0 if it needs more.
  size_t TakeFrame(bool from_client, ByteView bytes, Emit emit);

  // Whether the stream's next bytes are to be read as frames. They must not be empty.
  bool ExpectsFrame(bool from_client, ByteView bytes);

  // Where a stream's phase or compression is in doubt, takes those in which the frame decodes.
  void CorrectReading(bool from_client, ByteView body);

  void SetCompression(ByteView body);

  // These apply the change of phase, compression or encryption that a packet announces.
  void Follow(bool from_client, ByteView packet);
  void FollowByKind(bool from_client, uint32_t id, ByteView body);
  void FollowLogin(bool from_client, uint32_t id, ByteView body);

  int version_;
  int read_as_;
  size_t threshold_ = 0;  // No smaller packet may be compressed.
  std::optional<size_t> threshold_for_senders_;
  bool awaits_login_start_ = false;
  std::array<Stream, 2> streams_;  // The server's, then the client's.
};

}  // namespace wiretape::java
