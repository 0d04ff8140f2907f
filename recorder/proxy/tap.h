// Deframes a copy of what the proxy forwards, on a thread of its own.
#pragma once

#include <atomic>
#include <thread>

#include "core/protocol/protocol_list.h"
#include "recorder/flows/deframer.h"
#include "recorder/live/mailbox.h"
#include "recorder/live/spool.h"

namespace wiretape {

// Its methods are for the one thread that forwards, and never wait.
class Tap {
 public:
  // Side 0 of a flow is the client, and side 1 the server.
  struct TappedFlow {
    Transport transport;
    std::array<Address, 2> addresses;
    uint64_t id = 0;                    // 0 until something of the flow has been copied.
    std::array<uint64_t, 2> missing{};  // Bytes of a stream that were forwarded but not copied.
  };

  Tap(const ProtocolList& protocols, TrafficHints hints, Spool& spool);
  ~Tap();  // Ends every flow, and hands the spool all that is left.

  void Copy(TappedFlow& tapped, int side, ByteView bytes);
  void End(const TappedFlow& tapped, std::optional<int> closed_by);

 private:
  struct QueuedPiece {
    TappedFlow tapped;
    int64_t time_ns;
    std::optional<int> side;
    bool ends;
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
