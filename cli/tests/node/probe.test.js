// `probe` against real servers: flying-squid, and those that minecraft-protocol makes.
'use strict';

const assert = require('node:assert/strict');
const { fork } = require('node:child_process');
const { once } = require('node:events');
const path = require('node:path');
const { test } = require('node:test');
const minecraftData = require('minecraft-data');
const { run, runLive, scratch } = require('./harness');
const { loginPacket, serve, spawnMob, teleport } = require('./java_server');

const LIMIT = { timeout: 60000 };
const ZOMBIE_ID = 7;

function messagesIn(trace, sender) {
  const lines = run(['dump', '--json', trace]).trim().split('\n');
  const records = lines.map((line) => JSON.parse(line));
  return records.filter(({ from }) => from.startsWith(sender)).map(({ message }) => message);
}

function welcome(player, data) {
  player.write('login', loginPacket(data, 1));
  teleport(player, 5);
  spawnMob(player, data, 'zombie', ZOMBIE_ID);
}

for (const version of ['1.8.8', '1.16.5', '1.21.4']) {
  test(`flying-squid ${version} is judged as its trace is`, LIMIT, async (t) => {
    const squid = fork(path.join(__dirname, 'squid_server.js'), [version], { silent: true });
    t.after(() => squid.kill('SIGKILL'));
    const [port] = await once(squid, 'message');
    const trace = scratch(t, 'visit.wtape');

    const { output } = await runLive(['probe', port, '--duration', 3, '--json', '-o', trace]);
    const result = JSON.parse(output);
    assert.equal(result.verdict, 'pass');
    assert.ok(result.inputs[0].input.endsWith(`(java ${minecraftData(version).version.version})`));
    assert.ok(messagesIn(trace, 'server').includes('map_chunk'));
    const again = JSON.parse(run(['check', '--json', trace]));
    assert.deepEqual([again.coverage, again.counts], [result.coverage, result.counts]);
  });
}

// Each of these changes the login, the configuration or the teleport.
const RELEASES = ['1.8.8', '1.12.2', '1.19', '1.19.2', '1.20.2', '1.20.6', '1.21.4', '1.21.11'];

for (const version of RELEASES) {
  test(`a minecraft-protocol server of ${version} passes, and is answered`, LIMIT, async (t) => {
    const heard = new Map();
    const script = (player, data) => {
      player.on('packet', (fields, { name }) => heard.set(name, fields));
      welcome(player, data);
    };
    const port = await serve(t, version, script, { checkTimeoutInterval: 200, kickTimeout: 5000 });

    const { output } = await runLive(['probe', `127.0.0.1:${port}`, '--duration', 1.5, '--json']);
    const { coverage, findings } = JSON.parse(output);
    assert.deepEqual([coverage.opaque, coverage.malformed, findings], [0, 0, []]);
    assert.ok(heard.has('keep_alive'));
    assert.equal(heard.get('position_look').y, 64);
    if (version !== '1.8.8') assert.equal(heard.get('teleport_confirm').teleportId, 5);
  });
}

test('a server that sends health as an int fails', LIMIT, async (t) => {
  const port = await serve(t, '1.21.4', (player, data) => {
    welcome(player, data);
    const metadata = [{ key: 9, type: 'int', value: 20 }];
    player.write('entity_metadata', { entityId: ZOMBIE_ID, metadata });
  });
  const { output } = await runLive(['probe', port, '--duration', 0.5], 1);
  assert.match(output, /^error entity\/wrong-index-type, zombie 7\n.*health/);
});

test('a server in online mode is named as one', LIMIT, async (t) => {
  const port = await serve(t, '1.21.4', welcome, { 'online-mode': true });
  const { errors } = await runLive(['probe', port], 2);
  assert.match(errors, /online mode/);
});

test('a kick in play leaves the verdict inconclusive, and gives its reason', LIMIT, async (t) => {
  const port = await serve(t, '1.21.4', (player, data) => {
    welcome(player, data);
    player.write('kick_disconnect', { reason: { type: 'string', value: 'No bots' } });
  });
  const { output } = await runLive(['probe', port], 3);
  assert.match(output, /not checked: the rest of the visit, since the server kicked .*"No bots"/);
});
