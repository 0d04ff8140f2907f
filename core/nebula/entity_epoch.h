// The entity and epoch that a message is about, whatever its struct.
#pragma once

#include "core/nebula/messages.h"

namespace wiretape::nebula {

struct Stamp {
  EntityId net_id = 0;
  uint32_t epoch = 0;
};

// The spawn body of a decoded spawn or transfer; else null.
inline const Spawn* SpawnIn(const Message& message) {
  if (IdOf(message) == Id::kAuthorityTransfer) return &message.As<Transfer>().entity;
  const bool spawn = IdOf(message) == Id::kEntitySpawn || IdOf(message) == Id::kGhostSpawn;
  return spawn ? &message.As<Spawn>() : nullptr;
}

inline bool IsStateBatch(Id id) { return id == Id::kWorldState || id == Id::kGhostState; }

inline bool IsRemoval(Id id) {
  return id == Id::kEntityDespawn || id == Id::kGhostDespawn || id == Id::kEntityForget;
}

// Nothing for a message that lacks an epoch, and for a state batch, whose entries each have one.
inline std::optional<Stamp> StampOf(const Message& message) {
  const auto stamp = [](const auto& body) { return Stamp{body.net_id, body.epoch}; };
  switch (IdOf(message)) {
    case Id::kEntitySpawn:
    case Id::kGhostSpawn:
      return stamp(message.As<Spawn>());
    case Id::kAuthorityTransfer:
      return Stamp{message.As<Transfer>().entity.net_id, message.As<Transfer>().new_epoch};
    case Id::kEntityDespawn:
    case Id::kGhostDespawn:
      return stamp(message.As<Despawn>());
    case Id::kEntityVars:
    case Id::kGhostVars:
      return stamp(message.As<Vars>());
    case Id::kEntityMaps:
    case Id::kGhostMaps:
      return stamp(message.As<Maps>());
    case Id::kEntityState:
    case Id::kGhostSyncState:
      return stamp(message.As<Sync>());
    case Id::kEntityRpc:
    case Id::kServerRpc:
      return stamp(message.As<Rpc>());
    case Id::kOwnerState:
      return stamp(message.As<OwnerState>());
    case Id::kSyncAudience:
      return stamp(message.As<Audience>());
    case Id::kEntityForget:
      return stamp(message.As<Forget>());
    case Id::kAuthorityRpc:
      return stamp(message.As<Call>());
    default:
      return std::nullopt;
  }
}

}  // namespace wiretape::nebula
