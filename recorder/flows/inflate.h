// DEFLATE, for the protocols that compress their packets.
#pragma once

#include "core/base/bytes.h"

namespace wiretape {

enum class DeflateFormat { kRaw, kZlib };

// The result lasts until the next call on this thread.
Result<ByteView> Inflate(ByteView compressed, DeflateFormat form, size_t limit);

}  // namespace wiretape
