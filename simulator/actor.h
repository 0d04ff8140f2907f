// An entity on the simulated worker that has authority over it.
#pragma once

#include "core/nebula/blobs.h"
#include "simulator/world.h"

namespace wiretape::nebula {

struct Actor {
  Spawn spawn;  // Its views are empty; Body fills them from the members below.
  float yaw = 0;
  Buffer vars;
  std::vector<uint64_t> members;  // Of its custom audience.
  std::set<int> ghosts;
  uint64_t session_generation = 0;
  std::string session_gateway;
  std::optional<uint32_t> orphan_until;
  uint32_t settled_at = 0;  // It is not handed over before this tick.
  bool dormant = false;

  static Actor From(const Transfer& transfer, uint32_t tick);

  // The whole spawn body, with its bytes in `arena`.
  Spawn Body(Arena& arena) const;

  ByteView Chunks(Arena& arena) const;
  ByteView AudienceSets(Arena& arena) const;
  StateEntry Entry(uint16_t more_fields = 0) const;
};

}  // namespace wiretape::nebula
