// The reference states of Nebula's three roles. docs/nebula.md has their tables.
#pragma once

#include <array>
#include <memory>

#include "replayer/authority_state.h"
#include "replayer/state_model.h"

namespace wiretape::nebula {

// Each makes a node that holds nothing. A worker learns its own index from its name, if that is a
// number.
std::unique_ptr<AuthorityState> MakeWorker(const Endpoint& node);
std::unique_ptr<AuthorityState> MakeGateway();
std::unique_ptr<AuthorityState> MakeClient();

// By the node's role; null if it has none.
std::unique_ptr<AuthorityState> MakeState(const Endpoint& node);

// What a testee must report of each entity as the reference does.
inline constexpr auto kEntityKeys =
    std::to_array<ComparedKey>({{"epoch"},
                                {"owner_worker_index"},
                                {"authority"},
                                {.name = "position", .tolerance = 1e-5},
                                {"vars"}});

inline constexpr auto kMotion =
    std::to_array<std::string_view>({"last_tick", "position", "rotation", "scale", "velocity"});

// The part that the list of protocols points to.
inline constexpr StateModel kStateModel = {
    .make_state = MakeState, .entity_keys = kEntityKeys, .compares_drops = true, .motion = kMotion};

// A worker's sessions, which only the cases about them compare.
inline constexpr auto kSessionKeys = std::to_array<ComparedKey>({{"generation"}, {"orphan"}});
inline constexpr ComparedList kSessions = {"sessions", kSessionKeys};

// Likewise the far markers of a gateway or a client.
inline constexpr auto kMarkerKeys =
    std::to_array<ComparedKey>({{"epoch"}, {.name = "position", .tolerance = 1e-5}});
inline constexpr ComparedList kMarkers = {"markers", kMarkerKeys};

}  // namespace wiretape::nebula
