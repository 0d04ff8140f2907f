// The index at the end of a trace, to and from its FlatBuffer.
#pragma once

#include <optional>
#include <vector>

#include "core/base/bytes.h"
#include "core/record/totals.h"
#include "core/trace/format.h"

namespace wiretape {

// Lets a reader seek, and give totals without reading. It is a cache: the chunks hold all of it.
struct TraceIndex {
  std::vector<ChunkEntry> chunks;
  Totals totals;

  Buffer Encode() const;

  // Nothing if the FlatBuffer is not valid, or its chunks are out of order.
  static std::optional<TraceIndex> Decode(ByteView flatbuffer);
};

}  // namespace wiretape
