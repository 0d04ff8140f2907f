// Puts one direction of a TCP connection in order.
#pragma once

#include <map>
#include <optional>

#include "core/base/bytes.h"
#include "recorder/network/packet.h"

namespace wiretape {

// Segments may come in any order, overlap and repeat, and their sequence numbers may wrap. Each
// byte is passed on once. The stream starts at its SYN, or else at the first segment with data.
// A hole is waited for until kMaxWaitingBytes lie behind it, or for two minutes, which is longer
// than a retransmission takes. Then it is reported, and the stream goes on after it.
class TcpStream {
 public:
  static constexpr size_t kMaxWaitingBytes = 32 * kMiB;

  // Gets the stream in order.
  class Receiver {
   public:
    // The view lasts only for the call.
    virtual void OnBytes(ByteView bytes) = 0;

    // The capture lacks the next `size` bytes.
    virtual void OnHole(uint64_t size) = 0;

   protected:
    ~Receiver() = default;
  };

  // Passes on all that this segment makes contiguous, and keeps a copy of what must wait.
  void Add(const Segment& segment, Receiver& receiver);

  // Stops waiting: reports every hole, and passes on what lies behind it.
  void Flush(Receiver& receiver);

  // True once everything before the FIN has been passed on.
  bool finished() const { return fin_ && next_ >= *fin_; }

  // Whether a SYN with this sequence number starts another connection.
  bool IsNewConnection(uint32_t syn_sequence) const {
    return origin_ && *origin_ != syn_sequence + 1;
  }

 private:
  void Deliver(int64_t offset, ByteView bytes, Receiver& receiver);
  void DeliverWaiting(Receiver& receiver);
  void SkipTo(int64_t offset, Receiver& receiver);

  // Offsets count from the origin, and do not wrap.
  std::optional<uint32_t> origin_;
  int64_t next_ = 0;  // Of the first byte that has not been passed on.
  int64_t sent_ = 0;  // How far the sender is known to have got.
  std::optional<int64_t> fin_;
  std::map<int64_t, Buffer> waiting_;  // What lies behind a hole, by its offset.
  size_t waiting_bytes_ = 0;
  int64_t stalled_since_ns_ = 0;
};

}  // namespace wiretape
