// What Bedrock's packets and fields mean to a comparison of two runs.
#pragma once

#include <array>

#include "core/codec/meaning.h"

namespace wiretape::bedrock {

inline constexpr auto kMeanings = std::to_array<MeaningRow>({
    {"NetworkStackLatency", Meaning::kKeepAlive},
    {"TickSync", Meaning::kKeepAlive},
    {"SetTime", Meaning::kKeepAlive},
    {"ServerStats", Meaning::kKeepAlive},
    {"ServerboundDiagnostics", Meaning::kKeepAlive},

    {"tick", Meaning::kIncidental},
    {"Transfer.port", Meaning::kIncidental},
    // It is not laid out, and holds the world's tick.
    {"StartGame.rest", Meaning::kIncidental},

    {"AddActor.actor_type", Meaning::kKind},
    {"state.type", Meaning::kKind},

    {"LevelChunk.x", Meaning::kPlace, "chunk x"},
    {"LevelChunk.z", Meaning::kPlace, "chunk z"},
    {"UpdateBlock.position.x", Meaning::kPlace, "block x"},
    {"UpdateBlock.position.y", Meaning::kPlace, "block y"},
    {"UpdateBlock.position.z", Meaning::kPlace, "block z"},

    {"pitch", Meaning::kQuantity},
    {"yaw", Meaning::kQuantity},
    {"head_yaw", Meaning::kQuantity},

    {"MovePlayer.vehicle_runtime_id", Meaning::kEntityOrZero},
    {"state.vehicle", Meaning::kEntityOrZero},

    // The unique ids. The three keys are an owner, a target and the holder of a leash.
    {"unique_id", Meaning::kSecondId},
    {"vehicle_id", Meaning::kSecondId},
    {"rider_id", Meaning::kSecondId},
    {"boss_entity_id", Meaning::kSecondId},
    {"camera_entity_unique_id", Meaning::kSecondId},
    {"entity_unique_id", Meaning::kSecondId},
    {"player_unique_id", Meaning::kSecondId},
    {"target_player_unique_id", Meaning::kSecondId},
    {"villager_unique_id", Meaning::kSecondId},
    {"NpcDialogue.entity_id", Meaning::kSecondId},
    {"UpdateEquipment.entity_id", Meaning::kSecondId},
    {"data[5].value", Meaning::kSecondId},
    {"data[6].value", Meaning::kSecondId},
    {"data[37].value", Meaning::kSecondId},
    {"state.metadata[5]", Meaning::kSecondId},
    {"state.metadata[6]", Meaning::kSecondId},
    {"state.metadata[37]", Meaning::kSecondId},

    {"AddActor.data", Meaning::kKeyedList, "key"},
    {"AddItemActor.data", Meaning::kKeyedList, "key"},
    {"AddPlayer.data", Meaning::kKeyedList, "key"},
    {"SetActorData.data", Meaning::kKeyedList, "key"},
    {"state.metadata", Meaning::kKeyedList, "key"},
    {"attributes", Meaning::kKeyedList, "name"},
    {"properties.ints", Meaning::kKeyedList, "index"},
    {"properties.floats", Meaning::kKeyedList, "index"},
});

}  // namespace wiretape::bedrock
