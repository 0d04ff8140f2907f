// The rules that a built-in protocol shares with those that users' schemas define, each with what
// goes wrong in the game if it is broken. In a schema, a "worker" is any role with authority.
#pragma once

#include "conformance/check/findings.h"

namespace wiretape {

// The receiver does not expect it from that role, so what the sender meant to happen never does.
inline constexpr Rule kWrongDirection{"wire/wrong-direction", Severity::kError,
                                      "A message goes between roles that never exchange it."};

// The receiver cannot act on it. The sender may be newer than its Hello says.
inline constexpr Rule kUnknownMessage{"wire/unknown-message", Severity::kWarning,
                                      "A message has an id that its link's version lacks."};

// Receivers drop what is below the epoch that they hold, so the entity freezes for all who watch
// it.
inline constexpr Rule kBackwards{
    "epoch/backwards", Severity::kError,
    "Within one life of an entity, a worker's epoch falls on one link and delivery class."};

// Both simulate it, and no epoch says which is right. A gateway follows whichever spawn came last,
// so the entity jumps between two states, and what it does happens twice.
inline constexpr Rule kSplitBrain{"epoch/split-brain", Severity::kError,
                                  "Two workers hold an entity at the same epoch."};

// If the receivers differ, both take authority at one epoch. If they are the same, a worker other
// than the owner has acted as one, or the owner has lost track of its handover.
inline constexpr Rule kDuplicateTransfer{"epoch/duplicate-transfer", Severity::kError,
                                         "An entity is transferred twice at the same new epoch."};

// A receiver does not check who sent a transfer. It takes authority with a stale copy's state,
// while the true owner goes on simulating the entity.
inline constexpr Rule kTransferWithoutAuthority{
    "epoch/transfer-without-authority", Severity::kError,
    "A worker transfers an entity from an epoch that was another worker's."};

// If it is one entity, this is one of the errors above. If it is two, a node that still holds the
// old one drops the new one's messages, or mixes the two up.
inline constexpr Rule kPossibleReuse{
    "epoch/possible-reuse", Severity::kWarning,
    "Epochs conflict, but a restart, a despawn or a gap means that the id may have a new life."};

// The client ignores the packet, so the update is lost. Usually the spawn was never sent, and the
// player cannot see an entity that the server simulates.
inline constexpr Rule kUnknownEntity{"entity/unknown-id", Severity::kWarning,
                                     "A packet names an entity that is not live."};

// Two workers simulate it. Receivers drop the former holder's updates only once they have heard of
// the new epoch. It is a warning because a rise without a recorded transfer is legal.
inline constexpr Rule kFormerHolder{
    "authority/former-holder", Severity::kWarning,
    "A worker goes on publishing an entity more than 10 s after another has taken it."};

}  // namespace wiretape
