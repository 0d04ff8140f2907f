// RakNet, the UDP transport under Bedrock and other games. Its numbers are big-endian, except those
// of 24 bits.
#pragma once

#include <optional>

#include "core/base/bytes.h"
#include "core/base/function_ref.h"

namespace wiretape::raknet {

// The first byte of a datagram that is sent outside a connection, to find a server or to dial it.
enum class OfflineMessage : uint8_t {
  kPing = 0x01,
  kPingIfOpen,
  kPong = 0x1c,
  kOpenRequest1 = 0x05,
  kOpenReply1,
  kOpenRequest2,
  kOpenReply2
};

// Whether a connection is about to start.
constexpr bool IsLastOfDialling(OfflineMessage id) {
  return id == OfflineMessage::kOpenRequest2 || id == OfflineMessage::kOpenReply2;
}

// The first byte of a message inside a frame.
constexpr uint8_t kConnectionRequest = 0x09;
constexpr uint8_t kDisconnect = 0x15;

// A message, or one fragment of it. Which indices it has depends on its reliability. Each counts
// from 0 in each direction, and wraps at 2^24. The body points into the datagram.
struct Frame {
  // The place of a fragment among the `count` that share an id.
  struct Split {
    uint32_t count;
    uint16_t id;
    uint32_t index;
  };

  uint32_t datagram = 0;  // The number of the datagram that carried it. A resend has a new one.
  std::optional<uint32_t> reliable_index;  // The same each time that the frame is resent.
  std::optional<uint32_t> sequence_index;  // For messages of which only the newest matters.
  std::optional<uint32_t> order_index;     // The message's place in its channel.
  uint8_t channel = 0;
  std::optional<Split> split;
  ByteView body;

  // Whether it starts a message with that first byte.
  bool Starts(uint8_t first) const {
    return !body.empty() && body[0] == first && (!split || split->index == 0);
  }
};

// Returns nothing unless the datagram has RakNet's magic bytes. The id may be one that is not
// listed.
std::optional<OfflineMessage> OfflineId(ByteView datagram);

// True for an ACK or a NAK.
bool IsAcknowledgement(ByteView datagram);

// The numbers of some datagrams that have arrived, from `first` to `last` inclusive.
struct AcknowledgedRange {
  uint32_t first;
  uint32_t last;
};

// Visits the ranges of an ACK, and none of a NAK. Returns whether it is exactly one of the two.
bool ForEachAcknowledged(ByteView datagram, FunctionRef<void(AcknowledgedRange)> visit);

// Visits the bytes as one datagram, or else each of the datagrams that offload has joined in them.
void ForEachDatagram(ByteView bytes, FunctionRef<void(ByteView)> visit);

// Returns false if the datagram is not a whole set of frames, after visiting those that are whole.
// A visited frame's body is never empty.
bool ForEachFrame(ByteView datagram, FunctionRef<void(const Frame&)> visit);

}  // namespace wiretape::raknet
