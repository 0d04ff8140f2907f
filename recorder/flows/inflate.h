// DEFLATE, for the protocols that compress their packets.
#pragma once

#include "core/base/bytes.h"
#include "core/base/result.h"

namespace wiretape {

// RFC 1951 alone, or inside the header and checksum of RFC 1950.
enum class DeflateFormat { kRaw, kZlib };

// Fails if the data is damaged, is cut short, or inflates to more than `limit` bytes. The result
// lasts until the next call on this thread.
Result<ByteView> Inflate(ByteView compressed, DeflateFormat form, size_t limit);

}  // namespace wiretape
