#include "simulator/actor.h"

#include "core/base/text.h"

namespace wiretape::nebula {

Actor Actor::From(const Transfer& transfer, uint32_t tick) {
  constexpr uint32_t kCrossingTicks = 30;
  Actor actor{.spawn = transfer.entity,
              .vars = ToBuffer(transfer.entity.vars),
              .session_generation = transfer.session_generation,
              .session_gateway = std::string(transfer.session_gateway),
              .settled_at = tick + kCrossingTicks,
              .dormant = transfer.dormancy != 0};
  Arena arena;
  for (const MemberSet& set : ReadAudienceSets(transfer.entity.audience, arena)) {
    actor.members.assign(set.clients.begin(), set.clients.end());
  }
  for (const NullableString& id : transfer.ghost_workers)
    actor.ghosts.insert(ParseNumber<int>(id->substr(1)).value());
  if (transfer.session_orphan != kConnected) {
    actor.orphan_until =
        tick + static_cast<uint32_t>(transfer.session_reclaim_remaining * kTicksPerSecond);
  }
  Spawn& spawn = actor.spawn;
  spawn.epoch = transfer.new_epoch;
  spawn.vars = {};
  spawn.state = {};
  spawn.audience = {};
  spawn.owner_identity = {};
  spawn.owner_claims = {};
  return actor;
}

Spawn Actor::Body(Arena& arena) const {
  Spawn body = spawn;
  body.local_rotation = FromEulerDegrees({0, yaw, 0});
  body.vars = vars;
  body.state = Chunks(arena);
  body.audience = AudienceSets(arena);
  if (orphan_until) body.flags |= Spawn::kOwnerDisconnected;
  if (spawn.owner_client_id != 0) {
    body.owner_identity = AsText(arena.Copy(AsBytes(IdentityOf(spawn.owner_client_id))));
    arena.Append(body.owner_claims) = {"role", "player"};
  }
  return body;
}

ByteView Actor::Chunks(Arena& arena) const {
  // Each behaviour's number is also that of its audience.
  const auto chunk = [&](uint8_t behaviour, size_t size) {
    return Chunk{behaviour, static_cast<uint8_t>(1 | behaviour << 1), ByteView(vars).first(size)};
  };
  std::vector<Chunk> chunks = {chunk(kPublicBehaviour, 6)};
  if (spawn.owner_client_id != 0) chunks.push_back(chunk(kOwnerBehaviour, 8));
  if (spawn.audience_generation != 0) chunks.push_back(chunk(kCustomBehaviour, 4));
  return arena.Copy(WriteEnvelope(chunks));
}

ByteView Actor::AudienceSets(Arena& arena) const {
  if (spawn.audience_generation == 0) return {};
  std::vector<uint64_t> clients = members;
  std::vector<MemberSet> sets = {{kCustomBehaviour, clients}};
  return arena.Copy(WriteAudienceSets(sets));
}

StateEntry Actor::Entry(uint16_t more_fields) const {
  constexpr uint16_t kWalking = 0x0005 | 0x0010 | StateEntry::kVelocity;  // x, z and yaw.
  constexpr uint16_t kFlying = StateEntry::kPosition | StateEntry::kRotation |
                               StateEntry::kAsQuaternion | StateEntry::kPacked |
                               StateEntry::kVelocity;
  const bool flies = spawn.prefab_id % 4 == 0;
  return {.net_id = spawn.net_id,
          .epoch = spawn.epoch,
          .container = spawn.container,
          .fields = static_cast<uint16_t>((flies ? kFlying : kWalking) | more_fields),
          .ext = static_cast<uint8_t>(flies ? StateEntry::kSpins | StateEntry::kPackedFinely : 0),
          .local_position = spawn.local_position,
          .rotation_euler = {0, yaw, 0},
          .rotation_packed = flies ? PackRotation(FromEulerDegrees({0, yaw, 0})) : 0,
          .rotation_packed48 = flies ? PackRotation48(FromEulerDegrees({0, yaw, 0})) : 0,
          .velocity = spawn.velocity,
          .angular_velocity = {0, 0.5, 0}};
}

FarEntry Actor::Marker() const {
  const auto [x, y, z] = spawn.local_position;
  return {.net_id = spawn.net_id,
          .epoch = spawn.epoch,
          .prefab_id = spawn.prefab_id,
          .radius = 10 * kZoneWidth,
          .update_rate = 2,
          .owner_client_id = spawn.owner_client_id,
          .far_class = static_cast<uint8_t>(spawn.prefab_id / 3),
          .position = {x, y, z},
          .rotation_packed = PackRotation(FromEulerDegrees({0, yaw, 0})),
          .velocity = spawn.velocity};
}

}  // namespace wiretape::nebula
