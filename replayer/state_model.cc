#include "replayer/state_model.h"

#include "replayer/marked_state.h"

namespace wiretape {

std::unique_ptr<AuthorityState> MakeReferenceState(const Protocol& protocol, const Endpoint& node) {
  if (protocol.states == nullptr) return MakeMarkedState(protocol.codec);
  if (const auto make = protocol.states->make_state_for) return make(protocol.codec, node);
  return protocol.states->make_state(node);
}

bool HasTestableState(const Protocol& protocol, std::string_view role) {
  if (protocol.states == nullptr) return false;
  return MakeReferenceState(protocol, {.role = std::string(role)}) != nullptr;
}

}  // namespace wiretape
