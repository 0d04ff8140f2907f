// A testee for minecraft-protocol, the Minecraft Java library. It converts the library's values to
// wiretape's spelling and repairs nothing: what the library did not read stays missing.
'use strict';

const { METADATA_TYPES_47 } = require('./metadata-types-47.js');
const { serve } = require('./serve.js');
const minecraftData = require('minecraft-data');
const library = require('minecraft-protocol');
const { version: libraryVersion } = require('minecraft-protocol/package.json');

/**
 * A decoded value. The library compiles its codec at run time, so these have no static type.
 * @typedef {any} Value
 * @typedef {(value: Value, version: number) => unknown} Convert
 */

/** @type {Record<number, string>} */
const RELEASES = { 47: '1.8.8', 763: '1.20.1', 769: '1.21.4', 775: '26.1' };

// The encoder writes into uninitialised memory. Were that zero by luck, a byte that it forgets to
// write would pass on some runs and fail on others.
Buffer.allocUnsafe = (size) => Buffer.alloc(size, 0xaa);

/** @type {Map<string, {reader: Value, writer: Value}>} */
const codecs = new Map();

/** @param {import('./serve.js').Request} request */
function codecFor({ version, from }) {
  const key = `${version} ${from}`;
  let codec = codecs.get(key);
  if (!codec) {
    const options = { state: library.states.PLAY, version: RELEASES[version], customPackets: {} };
    codec = {
      reader: library.createDeserializer({ ...options, isServer: from === 'client' }),
      writer: library.createSerializer({ ...options, isServer: from !== 'client' }),
    };
    codecs.set(key, codec);
  }
  return codec;
}

/**
 * Unread bytes are not refused here, because the library's stream logs them and delivers the packet.
 * @param {import('./serve.js').Request} request
 * @param {Buffer} bytes
 * @returns {{name: string, params: Value}}
 */
function parse(request, bytes) {
  return codecFor(request).reader.parsePacketBuffer(bytes).data;
}

/**
 * The number behind an enum's name. The library leaves a number that has no name as it is.
 * @param {string[]} names
 * @param {string | number} value
 */
function ordinal(names, value) {
  return typeof value === 'string' ? names.indexOf(value) : value;
}

/**
 * The same for an enum that each version numbers anew, by the library's own table.
 * @param {'Particle' | 'SlotComponentType'} type
 * @param {string | number} value
 * @param {number} version
 */
function registryId(type, value, version) {
  const { types } = /** @type {Value} */ (minecraftData(RELEASES[version])).protocol;
  const [, { mappings }] = type === 'Particle' ? types.Particle[1][0].type : types[type];
  return Number(Object.keys(mappings).find((id) => mappings[id] === value) ?? value);
}

/** @param {string} name */
function snakeCase(name) {
  return name.replace(/[A-Z]+/g, (capitals) => `_${capitals.toLowerCase()}`);
}

/** @type {(halves: [number, number]) => bigint} */
const int64 = ([high, low]) => (BigInt(high) << 32n) | BigInt(low >>> 0);

/** @type {(dashed: string | undefined) => string | null} */
const uuid = (dashed) => dashed?.replaceAll('-', '') ?? null;

/** @type {(vector: Value) => number[]} */
const triple = ({ x, y, z }) => [x, y, z];

/**
 * @param {string} type
 * @param {Value} value
 * @returns {unknown}
 */
function nbtPayload(type, value) {
  switch (type) {
    case 'long':
      return int64(value);
    case 'longArray':
      return value.map(int64);
    case 'compound':
      return Object.entries(value).map(([name, tag]) => nbt({ ...tag, name }));
    case 'list':
      return {
        element: snakeCase(String(value.type)),
        items: value.value.map((/** @type {Value} */ item) => nbtPayload(value.type, item)),
      };
    default:
      return value;
  }
}

/** @param {Value} tag */
function nbt(tag) {
  if (!tag || tag.type === 'end') return null;
  const value = nbtPayload(tag.type, tag.value);
  return { type: snakeCase(String(tag.type)), name: tag.name ?? '', value };
}

/**
 * A text component is a JSON string in 763, and NBT later.
 * @param {Value} value
 */
function text(value) {
  return typeof value === 'string' ? value : nbt(value);
}

/**
 * @param {Value} detail
 * @returns {object}
 */
function effectDetail({ showParticles, showIcon, hiddenEffect, ...rest }) {
  const hidden = hiddenEffect ? effectDetail(hiddenEffect) : null;
  return { ...rest, particles: showParticles, icon: showIcon, hidden };
}

/** @type {Record<string, Convert>} */
const COMPONENTS = {
  custom_data: nbt,
  custom_name: nbt,
  item_name: nbt,
  lore: (lines) => lines.map(nbt),
  rarity: (rarity) => ordinal(['common', 'uncommon', 'rare', 'epic'], rarity),
  enchantments: ({ enchantments, showTooltip }, version) =>
    version === 769 ? { list: enchantments, show: showTooltip } : enchantments,
  bundle_contents: ({ contents }, version) =>
    contents.map((/** @type {Value} */ slot) => item(slot, version)),
  potion_contents: (potion) => ({
    potion: potion.potionId ?? null,
    color: potion.customColor ?? null,
    effects: potion.customEffects.map((/** @type {Value} */ { id, details }) => ({
      id,
      detail: effectDetail(details),
    })),
    name: potion.customName ?? null,
  }),
};

/**
 * Converts by the table's entry for `key`. A value with no entry needs no conversion.
 * @param {Record<string, Convert>} table
 * @param {string} key
 * @param {Value} value
 * @param {number} version
 */
function convert(table, key, value, version) {
  if (value === undefined) return null;
  return key in table ? table[key](value, version) : value;
}

/** @type {Convert} */
function item(slot, version) {
  const { itemId, itemCount: count } = slot;
  if (version === 47) {
    if (slot.blockId === -1) return null;
    return { id: slot.blockId, count, damage: slot.itemDamage, nbt: nbt(slot.nbtData) };
  }
  if (itemId === undefined) return null;
  if (version === 763) return { id: itemId, count, nbt: nbt(slot.nbtData) };
  const patch = {
    added_count: slot.addedComponentCount,
    removed_count: slot.removedComponentCount,
    added: slot.components.map((/** @type {Value} */ { type, data }) => ({
      type,
      value: convert(COMPONENTS, type, data, version),
    })),
    removed: slot.removeComponents.map((/** @type {Value} */ { type }) =>
      registryId('SlotComponentType', type, version),
    ),
  };
  return { id: itemId, count, patch };
}

/**
 * By id, because the library has no names for particles in 763.
 * @type {Record<string, Convert>}
 */
const PARTICLES_763 = {
  2: (data) => data.blockState,
  3: (data) => data.blockState,
  14: ({ red, green, blue, scale }) => ({ r: red, g: green, b: blue, scale }),
  15: (data) => ({
    r: data.fromRed,
    g: data.fromGreen,
    b: data.fromBlue,
    scale: data.scale,
    r2: data.toRed,
    g2: data.toGreen,
    b2: data.toBlue,
  }),
  25: (data) => data.blockState,
  31: (data) => data.rotation,
  40: (data, version) => item(data.item, version),
  41: (data) => ({
    source: {
      kind: data.positionType,
      block: data.positionType === 'minecraft:block' ? triple(data.destination) : null,
      entity_id: data.entityId ?? null,
      eye_height: data.entityEyeHeight ?? null,
    },
    ticks: data.ticks,
  }),
  93: (data) => data.delayInTicksBeforeShown,
};

/** @type {Record<string, Convert>} */
const PARTICLES = {
  dragon_breath: (data) => data.power,
  dust_color_transition: ({ fromColor, toColor, scale }) => ({
    from: fromColor,
    to: toColor,
    scale,
  }),
  item,
  trail: ({ target, color, duration }) => ({ ...target, color, duration }),
  vibration: ({ positionType, position, ticks }) => ({
    source: {
      kind: ordinal(['block', 'entity'], positionType),
      block: positionType === 'block' ? triple(position) : null,
      entity_id: position?.entityId ?? null,
      eye_height: position?.entityEyeHeight ?? null,
    },
    ticks,
  }),
};

/** @type {Convert} */
function particle({ particleId, type, data }, version) {
  if (version === 763) {
    return { id: particleId, data: convert(PARTICLES_763, particleId, data, version) };
  }
  return {
    id: registryId('Particle', type, version),
    data: convert(PARTICLES, type, data, version),
  };
}

/**
 * A registry entry or an inline value. On the wire, 0 means inline and the entries count from 1.
 * @param {(data: Value) => unknown} inline
 * @returns {Convert}
 */
function holder(inline) {
  return (value) => {
    if (typeof value === 'number') return value;
    if (value.variantData) return { id: 0, inline: inline(value.variantData) };
    return { id: value.variantId + 1, inline: null };
  };
}

/** @type {Convert} */
function resolvableProfile({ type, name = null, uuid: id, properties, skinPatch }) {
  const complete = type === 'complete';
  const profile = {
    complete,
    uuid: complete ? uuid(id) : null,
    name: complete ? name : null,
    partial_name: complete ? null : name,
    partial_uuid: complete ? null : uuid(id),
    properties: properties.map((/** @type {Value} */ property) => ({
      ...property,
      signature: property.signature ?? null,
    })),
  };
  const { body = null, cape = null, elytra = null, model } = skinPatch;
  return { profile, body, cape, elytra, slim: model === undefined ? null : model === 'slim' };
}

/** @type {Record<string, Convert>} */
const METADATA = {
  long: String,
  component: text,
  optional_component: text,
  item_stack: item,
  block_pos: triple,
  optional_block_pos: triple,
  optional_uuid: uuid,
  compound_tag: nbt,
  particle,
  particles: (list, version) => list.map((/** @type {Value} */ one) => particle(one, version)),
  villager_data: fields,
  // Before 775 the library gives the dimension alone.
  optional_global_pos: (value, version) =>
    fields(typeof value === 'string' ? { dimensionName: value } : value, version),
  wolf_variant: holder(({ wildTexture, tameTexture, angryTexture, biome }) => ({
    wild: wildTexture,
    tame: tameTexture,
    angry: angryTexture,
    biomes: biome.ids
      ? { size: biome.ids.length + 1, tag: null, ids: biome.ids }
      : { size: 0, tag: biome.name, ids: null },
  })),
  painting_variant: holder(({ width, height, assetId, title, author }) => ({
    width,
    height,
    asset: assetId,
    title: nbt(title),
    author: nbt(author),
  })),
  resolvable_profile: resolvableProfile,
  humanoid_arm: (arm) => ordinal(['left', 'right'], arm),
};

/**
 * The fields of packets, by the library's names.
 * @type {Record<string, Convert>}
 */
const FIELDS = {
  copyMetadata: Number,
  death: fields,
  dimensionCodec: nbt,
  flags: (flags) => flags._value,
  gamemode: (mode) => ordinal(['survival', 'creative', 'adventure', 'spectator'], mode),
  hashedSeed: int64,
  location: triple,
  metadata: (entries, version) =>
    entries.map((/** @type {Value} */ entry) => {
      const type = version === 47 ? METADATA_TYPES_47[entry.type] : entry.type;
      return { index: entry.key, type, value: convert(METADATA, type, entry.value, version) };
    }),
  objectUUID: uuid,
  playerUUID: uuid,
  steps: (steps) =>
    steps.map((/** @type {Value} */ { position, movement, velocity = movement, ...rest }) => ({
      ...position,
      vx: velocity.x,
      vy: velocity.y,
      vz: velocity.z,
      ...rest,
    })),
  velocity: triple,
  worldState: fields,
};

/**
 * @param {Value} params
 * @param {number} version
 * @returns {object}
 */
function fields(params, version) {
  return Object.fromEntries(
    Object.entries(params ?? {}).map(([key, value]) => [
      snakeCase(key),
      convert(FIELDS, key, value, version),
    ]),
  );
}

// Without spawn_entity and entity_velocity: the library gives their packed velocity as a vector, from
// which the scale and steps that were sent cannot be recovered.
const DECODED_IN_775 = [
  'attach_entity',
  'bundle_delimiter',
  'collect',
  'entity_destroy',
  'entity_head_rotation',
  'entity_look',
  'entity_metadata',
  'entity_move_look',
  'entity_status',
  'entity_teleport',
  'login',
  'move_minecart',
  'rel_entity_move',
  'respawn',
  'set_passengers',
  'sync_entity_position',
];

serve({
  name: `minecraft-protocol ${libraryVersion}`,
  protocols: [
    { protocol: 'java', versions: [47, 763, 769], operations: ['round_trip', 'decode'] },
    {
      protocol: 'java',
      versions: [775],
      operations: ['round_trip', 'decode'],
      messages: DECODED_IN_775,
    },
    {
      protocol: 'java',
      versions: [775],
      operations: ['round_trip'],
      messages: ['entity_velocity', 'spawn_entity'],
    },
  ],
  roundTrip: (request, bytes) => codecFor(request).writer.createPacketBuffer(parse(request, bytes)),
  decode(request, bytes) {
    const { name, params } = parse(request, bytes);
    return { message: name, fields: fields(params, request.version) };
  },
});
