// A testee for the codec of npm's bedrock-protocol. Fields are matched by the library's names for
// them, not by position, so that a misnamed field fails.
'use strict';

const { serve } = require('./serve');
// @ts-expect-error: no types. The main module has them, but loads a native RakNet.
const transforms = require('bedrock-protocol/src/transforms/serializer');
const { createDeserializer, createSerializer } = transforms;
const minecraftData = require('minecraft-data');
const { version } = require('bedrock-protocol/package.json');

/** @typedef {any} Parsed A value whose shape the library compiles from a schema at run time. */

/** @type {Record<number, string>} */
const RELEASES = { 685: '1.21.0', 975: '1.26.20', 2193: '1.26.51' };

/** @type {Record<string, string>} */
const DATA_TYPES = { vec3i: 'block_pos', long: 'int64', vec3f: 'vec3' };

/** @type {Record<string, string>} */
const NBT_TYPES = { byteArray: 'byte_array', intArray: 'int_array', longArray: 'long_array' };

/** One release of the library's codec. */
class Codec {
  /** @param {string} release */
  constructor(release) {
    this.serializer = createSerializer(release);
    this.deserializer = createDeserializer(release);
    /** @type {Parsed} */
    this.types = minecraftData(`bedrock_${release}`).protocol.types;
  }

  /**
   * @param {Buffer} bytes
   * @returns {{name: string, params: Parsed}}
   */
  parse(bytes) {
    return this.deserializer.parsePacketBuffer(bytes).data;
  }

  /**
   * The number for which the library printed a name. It leaves other numbers as they are.
   * @param {string | number} value
   * @param {string} type The enum, or the type that has it inside.
   * @param {string[]} path The fields that lead from that type to the enum.
   */
  number(value, type, ...path) {
    if (typeof value !== 'string') return value;
    const { mappings } = path.reduce(fieldType, this.types[type])[1];
    return Number(Object.keys(mappings).find((key) => mappings[key] === value));
  }
}

/**
 * Finds a field in a schema, through any arrays, options and switches.
 * @param {Parsed} schema
 * @param {string} name
 * @returns {Parsed}
 */
function fieldType(schema, name) {
  if (schema === null || typeof schema !== 'object') return undefined;
  if (schema.name === name) return schema.type;
  return Object.values(schema)
    .map((part) => fieldType(part, name))
    .find(Boolean);
}

/** @type {Map<number, Codec>} */
const codecs = new Map();

/**
 * Compiling takes most of a second, so it waits for the first request at each version.
 * @param {number} protocolVersion
 */
function codecFor(protocolVersion) {
  const codec = codecs.get(protocolVersion) ?? new Codec(RELEASES[protocolVersion]);
  codecs.set(protocolVersion, codec);
  return codec;
}

/** @param {Parsed} v */
const vector = (v) => [v.x, v.y, v.z];

/** @param {number} degrees */
const angleSteps = (degrees) => degrees / (360 / 256);

/**
 * Bedrock sends a UUID as two little-endian halves, and wiretape gives those bytes.
 * @param {string} text
 */
const uuid = (text) => Buffer.from(text.replaceAll('-', ''), 'hex').swap64();

/**
 * @param {string} type
 * @param {Parsed} value
 * @returns {unknown}
 */
function nbtValue(type, value) {
  switch (type) {
    case 'compound':
      return Object.entries(value).map(([name, tag]) => nbtTag(name, tag));
    case 'list':
      return {
        element: NBT_TYPES[value.type] ?? value.type,
        items: value.value.map((/** @type {Parsed} */ item) => nbtValue(value.type, item)),
      };
    case 'long':
      return Array.isArray(value) ? (BigInt(value[0]) << 32n) | BigInt(value[1] >>> 0) : value;
    case 'longArray':
      return value.map((/** @type {Parsed} */ item) => nbtValue('long', item));
    default:
      return value;
  }
}

/**
 * @param {string} name
 * @param {Parsed} tag
 */
function nbtTag(name, { type, value }) {
  return { type: NBT_TYPES[type] ?? type, name, value: nbtValue(type, value) };
}

/** @param {Parsed} entry */
function dataValue({ type, value }) {
  if (typeof value !== 'object') return value;
  if ('_value' in value) return value._value; // A set of flags.
  if (type !== 'compound') return vector(value);
  return value.type === 'end' ? null : nbtTag(value.name, value);
}

/**
 * @param {Parsed[]} entries
 * @param {Codec} codec
 */
function actorData(entries, codec) {
  return entries.map((entry) => ({
    key: codec.number(entry.key, 'MetadataDictionary', 'key'),
    type: DATA_TYPES[entry.type] ?? entry.type,
    value: dataValue(entry),
  }));
}

/** @param {Parsed} l */
const link = (l) => ({
  vehicle_id: l.ridden_entity_id,
  rider_id: l.rider_entity_id,
  type: l.type,
  immediate: l.immediate,
  rider_initiated: l.rider_initiated,
  angular_velocity: l.angular_velocity,
});

/**
 * @param {Parsed} i
 * @param {Codec} codec
 */
const item = (i, codec) => ({
  network_id: i.network_id,
  count: i.count,
  aux: i.metadata,
  stack_id: i.stack_id ?? null,
  block_runtime_id: i.block_runtime_id,
  // The library parses what wiretape keeps as a blob, so only it can spell the blob again.
  user_data: i.extra
    ? codec.serializer.proto.createPacketBuffer('ItemExtraDataWithoutBlockingTick', i.extra)
    : '',
});

/**
 * By the library's name for a packet: wiretape's name, and its fields if they are mapped.
 * @type {Record<string, {message: string, fields?: (p: Parsed, codec: Codec) => object}>}
 */
const PACKETS = {
  start_game: { message: 'StartGame' },
  add_item_entity: { message: 'AddItemActor' },
  update_attributes: { message: 'UpdateAttributes' },
  move_entity_delta: { message: 'MoveActorDelta' },
  add_player: {
    message: 'AddPlayer',
    fields: (p, codec) => ({
      uuid: uuid(p.uuid),
      name: p.username,
      runtime_id: p.runtime_id,
      platform_chat_id: p.platform_chat_id,
      position: vector(p.position),
      velocity: vector(p.velocity),
      pitch: p.pitch,
      yaw: p.yaw,
      head_yaw: p.head_yaw,
      item: item(p.held_item, codec),
      game_mode: codec.number(p.gamemode, 'GameMode'),
      data: actorData(p.metadata, codec),
      properties: p.properties,
      unique_id: p.unique_id.valueOf(),
      permission: codec.number(p.permission_level, 'PermissionLevel'),
      command_permission: codec.number(p.command_permission, 'CommandPermissionLevel'),
      ability_layers: p.abilities.map((/** @type {Parsed} */ layer) => ({
        layer: codec.number(layer.type, 'AbilityLayers', 'type'),
        set: layer.allowed._value,
        values: layer.enabled._value,
        fly_speed: layer.fly_speed,
        vertical_fly_speed: layer.vertical_fly_speed,
        walk_speed: layer.walk_speed,
      })),
      links: p.links.map(link),
      device_id: p.device_id,
      platform: codec.number(p.device_os, 'DeviceOS'),
    }),
  },
  add_entity: {
    message: 'AddActor',
    fields: (p, codec) => ({
      unique_id: p.unique_id,
      runtime_id: p.runtime_id,
      actor_type: p.entity_type,
      position: vector(p.position),
      velocity: vector(p.velocity),
      pitch: p.pitch,
      yaw: p.yaw,
      head_yaw: p.head_yaw,
      body_yaw: p.body_yaw,
      attributes: p.attributes,
      data: actorData(p.metadata, codec),
      properties: p.properties,
      links: p.links.map(link),
    }),
  },
  remove_entity: { message: 'RemoveActor', fields: (p) => ({ unique_id: p.entity_id_self }) },
  take_item_entity: {
    message: 'TakeItemActor',
    fields: (p) => ({ item_runtime_id: p.runtime_entity_id, taker_runtime_id: p.target }),
  },
  move_entity: {
    message: 'MoveActorAbsolute',
    fields: (p) => ({
      runtime_id: p.runtime_entity_id,
      flags: p.flags,
      position: vector(p.position),
      pitch: angleSteps(p.rotation.pitch),
      yaw: angleSteps(p.rotation.yaw),
      head_yaw: angleSteps(p.rotation.head_yaw),
    }),
  },
  move_player: {
    message: 'MovePlayer',
    fields: (p, codec) => ({
      runtime_id: p.runtime_id,
      position: vector(p.position),
      pitch: p.pitch,
      yaw: p.yaw,
      head_yaw: p.head_yaw,
      mode: codec.number(p.mode, 'packet_move_player', 'mode'),
      on_ground: p.on_ground,
      vehicle_runtime_id: p.ridden_runtime_id,
      teleport: p.teleport
        ? {
            cause: codec.number(p.teleport.cause, 'packet_move_player', 'cause'),
            source_type: codec.number(p.teleport.source_entity_type, 'LegacyEntityType'),
          }
        : null,
      tick: p.tick,
    }),
  },
  add_painting: {
    message: 'AddPainting',
    fields: (p) => ({
      unique_id: p.entity_id_self,
      runtime_id: p.runtime_entity_id,
      position: vector(p.coordinates),
      direction: p.direction,
      motif: p.title,
    }),
  },
  set_entity_data: {
    message: 'SetActorData',
    fields: (p, codec) => ({
      runtime_id: p.runtime_entity_id,
      data: actorData(p.metadata, codec),
      properties: p.properties,
      tick: p.tick,
    }),
  },
  set_entity_motion: {
    message: 'SetActorMotion',
    fields: (p) => ({
      runtime_id: p.runtime_entity_id,
      velocity: vector(p.velocity),
      tick: p.tick,
    }),
  },
  set_entity_link: { message: 'SetActorLink', fields: (p) => ({ link: link(p.link) }) },
  change_dimension: {
    message: 'ChangeDimension',
    fields: (p) => ({
      dimension: p.dimension,
      position: vector(p.position),
      respawn: p.respawn,
      loading_screen_id: p.loading_screen_id ?? null,
    }),
  },
};

const scope = { protocol: 'bedrock', versions: Object.keys(RELEASES).map(Number) };
const packets = Object.values(PACKETS);

serve({
  name: `bedrock-protocol ${version}`,
  protocols: [
    { ...scope, operations: ['round_trip'], messages: packets.map((p) => p.message) },
    {
      ...scope,
      operations: ['decode'],
      messages: packets.filter((p) => p.fields).map((p) => p.message),
    },
  ],
  roundTrip(request, bytes) {
    const codec = codecFor(request.version);
    return codec.serializer.createPacketBuffer(codec.parse(bytes));
  },
  decode(request, bytes) {
    const codec = codecFor(request.version);
    const { name, params } = codec.parse(bytes);
    const packet = PACKETS[name];
    // An error here would be a refusal that the library did not make.
    if (!packet?.fields) return { message: String(name), fields: {} };
    return { message: packet.message, fields: packet.fields(params, codec) };
  },
});
