// One protocol's part in replay: its reference states, and what a testee must agree with them on.
#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "core/protocol/protocol_list.h"
#include "replayer/authority_state.h"

namespace wiretape {

// A member that a testee and the reference must agree on, in each item of a list in their reports.
struct ComparedKey {
  std::string_view name;
  double tolerance = 0;  // Above 0 for numbers that are computed, and so need only be close.
  // Whether a testee's object may hold more than the reference's.
  bool allows_extra_members = true;
};

// A list of objects that each have an "id".
struct ComparedList {
  std::string_view name;
  std::span<const ComparedKey> keys;
};

// A constant that a Protocol points to.
struct StateModel {
  // Null for a role that holds no replicated state.
  std::unique_ptr<AuthorityState> (*make_state)(const Endpoint& node);

  // What a testee must report of each entity as the reference does, where the reference has it.
  std::span<const ComparedKey> entity_keys;

  // Whether a testee must also drop just the messages about entities that the reference drops.
  bool compares_drops = false;

  // The members of an entity's report that change whenever it moves.
  std::span<const std::string_view> motion;

  // In place of `make_state`, for a model that serves many protocols.
  std::unique_ptr<AuthorityState> (*make_state_for)(const Codec& codec,
                                                    const Endpoint& node) = nullptr;
};

// The protocol's own state for the node, which is null if that role holds none. A protocol without
// a StateModel gets the state that follows from its marks.
std::unique_ptr<AuthorityState> MakeReferenceState(const Protocol& protocol, const Endpoint& node);

// Whether a testee can be certified for the state of this role. That needs a StateModel.
bool HasTestableState(const Protocol& protocol, std::string_view role);

}  // namespace wiretape
