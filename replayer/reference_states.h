// wiretape's own implementation of each role.
#pragma once

#include <memory>

#include "replayer/authority_state.h"

namespace wiretape {

// Null for a role that holds no replicated state.
std::unique_ptr<AuthorityState> MakeReferenceState(std::string_view protocol, const Endpoint& node);

}  // namespace wiretape
