// An entity on the simulated worker that has authority over it.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/nebula/blobs.h"
#include "simulator/world.h"

namespace wiretape::nebula {

// It owns its bytes, since a message's views do not outlast the message.
struct Actor {
  Spawn spawn;    // Its views are empty; Body fills them from the members below.
  float yaw = 0;  // In degrees.
  Buffer vars;
  std::vector<uint64_t> members;    // The client ids of its custom audience.
  std::set<int> ghosts;             // The workers that have a ghost of it.
  uint64_t session_generation = 0;  // This and the next are set for a player's pawn.
  std::string session_gateway;
  std::optional<uint32_t> orphan_until;  // Its player has left, and it despawns at this tick.
  uint32_t settled_at = 0;               // It is not handed over before this tick.
  bool dormant = false;                  // It neither moves nor sends updates.

  // The entity as the worker that receives the transfer at this tick takes it on.
  static Actor From(const Transfer& transfer, uint32_t tick);

  // The whole spawn body, with its bytes in `arena`.
  Spawn Body(Arena& arena) const;

  // The envelope of its behaviours' state, with a chunk for each audience that it has.
  ByteView Chunks(Arena& arena) const;

  // The blob that lists its custom audience; empty if it has none.
  ByteView AudienceSets(Arena& arena) const;

  // Its pose, with these bits of StateEntry::fields set as well.
  StateEntry Entry(uint16_t more_fields = 0) const;

  // Whether it is seen from far away.
  bool is_large() const { return spawn.prefab_id % 3 == 0; }
  FarEntry Marker() const;
};

}  // namespace wiretape::nebula
