// Where minecraft-data keeps each edition's packets, and how its built-in types are spelt.
'use strict';

const path = require('node:path');
const names = require('./names.js');
const { entriesOf } = require('./translate.js');

const DATA = path.join(path.dirname(require.resolve('minecraft-data')), 'minecraft-data/data');

/**
 * @typedef {import('./translate.js').ProtoDef} ProtoDef
 *
 * One version of the protocol. `read` gives one of its data files, such as "protocol".
 * @typedef {{number: number, read: (file: string) => any}} Version
 *
 * The packets of one phase and direction.
 * @typedef {{scope: string, root: ProtoDef, types: Record<string, ProtoDef>}} Table
 *
 * @typedef {object} Edition
 * @property {string} folder Where its schema is.
 * @property {string} byteOrder
 * @property {import('./translate.js').Dialect} dialect
 * @property {() => Version[]} versions
 * @property {(version: Version) => Table[]} tables
 * @property {(version: Version) => Record<string, [number, string][]>} registries
 * @property {number[]} compiledIds The packets that are written in C++ instead.
 */

/**
 * The versions that have a description, ascending.
 * @param {string} edition
 * @param {(number: number) => boolean} isWanted
 * @returns {Version[]}
 */
function versionsOf(edition, isWanted) {
  /** @type {Map<number, Version>} */
  const versions = new Map();
  for (const folders of Object.values(require(`${DATA}/dataPaths.json`)[edition])) {
    if (!folders.protocol || !folders.version) continue;
    /** @param {string} file */
    const read = (file) => require(`${DATA}/${folders[file]}/${file}.json`);
    const number = read('version').version;
    if (isWanted(number)) versions.set(number, { number, read });
  }
  return [...versions.values()].sort((a, b) => a.number - b.number);
}

/** @param {string} list */
const unchanged = (list) => Object.fromEntries(list.split(' ').map((name) => [name, name]));

/** @type {(list: {id: number, name: string}[]) => [number, string][]} */
const byId = (list) => list.map(({ id, name }) => [id, name]);

const FIRST_JAVA_VERSION = 47;
const WITH_PARTICLE_DATA = 393;
const WITH_ONE_ENTITY_NUMBERING = 477;
const WITH_ONE_SPAWN_PACKET = 759;
const WITH_NAMED_METADATA_TYPES = 762;
const FIRST_BEDROCK_VERSION = 685;

/**
 * The kinds that spawn_entity_living names. Early versions also list objects, by other numbers.
 * @param {number} version
 * @param {{id: number, name: string, type: string}[]} entities
 */
function mobTypes(version, entities) {
  const hasOneNumbering = version >= WITH_ONE_ENTITY_NUMBERING;
  const mobs = entities.filter(({ type }) => hasOneNumbering || type !== 'object');
  // One name in 1.13 ends in a stray brace.
  return byId(mobs.map(({ id, name }) => ({ id, name: names.snakeCase(name.replace('}', '')) })));
}

/**
 * The numberings that layouts and rules need by name.
 * @param {Version} version
 */
function javaRegistries({ number, read }) {
  const { types } = read('protocol');
  /** @param {ProtoDef} container */
  const typeField = (container) => {
    const field = container[1].find((/** @type {{name: string}} */ { name }) => name === 'type');
    return entriesOf(field.type[1].mappings);
  };
  /** @type {Record<string, [number, string][]>} */
  const registries = {};
  if (number >= WITH_PARTICLE_DATA) {
    // At 765 the description has the next version's particles.
    const isDescribed = types.Particle && !types.particleData;
    registries.ParticleType = isDescribed ? typeField(types.Particle) : byId(read('particles'));
  }
  if (number >= WITH_ONE_SPAWN_PACKET) registries.EntityType = byId(read('entities'));
  else registries.MobType = mobTypes(number, read('entities'));
  if (number >= WITH_NAMED_METADATA_TYPES) {
    registries.MetadataType = typeField(types.entityMetadataEntry ?? types.entityMetadata[1].type);
  }
  return registries;
}

/** @type {Edition} */
const java = {
  folder: 'core/java/layouts',
  byteOrder: 'big',
  dialect: {
    names: names.java,
    leaves: {
      ...unchanged('bool i8 u8 i16 u16 i32 u32 i64 u64 f32 f64 varint varlong'),
      void: 'nothing',
      UUID: 'uuid',
      restBuffer: 'rest',
      lpVec3: 'packed_velocity',
      nbt: 'named_nbt or 0x00',
      optionalNbt: 'named_nbt or 0x00',
      anonymousNbt: 'bare_nbt or 0x00',
      anonOptionalNbt: 'bare_nbt or 0x00',
    },
  },
  versions() {
    const releases = require(`${DATA}/pc/common/protocolVersions.json`)
      .filter((/** @type {any} */ one) => one.usesNetty && /^[\d.]+$/.test(one.minecraftVersion))
      .map((/** @type {any} */ one) => one.version);
    return versionsOf('pc', (number) => number >= FIRST_JAVA_VERSION && releases.includes(number));
  },
  tables({ read }) {
    const { types, ...phases } = read('protocol');
    return Object.entries(phases).flatMap(([phase, { toClient, toServer }]) =>
      Object.entries({ server: toClient, client: toServer }).map(([sender, own]) => ({
        scope: ` from ${sender} in ${phase}`,
        root: own.types.packet,
        types: { ...types, ...own.types },
      })),
    );
  },
  registries: javaRegistries,
  compiledIds: [],
};

/** @type {Edition} */
const bedrock = {
  folder: 'core/bedrock/layouts',
  byteOrder: 'little',
  dialect: {
    names: names.bedrock,
    leaves: {
      ...unchanged('bool i8 u8 uuid zigzag32 zigzag64'),
      ...Object.fromEntries(
        'i16 u16 i32 u32 i64 u64 f32 f64'.split(' ').flatMap((name) => [
          [name, `${name}be`],
          [`l${name}`, name],
        ]),
      ),
      void: 'nothing',
      varint: 'uvarint',
      varint64: 'uvarlong',
      varint128: 'uvarint128',
      byterot: 'u8',
      restBuffer: 'rest',
      nbt: 'network_nbt or 0x00',
      lnbt: 'little_nbt or 0x00',
      nbtLoop: '{ members: [network_nbt; until 0x00], unread: rest }',
    },
  },
  versions: () => versionsOf('bedrock', (number) => number >= FIRST_BEDROCK_VERSION),
  tables({ read }) {
    const { types } = read('protocol');
    return [{ scope: '', root: types.mcpe_packet, types }];
  },
  registries: () => ({}),
  compiledIds: [11, 12, 13, 14, 15, 17, 18, 19, 22, 29, 39, 40, 41, 61, 111, 357],
};

module.exports = { bedrock, java };
