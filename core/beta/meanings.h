// What Beta's packets and fields mean to a comparison of two runs.
#pragma once

#include <array>

#include "core/codec/meaning.h"

namespace wiretape::beta {

inline constexpr auto kMeanings = std::to_array<MeaningRow>({
    {"keep_alive", Meaning::kKeepAlive},
    {"time", Meaning::kKeepAlive},
    {"player_ground", Meaning::kKeepAlive},

    {"handshake.server_id", Meaning::kIncidental},
    {"state.unique_id", Meaning::kIncidental},

    {"spawn_mob.type", Meaning::kKind},
    {"spawn_object.type", Meaning::kKind},
    {"state.type", Meaning::kKind},

    {"pre_chunk.chunk_x", Meaning::kPlace, "chunk x"},
    {"pre_chunk.chunk_z", Meaning::kPlace, "chunk z"},
    {"multi_block_change.chunk_x", Meaning::kPlace, "chunk x"},
    {"multi_block_change.chunk_z", Meaning::kPlace, "chunk z"},
    {"map_chunk.x", Meaning::kPlace, "column x"},
    {"map_chunk.z", Meaning::kPlace, "column z"},
    {"block_change.x", Meaning::kPlace, "block x"},
    {"block_change.y", Meaning::kPlace, "block y"},
    {"block_change.z", Meaning::kPlace, "block z"},

    {"x", Meaning::kQuantity},
    {"y", Meaning::kQuantity},
    {"z", Meaning::kQuantity},
    {"dx", Meaning::kQuantity},
    {"dy", Meaning::kQuantity},
    {"dz", Meaning::kQuantity},
    {"vx", Meaning::kQuantity},
    {"vy", Meaning::kQuantity},
    {"vz", Meaning::kQuantity},
    {"yaw", Meaning::kQuantity},
    {"pitch", Meaning::kQuantity},
    {"velocity", Meaning::kQuantity},

    {"spawn_object.owner_id", Meaning::kEntityOrZero},
    {"state.vehicle", Meaning::kEntityOrZero},

    {"metadata", Meaning::kKeyedList, "index"},
});

}  // namespace wiretape::beta
