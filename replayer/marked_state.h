// The reference state of a protocol that has only a codec.
#pragma once

#include <cstddef>
#include <memory>

#include "core/codec/codec.h"
#include "replayer/authority_state.h"

namespace wiretape {

// A spawn beyond this many live entities at one node is dropped, with a reason that says so.
constexpr size_t kMaxMarkedEntities = 1'000'000;

// Knows only which entities a node has been told of. It goes by the marks of the messages: a spawn
// or a transfer adds its subject, a removal ends what it names, and a join ends them all. `codec`
// must outlive it.
std::unique_ptr<AuthorityState> MakeMarkedState(const Codec& codec,
                                                size_t max_entities = kMaxMarkedEntities);

}  // namespace wiretape
