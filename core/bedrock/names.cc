#include "core/bedrock/names.h"

#include <vector>

#include "core/base/text.h"

namespace wiretape::bedrock {
namespace {

constexpr std::string_view kKeys =
    "flags health variant color_index name owner target air_supply effect_color effect_ambience "
    "jump_duration hurt hurt_dir row_time_left row_time_right value display_tile_runtime_id "
    "display_offset custom_display swell old_swell swell_dir charge_amount "
    "deprecated_carry_block_runtime_id client_event using_item player_flags player_index "
    "bed_position x_power y_power z_power aux_power fishx fishz fishangle aux_value_data "
    "leash_holder scale has_npc npc_data actions air_supply_max mark_variant container_type "
    "container_size container_strength_modifier block_target invulnerable_ticks target_a target_b "
    "target_c aerial_attack width height fuse_time seat_offset seat_lock_passenger_rotation "
    "seat_lock_passenger_rotation_degrees seat_rotation_offset seat_rotation_offset_degrees radius "
    "waiting particle peek_id attach_face attached attach_pos trade_target career "
    "has_command_block command_name last_command_output track_command_output "
    "controlling_seat_index strength strength_max spell_casting_color lifetime_ticks pose_index "
    "tick_offset nametag_always_show color_2_index name_author score balloon_anchor puffed_state "
    "bubble_time agent sitting_amount sitting_amount_previous eating_counter flags_2 laying_amount "
    "laying_amount_previous duration spawn_time_deprecated change_rate change_on_pickup "
    "pickup_count interact_text trade_tier max_trade_tier trade_experience skin_id spawning_frames "
    "command_block_tick_delay command_block_execute_on_first_tick ambient_sound_interval "
    "ambient_sound_interval_range ambient_sound_event_name fall_damage_multiplier name_raw_text "
    "can_ride_target low_tier_cured_trade_discount high_tier_cured_trade_discount "
    "nearby_cured_trade_discount nearby_cured_discount_time_stamp hitbox is_buoyant "
    "freezing_effect_strength buoyancy_data goat_horn_count base_runtime_id "
    "movement_sound_distance_offset heartbeat_interval_ticks heartbeat_sound_event "
    "player_last_death_pos player_last_death_dimension player_has_died collision_box "
    "visible_mob_effects filtered_name enter_bed_position seat_third_person_camera_radius "
    "seat_camera_relax_distance_smoothing aim_assist_priority_preset_id "
    "aim_assist_priority_category_id aim_assist_priority_actor_id reserved "
    "nameplate_render_distance_max";

constexpr std::string_view kFlags =
    "onfire sneaking riding sprinting usingitem invisible tempted inlove saddled powered ignited "
    "baby converting critical can_show_name always_show_name noai silent wallclimbing canclimb "
    "canswim canfly canwalk resting sitting angry interested charged tamed orphaned leashed "
    "sheared gliding elder moving breathing chested stackable show_bottom standing shaking idling "
    "casting charging wasd_controlled can_power_jump can_dash lingering has_collision has_gravity "
    "fire_immune dancing enchanted returntrident container_is_private is_transforming "
    "damagenearbymobs swimming bribed is_pregnant laying_egg passenger_can_pick transition_sitting "
    "eating laying_down sneezing trusting rolling scared in_scaffolding over_scaffolding "
    "descend_through_block blocking transition_blocking blocked_using_shield "
    "blocked_using_damaged_shield sleeping wants_to_wake trade_interest door_breaker "
    "breaking_obstruction door_opener is_illager_captain stunned roaring delayed_attack "
    "is_avoiding_mobs is_avoiding_block facing_target_to_range_attack hidden_when_invisible "
    "is_in_ui stalking emoting celebrating admiring celebrating_special out_of_control ram_attack "
    "playing_dead in_ascendable_block over_descendable_block croaking eat_mob jump_goal_jump "
    "emerging sniffing digging sonic_boom has_dash_cooldown push_towards_closest_space "
    "deprecated_1 deprecated_2 deprecated_3 searching crawling timer_flag_1 timer_flag_2 "
    "timer_flag_3 body_rotation_blocked renders_when_invisible rotation_axis_aligned collidable "
    "wasd_free_camera_controlled does_server_auth_only_dismount body_rotation_always_follows_head "
    "can_use_vertical_movement_action rotation_locked_to_vehicle uses_legacy_friction "
    "uses_uniform_air_drag nameplate_depth_tested not_pickable_from_inside";

}  // namespace

std::string_view KeyName(uint32_t key) {
  static const std::vector<std::string_view> kNames = Split(kKeys, ' ');
  return key < kNames.size() ? kNames[key] : "";
}

std::span<const std::string_view> FlagNames() {
  static const std::vector<std::string_view> kNames = Split(kFlags, ' ');
  return kNames;
}

}  // namespace wiretape::bedrock
