// A real mineflayer's session is recorded, played to servers, and played to mineflayer again.
'use strict';

const assert = require('node:assert/strict');
const { once } = require('node:events');
const { test } = require('node:test');
const mineflayer = require('mineflayer');
const { run, runLive, scratch, startProxy } = require('./harness');
const { loginPacket, serve, spawnMob, teleport } = require('./java_server');

const LIMIT = { timeout: 90000 };
const INVISIBLE = 0x20;

/** Spawns a zombie and a pig. A blow at the zombie sets its flags, and spawns a cow. */
function farm({ firstId, flags = 1, onBlow }) {
  return (player, data) => {
    const [self, zombie, pig, cow] = [0, 1, 2, 3].map((offset) => firstId + offset);
    player.write('login', loginPacket(data, self));
    teleport(player, firstId);
    spawnMob(player, data, 'zombie', zombie, 2);
    spawnMob(player, data, 'pig', pig, 4);
    player.on('use_entity', ({ target }) => {
      if (target !== zombie) return;
      if (onBlow) return onBlow(player);
      const type = data.isOlderThan('1.19.4') ? 0 : 'byte';
      player.write('entity_metadata', {
        entityId: zombie,
        metadata: [{ key: 0, type, value: flags }],
      });
      spawnMob(player, data, 'cow', cow, 6);
    });
  };
}

function join(t, version, port) {
  const account = { username: 'Alex', auth: 'offline', hideErrors: true };
  const bot = mineflayer.createBot({ host: '127.0.0.1', port, version, ...account });
  t.after(() => bot.end());
  return bot;
}

function seeMob(bot, kind) {
  return new Promise((resolve) => {
    bot.on('entitySpawn', (entity) => entity.name.toLowerCase() === kind && resolve(entity));
  });
}

function mobsOf(bot) {
  const mobs = Object.values(bot.entities).filter((entity) => entity !== bot.entity);
  return mobs.map(({ id, name, position }) => [id, name.toLowerCase(), position.x]);
}

async function recordSession(t, version) {
  const trace = scratch(t, 'recorded.wtape');
  const proxy = await startProxy(t, await serve(t, version, farm({ firstId: 10 })), trace);
  const bot = join(t, version, proxy.port);
  const [zombie] = await Promise.all([seeMob(bot, 'zombie'), seeMob(bot, 'pig')]);
  bot.attack(zombie);
  await seeMob(bot, 'cow');
  bot.quit();
  await once(bot, 'end');
  assert.equal((await proxy.stop()).code, 0);
  return trace;
}

for (const version of ['1.8.8', '1.20.1', '1.21.4']) {
  test(`a mineflayer session of ${version}`, LIMIT, async (t) => {
    const recorded = await recordSession(t, version);
    const playTo = async (script, code = 0) => {
      const trace = scratch(t, 'replayed.wtape');
      const port = await serve(t, version, script);
      const { output } = await runLive(['replay', recorded, '--to', port, '-o', trace], code);
      return { trace, output };
    };

    await t.test('played to a server with other ids, shows no difference', async () => {
      const { trace } = await playTo(farm({ firstId: 500 }));
      assert.equal(JSON.parse(run(['diff', recorded, trace, '--json'])).verdict, 'same');
      run(['check', trace]);
    });

    await t.test('played to a changed server, shows that change alone', async () => {
      const { trace } = await playTo(farm({ firstId: 500, flags: 1 | INVISIBLE }));
      const { differences } = JSON.parse(run(['diff', recorded, trace, '--json'], 1));
      assert.deepEqual(
        differences.map(({ message, field, examples: [{ a, b }] }) => [
          `${message}.${field}`,
          [a.entity, a.value],
          [b.entity, b.value],
        ]),
        [['entity_metadata.metadata[0].value', ['11', 1], ['501', 33]]],
      );
    });

    await t.test('played to a server that hangs up, names the records last sent', async () => {
      const { output } = await playTo(farm({ firstId: 1, onBlow: (p) => p.socket.end() }), 1);
      assert.match(output, /the server closed the connection/);
      assert.match(output, /the records last sent:[^]*use_entity/);
    });

    await t.test('played to mineflayer, leaves it with the recorded entities', async () => {
      let seen;
      const onLine = (line) => {
        const { listening } = JSON.parse(line);
        if (!listening) return;
        // With no version, it first asks for the server's status.
        const bot = join(
          t,
          version === '1.21.4' ? false : version,
          Number(listening.split(':')[1]),
        );
        seen = once(bot, 'end').then(() => mobsOf(bot));
      };
      await runLive(['replay', recorded, '--listen', 0, '--json'], 0, onLine);
      assert.deepEqual(await seen, [
        [11, 'zombie', 2],
        [12, 'pig', 4],
        [13, 'cow', 6],
      ]);
    });
  });
}
