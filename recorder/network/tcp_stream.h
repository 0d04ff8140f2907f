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
//
// Offsets count from the start of the stream, and do not wrap.
class TcpStream {
 public:
  static constexpr size_t kMaxWaitingBytes = 32 * kMiB;

  // Gets the stream in order.
  class Receiver {
   public:
    // The time is that of the bytes' own segment, or of the later one that filled a hole before
    // them. The view lasts only for the call.
    virtual void OnBytes(ByteView bytes, int64_t time_ns) = 0;

    // The capture lacks the next `size` bytes. The time is when that first showed.
    virtual void OnHole(uint64_t size, int64_t time_ns) = 0;

   protected:
    ~Receiver() = default;
  };

  // Passes on all that this segment makes contiguous, and keeps a copy of what must wait.
  void Add(const Segment& segment, Receiver& receiver);

  // Fixes the sequence number of the first byte, unless a segment has done so.
  void StartAt(uint32_t sequence);

  // Says that the bytes before this offset were sent, though the capture may lack them.
  void NoteSent(int64_t offset, int64_t time_ns);

  // Stops waiting for the bytes before `offset`, or for all. It reports the holes among them, and
  // passes on what lies behind those. The last hole is reported whole, but not beyond `limit`.
  void FlushUpTo(int64_t offset, int64_t limit, Receiver& receiver);
  void Flush(Receiver& receiver) { FlushUpTo(sent_, sent_, receiver); }

  // Of the offsets that a sequence number may mean, the nearest. Nothing before the stream starts.
  std::optional<int64_t> OffsetOf(uint32_t sequence) const;

  int64_t next() const { return next_; }  // The first byte that has not been passed on.
  int64_t sent() const { return sent_; }  // How far the sender is known to have got.
  std::optional<int64_t> fin() const { return fin_; }
  size_t waiting_bytes() const { return waiting_bytes_; }

  // True once everything before the FIN has been passed on.
  bool finished() const { return fin_ && next_ >= *fin_; }

  // Whether a SYN with this sequence number cannot be that of this stream.
  bool IsNewConnection(uint32_t syn_sequence) const {
    return origin_ && *origin_ != syn_sequence + 1;
  }

 private:
  struct Waiting {
    int64_t time_ns = 0;
    Buffer bytes;
  };

  void Hold(int64_t offset, const Segment& segment);
  void Deliver(int64_t offset, ByteView bytes, int64_t time_ns, Receiver& receiver);
  void DeliverWaiting(int64_t earliest_ns, Receiver& receiver);

  // Reports the hole that is next, up to `limit` at most, and passes on what lies right behind it.
  void SkipHole(int64_t limit, Receiver& receiver);

  std::optional<uint32_t> origin_;
  int64_t next_ = 0;
  int64_t sent_ = 0;
  std::optional<int64_t> fin_;
  std::map<int64_t, Waiting> waiting_;  // What lies behind a hole, by its offset.
  size_t waiting_bytes_ = 0;
  int64_t missing_since_ns_ = 0;  // When the byte at next_ was first known to be missing.
};

}  // namespace wiretape
