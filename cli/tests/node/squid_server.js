// Runs flying-squid on loopback, and sends its parent the port. Usage: squid_server.js VERSION
'use strict';

const { createMCServer } = require('flying-squid');
const defaults = require('flying-squid/config/default-settings.json');

const server = createMCServer({
  ...defaults,
  version: process.argv[2],
  host: '127.0.0.1',
  port: 0,
  'online-mode': false,
  logging: false,
  worldFolder: undefined,
  generation: { name: 'superflat', options: {} },
  'view-distance': 2,
});
server.on('ready', () => process.send(server.listeningPort));
process.on('disconnect', () => process.exit());
