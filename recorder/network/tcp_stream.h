// Puts one direction of a TCP connection in order.
#pragma once

#include <map>
#include <optional>

#include "recorder/network/packet.h"

namespace wiretape {

// Where segments overlap, the first copy wins. A hole is waited for until too much lies behind it,
// or for longer than a retransmission takes.
class TcpStream {
 public:
  static constexpr size_t kMaxWaitingBytes = 32 * kMiB;

  class Receiver {
   public:
    virtual void OnBytes(ByteView bytes) = 0;
    virtual void OnHole(uint64_t size) = 0;

   protected:
    ~Receiver() = default;
  };

  void Add(const Segment& segment, Receiver& receiver);

  // Stops waiting for any hole.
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
  int64_t next_ = 0;
  int64_t sent_ = 0;  // How far the sender is known to have got.
  std::optional<int64_t> fin_;
  std::map<int64_t, Buffer> waiting_;
  size_t waiting_bytes_ = 0;
  int64_t stalled_since_ns_ = 0;
};

}  // namespace wiretape
