// Servers made of minecraft-protocol, which send what a test tells them to.
'use strict';

const { randomUUID } = require('node:crypto');
const { once } = require('node:events');
const minecraftData = require('minecraft-data');
const minecraft = require('minecraft-protocol');

// minecraft-data has a login packet to copy only from 1.16 on.
const OLD_LOGIN = {
  gameMode: 0,
  dimension: 0,
  difficulty: 1,
  maxPlayers: 20,
  levelType: 'default',
  reducedDebugInfo: false,
  hashedSeed: [0, 0],
  viewDistance: 8,
  enableRespawnScreen: true,
};

function loginPacket(data, entityId) {
  return { ...(data.loginPacket ?? OLD_LOGIN), entityId };
}

/** The library leaves out the fields that a release does not have. */
function spawnMob(player, data, kind, entityId, x = 1.5) {
  const message = data.isOlderThan('1.19') ? 'spawn_entity_living' : 'spawn_entity';
  const scale = data.isOlderThan('1.9') ? 32 : 1;
  const uuid = randomUUID();
  const mobs = data.entitiesArray.filter(({ type }) => type !== 'object');
  player.write(message, {
    entityId,
    entityUUID: uuid,
    objectUUID: uuid,
    type: mobs.find(({ name }) => name.toLowerCase() === kind).id,
    x: x * scale,
    y: 64 * scale,
    z: -2.5 * scale,
    yaw: 0,
    pitch: 0,
    headPitch: 0,
    objectData: 0,
    velocity: { x: 0, y: 0, z: 0 },
    metadata: [],
  });
}

function teleport(player, teleportId) {
  const still = { dx: 0, dy: 0, dz: 0, yaw: 0, pitch: 0, flags: 0 };
  player.write('position', { x: 0.5, y: 64, z: 0.5, ...still, teleportId });
}

/** Starts a server on loopback, and returns its port. `script` gets each player who joins. */
async function serve(t, version, script, options = {}) {
  const server = minecraft.createServer({
    host: '127.0.0.1',
    port: 0,
    'online-mode': false,
    version,
    ...options,
  });
  t.after(() => server.close());
  server.on('playerJoin', (player) => script(player, minecraftData(version)));
  await once(server, 'listening');
  return server.socketServer.address().port;
}

module.exports = { loginPacket, serve, spawnMob, teleport };
