// One direction of LiteNetLib's reliable, ordered channel, as a bystander sees it.
#pragma once

#include <deque>
#include <map>
#include <optional>

#include "core/base/bytes.h"
#include "core/base/function_ref.h"
#include "core/record/record.h"
#include "recorder/litenetlib/litenetlib.h"

namespace wiretape::litenetlib {

// Packets may come in any order and any number of times, and their sequence numbers may wrap. A
// bystander cannot ask for a missing one again, so it waits until the traffic shows that the
// receiver has it, and then reports a gap. It holds about one window of packets, and up to four
// unfinished messages of at most 16 MiB.
class ReliableChannel {
 public:
  // Gets each kMessage in order, and an event with its detail where some are missing. The bytes
  // last only for the call. A message's time is that of its own packet, or of the later one that
  // filled a hole before it. A gap's is when the loss first showed.
  using Emit = FunctionRef<void(RecordKind, ByteView, int64_t time_ns)>;

  // Without the start, the channel begins at the first packet that it sees.
  explicit ReliableChannel(bool from_start);

  // Takes a kChanneled packet, and emits the messages that it completes.
  void Add(const LitePacket& packet, int64_t now_ns, Emit emit);

  // An ack from the other side proves that what the capture lacks will not be sent again.
  void Acknowledge(const LitePacket& ack, int64_t now_ns);

  // Gives up on the packets that were acknowledged over 50 ms ago and are still missing.
  void SkipAcknowledgedHoles(int64_t now_ns, Emit emit);

  // At the end of the link: emits all that waits, with a gap for whatever is missing.
  void Flush(Emit emit);

  size_t held_bytes() const;

 private:
  struct Slot {
    bool received = false;
    bool cut = false;
    int64_t received_ns = 0;
    std::optional<int64_t> acknowledged_ns;
    std::optional<Part> part;
    Buffer payload;
  };

  struct Assembly {
    uint16_t parts = 0;
    Buffer bytes;
  };

  // Delivers the packets at the front of the window, up to the first hole.
  void Release(Emit emit);

  // Moves on by `count` packets, whether they were received or not.
  void Skip(size_t count, Emit emit);
  void Advance();
  void DeliverFront(Emit emit);
  void Deliver(std::optional<Part> part, ByteView payload, bool cut, Emit emit);
  void Assemble(Part part, ByteView payload, Emit emit);

  std::optional<int> next_;  // The sequence number that is awaited.
  std::deque<Slot> window_;  // From next_ on.
  size_t skipped_ = 0;       // Packets given up on, and not yet reported.
  std::map<uint16_t, Assembly> assemblies_;
  std::optional<int64_t> skipped_ns_;  // When the first of those was acknowledged.
  int64_t time_ns_ = 0;                // Of the packet that was delivered last.
  size_t window_bytes_ = 0;
  bool from_start_;
  uint64_t delivered_ = 0;
};

}  // namespace wiretape::litenetlib
