// One direction of LiteNetLib's reliable, ordered channel, as a bystander sees it.
#pragma once

#include <deque>
#include <map>

#include "core/record/record.h"
#include "recorder/nebula/litenetlib.h"

namespace wiretape::nebula {

class ReliableChannel {
 public:
  // Gets each kMessage in order, and an event with its detail where some are missing.
  using Emit = FunctionRef<void(RecordKind, ByteView)>;

  // Without the start, the channel begins at the first packet that it sees.
  explicit ReliableChannel(bool from_start);

  void Add(const LitePacket& packet, Emit emit);

  // An ack from the other side proves that what the capture lacks will not be sent again.
  void Acknowledge(const LitePacket& ack, int64_t now_ns);
  void SkipAcknowledgedHoles(int64_t now_ns, Emit emit);

  void Flush(Emit emit);

 private:
  struct Slot {
    bool received = false;
    bool cut = false;
    std::optional<int64_t> acknowledged_ns;
    std::optional<Part> part;
    Buffer payload;
  };

  struct Assembly {
    uint16_t parts = 0;
    Buffer bytes;
  };

  void Release(Emit emit);
  void Skip(size_t count, Emit emit);
  void Advance();
  void Deliver(std::optional<Part> part, ByteView payload, bool cut, Emit emit);

  std::optional<int> next_;
  std::deque<Slot> window_;  // From next_ on.
  size_t skipped_ = 0;       // Packets given up on, and not yet reported.
  std::map<uint16_t, Assembly> assemblies_;
  bool from_start_;
  uint64_t delivered_ = 0;
};

}  // namespace wiretape::nebula
