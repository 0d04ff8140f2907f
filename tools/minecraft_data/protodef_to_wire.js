// Prints a schema for a ProtoDef protocol. Usage: node protodef_to_wire.js FILE [STATE]
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { TextDecoder } = require('node:util');
const { Definitions } = require('./definitions.js');
const { merge, print } = require('./lines.js');
const { snakeCase } = require('./names.js');

/**
 * @typedef {import('./translate.js').ProtoDef} ProtoDef
 * @typedef {import('./editions.js').Table} Table
 */

/** @type {Record<string, string>} */
const LEAVES = {
  bool: 'bool',
  cstring: 'text(until 0)',
  restBuffer: 'rest',
  UUID: 'uuid',
  varint: 'varint',
  varint64: 'uvarlong',
  varint128: 'uvarint128',
  varlong: 'varlong',
  void: 'nothing',
  zigzag32: 'zigzag32',
  zigzag64: 'zigzag64',
};
for (const name of 'i8 u8 i16 u16 i32 u32 i64 u64 f32 f64'.split(' ')) {
  LEAVES[name] = name;
  LEAVES[`l${name}`] = name.endsWith('8') ? name : `${name}le`;
}

/**
 * Our spelling of each built-in name. One that we have none for is opaque, and is warned of if used.
 * @param {Record<string, ProtoDef>} types
 */
function leavesOf(types) {
  const leaves = { ...LEAVES };
  const warned = new Set();
  for (const [name, type] of Object.entries(types)) {
    if (type !== 'native') delete leaves[name];
    if (type !== 'native' || name in leaves) continue;
    const get = () => {
      if (!warned.has(name))
        console.error(`the native type ${name} has no layout, so it is opaque`);
      warned.add(name);
      return `opaque "the native type ${name} has no layout"`;
    };
    Object.defineProperty(leaves, name, { get });
  }
  return leaves;
}

/**
 * @param {any} protocol
 * @param {string | undefined} state
 * @returns {Table[]}
 */
function tablesOf(protocol, state) {
  const space = state === undefined ? protocol : protocol[state];
  if (space?.toClient && space.toServer) {
    return Object.entries({ server: space.toClient, client: space.toServer }).map(
      ([sender, own]) => {
        const types = { ...protocol.types, ...space.types, ...own.types };
        return { scope: ` from ${sender}`, root: types.packet, types };
      },
    );
  }
  const types = { ...protocol.types, ...space?.types };
  if (space && types.packet) return [{ scope: '', root: types.packet, types }];
  const states = Object.keys(protocol).filter((name) => protocol[name]?.toClient);
  if (states.length === 0) throw new Error('it has no type called "packet"');
  throw new Error(`name one of its states after the file: ${states.join(', ')}`);
}

/**
 * @param {Table} table
 * @param {Definitions} definitions
 */
function addTable(table, definitions) {
  const [kind, fields] = table.root ?? [];
  const kinds = kind === 'container' ? fields.map((/** @type {any} */ field) => field.type[0]) : [];
  if (kinds.join() !== 'mapper,switch') {
    throw new Error('"packet" must be a container of a mapper and a switch');
  }
  const id = definitions.translate('packet', fields[0].type[1].type, table.types);
  definitions.add(`header${table.scope}`, ' ', { open: `{ packet_id: ${id.open} @id }` });
  definitions.addTable(table, ' ', []);
}

/**
 * A schema has one name space, where ProtoDef has one for each direction.
 * @param {Table[]} tables
 */
function definitionsOf(tables) {
  const names = { message: snakeCase, fields: {} };
  const dialect = { names, leaves: leavesOf(tables[0].types) };
  const all = new Definitions(dialect);
  for (const table of tables) {
    const own = new Definitions(dialect);
    addTable(table, own);
    for (const [head, line] of own.lines) {
      if (JSON.stringify(all.lines.get(head) ?? line) !== JSON.stringify(line)) {
        throw new Error(`the two directions differ in the ${head}; rename one`);
      }
      all.lines.set(head, line);
    }
  }
  return all;
}

/**
 * @param {string} file
 * @param {string | undefined} state
 */
function convert(file, state) {
  const protocol = JSON.parse(new TextDecoder().decode(fs.readFileSync(file)));
  const lines = merge([], definitionsOf(tablesOf(protocol, state)).sorted(), 1, 0);
  const name = path
    .basename(file)
    .split('.')[0]
    .replace(/\W|^(?=\d)/g, '_');
  return `protocol ${name}\n\n${lines.map((line) => print(line, { since: 1, until: 1 })).join('\n')}`;
}

/** @type {(error: any) => string} */
const withCauses = (error) => error.message + (error.cause ? `: ${withCauses(error.cause)}` : '');

const [file, state, ...surplus] = process.argv.slice(2);
try {
  if (!file || surplus.length > 0) throw new Error('give a ProtoDef file, and perhaps a state');
  process.stdout.write(convert(file, state));
} catch (error) {
  console.error(`${file ?? 'protodef_to_wire.js'}: ${withCauses(error)}`);
  process.exitCode = 2;
}
