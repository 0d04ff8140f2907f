// What minecraft-protocol and bedrock-protocol get wrong. Every difference from wiretape must be
// one of these, and every one of these must be needed by some packet.
//
//   what          What the library does wrong.
//   since, until  The first and the last version, if not all.
//
// Where the library keeps its place and has a wrong value that follows from the right one:
//
//   misreads      Recognises the library's wrong value.
//   messages      wiretape's names, if not all.
//   fields        How the path of a field ends; wiretape_values.js says how paths are made.
//   types         The library's types for the value.
//
// Where it loses its place or a part of the value, nothing is excused. The packet is read again
// with the defect mended, and must then agree to its end:
//
//   mend          Corrects the library's ProtoDef description of a version.
//   mendNbt       Corrects its description of NBT.
//
// A mend changes only what `what` says. For that field the library is no independent witness.
'use strict';

const signs = require('./defect_signs');
const {
  container,
  option,
  retype,
  retypeAll,
  storedAs,
  untilZero,
  withCases,
  withFields,
} = require('./protodef_edits');

const BOTH = [
  {
    what: 'It reorders the numeric names in an NBT compound, and merges equal ones.',
    mendNbt: (types) => retype(types, 'compound', untilZero('nbt')),
  },
];

const JAVA = [
  {
    what: 'It reads a varlong into 32 bits.',
    mend: (types) => retypeAll(types, 'varlong', 'varlong64'),
  },
  {
    what: "It reads NBT's modified UTF-8 as UTF-8, which spoils an emoji or U+0000.",
    types: ['nbt string'],
    misreads: signs.withModifiedUtf8Replaced,
  },
  {
    what: "It reads a structure block's seed as a varint, and it is a varlong.",
    since: 759,
    mend: (types) => retype(types, 'packet_update_structure_block.seed', 'varlong64'),
  },
  {
    what: 'It reads the bits that say what a respawn keeps as a bool.',
    since: 761,
    until: 765,
    mend: (types) => retype(types, 'packet_respawn.copyMetadata', 'u8'),
  },
  {
    what: 'It reads a string for the part of an entity to face, which is a varint.',
    until: 764,
    mend: (types) => retype(types, 'packet_face_player.entity_feet_eyes.true', 'varint'),
  },
  {
    what: 'It reads a name after the lone 0 that stands for no NBT.',
    until: 763,
    mend: (types) => retypeAll(types, 'nbt', 'optionalNbt'),
  },
  {
    what: 'It reads a holder for the sound of an explosion, which is always a name and a range.',
    since: 765,
    until: 765,
    mend: (types) => retype(types, 'packet_explosion.sound', 'ItemSoundEvent'),
  },
  {
    what: "It reads an explosion's knockback as floats, and it is doubles.",
    since: 768,
    until: 768,
    mend: (types) => retype(types, 'packet_explosion.playerKnockback', option('vec3f64')),
  },
  {
    what: "It reads all of a minecart's step as floats, and it has doubles and one-byte angles.",
    since: 768,
    mend(types) {
      const doubles = { x: 'f64', y: 'f64', z: 'f64', vx: 'f64', vy: 'f64', vz: 'f64' };
      const step = container({ ...doubles, yaw: 'i8', pitch: 'i8', weight: 'f32' });
      retype(types, 'packet_move_minecart.steps', storedAs(step));
    },
  },
  {
    what: 'It has the ids of spectate and test_instance_block_action the wrong way round.',
    since: 770,
    until: 770,
    mend(types) {
      const other = {
        spectate: 'test_instance_block_action',
        test_instance_block_action: 'spectate',
      };
      retype(types, 'packet.name', ([kind, { type, mappings }]) => {
        const swapped = Object.entries(mappings).map(([id, name]) => [id, other[name] ?? name]);
        return [kind, { type, mappings: Object.fromEntries(swapped) }];
      });
    },
  },
  {
    what: "It takes the length of a custom click's NBT for a bool, which fails from 128 bytes on.",
    since: 771,
    mend(types) {
      const withLength = ['encapsulated', { lengthType: 'varint', type: 'anonOptionalNbt' }];
      retype(types, 'packet_common_custom_click_action.nbt', withLength);
    },
  },

  // Particles

  {
    what: 'It reads varints where a vibration that travels to an entity has a float.',
    since: 759,
    until: 765,
    mend(types) {
      retype(types, 'particleData.entityEyeHeight.minecraft:entity', 'f32');
      retype(types, 'particleData.destination.minecraft:entity', 'void');
    },
  },
  {
    what: 'It reads a string for the kind of what a vibration travels to, which is a varint.',
    since: 765,
    until: 765,
    mend(types) {
      const mappings = { 0: 'minecraft:block', 1: 'minecraft:entity' };
      retype(types, 'particleData.positionType', ['mapper', { type: 'varint', mappings }]);
    },
  },
  {
    what: 'It reads no data for a particle in an explosion or in metadata.',
    since: 765,
    until: 765,
    mend(types) {
      const data = ['particleData', { compareTo: 'particleId' }];
      retype(types, 'Particle', container({ particleId: 'varint', data }));
    },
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
    until: 759,
    mend(types) {
      const asAt760 = { 19: 'varint', 20: 'varint', 21: option('string'), 22: 'varint' };
      retype(types, 'entityMetadataItem', withCases(asAt760));
    },
  },
  {
    what: 'It reads the dimension of a global position, and not the position.',
    since: 759,
    until: 772,
    mend(types, version) {
      const asAt773 = option(container({ dimensionName: 'string', location: 'position' }));
      // Before 762 the library knows a type of metadata by its number alone.
      const key = { 759: 21, 760: 21, 761: 22 }[version] ?? 'optional_global_pos';
      const values = version >= 766 ? 'entityMetadataEntry.value' : 'entityMetadataItem';
      retype(types, values, withCases({ [key]: asAt773 }));
    },
  },
  {
    what: "It reads an inline painting's size as four-byte integers, and they are varints.",
    since: 767,
    mend: (types) => retypeAll(types.EntityMetadataPaintingVariant, 'i32', 'varint'),
  },
  {
    what: "It reads an inline painting's title and author, which came only with 768.",
    since: 767,
    until: 767,
    mend(types) {
      retype(types, 'EntityMetadataPaintingVariant.title', 'void');
      retype(types, 'EntityMetadataPaintingVariant.author', 'void');
    },
  },

  // Items and their components

  {
    what: "It reads an item's count as one byte, and it is a varint.",
    since: 766,
    until: 766,
    mend: (types) => retype(types, 'Slot.itemCount', 'varint'),
  },
  {
    what: 'It reads an item after a negative count, which means that there is none.',
    since: 766,
    mend(types) {
      for (const slot of [types.Slot, types.UntrustedSlot].filter(Boolean)) {
        const [, [, afterCount]] = slot;
        const [, { default: item }] = afterCount.type;
        afterCount.type = ['switch', { compareTo: 'itemCount > 0', fields: { true: item } }];
      }
    },
  },
  {
    what: 'It reads an item that food turns into, which came only with 767.',
    since: 766,
    until: 766,
    mend: (types) => retype(types, 'SlotComponent.food.usingConvertsTo', 'void'),
  },
  {
    what: 'It lacks the bool before the item that food turns into.',
    since: 767,
    until: 767,
    mend: (types) => retype(types, 'SlotComponent.food.usingConvertsTo', option),
  },
  {
    what: "It reads only the id of a food's effect, and not its strength, duration or flags.",
    since: 766,
    until: 767,
    mend: (types) => retype(types, 'SlotComponent.food.effects.effect', 'ItemPotionEffect'),
  },
  {
    what: "It reads a potion's name, which came only with 768.",
    since: 766,
    until: 767,
    mend: (types) => retype(types, 'SlotComponent.potion_contents.customName', 'void'),
  },
  {
    what: 'It reads four lists for custom model data, which is one varint until 769.',
    since: 768,
    until: 768,
    mend: (types) => retype(types, 'SlotComponent.custom_model_data', 'varint'),
  },
  {
    what: 'It reads a holder for these, and they are plain varints.',
    since: 775,
    mend(types) {
      retype(types, 'SlotComponent.chicken/sound_variant', 'varint');
      retype(types, 'SlotComponent.chicken/variant', 'varint');
      retype(types, 'SlotComponent.damage_type', 'varint');
      retype(types, 'SlotComponent.zombie_nautilus/variant', 'varint');
    },
  },
  {
    what: "It lacks the bool before a block predicate's NBT.",
    since: 766,
    mend: (types) => retype(types, 'ItemBlockPredicate.nbt', option),
  },
  {
    what: "It lacks the bool before a written page's filtered text.",
    since: 766,
    mend: (types) => retype(types, 'ItemWrittenBookPage.filteredContent', option),
  },
  {
    what: 'It lacks the model index of an inline trim material.',
    since: 768,
    until: 768,
    mend(types) {
      const withIndex = (ingredientId) => container({ ingredientId, itemModelIndex: 'f32' });
      retype(types, 'ArmorTrimMaterial.ingredientId', withIndex);
    },
  },
  {
    what: 'It reads a string for these, and they are sets of ids.',
    since: 775,
    mend(types) {
      retype(types, 'SlotComponent.blocks_attacks.bypassedBy', option('IDSet'));
      retype(types, 'SlotComponent.damage_resistant', 'IDSet');
      retype(types, 'SlotComponent.provides_banner_patterns', 'IDSet');
    },
  },
  {
    what: 'It reads a bool before these holders, which have none.',
    since: 775,
    mend(types) {
      const holderAlone = ([, [, afterBool]]) => afterBool.type[1].fields.true;
      retype(types, 'SlotComponent.instrument', holderAlone);
      retype(types, 'SlotComponent.jukebox_playable', holderAlone);
      retype(types, 'SlotComponent.provides_trim_material', holderAlone);
    },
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
    mend(types) {
      retype(types, 'packet_move_player.runtime_id', 'varint64');
      retype(types, 'packet_move_player.ridden_runtime_id', 'varint64');
      retype(types, 'packet_take_item_entity.target', 'varint64');
    },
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
    mend(types) {
      retype(types, 'packet_lesson_progress.action', 'zigzag32');
      retype(types, 'packet_update_equipment.size', 'zigzag32');
      const level = storedAs('zigzag32')(types.PermissionLevel);
      retype(types, 'packet_request_permissions.permission_level', level);
    },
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
    mend: (types) => retype(types, 'packet_agent_action.action_type', storedAs('li32')),
  },
  {
    what: 'It lacks the dimension of a volume that is removed.',
    mend: (types) =>
      retype(types, 'packet_remove_volume_entity', withFields({ dimension: 'zigzag32' })),
  },
  {
    what: "It reads network NBT's int and long arrays at a fixed width, and they hold varints.",
    mendNbt(types, isNetwork) {
      if (!isNetwork) return;
      retype(types, 'intArray', storedAs('zigzag32'));
      retype(types, 'longArray', storedAs('zigzag64'));
    },
  },
  {
    what: 'It reads a name after the lone 0 that stands for no NBT.',
    mend(types) {
      for (const tagType of ['nbt', 'lnbt']) {
        retypeAll(types, tagType, ['optionalNbtType', { tagType }]);
      }
    },
  },
  {
    what: 'It miscounts the bytes that it read for a list of NBT.',
    mend: (types) => retype(types, 'packet_level_event_generic.nbt', untilZero('nbt')),
  },
  {
    what: 'It chooses the type of some actor data by its key, whatever type was sent.',
    mend: (types) => retype(types, 'MetadataDictionary.value', ([, byKey]) => byKey.default),
  },
  {
    what: 'It gives the number of players that it found, and not the number that was declared.',
    since: 2168,
    fields: ['PlayerList.records.records_count'],
    misreads: signs.asFewerThanDeclared,
  },
];

const inProtocol = (protocol, defects) => defects.map((defect) => ({ protocol, ...defect }));

const DEFECTS = [
  ...inProtocol('java', [...BOTH, ...JAVA]),
  ...inProtocol('bedrock', [...BOTH, ...BEDROCK]),
];

/** The defects of the library that reads this line of `dump --json`. */
function defectsIn({ protocol, version }) {
  const isInRange = ({ since = 0, until = Infinity }) => since <= version && version <= until;
  return DEFECTS.filter((defect) => defect.protocol === protocol && isInRange(defect));
}

module.exports = { DEFECTS, defectsIn };
