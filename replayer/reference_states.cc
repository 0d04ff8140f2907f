#include "replayer/reference_states.h"

#include <array>

#include "replayer/bedrock/state.h"
#include "replayer/beta/state.h"
#include "replayer/java/state.h"
#include "replayer/nebula/states.h"

namespace wiretape {
namespace {

template <auto kMake>
std::unique_ptr<AuthorityState> OnlyClient(const Endpoint& node) {
  return node.role == "client" ? kMake() : nullptr;
}

struct Registration {
  std::string_view protocol;
  std::unique_ptr<AuthorityState> (*make)(const Endpoint& node);
};

constexpr auto kRegistrations = std::to_array<Registration>({
    {"nebula", nebula::MakeState},
    {"bedrock", OnlyClient<bedrock::MakeClientState>},
    {"java", OnlyClient<java::MakeClientState>},
    {"beta", OnlyClient<beta::MakeClientState>},
});

}  // namespace

std::unique_ptr<AuthorityState> MakeReferenceState(std::string_view protocol,
                                                   const Endpoint& node) {
  for (const Registration& registration : kRegistrations) {
    if (registration.protocol == protocol) return registration.make(node);
  }
  return nullptr;
}

}  // namespace wiretape
