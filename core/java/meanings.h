// What Java's packets and fields mean to a comparison of two runs. A player_info may be a
// keep-alive too, which IsKeepAliveByContent in codec.cc decides.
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
    {"criterion_progress", Meaning::kPresence},
    {"state.unique_id", Meaning::kIncidental},

    // Every field of the type uuid is a label too. This one is text in older versions.
    {"success.uuid", Meaning::kLabel},
    {"message_id", Meaning::kLabel},
    {"player_info.data.uuid", Meaning::kTopic},

    {"spawn_entity.type", Meaning::kKind},
    {"spawn_entity_living.type", Meaning::kKind},
    {"state.type", Meaning::kKind},

    {"map_chunk.x", Meaning::kPlace, "chunk x"},
    {"map_chunk.z", Meaning::kPlace, "chunk z"},
    {"unload_chunk.chunk_x", Meaning::kPlace, "chunk x"},
    {"unload_chunk.chunk_z", Meaning::kPlace, "chunk z"},
    {"update_light.chunk_x", Meaning::kPlace, "chunk x"},
    {"update_light.chunk_z", Meaning::kPlace, "chunk z"},
    {"multi_block_change.chunk_x", Meaning::kPlace, "chunk x"},
    {"multi_block_change.chunk_z", Meaning::kPlace, "chunk z"},
    {"block_change.location", Meaning::kPlace, "block"},
    {"tile_entity_data.location", Meaning::kPlace, "block"},
    {"world_event.location", Meaning::kPlace, "block"},
    {"sound_effect.x", Meaning::kQuantity, "effect x"},
    {"sound_effect.y", Meaning::kQuantity, "effect y"},
    {"sound_effect.z", Meaning::kQuantity, "effect z"},
    {"named_sound_effect.x", Meaning::kQuantity, "effect x"},
    {"named_sound_effect.y", Meaning::kQuantity, "effect y"},
    {"named_sound_effect.z", Meaning::kQuantity, "effect z"},
    {"world_particles.x", Meaning::kQuantity, "effect x"},
    {"world_particles.y", Meaning::kQuantity, "effect y"},
    {"world_particles.z", Meaning::kQuantity, "effect z"},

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
    {"player_info.data", Meaning::kSeparateItems},
    {"player_remove.players", Meaning::kSeparateItems},
});

}  // namespace wiretape::java
