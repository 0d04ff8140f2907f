// A real minecraft-protocol client and server, through the proxy.
'use strict';

const assert = require('node:assert/strict');
const { once } = require('node:events');
const { test } = require('node:test');
const minecraft = require('minecraft-protocol');
const { run, scratch, sentBy, startProxy } = require('./harness');

const MOVES = 500;

/** The packets that the library reports receiving, as hex. */
function received(connection) {
  const packets = [];
  connection.on('packet', (data, meta, bytes, whole) => packets.push(whole.toString('hex')));
  return packets;
}

for (const version of ['1.8.8', '1.20.1', '1.21.4']) {
  test(`the trace of ${version} equals what the library reports`, { timeout: 60000 }, async (t) => {
    const options = { host: '127.0.0.1', version, keepAlive: false };
    const server = minecraft.createServer({ ...options, port: 0, 'online-mode': false });
    t.after(() => server.close());
    await once(server, 'listening');
    let fromClient;
    server.on('connection', (player) => (fromClient = received(player)));
    const trace = scratch(t, 'java.wtape');
    const proxy = await startProxy(t, server.socketServer.address().port, trace, '--keep-secrets');

    const client = minecraft.createClient({ ...options, port: proxy.port, username: 'Alex' });
    const fromServer = received(client);
    const [player] = await once(server, 'playerJoin');
    for (let i = 0; i < MOVES; i++) {
      player.write('entity_head_rotation', { entityId: i, headYaw: i % 100 });
    }
    // Long enough to be compressed, and to span segments.
    player.write('entity_destroy', { entityIds: [...Array(40000).keys()] });
    await once(client, 'entity_destroy');
    client.write('held_item_slot', { slotId: 3 });
    await once(player, 'held_item_slot');
    client.end();
    await once(player, 'end');

    assert.deepEqual(await proxy.stop(), { code: 0, errors: '' });
    assert.ok(fromServer.length > MOVES);
    assert.deepEqual(sentBy('server', trace), fromServer);
    assert.deepEqual(sentBy('client', trace), fromClient);
    assert.ok(JSON.parse(run(['check', '--json', trace])).coverage.ok > MOVES);
  });
}
