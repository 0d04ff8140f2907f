// The formats inside blobs. Message readers do not look at them, so a fault in one is no decode
// error.
#pragma once

#include <cstdint>

#include "core/base/arena.h"
#include "core/base/bytes.h"
#include "core/nebula/codings.h"

namespace wiretape::nebula {

// Who may be sent a chunk. kCustom means the clients of its behaviour's MemberSet.
enum class ChunkAudience { kEveryone, kOwner, kWorkersOnly, kCustom };

// The state of one behaviour. An envelope is a list of them.
struct Chunk {
  uint8_t behaviour_index = 0;  // Which of the entity's behaviours it belongs to.
  uint8_t flags = 0;            // Bit 0: a keyframe. Bits 1 and 2: the audience. Bit 3: a farewell.
  ByteView data;                // In the game's own format.

  ChunkAudience audience() const { return static_cast<ChunkAudience>(flags >> 1 & 3); }

  // Tells a client that it has left the audience.
  bool is_farewell() const { return (flags & 8) != 0 && data.empty(); }
};

template <typename Io>
void Describe(Io& io, Chunk& m) {
  io.Field("behaviour_index", kU8, m.behaviour_index);
  io.Field("flags", kU8, m.flags);
  io.Field("data", kBlob, m.data);
}

// The clients in the custom audience of one behaviour.
struct MemberSet {
  uint8_t behaviour_index = 0;
  List<uint64_t> clients;  // Their ids, ascending.
};

template <typename Io>
void Describe(Io& io, MemberSet& m) {
  io.Field("behaviour_index", kU8, m.behaviour_index);
  io.Field("clients", ListOf{kU16, kU64}, m.clients);
}

// Each gives no items for a blob that is empty or cannot be read.
List<Chunk> ReadEnvelope(ByteView blob, Arena& arena);
List<MemberSet> ReadAudienceSets(ByteView blob, Arena& arena);

// The reverse. A blob holds at most 255 items.
Buffer WriteEnvelope(List<Chunk> chunks);
Buffer WriteAudienceSets(List<MemberSet> sets);

}  // namespace wiretape::nebula
