// A real bedrock-protocol client and server, through the proxy and through the hook.
'use strict';

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const dgram = require('node:dgram');
const { once } = require('node:events');
const { test } = require('node:test');
// raknet-native looks for its bundled build by the kernel's version, and has one for Linux 5 only.
require('node:os').release = () => '5';

const bedrock = require('bedrock-protocol');
const { Tape } = require('../../../hooks/bedrock-protocol');
const { WIRETAPE, run, scratch, sentBy, startProxy } = require('./harness');

const OPTIONS = { host: '127.0.0.1', version: '1.21.50', offline: true, conLog: () => {} };
const LIMIT = { timeout: 60000 };
const MOVES = 300;

async function freePort() {
  const socket = dgram.createSocket('udp4');
  await once(socket.bind(0, OPTIONS.host), 'listening');
  const { port } = socket.address();
  await once(socket.close(), 'close');
  return port;
}

/** The packets that the library reports receiving, as hex. */
function received(connection) {
  const packets = [];
  const read = connection.readPacket.bind(connection);
  connection.readPacket = (packet) => {
    packets.push(packet.toString('hex'));
    read(packet);
  };
  return packets;
}

async function startServer(t) {
  const server = new bedrock.Server({ ...OPTIONS, port: await freePort() });
  await server.listen();
  t.after(() => server.close());
  return server;
}

async function play(server, port, onClient = () => {}) {
  const client = bedrock.createClient({ ...OPTIONS, port, username: 'Alex' });
  onClient(client);
  const fromServer = received(client);
  let fromClient;
  const player = await new Promise((resolve) =>
    server.once('connect', (connected) => {
      fromClient = received(connected);
      connected.once('join', () => resolve(connected));
    }),
  );
  for (let i = 0; i < MOVES; i++) player.queue('remove_entity', { entity_id_self: BigInt(i) });
  player.queue('set_time', { time: 7 });
  await once(client, 'set_time');
  client.write('request_chunk_radius', { chunk_radius: 4, max_radius: 8 });
  await once(player, 'request_chunk_radius');
  const key = client.secretKeyBytes.toString('hex');
  client.close();
  assert.ok(fromServer.length > MOVES);
  return { key, fromServer, fromClient };
}

test("with the library's key, the proxy's trace equals its packets", LIMIT, async (t) => {
  const server = await startServer(t);
  const trace = scratch(t, 'bedrock.wtape');
  const flags = ['--protocol', 'bedrock', '--keep-secrets', '--rewrite-pong'];
  const proxy = await startProxy(t, server.options.port, trace, ...flags);
  const { key, fromServer, fromClient } = await play(server, proxy.port);

  assert.equal((await proxy.stop()).code, 3);
  assert.deepEqual(sentBy('server', trace, '--key', key), fromServer);
  assert.deepEqual(sentBy('client', trace, '--key', key), fromClient);
  assert.match(run(['info', trace], 3), /encrypted bytes are kept/);
});

test('a client that follows the pong past the proxy is noticed', LIMIT, async (t) => {
  const server = await startServer(t);
  const proxy = await startProxy(t, server.options.port, scratch(t, 'bypassed.wtape'));
  await play(server, proxy.port);
  const { code, errors } = await proxy.stop();
  assert.equal(code, 3);
  assert.match(errors, /will bypass the proxy.*--rewrite-pong/);
});

test('the hook records both ends in the clear', LIMIT, async (t) => {
  const server = await startServer(t);
  const traces = [scratch(t, 'server.wtape'), scratch(t, 'client.wtape')];
  const tapes = traces.map((trace) => new Tape(['--keep-secrets', '-o', trace], WIRETAPE));
  server.on('connect', (player) => tapes[0].attach(player));
  const { fromServer, fromClient } = await play(server, server.options.port, (client) =>
    tapes[1].attach(client),
  );

  for (const [i, trace] of traces.entries()) {
    assert.equal(await tapes[i].stop(), 0);
    assert.deepEqual(sentBy('server', trace), fromServer);
    assert.deepEqual(sentBy('client', trace), fromClient);
  }
});

test('the hook keeps the last packets of a game that crashes', LIMIT, (t) => {
  const trace = scratch(t, 'crash.wtape');
  const game = `
    const { Tape } = require(${JSON.stringify(require.resolve('../../../hooks/bedrock-protocol'))});
    const none = () => {};
    const client = { options: { protocolVersion: 766 }, once: none, readPacket: none };
    Object.assign(client, { sendDecryptedBatch: none, sendEncryptedBatch: none });
    new Tape(['-o', process.argv[1]], process.argv[2]).attach(client);
    for (let i = 0; i < 3000; i++) client.readPacket(Buffer.alloc(500, 9));
    throw new Error('a crash');`;
  // This waits for the recorder too, which shares the game's standard error.
  assert.equal(spawnSync(process.execPath, ['-e', game, trace, WIRETAPE]).status, 1);
  assert.equal(sentBy('server', trace).length, 3000);
});

test('the game goes on if the recorder cannot start', LIMIT, async (t) => {
  const server = await startServer(t);
  const tape = new Tape(['-o', scratch(t, 'no/such/folder.wtape')], WIRETAPE);
  server.on('connect', (player) => tape.attach(player));
  await play(server, server.options.port);
  assert.equal(await tape.stop(), 2);
});
