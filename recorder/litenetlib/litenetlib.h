// The packets of LiteNetLib 1.2, the UDP transport under Nebula and other games.
#pragma once

#include <optional>

#include "core/base/bytes.h"
#include "core/base/function_ref.h"

namespace wiretape::litenetlib {

// The low five bits of a packet's first byte. Only the first two carry messages.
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

constexpr PacketType TypeInFirstByte(uint8_t first) {
  return static_cast<PacketType>(first & 0x1f);
}

// The low two bits of a channel byte. The others are the game's number for the channel.
enum class Method : uint8_t {
  kReliableUnordered,
  kSequenced,
  kReliableOrdered,
  kReliableSequenced
};

constexpr Method MethodOf(uint8_t channel) { return static_cast<Method>(channel & 3); }

// Sequence numbers wrap at this.
constexpr int kSequenceCount = 32768;
constexpr int kWindowSize = 64;  // A sender has at most this many packets unacknowledged.

// How far sequence `a` is ahead of `b`; negative if behind.
constexpr int Ahead(int a, int b) {
  return (a - b + kSequenceCount + kSequenceCount / 2) % kSequenceCount - kSequenceCount / 2;
}

// The place of one fragment in a message that is too large for a packet.
struct Part {
  uint16_t message = 0;  // The id that the fragments share.
  uint16_t index = 0;
  uint16_t count = 0;
};

// A packet of any type. The fields that its type lacks are zero, and its payload points into the
// datagram.
struct LitePacket {
  PacketType type = PacketType::kUnreliable;
  uint8_t connection = 0;  // From 0 to 3, to tell successive connections apart.
  uint16_t sequence = 0;   // Of an ack, the start of its window.
  uint8_t channel = 0;
  std::optional<Part> part;
  int64_t connect_time = 0;  // Names the connection in a request, an accept or a disconnect.
  ByteView payload;          // Of a request, its connect data. Of an ack, its bitmap.
  bool cut = false;          // Whether the capture lacks the end of the payload.
};

// Visits a datagram's packet, or each of those merged into it. `cut` says that the capture lacks
// the datagram's end. Returns false if some of it was not a packet, or if the cut may have taken a
// packet's header.
bool ForEachPacket(ByteView datagram, bool cut, FunctionRef<void(const LitePacket&)> visit);

}  // namespace wiretape::litenetlib
