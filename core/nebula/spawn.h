// The body of EntitySpawn and GhostSpawn, which AuthorityTransfer also embeds.
#pragma once

#include <cstdint>
#include <string_view>

#include "core/base/arena.h"
#include "core/base/bytes.h"
#include "core/nebula/protocol.h"
#include "core/nebula/token_claims.h"

namespace wiretape::nebula {

// All that a receiver needs to create an entity. For one that it knows already, it is an update.
struct Spawn {
  static constexpr uint8_t kOwnerDisconnected = 4;  // In `flags`.

  EntityId net_id = 0;           // The creator's worker index over a counter. A handover keeps it.
  uint16_t prefab_id = 0;        // What to instantiate; 0xffff for nothing.
  uint64_t owner_client_id = 0;  // The player that it belongs to; 0 for none.
  Container container;           // The frame of the position and the rotation.
  uint32_t epoch = 0;            // 1 for a new entity, and 1 more with each handover.
  uint16_t owner_worker_index = 0;  // The worker that has authority over it.
  Vec3 local_position{};
  Quaternion local_rotation{};
  Vec3 local_scale{};
  Vec3 velocity{};
  uint8_t flags = 0;      // 1: its owner is a bot. 2: the server drives it. 4: see above.
  uint32_t scene_id = 0;  // Not 0: attach to this scene object instead of making a new one.
  ByteView vars;          // Its replicated variables, in the game's own format.
  ByteView state;         // The state of its behaviours, for ReadEnvelope.
  std::string_view owner_identity;  // The owner's lasting id, as in Welcome.
  float relevance_radius = 0;       // How far away it matters, in metres; 0 for the mesh's default.
  uint8_t interest_flags = 0;       // Bit 0: always relevant. Bits 1 and 2: its priority.
  uint8_t interest_group = 0;
  uint16_t view_seq = 0;             // Counts entries into a client's view; 0 in an update.
  uint32_t cohesion_group = 0;       // Entities of one group change workers together; 0 for none.
  float cost_weight = -1;            // Negative: the receiver keeps its own.
  uint32_t audience_generation = 0;  // Rises whenever `audience` changes.
  ByteView audience;                 // Who may see its restricted behaviours, for ReadAudienceSets.
  ByteView maps;                     // Its replicated maps, in full.
  List<TokenClaim> owner_claims;     // From the owner's sign-in token. Only between workers.
  uint64_t driver_client_id = 0;     // The player who steers it, if it has no owner; else 0.
};

// The spawn without what a gateway must keep from clients.
inline Spawn ForClient(Spawn spawn) {
  spawn.audience_generation = 0;
  spawn.audience = {};
  spawn.owner_claims = {};
  return spawn;
}

// A standalone spawn stops after its last section with content. An embedded one has them all.
enum class SpawnForm { kStandalone, kEmbedded };

template <typename Io>
void Describe(Io& io, Spawn& m, SpawnForm form = SpawnForm::kStandalone) {
  io.Field("net_id", kNetId, m.net_id);
  io.Field("prefab_id", kU16, m.prefab_id);
  io.Field("owner_client_id", kU64, m.owner_client_id);
  io.Field("container", kContainer, m.container);
  io.Field("epoch", kU32, m.epoch);
  io.Field("owner_worker_index", kU16, m.owner_worker_index);
  io.Field("local_position", kVec3, m.local_position);
  io.Field("local_rotation", kQuaternion, m.local_rotation);
  io.Field("local_scale", kVec3, m.local_scale);
  io.Field("velocity", kVec3, m.velocity);
  io.Field("flags", kU8, m.flags);
  io.Field("scene_id", kU32, m.scene_id);
  io.Field("vars", kBlob, m.vars);
  io.Field("state", kBlob, m.state);
  io.Field("owner_identity", kString, m.owner_identity);
  io.Field("relevance_radius", kF16, m.relevance_radius);
  io.Field("interest_flags", kU8, m.interest_flags);
  io.Field("interest_group", kU8, m.interest_group);
  io.Field("view_seq", kU16, m.view_seq);
  io.Lenient([&] { io.Field("cohesion_group", kU32, m.cohesion_group); });
  io.Lenient([&] { io.Field("cost_weight", kF16, m.cost_weight); });

  const auto section = [&](int since, size_t least, auto describe) {
    if (!io.Since(since)) return;
    if (form == SpawnForm::kEmbedded) {
      describe();
    } else {
      io.Section(least, describe);
    }
  };
  section(kWithAudiences, 1, [&] {
    io.Field("audience_generation", kU32, m.audience_generation);
    io.Field("audience", NullIfEmpty{kBlob}, m.audience);
    return m.audience_generation != 0 || !m.audience.empty();
  });
  section(kWithMaps, 1, [&] {
    io.Field("maps", NullIfEmpty{kBlob32}, m.maps);
    return !m.maps.empty();
  });
  section(kWithClaims, 1, [&] {
    io.Field("owner_claims", NullIfEmpty{kTokenClaims}, m.owner_claims);
    return !m.owner_claims.empty();
  });
  section(kWithDrivers, sizeof m.driver_client_id, [&] {
    io.Field("driver_client_id", kU64, m.driver_client_id);
    return m.driver_client_id != 0;
  });
}

}  // namespace wiretape::nebula
