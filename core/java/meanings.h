// What Java's packets and fields mean to a comparison of two runs.
#pragma once

#include <array>

#include "core/codec/meaning.h"

namespace wiretape::java {

inline constexpr auto kMeanings = std::to_array<MeaningRow>({
    {"keep_alive", Meaning::kKeepAlive},
    {"ping", Meaning::kKeepAlive},
    {"pong", Meaning::kKeepAlive},
    {"ping_request", Meaning::kKeepAlive},
    {"ping_response", Meaning::kKeepAlive},
    {"update_time", Meaning::kKeepAlive},
    {"flying", Meaning::kKeepAlive},
    {"tick_end", Meaning::kKeepAlive},
    {"teleport_confirm", Meaning::kKeepAlive},
    {"chunk_batch_start", Meaning::kKeepAlive},
    {"chunk_batch_finished", Meaning::kKeepAlive},
    {"chunk_batch_received", Meaning::kKeepAlive},

    {"teleport_id", Meaning::kIncidental},
    {"timestamp", Meaning::kIncidental},
    {"salt", Meaning::kIncidental},
    {"player_info.data.ping", Meaning::kIncidental},
    {"player_info.data.latency", Meaning::kIncidental},
    {"encryption_begin.*", Meaning::kIncidental},
    {"transfer.port", Meaning::kIncidental},
    {"sound_effect.seed", Meaning::kIncidental},
    {"entity_sound_effect.seed", Meaning::kIncidental},
    {"named_sound_effect.seed", Meaning::kIncidental},
    {"state.unique_id", Meaning::kIncidental},

    // Every field of the type uuid is a label too. This one is text in older versions.
    {"success.uuid", Meaning::kLabel},
    {"message_id", Meaning::kLabel},

    {"spawn_entity.type", Meaning::kKind},
    {"spawn_entity_living.type", Meaning::kKind},
    {"state.type", Meaning::kKind},

    {"map_chunk.x", Meaning::kPlace},
    {"map_chunk.z", Meaning::kPlace},
    {"chunk_x", Meaning::kPlace},
    {"chunk_z", Meaning::kPlace},
    {"block_change.location", Meaning::kPlace},
    {"tile_entity_data.location", Meaning::kPlace},

    {"x", Meaning::kQuantity},
    {"y", Meaning::kQuantity},
    {"z", Meaning::kQuantity},
    {"d_x", Meaning::kQuantity},
    {"d_y", Meaning::kQuantity},
    {"d_z", Meaning::kQuantity},
    {"yaw", Meaning::kQuantity},
    {"pitch", Meaning::kQuantity},
    {"head_yaw", Meaning::kQuantity},
    {"head_pitch", Meaning::kQuantity},
    {"velocity", Meaning::kQuantity},

    // A projectile's data is its owner.
    {"spawn_entity.object_data", Meaning::kEntityOrNumber},
    {"damage_event.source_cause_id", Meaning::kEntityPlusOne},
    {"damage_event.source_direct_id", Meaning::kEntityPlusOne},
    {"state.vehicle", Meaning::kEntityOrZero},

    {"metadata", Meaning::kKeyedList, "index"},
    {"entity_update_attributes.properties", Meaning::kKeyedList, "key"},
    {"entity_destroy.entity_ids", Meaning::kSeparateItems},
});

}  // namespace wiretape::java
