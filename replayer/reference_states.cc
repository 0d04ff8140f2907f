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
  ComparedPart compared;
};

constexpr auto kNebulaKeys = std::to_array<std::string_view>(
    {"epoch", "owner_worker_index", "authority", "position", "vars"});
constexpr auto kMinecraftKeys =
    std::to_array<std::string_view>({"position", "vehicle", "metadata"});

constexpr auto kRegistrations = std::to_array<Registration>({
    {"nebula", nebula::MakeState, {kNebulaKeys, true}},
    {"bedrock", OnlyClient<bedrock::MakeClientState>, {kMinecraftKeys}},
    {"java", OnlyClient<java::MakeClientState>, {kMinecraftKeys}},
    {"beta", OnlyClient<beta::MakeClientState>, {kMinecraftKeys}},
});

}  // namespace

ComparedPart ComparedPartOf(std::string_view protocol) {
  return std::ranges::find(kRegistrations, protocol, &Registration::protocol)->compared;
}

std::unique_ptr<AuthorityState> MakeReferenceState(std::string_view protocol,
                                                   const Endpoint& node) {
  for (const Registration& registration : kRegistrations) {
    if (registration.protocol == protocol) return registration.make(node);
  }
  return nullptr;
}

}  // namespace wiretape
