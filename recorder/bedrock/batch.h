// A batch: packets behind their lengths, which may be compressed.
#pragma once

#include <span>

#include "core/base/bytes.h"
#include "core/base/result.h"
#include "recorder/flows/record_queue.h"

namespace wiretape::bedrock {

// The limit on a batch once it is decompressed.
constexpr size_t kMaxBatchBytes = 64 * kMiB;

enum class Packing : uint8_t {
  kBare,        // Not compressed, as before NetworkSettings.
  kWithMethod,  // Its first byte says how it is compressed.
  kDeflate,     // This and the next are for versions before 649, which have no such byte.
  kSnappy,
};

// How a version may pack its batches before and after NetworkSettings. 0 stands for any version.
std::span<const Packing> PackingsAtFirst(int version);
std::span<const Packing> PackingsOnceCompressed(int version);

// The views may point into the batch's body, and last until the next unpacking on this thread.
struct Batch {
  Packing packing;
  size_t size;  // Once decompressed.
  std::span<const ByteView> packets;
};

// `body` is what follows the 0xfe, decrypted. It is tried in each of the packings in turn. A batch
// that is damaged or over a limit yields no packet, and the error is that of the first packing.
Result<Batch> UnpackBatch(ByteView body, std::span<const Packing> packings);

// Unpacks again a body that UnpackBatch has found to be of that packing.
RecordQueue::Unpack UnpackerOf(Packing packing);

}  // namespace wiretape::bedrock
