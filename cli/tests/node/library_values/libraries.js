// Decodes a packet with minecraft-protocol or bedrock-protocol, and finds its ProtoDef description.
'use strict';

const bedrock = require('bedrock-protocol/src/transforms/serializer');
const minecraftData = require('minecraft-data');
const java = require('minecraft-protocol');

/** The name under which minecraft-data describes a protocol number, if it does. */
function releaseName(protocol, version) {
  const edition = protocol === 'java' ? 'pc' : 'bedrock';
  const prefix = protocol === 'java' ? '' : 'bedrock_';
  return minecraftData.versions[edition]
    .filter((release) => release.version === version)
    .map((release) => release.minecraftVersion)
    .find((name) => minecraftData(prefix + name)?.version.version === version);
}

function openJava(version, phase, isFromClient) {
  const name = releaseName('java', version);
  const description = minecraftData(name).protocol;
  const ownTypes = description[phase][isFromClient ? 'toServer' : 'toClient'].types;
  return {
    parser: java.createDeserializer({ version: name, state: phase, isServer: isFromClient }),
    types: { ...description.types, ...ownTypes },
    root: 'packet',
  };
}

function openBedrock(version) {
  const name = releaseName('bedrock', version);
  return {
    parser: bedrock.createDeserializer(name),
    types: minecraftData(`bedrock_${name}`).protocol.types,
    root: 'mcpe_packet',
  };
}

const opened = new Map();

/**
 * The library for a line of `dump --json`. `read` decodes a buffer as the `root` of the `types`
 * that it was compiled from, and `write` encodes a value of a named type.
 */
function libraryFor({ protocol, version, phase = 'play', from }) {
  const isFromClient = from.startsWith('client');
  const name = protocol === 'java' ? `java ${version} ${phase} ${isFromClient}` : `${version}`;
  if (!opened.has(name)) {
    const { parser, types, root } =
      protocol === 'java' ? openJava(version, phase, isFromClient) : openBedrock(version);
    const read = (buffer) => parser.proto.read(buffer, 0, root);
    const write = (type, value) => parser.proto.createPacketBuffer(type, value);
    opened.set(name, { name, types, root, read, write });
  }
  return opened.get(name);
}

module.exports = { libraryFor };
