// What minecraft-protocol and bedrock-protocol get wrong. Every difference from wiretape must be
// one of these, and every one of these must be seen.
//
//   what          What the library does wrong.
//   since, until  The first and the last version, if not all.
//   messages      wiretape's names, if not all.
//   fields        How the path of a field ends; wiretape_values.js says how paths are made.
//   when          Which values of that field.
//   types         The library's types for the value.
//   misreads      Recognises the library's wrong value, after which the comparison goes on.
//
// A defect without `misreads` is one of layout. The library loses its place at that field, so the
// comparison ends at the first difference from there on.
'use strict';

const signs = require('./defect_signs');

const BOTH = [
  {
    what: 'It reorders the numeric names in an NBT compound, and merges equal ones.',
    fields: ['compound', 'list.items', 'items.items'],
    when: signs.hasAwkwardNames,
  },
];

const JAVA = [
  {
    what: 'It reads a varlong into 32 bits.',
    types: ['varlong'],
    misreads: signs.foldedTo32Bits,
  },
  {
    what: "It reads NBT's modified UTF-8 as UTF-8, which spoils an emoji or U+0000.",
    types: ['nbt string'],
    misreads: signs.withModifiedUtf8Replaced,
  },
  {
    what: "It reads a structure block's seed as a varint, and it is a varlong.",
    since: 759,
    fields: ['update_structure_block.seed'],
    misreads: signs.foldedTo32Bits,
  },
  {
    what: 'It reads the bits that say what a respawn keeps as a bool.',
    since: 761,
    until: 765,
    fields: ['respawn.copy_metadata'],
    misreads: signs.asBool,
  },
  {
    what: 'It reads a string for the part of an entity to face, which is a varint.',
    until: 764,
    fields: ['face_player.entity_feet_eyes'],
    when: signs.isPresent,
  },
  {
    what: 'It reads a name after the lone 0 that stands for no NBT.',
    until: 763,
    fields: [
      'entity_effect.factor_codec.value',
      'login.dimension_codec',
      'map_chunk.block_entities',
      'map_chunk.heightmaps',
      'metadata.compound_tag',
      'update_entity_nbt.tag',
    ],
    when: signs.isAbsent,
  },
  {
    what: "It reads a name after the lone 0 that stands for no NBT in a world's dimension.",
    since: 751,
    until: 758,
    fields: ['login.dimension', 'respawn.dimension'],
    when: signs.isAbsent,
  },
  {
    what: 'It reads a holder for the sound of an explosion, which is always a name and a range.',
    since: 765,
    until: 765,
    fields: ['explosion.sound'],
  },
  {
    what: "It reads an explosion's knockback as floats, and it is doubles.",
    since: 768,
    until: 768,
    fields: ['explosion.player_knockback.x'],
  },
  {
    what: "It reads all of a minecart's step as floats, and it has doubles and one-byte angles.",
    since: 768,
    fields: ['move_minecart.steps.x'],
  },
  {
    what: 'It has the ids of these two messages the wrong way round.',
    since: 770,
    until: 770,
    messages: ['spectate', 'test_instance_block_action'],
  },
  {
    what: "It takes the length of a custom click's NBT for a bool, which fails from 128 bytes on.",
    since: 771,
    fields: ['custom_click_action.nbt'],
  },

  // Particles

  {
    what: 'It reads varints where a vibration that travels to an entity has a float.',
    since: 759,
    until: 764,
    fields: ['source.eye_height'],
    when: signs.isPresent,
  },
  {
    what: 'It reads a string for the kind of what a vibration travels to, which is a varint.',
    since: 765,
    until: 765,
    fields: ['world_particles.data.source.kind'],
  },
  {
    what: 'It reads no data for a particle in an explosion or in metadata.',
    since: 765,
    until: 765,
    fields: ['large_explosion_particle', 'small_explosion_particle', 'metadata.particle'],
    when: signs.isParticleWithDataAt765,
  },
  {
    what: "It reads a colour transition's scale between the two colours, and it comes after them.",
    since: 766,
    until: 767,
    fields: ['data.r2'],
    misreads: signs.underAnotherName,
  },

  // Metadata

  {
    what: 'It lacks the four metadata types that 759 added.',
    since: 759,
    until: 760,
    fields: [
      'metadata.cat_variant',
      'metadata.frog_variant',
      'metadata.optional_global_pos',
      'metadata.painting_variant',
    ],
  },
  {
    what: 'It reads the dimension of a global position, and not the position.',
    since: 761,
    until: 772,
    fields: ['optional_global_pos.location'],
  },
  {
    what: "It reads an inline painting's size as four-byte integers, and they are varints.",
    since: 767,
    fields: ['painting_variant.inline.width', 'painting/variant.inline.width'],
  },

  // Items and their components

  {
    what: 'It reads an item after a negative count, which means that there is none.',
    since: 766,
    when: signs.isItemWithNegativeCount,
  },
  {
    what: 'It reads an item that food turns into, which came only with 767.',
    since: 766,
    until: 766,
    fields: ['food.effects'],
  },
  {
    what: 'It lacks the bool before the item that food turns into.',
    since: 767,
    until: 767,
    fields: ['food.using_converts_to'],
    when: signs.isPresent,
  },
  {
    what: "It reads only the id of a food's effect, and not its strength, duration or flags.",
    since: 766,
    until: 767,
    fields: ['food.effects.detail'],
  },
  {
    what: "It reads a potion's name, which came only with 768.",
    since: 766,
    until: 767,
    fields: ['potion_contents.name'],
  },
  {
    what: 'It reads four lists for custom model data, which is one varint until 769.',
    since: 768,
    until: 768,
    fields: ['custom_model_data'],
  },
  {
    what: 'It reads a holder for these, and they are plain varints.',
    since: 775,
    fields: ['chicken/sound_variant', 'chicken/variant', 'damage_type', 'zombie_nautilus/variant'],
  },
  {
    what: "It lacks the bool before a block predicate's NBT.",
    since: 766,
    fields: ['predicates.nbt'],
    when: signs.isPresent,
  },
  {
    what: "It lacks the bool before a written page's filtered text.",
    since: 766,
    fields: ['written_book_content.pages.filtered_content'],
    when: signs.isPresent,
  },
  {
    what: 'It lacks the model index of an inline trim material.',
    since: 768,
    until: 768,
    fields: ['inline.item_model_index'],
  },
  {
    what: 'It reads a string for these, and they are sets of ids.',
    since: 775,
    fields: [
      'blocks_attacks.bypassed_by.size',
      'damage_resistant.size',
      'provides_banner_patterns.size',
    ],
  },
  {
    what: 'It reads a bool before these holders, which have none.',
    since: 775,
    fields: ['instrument.id', 'jukebox_playable.id', 'provides_trim_material.id'],
  },
];

const BEDROCK = [
  {
    what: 'It gives an unsigned varint a sign.',
    types: ['varint'],
    misreads: signs.asSigned,
  },
  {
    what: 'It replaces the bytes of a string that are not UTF-8.',
    fields: ['hex'],
    types: ['string', 'nbt string'],
    misreads: signs.withBadUtf8Replaced,
  },
  {
    what: 'It calls the first angle yaw and the second pitch, and they are the other way round.',
    fields: ['MoveActorAbsolute.pitch', 'MoveActorAbsolute.yaw'],
    misreads: signs.underAnotherName,
  },
  {
    what: 'It reads these runtime ids into 32 bits, and they have 64.',
    fields: [
      'MovePlayer.runtime_id',
      'MovePlayer.vehicle_runtime_id',
      'TakeItemActor.taker_runtime_id',
    ],
    misreads: signs.foldedTo32Bits,
  },
  {
    what: 'It reads these 64-bit ids as plain varints, and they are zigzag.',
    fields: [
      'ClientMovementPredictionSync.entity_runtime_id',
      'Event.runtime_id',
      'UpdateTrade.entity_unique_id',
      'UpdateTrade.villager_unique_id',
    ],
    misreads: signs.withZigzagLeftIn,
  },
  {
    what: 'It reads these 32-bit numbers as plain varints, and they are zigzag.',
    fields: [
      'GameTestRequest.max_tests_per_batch',
      'GameTestRequest.repetitions',
      'GameTestRequest.tests_per_row',
      'MovementEffect.effect_duration',
      'SetLastHurtBy.entity_type',
      'UpdateTrade.size',
      'UpdateTrade.trade_tier',
    ],
    misreads: signs.withZigzagLeftIn32Bits,
  },
  {
    what: 'It reads these enumerations as plain varints, and they are zigzag.',
    fields: [
      'MovementEffect.effect_type',
      'NpcDialogue.action_type',
      'SetHud.elements',
      'SetHud.visibility',
    ],
    types: ['mapper', 'varint'],
    misreads: signs.namedWithZigzagLeftIn,
  },
  {
    what: 'It reads these numbers as one byte, and they are zigzag varints.',
    fields: [
      'LessonProgress.action',
      'RequestPermissions.permission_level',
      'UpdateEquipment.size',
    ],
    when: signs.isNotZero,
  },
  {
    what: 'It reads the id of the entity that moves a block as zigzag, and it is a plain varint.',
    messages: ['UpdateBlockSynced', 'UpdateSubchunkBlocks'],
    fields: ['entity_unique_id'],
    misreads: signs.asZigzag,
  },
  {
    what: 'It reads the id of a dynamic container as big-endian.',
    since: 712,
    fields: ['dynamic_container_id'],
    types: ['u32'],
    misreads: signs.asBigEndian,
  },
  {
    what: "It reads an agent's action as a zigzag varint, and it has four bytes.",
    fields: ['AgentAction.action_type'],
  },
  {
    what: 'It lacks the dimension of a volume that is removed.',
    fields: ['RemoveVolumeEntity.dimension'],
  },
  {
    what: "It reads network NBT's int and long arrays at a fixed width, and they hold varints.",
    when: signs.isFilledWideArray,
  },
  {
    what: 'It reads a name after the lone 0 that stands for no NBT.',
    fields: [
      'AddVolumeEntity.nbt',
      'AvailableActorIdentifiers.nbt',
      'BiomeDefinitionList.nbt',
      'BlockActorData.nbt',
      'EditorNetwork.payload',
      'ItemRegistry.entries.nbt',
      'ItemRegistry.itemstates.nbt',
      'JigsawStructureData.structure_data',
      'PositionTrackingDbBroadcast.nbt',
      'SyncActorProperty.nbt',
      'UpdateBlockProperties.nbt',
      'UpdateEquipment.inventory',
      'UpdateTrade.offers',
      'data.compound',
      'extra.nbt.nbt',
    ],
    when: signs.isAbsent,
  },
  {
    what: 'It reads a name after the lone 0 that stands for no NBT in an exported structure.',
    fields: ['StructureTemplateDataExportResponse'],
    when: signs.isSuccessWithoutNbt,
  },
  {
    what: 'It miscounts the bytes that it read for a list of NBT.',
    fields: ['LevelEventGeneric.nbt.unread'],
    types: ['bytes left unread'],
  },
  {
    what: 'It chooses the type of some actor data by its key, whatever type was sent.',
    messages: ['AddActor', 'AddItemActor', 'AddPlayer', 'SetActorData'],
    fields: ['data'],
    when: signs.hasUnusualTypeForKey,
  },
  {
    what: 'It gives the number of players that it found, and not the number that was declared.',
    since: 2168,
    fields: ['PlayerList.records.records_count'],
    misreads: signs.asFewer,
  },
];

const inProtocol = (protocol, defects) => defects.map((defect) => ({ protocol, ...defect }));

const DEFECTS = [
  ...inProtocol('java', [...BOTH, ...JAVA]),
  ...inProtocol('bedrock', [...BOTH, ...BEDROCK]),
];

module.exports = { DEFECTS };
