// What wiretape calls the things that minecraft-data describes. A name stays once it is released,
// so when the package renames something, add the new name here and map it to the old one.
'use strict';

/** @param {string} name */
function snakeCase(name) {
  return name
    .replace(/UUID/g, 'Uuid')
    .replace(/([a-z0-9])([A-Z])/g, '$1_$2')
    .toLowerCase();
}

/** @param {string} name */
function pascalCase(name) {
  return name.replace(/(?:^|_)([a-z0-9])/gi, (_, letter) => letter.toUpperCase());
}

/**
 * @typedef {object} Names
 * @property {(name: string) => string} message
 * @property {Record<string, string>} fields By "OWNER.FIELD", where the owner is our name for the
 *   message or type, and the field is in snake case.
 */

/** @type {Record<string, string>} */
const JAVA_MESSAGES = {
  destroy_entity: 'entity_destroy',
  resource_pack_send: 'add_resource_pack',
  scoreboard_team: 'teams',
  update_attributes: 'entity_update_attributes',
};

/** @type {Names} */
const java = {
  message: (name) => JAVA_MESSAGES[name] ?? name,
  fields: {
    'ArmorTrimMaterial.asset_name': 'asset_base',
    'SlotComponent.data': 'value',
    'SlotComponent.property': 'name',
    'client_command.payload': 'action_id',
    'craft_recipe_request.recipe': 'recipe_id',
    'declare_recipes.grid_height': 'height',
    'declare_recipes.grid_width': 'width',
    'declare_recipes.name': 'recipe_id',
    'entity_update_attributes.name': 'key',
    'multi_block_change.not_trust_edges': 'suppress_light_updates',
    'tab_complete.block': 'looked_at_block',
    'teams.formatting': 'color',
    'window_click.item': 'cursor_item',
    'world_particles.particle_data': 'velocity_offset',
    'world_particles.particles': 'amount',
  },
};

/** @type {Record<string, string>} */
const BEDROCK_MESSAGES = {
  clientbound_data_driven_ui_close_all_screens: 'ClientboundDataDrivenUiCloseScreen',
  debug_renderer: 'PrimitiveShapes',
  item_component: 'ItemRegistry',
  // The game says "actor" for an entity in these, as it does in the packets that spawn one.
  available_entity_identifiers: 'AvailableActorIdentifiers',
  block_entity_data: 'BlockActorData',
  entity_event: 'ActorEvent',
  entity_pick_request: 'ActorPickRequest',
  sync_entity_property: 'SyncActorProperty',
};

/** @type {Names} */
const bedrock = {
  message: (name) => BEDROCK_MESSAGES[name] ?? pascalCase(name),
  fields: {
    'Animate.boat_rowing_time': 'rowing_time',
    'BookEdit.inventory_slot': 'slot',
    'BossEvent.target_entity_id': 'boss_entity_id',
    'ClientboundDataStore.updates': 'entries',
    'CommandOutput.data': 'data_set',
    'CorrectPlayerMovePrediction.vehicle_rotation': 'rotation',
    'ShowStoreOffer.offer_uuid': 'offer_id',
  },
};

module.exports = { bedrock, java, pascalCase, snakeCase };
