// Real minecraft-protocol sessions of several releases are recorded with secrets blanked, and
// checked.
'use strict';

const assert = require('node:assert/strict');
const { once } = require('node:events');
const { test } = require('node:test');
const minecraftData = require('minecraft-data');
const minecraft = require('minecraft-protocol');
const { run, scratch, startProxy } = require('./harness');
const { loginPacket, spawnMob } = require('./java_server');

// The index of a living entity's health. From 1.20.4 on, the library gives metadata types by name.
const RELEASES = [
  { version: '1.12.2', healthIndex: 7, float: 2 },
  { version: '1.16.5', healthIndex: 8, float: 2 },
  { version: '1.20.4', healthIndex: 9, float: 'float', int: 'int' },
  { version: '1.21.1', healthIndex: 9, float: 'float', int: 'int' },
  { version: '1.21.8', healthIndex: 9, float: 'float', int: 'int' },
  { version: '1.21.11', healthIndex: 9, float: 'float', int: 'int' },
];

const LIMIT = { timeout: 60000 };
const PLAYER_ID = 1;
const ZOMBIE_ID = 7;
const HEALTH = 17;
const UUID = '00000000-0000-4000-8000-000000000007';
const PLAYERS_WORDS = 'my password is swordfish';
const SERVERS_WORDS = 'Welcome';

/** The server speaks, and then the player does. */
async function chat(player, client, data) {
  const isOld = data.isOlderThan('1.19');
  if (isOld) {
    const message = JSON.stringify({ text: SERVERS_WORDS });
    player.write('chat', { message, position: 1, sender: UUID });
  } else {
    const content = { type: 'string', value: SERVERS_WORDS };
    player.write('system_chat', { content, isActionBar: false });
  }
  await once(client, isOld ? 'chat' : 'system_chat');
  client.chat(PLAYERS_WORDS);
  const [heard] = await once(player, isOld ? 'chat' : 'chat_message');
  assert.equal(heard.message, PLAYERS_WORDS);
}

/** Records a session in which a zombie is sent one metadata entry, and returns the trace's path. */
async function recordSession(t, version, entry) {
  const data = minecraftData(version);
  const options = { host: '127.0.0.1', version, keepAlive: false };
  const server = minecraft.createServer({ ...options, port: 0, 'online-mode': false });
  t.after(() => server.close());
  await once(server, 'listening');
  const trace = scratch(t, 'java.wtape');
  const proxy = await startProxy(t, server.socketServer.address().port, trace);

  const account = { username: 'Alex', auth: 'offline' };
  const client = minecraft.createClient({ ...options, ...account, port: proxy.port });
  const [player] = await once(server, 'playerJoin');
  player.write('login', loginPacket(data, PLAYER_ID));
  spawnMob(player, data, 'zombie', ZOMBIE_ID);
  player.write('entity_metadata', { entityId: ZOMBIE_ID, metadata: [entry] });
  await chat(player, client, data);
  client.end();
  await once(player, 'end');

  assert.deepEqual(await proxy.stop(), { code: 0, errors: '' });
  return trace;
}

const errorsIn = ({ findings }) => findings.filter(({ severity }) => severity === 'error');

for (const { version, healthIndex, float, int } of RELEASES) {
  test(`a session of ${version} is decoded whole, and passes`, LIMIT, async (t) => {
    const trace = await recordSession(t, version, { key: healthIndex, type: float, value: HEALTH });

    const result = JSON.parse(run(['check', '--json', trace]));
    assert.equal(result.coverage.opaque, 0);
    assert.equal(result.coverage.malformed, 0);
    assert.deepEqual(errorsIn(result), []);

    const text = run(['dump', '--json', trace]);
    const records = text
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    const fieldsOf = (name) => records.find(({ message }) => message === name).fields;
    assert.equal(fieldsOf('login').entity_id, PLAYER_ID);
    assert.deepEqual(fieldsOf('entity_metadata'), {
      entity_id: ZOMBIE_ID,
      metadata: [{ index: healthIndex, type: 'float', value: HEALTH }],
    });
    assert.ok(text.includes(SERVERS_WORDS));
    assert.ok(!text.includes(PLAYERS_WORDS));
    assert.ok(!text.includes(Buffer.from(PLAYERS_WORDS).toString('hex')));
  });

  if (int === undefined) continue;

  test(`health that is sent as an int is caught in ${version}`, LIMIT, async (t) => {
    const trace = await recordSession(t, version, { key: healthIndex, type: int, value: HEALTH });

    const errors = errorsIn(JSON.parse(run(['check', '--json', trace], 1)));
    assert.deepEqual(
      errors.map(({ rule, entity }) => ({ rule, entity })),
      [{ rule: 'entity/wrong-index-type', entity: `${ZOMBIE_ID}` }],
    );
  });
}
