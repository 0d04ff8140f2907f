// Everything about Java Edition that varies by version. Layouts are written as
// core/minecraft/shape.h describes. docs/architecture.md says how to add a version.
#pragma once

#include <array>

#include "core/java/codec.h"

namespace wiretape::java {

// Every table of ids has a column for each of these.
constexpr std::array kVersions = {47, 763, 769, 775};

using Ids = std::array<int, kVersions.size()>;
constexpr int kNo = -1;

struct PacketRow {
  Kind kind;
  std::string_view name;
  Ids ids;
};

// From the server, in play.
constexpr auto kPackets = std::to_array<PacketRow>({
    {Kind::kBundleDelimiter, "bundle_delimiter", {kNo, 0x00, 0x00, 0x00}},
    {Kind::kLogin, "login", {0x01, 0x28, 0x2c, 0x31}},
    {Kind::kRespawn, "respawn", {0x07, 0x41, 0x4c, 0x52}},
    {Kind::kSpawnEntity, "spawn_entity", {0x0e, 0x01, 0x01, 0x01}},
    {Kind::kSpawnEntityLiving, "spawn_entity_living", {0x0f, kNo, kNo, kNo}},
    {Kind::kNamedEntitySpawn, "named_entity_spawn", {0x0c, 0x03, kNo, kNo}},
    {Kind::kSpawnEntityPainting, "spawn_entity_painting", {0x10, kNo, kNo, kNo}},
    {Kind::kSpawnEntityExperienceOrb, "spawn_entity_experience_orb", {0x11, 0x02, 0x02, kNo}},
    {Kind::kSpawnEntityWeather, "spawn_entity_weather", {0x2c, kNo, kNo, kNo}},
    {Kind::kEntityDestroy, "entity_destroy", {0x13, 0x3e, 0x47, 0x4d}},
    {Kind::kEntityMetadata, "entity_metadata", {0x1c, 0x52, 0x5d, 0x63}},
    {Kind::kSetPassengers, "set_passengers", {kNo, 0x59, 0x65, 0x6b}},
    {Kind::kAttachEntity, "attach_entity", {0x1b, 0x53, 0x5e, 0x64}},
    {Kind::kEntityVelocity, "entity_velocity", {0x12, 0x54, 0x5f, 0x65}},
    {Kind::kEntity, "entity", {0x14, kNo, kNo, kNo}},
    {Kind::kRelEntityMove, "rel_entity_move", {0x15, 0x2b, 0x2f, 0x35}},
    {Kind::kEntityLook, "entity_look", {0x16, 0x2d, 0x32, 0x38}},
    {Kind::kEntityMoveLook, "entity_move_look", {0x17, 0x2c, 0x30, 0x36}},
    {Kind::kEntityTeleport, "entity_teleport", {0x18, 0x68, 0x77, 0x7d}},
    {Kind::kSyncEntityPosition, "sync_entity_position", {kNo, kNo, 0x20, 0x23}},
    {Kind::kMoveMinecart, "move_minecart", {kNo, kNo, 0x31, 0x37}},
    {Kind::kEntityHeadRotation, "entity_head_rotation", {0x19, 0x42, 0x4d, 0x53}},
    {Kind::kEntityStatus, "entity_status", {0x1a, 0x1c, 0x1f, 0x22}},
    {Kind::kCollect, "collect", {0x0d, 0x67, 0x76, 0x7c}},
});

struct NameRow {
  Kind kind;
  std::string_view name;
  Phase phase;
  bool from_client;
  Ids ids;
};

// Packets that are kept opaque, but that change the phase or hold credentials.
constexpr auto kNames = std::to_array<NameRow>({
    {Kind::kHandshake, "set_protocol", Phase::kHandshaking, true, {0, 0, 0, 0}},
    {Kind::kOther, "ping_start", Phase::kStatus, true, {0, 0, 0, 0}},
    {Kind::kOther, "server_info", Phase::kStatus, false, {0, 0, 0, 0}},
    {Kind::kOther, "ping", Phase::kStatus, true, {1, 1, 1, 1}},
    {Kind::kOther, "ping", Phase::kStatus, false, {1, 1, 1, 1}},
    {Kind::kOther, "login_start", Phase::kLogin, true, {0, 0, 0, 0}},
    {Kind::kOther, "encryption_begin", Phase::kLogin, true, {1, 1, 1, 1}},
    {Kind::kOther, "login_plugin_response", Phase::kLogin, true, {kNo, 2, 2, 2}},
    {Kind::kOther, "login_acknowledged", Phase::kLogin, true, {kNo, kNo, 3, 3}},
    {Kind::kCredential, "cookie_response", Phase::kLogin, true, {kNo, kNo, 4, 4}},
    {Kind::kOther, "disconnect", Phase::kLogin, false, {0, 0, 0, 0}},
    {Kind::kOther, "encryption_begin", Phase::kLogin, false, {1, 1, 1, 1}},
    {Kind::kOther, "success", Phase::kLogin, false, {2, 2, 2, 2}},
    {Kind::kOther, "compress", Phase::kLogin, false, {3, 3, 3, 3}},
    {Kind::kOther, "finish_configuration", Phase::kConfiguration, true, {kNo, kNo, 3, 3}},
    {Kind::kOther, "finish_configuration", Phase::kConfiguration, false, {kNo, kNo, 3, 3}},
    {Kind::kCredential, "cookie_response", Phase::kConfiguration, true, {kNo, kNo, 1, 1}},
    {Kind::kCredential, "store_cookie", Phase::kConfiguration, false, {kNo, kNo, 0x0a, 0x0a}},
    {Kind::kCompress, "set_compression", Phase::kPlay, false, {0x46, kNo, kNo, kNo}},
    {Kind::kReconfigure, "start_configuration", Phase::kPlay, false, {kNo, kNo, 0x70, 0x76}},
    {Kind::kReconfigure, "configuration_acknowledged", Phase::kPlay, true, {kNo, kNo, 0x0e, 0x10}},
    {Kind::kCredential, "store_cookie", Phase::kPlay, false, {kNo, kNo, 0x72, 0x78}},
    {Kind::kCredential, "cookie_response", Phase::kPlay, true, {kNo, kNo, 0x13, 0x15}},
    {Kind::kCredential, "chat_session_update", Phase::kPlay, true, {kNo, 0x06, 0x08, 0x0a}},
});

struct Definition {
  std::string_view name;
  VersionRange versions;
  std::string_view text;
};

constexpr auto kBodies = std::to_array<Definition>({
    {"bundle_delimiter", {763}, ""},
    {"login",
     {47, 47},
     "entity_id:id32, game_mode:u8, dimension:i8, difficulty:u8, max_players:u8, level_type:str, "
     "reduced_debug_info:bool"},
    {"login",
     {763, 763},
     "entity_id:id32, is_hardcore:bool, game_mode:u8, previous_game_mode:i8, world_names:[str], "
     "dimension_codec:nbt, world_type:str, world_name:str, hashed_seed:i64, max_players:varint, "
     "view_distance:varint, simulation_distance:varint, reduced_debug_info:bool, "
     "enable_respawn_screen:bool, is_debug:bool, is_flat:bool, death:global_pos?, "
     "portal_cooldown:varint"},
    {"login",
     {769},
     "entity_id:id32, is_hardcore:bool, world_names:[str], max_players:varint, "
     "view_distance:varint, simulation_distance:varint, reduced_debug_info:bool, "
     "enable_respawn_screen:bool, do_limited_crafting:bool, world_state:spawn_info, "
     "enforces_secure_chat:bool"},
    {"respawn", {47, 47}, "dimension:i32, difficulty:u8, gamemode:u8, level_type:str"},
    {"respawn",
     {763, 763},
     "dimension:str, world_name:str, hashed_seed:i64, gamemode:i8, previous_gamemode:u8, "
     "is_debug:bool, is_flat:bool, copy_metadata:u8, death:global_pos?, portal_cooldown:varint"},
    {"respawn", {769}, "world_state:spawn_info, copy_metadata:u8"},
    {"spawn_entity",
     {47, 47},
     "entity_id:id, type:i8, x:i32, y:i32, z:i32, pitch:i8, yaw:i8, object_data:i32, "
     "velocity:vec3i16 if object_data!=0"},
    {"spawn_entity",
     {763, 769},
     "entity_id:id, object_uuid:uuid, type:varint, x:f64, y:f64, z:f64, pitch:i8, yaw:i8, "
     "head_pitch:i8, object_data:varint, velocity:vec3i16"},
    {"spawn_entity",
     {775},
     "entity_id:id, object_uuid:uuid, type:varint, x:f64, y:f64, z:f64, velocity:lp_vec3, "
     "pitch:i8, yaw:i8, head_pitch:i8, object_data:varint"},
    {"spawn_entity_living",
     {47, 47},
     "entity_id:id, type:u8, x:i32, y:i32, z:i32, yaw:i8, pitch:i8, head_pitch:i8, "
     "velocity:vec3i16, metadata:meta"},
    {"named_entity_spawn",
     {47, 47},
     "entity_id:id, player_uuid:uuid, x:i32, y:i32, z:i32, yaw:i8, pitch:i8, current_item:i16, "
     "metadata:meta"},
    {"named_entity_spawn",
     {763, 763},
     "entity_id:id, player_uuid:uuid, x:f64, y:f64, z:f64, yaw:i8, pitch:i8"},
    {"spawn_entity_painting", {47, 47}, "entity_id:id, title:str, location:pos, direction:u8"},
    {"spawn_entity_experience_orb", {47, 47}, "entity_id:id, x:i32, y:i32, z:i32, count:i16"},
    {"spawn_entity_experience_orb", {763, 769}, "entity_id:id, x:f64, y:f64, z:f64, count:i16"},
    {"spawn_entity_weather", {47, 47}, "entity_id:id, type:i8, x:i32, y:i32, z:i32"},
    {"entity_destroy", {47}, "entity_ids:[id]"},
    {"entity_metadata", {47}, "entity_id:id, metadata:meta"},
    {"set_passengers", {763}, "entity_id:id, passengers:[id]"},
    {"attach_entity", {47, 47}, "entity_id:id32, vehicle_id:id32, leash:bool"},
    {"attach_entity", {763}, "entity_id:id32, vehicle_id:id32"},
    {"entity_velocity", {47, 769}, "entity_id:id, velocity:vec3i16"},
    {"entity_velocity", {775}, "entity_id:id, velocity:lp_vec3"},
    {"entity", {47, 47}, "entity_id:id"},
    {"rel_entity_move", {47, 47}, "entity_id:id, d_x:i8, d_y:i8, d_z:i8, on_ground:bool"},
    {"rel_entity_move", {763}, "entity_id:id, d_x:i16, d_y:i16, d_z:i16, on_ground:bool"},
    {"entity_look", {47}, "entity_id:id, yaw:i8, pitch:i8, on_ground:bool"},
    {"entity_move_look",
     {47, 47},
     "entity_id:id, d_x:i8, d_y:i8, d_z:i8, yaw:i8, pitch:i8, on_ground:bool"},
    {"entity_move_look",
     {763},
     "entity_id:id, d_x:i16, d_y:i16, d_z:i16, yaw:i8, pitch:i8, on_ground:bool"},
    {"entity_teleport",
     {47, 47},
     "entity_id:id, x:i32, y:i32, z:i32, yaw:i8, pitch:i8, on_ground:bool"},
    {"entity_teleport",
     {763, 763},
     "entity_id:id, x:f64, y:f64, z:f64, yaw:i8, pitch:i8, on_ground:bool"},
    {"entity_teleport",
     {769},
     "entity_id:id, x:f64, y:f64, z:f64, dx:f64, dy:f64, dz:f64, yaw:f32, pitch:f32, flags:u32, "
     "on_ground:bool"},
    {"sync_entity_position",
     {769},
     "entity_id:id, x:f64, y:f64, z:f64, dx:f64, dy:f64, dz:f64, yaw:f32, pitch:f32, "
     "on_ground:bool"},
    {"move_minecart",
     {769},
     "entity_id:id, steps:[{x:f64, y:f64, z:f64, vx:f64, vy:f64, vz:f64, yaw:i8, pitch:i8, "
     "weight:f32}]"},
    {"entity_head_rotation", {47}, "entity_id:id, head_yaw:i8"},
    {"entity_status", {47}, "entity_id:id32, entity_status:i8"},
    {"collect", {47, 47}, "collected_entity_id:id, collector_entity_id:id"},
    {"collect", {763}, "collected_entity_id:id, collector_entity_id:id, pickup_item_count:varint"},
});

// A type that is defined before its use costs nothing. One that is used first counts as nesting.
constexpr auto kTypes = std::to_array<Definition>({
    {"pos", {47, 47}, "pos_xyz"},
    {"pos", {763}, "pos_xzy"},
    {"nbt", {47, 763}, "named_nbt | 00"},
    {"nbt", {764}, "bare_nbt | 00"},
    {"text", {47, 764}, "str"},
    {"text", {765}, "bare_nbt"},
    {"vec3i16", {}, "(i16, i16, i16)"},
    {"global_pos", {763}, "{dimension_name:str, location:pos}"},
    {"spawn_info",
     {769},
     "{dimension:varint, name:str, hashed_seed:i64, gamemode:i8, previous_gamemode:u8, "
     "is_debug:bool, is_flat:bool, death:global_pos?, portal_cooldown:varint, sea_level:varint}"},
    {"meta", {47, 47}, "[{type:packed_tag(metadata), value:case(metadata)} until 7f]"},
    {"meta", {763}, "[{index:u8, type:tag(metadata), value:case(metadata)} until ff]"},
    {"particle", {763}, "{id:tag(particles), data:case(particles)}"},
    {"source",
     {763, 763},
     "{kind:str, block:pos if kind==minecraft:block, entity_id:varint if kind==minecraft:entity, "
     "eye_height:f32 if kind==minecraft:entity}"},
    {"source",
     {764},
     "{kind:varint, block:pos if kind==0, entity_id:varint if kind==1, eye_height:f32 if kind==1}"},
    {"id_set", {}, "{size:varint, tag:str if size==0, ids:[varint; size-1] if size!=0}"},
    {"profile",
     {},
     "{complete:bool, uuid:uuid if complete==1, name:str if complete==1, partial_name:str? if "
     "complete==0, partial_uuid:uuid? if complete==0, properties:[{name:str, value:str, "
     "signature:str?}]}"},
    {"effect_detail",
     {},
     "{amplifier:varint, duration:varint, ambient:bool, particles:bool, icon:bool, "
     "hidden:effect_detail?}"},
    {"patch",
     {766},
     "{added_count:varint, removed_count:varint, added:[{type:tag(components), "
     "value:case(components)}; added_count], removed:[varint; removed_count]}"},
    {"item", {47, 47}, "{id:i16, count:i8, damage:i16, nbt:nbt} | ffff"},
    {"item", {763, 765}, "{id:varint, count:i8, nbt:nbt}?"},
    {"item", {766}, "{count:varint, id:varint if count>0, patch:patch if count>0} | 00"},
});

// Defined after the tables that use it, since items nest through it.
constexpr auto kInnerItem = std::to_array<Definition>({
    {"inner_item", {763, 774}, "item"},
    {"inner_item", {775}, "{id:varint, count:varint, patch:patch}"},
});

struct TagRow {
  std::string_view name;
  Ids ids;
  std::string_view text;
};

constexpr auto kMetadata = std::to_array<TagRow>({
    {"byte", {0, kNo, kNo, kNo}, "i8"},
    {"short", {1, kNo, kNo, kNo}, "i16"},
    {"int", {2, kNo, kNo, kNo}, "i32"},
    {"float", {3, kNo, kNo, kNo}, "f32"},
    {"string", {4, kNo, kNo, kNo}, "str"},
    {"item_stack", {5, kNo, kNo, kNo}, "item"},
    {"block_pos", {6, kNo, kNo, kNo}, "(i32, i32, i32)"},
    {"rotations", {7, kNo, kNo, kNo}, "{pitch:f32, yaw:f32, roll:f32}"},
    {"byte", {kNo, 0, 0, 0}, "i8"},
    {"int", {kNo, 1, 1, 1}, "varint"},
    {"long", {kNo, 2, 2, 2}, "varlong"},
    {"float", {kNo, 3, 3, 3}, "f32"},
    {"string", {kNo, 4, 4, 4}, "str"},
    {"component", {kNo, 5, 5, 5}, "text"},
    {"optional_component", {kNo, 6, 6, 6}, "text?"},
    {"item_stack", {kNo, 7, 7, 7}, "item"},
    {"boolean", {kNo, 8, 8, 8}, "bool"},
    {"rotations", {kNo, 9, 9, 9}, "{pitch:f32, yaw:f32, roll:f32}"},
    {"block_pos", {kNo, 10, 10, 10}, "pos"},
    {"optional_block_pos", {kNo, 11, 11, 11}, "pos?"},
    {"direction", {kNo, 12, 12, 12}, "varint"},
    {"optional_uuid", {kNo, 13, 13, 13}, "uuid?"},
    {"block_state", {kNo, 14, 14, 14}, "varint"},
    {"optional_block_state", {kNo, 15, 15, 15}, "varint"},
    {"compound_tag", {kNo, 16, 16, kNo}, "nbt"},
    {"particle", {kNo, 17, 17, 16}, "particle"},
    {"particles", {kNo, kNo, 18, 17}, "[particle]"},
    {"villager_data",
     {kNo, 18, 19, 18},
     "{villager_type:varint, villager_profession:varint, level:varint}"},
    {"optional_unsigned_int", {kNo, 19, 20, 19}, "varint"},
    {"pose", {kNo, 20, 21, 20}, "varint"},
    {"cat_variant", {kNo, 21, 22, 21}, "varint"},
    {"cat_sound_variant", {kNo, kNo, kNo, 22}, "varint"},
    {"cow_variant", {kNo, kNo, kNo, 23}, "varint"},
    {"cow_sound_variant", {kNo, kNo, kNo, 24}, "varint"},
    {"wolf_variant",
     {kNo, kNo, 23, kNo},
     "{id:varint, inline:{wild:str, tame:str, angry:str, biomes:id_set} if id==0}"},
    {"wolf_variant", {kNo, kNo, kNo, 25}, "varint"},
    {"wolf_sound_variant", {kNo, kNo, kNo, 26}, "varint"},
    {"frog_variant", {kNo, 22, 24, 27}, "varint"},
    {"pig_variant", {kNo, kNo, kNo, 28}, "varint"},
    {"pig_sound_variant", {kNo, kNo, kNo, 29}, "varint"},
    {"chicken_variant", {kNo, kNo, kNo, 30}, "varint"},
    {"chicken_sound_variant", {kNo, kNo, kNo, 31}, "varint"},
    {"zombie_nautilus_variant", {kNo, kNo, kNo, 32}, "varint"},
    {"optional_global_pos", {kNo, 23, 25, 33}, "global_pos?"},
    {"painting_variant", {kNo, 24, kNo, kNo}, "varint"},
    {"painting_variant",
     {kNo, kNo, 26, 34},
     "{id:varint, inline:{width:varint, height:varint, asset:str, title:text?, author:text?} if "
     "id==0}"},
    {"sniffer_state", {kNo, 25, 27, 35}, "varint"},
    {"armadillo_state", {kNo, kNo, 28, 36}, "varint"},
    {"copper_golem_state", {kNo, kNo, kNo, 37}, "varint"},
    {"weathering_copper_golem_state", {kNo, kNo, kNo, 38}, "varint"},
    {"vector3", {kNo, 26, 29, 39}, "{x:f32, y:f32, z:f32}"},
    {"quaternion", {kNo, 27, 30, 40}, "{x:f32, y:f32, z:f32, w:f32}"},
    {"resolvable_profile",
     {kNo, kNo, kNo, 41},
     "{profile:profile, body:str?, cape:str?, elytra:str?, slim:bool?}"},
    {"humanoid_arm", {kNo, kNo, kNo, 42}, "varint"},
});

// The other particles, up to this count, have no data.
constexpr Ids kParticleCounts = {0, 95, 112, 117};
constexpr auto kParticles = std::to_array<TagRow>({
    {"block", {kNo, 2, 1, 1}, "varint"},
    {"block_marker", {kNo, 3, 2, 2}, "varint"},
    {"falling_dust", {kNo, 25, 28, 29}, "varint"},
    {"dust_pillar", {kNo, kNo, 107, 111}, "varint"},
    {"block_crumble", {kNo, kNo, 111, 115}, "varint"},
    {"dust", {kNo, 14, kNo, kNo}, "{r:f32, g:f32, b:f32, scale:f32}"},
    {"dust", {kNo, kNo, 13, 14}, "{color:i32, scale:f32}"},
    {"dust_color_transition",
     {kNo, 15, kNo, kNo},
     "{r:f32, g:f32, b:f32, scale:f32, r2:f32, g2:f32, b2:f32}"},
    {"dust_color_transition", {kNo, kNo, 14, 15}, "{from:i32, to:i32, scale:f32}"},
    {"entity_effect", {kNo, kNo, 20, 21}, "i32"},
    {"tinted_leaves", {kNo, kNo, kNo, 36}, "i32"},
    {"flash", {kNo, kNo, kNo, 42}, "i32"},
    {"dragon_breath", {kNo, kNo, kNo, 8}, "f32"},
    {"effect", {kNo, kNo, kNo, 16}, "{color:i32, power:f32}"},
    {"instant_effect", {kNo, kNo, kNo, 46}, "{color:i32, power:f32}"},
    {"sculk_charge", {kNo, 31, 36, 38}, "f32"},
    {"shriek", {kNo, 93, 101, 105}, "varint"},
    {"item", {kNo, 40, 45, 47}, "inner_item"},
    {"vibration", {kNo, 41, 46, 48}, "{source:source, ticks:varint}"},
    {"trail", {kNo, kNo, 47, 49}, "{x:f64, y:f64, z:f64, color:i32, duration:varint}"},
});

// Values carry no length, so a component that is not here makes the rest of its packet opaque.
constexpr auto kComponents = std::to_array<TagRow>({
    {"custom_data", {kNo, kNo, 0, 0}, "nbt"},
    {"max_stack_size", {kNo, kNo, 1, 1}, "varint"},
    {"max_damage", {kNo, kNo, 2, 2}, "varint"},
    {"damage", {kNo, kNo, 3, 3}, "varint"},
    {"unbreakable", {kNo, kNo, 4, kNo}, "bool"},
    {"unbreakable", {kNo, kNo, kNo, 4}, "-"},
    {"custom_name", {kNo, kNo, 5, 6}, "text"},
    {"item_name", {kNo, kNo, 6, 9}, "text"},
    {"item_model", {kNo, kNo, 7, 10}, "str"},
    {"lore", {kNo, kNo, 8, 11}, "[text]"},
    {"rarity", {kNo, kNo, 9, 12}, "varint"},
    {"enchantments", {kNo, kNo, 10, kNo}, "{list:[{id:varint, level:varint}], show:bool}"},
    {"enchantments", {kNo, kNo, kNo, 13}, "[{id:varint, level:varint}]"},
    {"repair_cost", {kNo, kNo, 17, 19}, "varint"},
    {"enchantment_glint_override", {kNo, kNo, 19, 21}, "bool"},
    {"map_id", {kNo, kNo, 36, 46}, "varint"},
    {"bundle_contents", {kNo, kNo, 40, 50}, "[inner_item]"},
    {"potion_contents",
     {kNo, kNo, 41, 51},
     "{potion:varint?, color:i32?, effects:[{id:varint, detail:effect_detail}], name:str?}"},
});

// The entity type of a player, where players spawn with spawn_entity.
constexpr Ids kPlayerTypes = {kNo, 122, 147, 155};

struct IndexRow {
  Lineage lineage;
  std::string_view name;
  Ids indices;
  std::array<std::string_view, kVersions.size()> types;  // Empty where it cannot be relied on.
};

constexpr auto kIndices = std::to_array<IndexRow>({
    {Lineage::kEntity, "flags", {0, 0, 0, 0}, {"byte", "byte", "byte", "byte"}},
    {Lineage::kEntity, "air", {1, 1, 1, 1}, {"short", "int", "int", "int"}},
    {Lineage::kEntity,
     "custom_name",
     {2, 2, 2, 2},
     {"", "optional_component", "optional_component", "optional_component"}},
    {Lineage::kEntity, "name_visible", {3, 3, 3, 3}, {"", "boolean", "boolean", "boolean"}},
    {Lineage::kEntity, "silent", {4, 4, 4, 4}, {"", "boolean", "boolean", "boolean"}},
    {Lineage::kEntity, "no_gravity", {kNo, 5, 5, 5}, {"", "boolean", "boolean", "boolean"}},
    {Lineage::kEntity, "pose", {kNo, 6, 6, 6}, {"", "pose", "pose", "pose"}},
    {Lineage::kEntity, "ticks_frozen", {kNo, 7, 7, 7}, {"", "int", "int", "int"}},
    {Lineage::kLiving, "hand_state", {kNo, 8, 8, 8}, {"", "byte", "byte", "byte"}},
    {Lineage::kLiving, "health", {6, 9, 9, 9}, {"float", "float", "float", "float"}},
    {Lineage::kLiving, "effect_colour", {7, 10, 10, 10}, {"int", "int", "particles", "particles"}},
    {Lineage::kLiving,
     "effect_is_ambient",
     {8, 11, 11, 11},
     {"byte", "boolean", "boolean", "boolean"}},
    {Lineage::kLiving, "arrows", {9, 12, 12, 12}, {"byte", "int", "int", "int"}},
    {Lineage::kLiving, "stingers", {kNo, 13, 13, 13}, {"", "int", "int", "int"}},
    {Lineage::kLiving,
     "bed_position",
     {kNo, 14, 14, 14},
     {"", "optional_block_pos", "optional_block_pos", "optional_block_pos"}},
    {Lineage::kPlayer, "extra_hearts", {17, 15, 15, 17}, {"float", "float", "float", "float"}},
    {Lineage::kPlayer, "score", {18, 16, 16, 18}, {"int", "int", "int", "int"}},
    {Lineage::kPlayer, "skin_parts", {10, 17, 17, 16}, {"byte", "byte", "byte", "byte"}},
    {Lineage::kPlayer, "main_hand", {kNo, 18, 18, 15}, {"", "byte", "byte", "humanoid_arm"}},
    {Lineage::kPlayer,
     "left_shoulder",
     {kNo, 19, 19, 19},
     {"", "compound_tag", "compound_tag", "optional_unsigned_int"}},
    {Lineage::kPlayer,
     "right_shoulder",
     {kNo, 20, 20, 20},
     {"", "compound_tag", "compound_tag", "optional_unsigned_int"}},
});

}  // namespace wiretape::java
