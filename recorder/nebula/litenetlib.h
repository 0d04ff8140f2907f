// The packets of LiteNetLib 1.2, the UDP transport under Nebula.
#pragma once

#include <optional>

#include "core/base/bytes.h"
#include "core/base/function_ref.h"

namespace wiretape::nebula {

enum class PacketType : uint8_t {
  kUnreliable,
  kChanneled,
  kAck,
  kPing,
  kPong,
  kConnectRequest,
  kConnectAccept,
  kDisconnect,
  kMtuCheck = 9,
  kMtuOk,
  kMerged = 12,
  kShutdownOk,
  kPeerNotFound,
};

// The channel bytes of Nebula's two delivery classes.
constexpr uint8_t kSequencedChannel = 1;
constexpr uint8_t kReliableChannel = 6;

constexpr int kSequenceCount = 32768;
constexpr int kWindowSize = 64;  // A sender has at most this many packets unacknowledged.

// How far sequence `a` is ahead of `b`; negative if behind.
constexpr int Ahead(int a, int b) {
  return (a - b + kSequenceCount + kSequenceCount / 2) % kSequenceCount - kSequenceCount / 2;
}

struct Part {
  uint16_t message = 0;
  uint16_t index = 0;
  uint16_t count = 0;
};

struct LitePacket {
  PacketType type = PacketType::kUnreliable;
  uint8_t connection = 0;
  uint16_t sequence = 0;  // Of an ack, the start of its window.
  uint8_t channel = 0;
  std::optional<Part> part;
  int64_t connect_time = 0;  // Names the connection in a request, an accept or a disconnect.
  ByteView payload;          // Of a request, its connect data. Of an ack, its bitmap.
  bool cut = false;
};

// Visits a datagram's packet, or each of those merged into it. Returns false if some of it was not
// a packet, or was cut off before its header ended.
bool ForEachPacket(ByteView datagram, bool cut, FunctionRef<void(const LitePacket&)> visit);

}  // namespace wiretape::nebula
