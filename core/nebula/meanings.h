// What Nebula's messages and fields mean to a comparison of two runs.
#pragma once

#include <array>

#include "core/codec/meaning.h"

namespace wiretape::nebula {

inline constexpr auto kMeanings = std::to_array<MeaningRow>({
    {"Ping", Meaning::kKeepAlive},
    {"Pong", Meaning::kKeepAlive},
    {"Batch", Meaning::kKeepAlive},  // Only an empty one is not replaced by its parts.

    // Clocks, and what is drawn afresh for each process or session.
    {"tick", Meaning::kIncidental},
    {"server_tick", Meaning::kIncidental},
    {"state.last_tick", Meaning::kIncidental},
    {"last_input_tick", Meaning::kIncidental},
    {"input_lead", Meaning::kIncidental},
    {"dropped_from", Meaning::kIncidental},
    {"dropped_to", Meaning::kIncidental},
    {"FarEntities.entries.age", Meaning::kIncidental},
    {"session_reclaim_remaining", Meaning::kIncidental},
    {"Hello.incarnation", Meaning::kIncidental},
    {"Hello.token", Meaning::kIncidental},
    {"Hello.session", Meaning::kIncidental},
    {"Welcome.token", Meaning::kIncidental},
    {"Welcome.session_token", Meaning::kIncidental},

    // Players, sessions and calls.
    {"client_id", Meaning::kTopic},
    {"owner_client_id", Meaning::kLabel},
    {"driver_client_id", Meaning::kLabel},
    {"wait_client", Meaning::kLabel},
    {"members", Meaning::kLabel},
    {"observers", Meaning::kLabel},
    {"warm", Meaning::kLabel},
    {"identity", Meaning::kLabel},
    {"owner_identity", Meaning::kLabel},
    {"SpawnPlayer.generation", Meaning::kLabel},
    {"DespawnPlayer.generation", Meaning::kLabel},
    {"EndSession.generation", Meaning::kLabel},
    {"KickPlayer.generation", Meaning::kLabel},
    {"session_generation", Meaning::kLabel},
    {"call_id", Meaning::kTopic},
    {"request_id", Meaning::kLabel},

    {"prefab_id", Meaning::kKind},
    {"state.vehicle", Meaning::kEntityOrZero},
    {"state.container.id", Meaning::kEntityOrNumber},

    {"WorldState.entries", Meaning::kSeparateItems},
    {"GhostState.entries", Meaning::kSeparateItems},
    {"FarEntities.entries", Meaning::kSeparateItems},
    {"FarPoses.poses", Meaning::kSeparateItems},
    {"FarPoses.poses.slot", Meaning::kPlace, "slot"},
});

}  // namespace wiretape::nebula
