// RakNet, the UDP transport under Bedrock. Its numbers are big-endian, except those of 24 bits.
#pragma once

#include <optional>

#include "core/base/bytes.h"
#include "core/base/function_ref.h"

namespace wiretape::bedrock {

enum class OfflineMessage : uint8_t {
  kPing = 0x01,
  kPong = 0x1c,
  kOpenRequest1 = 0x05,
  kOpenReply1,
  kOpenRequest2,
  kOpenReply2
};

// The first byte of a message inside a frame.
constexpr uint8_t kConnectionRequest = 0x09;
constexpr uint8_t kDisconnect = 0x15;
constexpr uint8_t kBatch = 0xfe;

struct Frame {
  struct Split {
    uint32_t count;
    uint16_t id;
    uint32_t index;
  };

  std::optional<uint32_t> reliable_index;
  std::optional<uint32_t> sequence_index;
  std::optional<uint32_t> order_index;
  uint8_t channel = 0;
  std::optional<Split> split;
  ByteView body;

  // Whether it starts a message with that first byte.
  bool Starts(uint8_t first) const {
    return !body.empty() && body[0] == first && (!split || split->index == 0);
  }
};

// The id of a message that is sent outside a connection.
std::optional<OfflineMessage> OfflineId(ByteView datagram);

bool IsAcknowledgement(ByteView datagram);

// Returns false if the datagram is not a whole set of frames, after visiting those that are whole.
bool ForEachFrame(ByteView datagram, FunctionRef<void(const Frame&)> visit);

}  // namespace wiretape::bedrock
