// Deframes a copy of what the proxy forwards, on a thread of its own.
#pragma once

#include <array>
#include <atomic>
#include <optional>
#include <thread>

#include "core/base/bytes.h"
#include "core/protocol/protocol_list.h"
#include "recorder/flows/deframer.h"
#include "recorder/live/mailbox.h"
#include "recorder/live/spool.h"

namespace wiretape {

// Its methods are for the one thread that forwards, and never wait. If decoding falls too far
// behind, copies are dropped and the recording gets a gap.
class Tap {
 public:
  // What the relay keeps of one flow for the tap. Side 0 is the client, and side 1 the server.
  struct TappedFlow {
    Transport transport;
    std::array<Address, 2> addresses;
    uint64_t id = 0;                    // 0 until something of the flow has been copied.
    std::array<uint64_t, 2> missing{};  // Bytes of a stream that were forwarded but not copied.
  };

  // `protocols` and `spool` must outlive the tap.
  Tap(const ProtocolList& protocols, TrafficHints hints, Spool& spool);
  ~Tap();  // Ends every flow, and hands the spool all that is left.

  // Takes a datagram, or the next bytes of a stream, that `side` has sent.
  void Copy(TappedFlow& tapped, int side, ByteView bytes);

  // Says that the flow is over. `closed_by` is the side that ended a stream.
  void End(const TappedFlow& tapped, std::optional<int> closed_by);

 private:
  struct QueuedPiece {
    TappedFlow tapped;
    int64_t time_ns;
    std::optional<int> side;  // The sender, or the side that ended the flow.
    bool ends;                // If so, it has no bytes.
  };
  class Decoder;

  static constexpr size_t kMaxWaitingPieces = 1 << 16;
  static constexpr size_t kMaxWaitingBytes = 16 * kMiB;

  void Run();

  const ProtocolList& protocols_;
  const TrafficHints hints_;
  Spool& spool_;
  Mailbox<QueuedPiece> mailbox_{kMaxWaitingPieces, kMaxWaitingBytes};
  uint64_t last_id_ = 0;
  std::atomic<bool> closing_ = false;
  std::thread thread_;
};

}  // namespace wiretape
