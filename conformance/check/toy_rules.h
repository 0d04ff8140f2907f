// Rules for the protocol of core/testing/toy_protocol.h, for tests of the code that knows no
// protocol.
#pragma once

#include "conformance/check/rule_book.h"
#include "core/protocol/protocol_list.h"

namespace wiretape::toy {

// Both follow entities across all links, and say nothing more after a gap.

// It cites the Move.
inline constexpr Rule kNotSpawned{"entity/not-spawned", Severity::kError,
                                  "An entity moves that is not there."};
// It cites both Spawns.
inline constexpr Rule kSpawnedTwice{"entity/spawned-twice", Severity::kWarning,
                                    "An entity is spawned again."};

// With more entities than this, the rules forget them all and say so.
constexpr size_t kMaxEntities = 50;

// A list of "toy" alone, with these rules.
const ProtocolList& ProtocolsWithRules();

}  // namespace wiretape::toy
