#include "replayer/reference_states.h"

#include <array>

#include "replayer/nebula/states.h"

namespace wiretape {
namespace {

struct Registration {
  std::string_view protocol;
  std::unique_ptr<AuthorityState> (*make)(const Endpoint& node);
};

constexpr auto kRegistrations = std::to_array<Registration>({
    {"nebula", nebula::MakeState},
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
