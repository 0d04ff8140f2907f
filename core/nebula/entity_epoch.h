// The entity and epoch that a message is about, whatever its struct.
#pragma once

#include <cstdint>
#include <optional>

#include "core/nebula/messages.h"

namespace wiretape::nebula {

// The epoch of a new entity. Each handover adds one.
constexpr uint32_t kFirstEpoch = 1;

// An epoch counts an entity's changes of authority. It starts at 1, and each handover adds 1. A
// receiver drops a message whose epoch is below the one that it holds.
struct EntityEpoch {
  EntityId net_id = 0;
  uint32_t epoch = 0;
};

// The spawn body of a decoded spawn or transfer; else null.
inline const Spawn* SpawnIn(const Message& message) {
  if (IdOf(message) == Id::kAuthorityTransfer) return &message.As<Transfer>().entity;
  const bool spawn = IdOf(message) == Id::kEntitySpawn || IdOf(message) == Id::kGhostSpawn;
  return spawn ? &message.As<Spawn>() : nullptr;
}

// Whether the message's struct is a StateBatch.
inline bool IsStateBatch(Id id) { return id == Id::kWorldState || id == Id::kGhostState; }

// Whether the message makes its receiver drop an entity.
inline bool IsRemoval(Id id) {
  return id == Id::kEntityDespawn || id == Id::kGhostDespawn || id == Id::kEntityForget;
}

// The message must be decoded. Of a transfer it gives the new epoch. It gives nothing for a message
// that lacks an epoch, and for a state batch, whose entries each have one.
inline std::optional<EntityEpoch> EntityEpochOf(const Message& message) {
  const auto about = [](const auto& body) { return EntityEpoch{body.net_id, body.epoch}; };
  switch (IdOf(message)) {
    case Id::kEntitySpawn:
    case Id::kGhostSpawn:
      return about(message.As<Spawn>());
    case Id::kAuthorityTransfer:
      return EntityEpoch{message.As<Transfer>().entity.net_id, message.As<Transfer>().new_epoch};
    case Id::kEntityDespawn:
    case Id::kGhostDespawn:
      return about(message.As<Despawn>());
    case Id::kEntityVars:
    case Id::kGhostVars:
      return about(message.As<Vars>());
    case Id::kEntityMaps:
    case Id::kGhostMaps:
      return about(message.As<Maps>());
    case Id::kEntityState:
    case Id::kGhostSyncState:
      return about(message.As<Sync>());
    case Id::kEntityRpc:
    case Id::kServerRpc:
      return about(message.As<Rpc>());
    case Id::kOwnerState:
      return about(message.As<OwnerState>());
    case Id::kSyncAudience:
      return about(message.As<Audience>());
    case Id::kEntityForget:
      return about(message.As<Forget>());
    case Id::kAuthorityRpc:
      return about(message.As<Call>());
    default:
      return std::nullopt;
  }
}

}  // namespace wiretape::nebula
