// The converter's schemas read what ProtoDef's own library writes.
'use strict';

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { createSerializer } = require('minecraft-protocol');
const { ProtoDef } = require('protodef');
const { ROOT, run, scratch } = require('./harness.js');

function convert(...args) {
  const script = path.join(ROOT, 'tools/minecraft_data/protodef_to_wire.js');
  return spawnSync(process.execPath, [script, ...args], { encoding: 'utf8' });
}

/** The message and the fields of each of a server's packets. */
function decode(t, schemaText, packets) {
  const schema = scratch(t, 'game.wire');
  const input = scratch(t, 'lines.jsonl');
  fs.writeFileSync(schema, schemaText);
  fs.writeFileSync(
    input,
    packets.map((packet) => `{"hex":"${packet.toString('hex')}"}\n`).join(''),
  );
  const lines = run(['dump', '--json', '--schema', schema, input]).trim().split('\n');
  return lines.map((line) => JSON.parse(line)).map(({ message, fields }) => [message, fields]);
}

test('a protocol of its own', (t) => {
  const file = path.join(ROOT, 'examples/chat.protodef.json');
  const library = new ProtoDef(false);
  library.addTypes(require(file).types);
  const packets = [
    { name: 'say', params: { room: 513, text: 'hé', replyTo: 70000 } },
    { name: 'members', params: { size: 2, names: ['ann', 'bo'] } },
  ].map((packet) => library.createPacketBuffer('packet', packet));
  assert.deepEqual(decode(t, convert(file).stdout, packets), [
    ['say', { room: 513, text: 'hé', reply_to: 70000 }],
    ['members', { size: 2, names: ['ann', 'bo'] }],
  ]);
});

test('a state of minecraft-data', (t) => {
  const file = scratch(t, 'newer.json');
  fs.writeFileSync(file, JSON.stringify(require('minecraft-data')('1.21.4').protocol));
  assert.match(convert(file).stderr, /name one of its states after the file: .*play/);
  const { stdout, stderr } = convert(file, 'play');
  assert.match(stderr, /the native type anonymousNbt has no layout/);
  const serializer = createSerializer({ state: 'play', isServer: true, version: '1.21.4' });
  const packet = { name: 'entity_destroy', params: { entityIds: [7, 300] } };
  assert.deepEqual(decode(t, stdout, [serializer.createPacketBuffer(packet)]), [
    ['entity_destroy', { entity_ids: [7, 300] }],
  ]);
});

test('a file that is no protocol is named with the cause', (t) => {
  const file = scratch(t, 'broken.json');
  fs.writeFileSync(file, '{"types": {"packet": "u8"}}');
  const { status, stderr } = convert(file);
  assert.equal(status, 2);
  assert.match(stderr, /broken\.json: "packet" must be a container/);
});
