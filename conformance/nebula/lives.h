// Which worker has held each entity at each epoch, as all links together show it.
//
// A "life" of an entity runs from its creation to its end, and one net id may have several. An id's
// "creator" is the worker whose index is in its top 16 bits.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "conformance/check/rule_memory.h"
#include "conformance/nebula/mesh.h"

namespace wiretape::nebula {

// How many entities that have not ended each rule remembers at least.
constexpr size_t kRememberedEntities = 50'000;

// We assume that it takes this long for an entity to end unseen, and for the next one with its id
// to be made and come into view. It is the time for which a worker keeps what it has just been
// handed.
constexpr int64_t kShortestRebirth = 500 * kMillisecond;

// The transfer that gave a worker an epoch.
struct Handover {
  uint16_t giver;
  uint32_t giver_restarts;
  Moment sent;
  bool captured_at_giver;
};

// The first evidence that a worker holds an entity at an epoch.
struct AuthorityClaim {
  uint32_t epoch;
  uint16_t worker;
  uint32_t worker_restarts;
  Moment first_seen;
  uint64_t last_record;  // Of the worker's own latest word, or else of the first evidence.
  std::optional<Handover> handover;
  bool announced = false;  // The worker has shown that it knows, and was not just sent a transfer.

  // Each is reported once for an epoch, and not for every message that follows.
  bool disputed = false;
  bool reported_sending_late = false;
};

// The latest despawn that one node was sent.
struct SentDespawn {
  uint64_t receiver;
  uint32_t epoch;
  uint64_t record;
};

// What is known about the present life of one entity.
struct Life {
  std::vector<AuthorityClaim> claims;  // Ascending by epoch.
  uint32_t forgotten_epoch = 0;        // The highest whose claim had to make room, or 0.

  // When its holder despawned it. A despawn may also mean only "out of view" or "ghost no longer
  // needed", so this is cleared if the holder goes on.
  std::optional<int64_t> ended_ns;

  std::vector<SentDespawn> despawns;
  uint64_t first_record = 0;
  int64_t last_seen_ns = 0;
  uint32_t creator_restarts = 0;  // When it began.
  IdSightings sightings;

  // There are signs of a second entity with this id, so the claims may be those of both.
  bool may_be_shared = false;
  int64_t second_entity_seen_ns = 0;  // The latest such sign.

  void NoteSecondEntity(int64_t now_ns) {
    may_be_shared = true;
    second_entity_seen_ns = now_ns;
  }

  // Null if no claim has that epoch.
  AuthorityClaim* At(uint32_t epoch) {
    // From the back, since nearly all traffic is of the newest epoch.
    const auto found =
        std::find_if(claims.rbegin(), claims.rend(),
                     [&](const AuthorityClaim& claim) { return claim.epoch == epoch; });
    return found != claims.rend() ? &*found : nullptr;
  }
};

// A message by which a worker says that it holds an entity at an epoch.
struct Evidence {
  EntityEpoch stated;
  uint16_t worker;
  Moment moment;
  bool is_spawn;  // Or a transfer. Only these can be the first that a node hears of a life.
};

// Keeps the lives, and decides where one ends and the next begins. The authority rules feed it.
class Lives {
 public:
  // Both must outlive it.
  Lives(const Mesh& mesh, Findings& findings);

  // The id's present life, begun afresh if a restart has ended it. It lasts until the next call.
  Life& Of(EntityId entity, uint64_t record);

  // The same, begun afresh also if the evidence is the start of a new life.
  Life& Of(const Evidence& evidence);

  // Null if the id has no life.
  Life* Find(EntityId entity) { return lives_.Find(entity); }

  // Returns the epoch's claim, which is another worker's if there is a conflict. It lasts until the
  // next call.
  AuthorityClaim& Claim(Life& life, EntityEpoch stated, uint16_t worker, Moment moment);

  // Call it once the evidence has been judged.
  void NoteSeen(Life& life, const Evidence& evidence) const {
    life.last_seen_ns = evidence.moment.time_ns;
    // A state may overtake the spawn of the next life, and then says nothing of this one.
    if (MayBeSucceeded(life, evidence.stated.net_id)) return;
    life.sightings.Add(mesh_.workers(), evidence.stated.net_id, mesh_.now_ns());
  }

  // Whether the evidence is what a second entity with the id would cause: it comes from a worker
  // that has not held this one, or after a silence in which this one may have ended unseen.
  bool LooksLikeAnotherEntity(const Life& life, const Evidence& evidence) const;

  // Whether the life has ended, and its creator may since have made the id again. A conflict is
  // then taken for a new life, and is not reported.
  bool MayBeSucceeded(const Life& life, EntityId entity) const;

  // Whether that worker's present process has had an epoch of this life.
  bool HasHeld(const Life& life, uint16_t worker) const;

  // Whether another worker has had the entity for so long that this one may have made a namesake.
  bool HasLeft(EntityId entity, uint16_t worker) const;

  // Whether the id may now mean another entity than it did at that record.
  bool MayBeYoungerThan(EntityId entity, uint64_t record);

  // Whether the entity is known to have ended, or was never published by a worker.
  bool IsOver(EntityId entity) const;

 private:
  bool DiedWithItsHolder(const Life& life) const;
  void ReviewSharing(Life& life, const Evidence& evidence) const;
  bool BeginsAnotherLife(const Life& life, const Evidence& evidence) const;
  bool ShowsASecondEntity(const Life& life, const Evidence& evidence) const;
  void Begin(Life& life, EntityId entity, uint64_t record) const;

  const Mesh& mesh_;
  Findings& findings_;
  RuleMemory<EntityId, Life> lives_;
};

}  // namespace wiretape::nebula
