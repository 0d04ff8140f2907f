// The reference state of a protocol that a user's schema defines. docs/schemas.md says what it does
// with each message.
#pragma once

#include <array>
#include <cstddef>
#include <memory>

#include "core/base/bytes.h"
#include "replayer/state_model.h"

namespace wiretape::loaded {

// Of one node. What goes beyond either is dropped, with a reason that says so.
constexpr size_t kMaxHeldEntities = 200'000;
constexpr size_t kMaxFieldBytes = 64 * kMiB;

// Null for a role that the schema lacks. The codec must be a LoadedCodec, and outlive it.
std::unique_ptr<AuthorityState> MakeState(const Codec& codec, const Endpoint& node);

inline constexpr std::array kEntityKeys = {ComparedKey{"epoch"}, ComparedKey{"authority"}};

inline constexpr StateModel kStateModel = {
    .entity_keys = kEntityKeys, .compares_drops = true, .make_state_for = MakeState};

}  // namespace wiretape::loaded
