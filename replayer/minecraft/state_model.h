// The StateModel of any edition, given how to make its client.
#pragma once

#include <array>
#include <memory>

#include "replayer/minecraft/world.h"
#include "replayer/state_model.h"

namespace wiretape::minecraft {

// A testee that holds a metadata index which the server never sent has a wrong state.
inline constexpr auto kEntityKeys =
    std::to_array<ComparedKey>({{.name = "position", .tolerance = 1e-5},
                                {"vehicle"},
                                {.name = "metadata", .allows_extra_members = false}});

inline constexpr auto kMotion =
    std::to_array<std::string_view>({"position", "velocity", "yaw", "pitch", "head_yaw"});

// A server's entities are not on the wire, so only a client has a state.
template <auto kMakeClient>
std::unique_ptr<AuthorityState> MakeIfClient(const Endpoint& node) {
  if (node.role != kClientRole) return nullptr;
  return kMakeClient(WorldOptions());
}

// `kMakeClient` is an edition's MakeClientState.
template <auto kMakeClient>
inline constexpr StateModel kStateModelOf = {
    .make_state = MakeIfClient<kMakeClient>, .entity_keys = kEntityKeys, .motion = kMotion};

}  // namespace wiretape::minecraft
