// The reference states of Nebula's three roles. docs/nebula.md has their tables.
#pragma once

#include <memory>

#include "replayer/authority_state.h"

namespace wiretape::nebula {

std::unique_ptr<AuthorityState> MakeWorker(const Endpoint& node);
std::unique_ptr<AuthorityState> MakeGateway();
std::unique_ptr<AuthorityState> MakeClient();

// By the node's role; null if it has none.
std::unique_ptr<AuthorityState> MakeState(const Endpoint& node);

}  // namespace wiretape::nebula
