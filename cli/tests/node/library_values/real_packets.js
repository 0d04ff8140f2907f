// Packets that the games themselves sent. They are other people's files, and are read in place.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const minecraftData = require('minecraft-data');
const { ROOT } = require('../harness');
const { readLines } = require('./json_lines');

const SAMPLES = path.join(ROOT, 'node_modules/minecraft-packets/minecraft-packets/data/pc');

/** The folder of the recordings that are not on npm, if there is one. */
const EXTERNAL_VECTORS = process.env.WIRETAPE_EXTERNAL_VECTORS;

const HAS_RECORDINGS = EXTERNAL_VECTORS !== undefined && fs.existsSync(EXTERNAL_VECTORS);

/** What vanilla servers sent in play, from minecraft-packets. The samples come in no order. */
function vanillaSamples() {
  const files = fs.readdirSync(SAMPLES, { recursive: true });
  return files
    .filter((file) => file.endsWith('.raw'))
    .sort()
    .map((file) => {
      const [release] = file.split(path.sep);
      const { version } = minecraftData.versionsByMinecraftVersion.pc[release];
      return { protocol: 'java', version, hex: fs.readFileSync(path.join(SAMPLES, file), 'hex') };
    });
}

const javaRecordingPath = () => path.join(EXTERNAL_VECTORS, 'java/vanilla-770.mcpr');

function bedrockRecording() {
  const lines = readLines(path.join(EXTERNAL_VECTORS, 'bedrock/recorded-898.jsonl'));
  return lines.map(({ direction, hex }) => {
    const from = direction === 'S' ? 'server:' : 'client:';
    return { protocol: 'bedrock', version: 898, from, hex };
  });
}

module.exports = { HAS_RECORDINGS, bedrockRecording, javaRecordingPath, vanillaSamples };
