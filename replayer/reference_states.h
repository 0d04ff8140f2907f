// wiretape's own implementation of each role.
#pragma once

#include <memory>

#include "replayer/authority_state.h"

namespace wiretape {

// What a testee must get as the reference does.
struct ComparedPart {
  std::span<const std::string_view> keys;  // Of each entity, where the reference has them.
  bool drops = false;                      // Whether it dropped a message about an entity.
};

ComparedPart ComparedPartOf(std::string_view protocol);

// Null for a role that holds no replicated state.
std::unique_ptr<AuthorityState> MakeReferenceState(std::string_view protocol, const Endpoint& node);

}  // namespace wiretape
