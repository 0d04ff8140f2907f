// A batch: packets behind their lengths, compressed as its first byte says.
#pragma once

#include <vector>

#include "core/record/record.h"

namespace wiretape::bedrock {

constexpr size_t kMaxBatchBytes = 64 * kMiB;

// `body` is what follows the 0xfe, decrypted. Before NetworkSettings it has no method byte. The
// packets last until the next call on this thread.
Result<std::span<const ByteView>> UnpackBatch(ByteView body, bool has_method);

}  // namespace wiretape::bedrock
