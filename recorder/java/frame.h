// One frame of a Java connection: a length, perhaps a second one for compression, and a packet.
#pragma once

#include <optional>
#include <span>

#include "core/base/bytes.h"
#include "core/base/result.h"
#include "core/wire/describe.h"
#include "recorder/flows/deframer.h"

namespace wiretape::java {

// The protocol's own limits: a frame's length fits a varint of three bytes, and this is the most
// that its packet may inflate to.
constexpr size_t kMaxLengthBytes = 3;
constexpr size_t kMaxFrameBytes = (1 << 21) - 1;
constexpr size_t kMaxPacketBytes = 8 * kMiB;

// Returns the packet in a frame's body, which is what follows the length. `compressed` says whether
// the connection has turned compression on. The packet may point into `body`, and lasts until the
// next call on this thread.
Result<ByteView> UnpackFrame(ByteView body, bool compressed);

// What must be known of a stream to read its next frame.
struct Reading {
  Phase phase;
  bool compressed;
};

// The first of the readings in which the frame's body is a packet that decodes to its last byte.
std::optional<Reading> FirstReadingThatFits(ByteView body, Context context,
                                            std::span<const Reading> readings);

// Whether a piece from the middle of a stream is whole frames. One frame is proof enough if its
// packet decodes or it fits the compressed format. Otherwise it takes two.
bool IsAligned(ByteView bytes, bool compressed, Context context);

// Whether the bytes start a login's `disconnect` that is neither compressed nor encrypted.
// Ciphertext does so about once in ten million times. They must not be empty.
Recognition StartsPlainKick(ByteView bytes);

}  // namespace wiretape::java
