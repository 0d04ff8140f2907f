// A batch: packets behind their lengths, compressed as its first byte says.
#pragma once

#include <span>
#include <vector>

#include "core/base/bytes.h"
#include "core/base/result.h"
#include "core/record/record.h"

namespace wiretape::bedrock {

// The limit on a batch once it is decompressed.
constexpr size_t kMaxBatchBytes = 64 * kMiB;

// `body` is what follows the 0xfe, decrypted. Before NetworkSettings it has no method byte. A batch
// that is damaged or over a limit is an error, and yields no packet. The packets may point into
// `body`, and last until the next call on this thread.
Result<std::span<const ByteView>> UnpackBatch(ByteView body, bool has_method);

}  // namespace wiretape::bedrock
