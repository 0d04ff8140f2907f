// The baselines that only read. Usage: parse_only.js lines FILE, or parse_only.js java FILE COPIES
//
// With `lines` it parses each line of the file and its hex. With `java` it prints the CPU seconds
// that minecraft-protocol takes to parse the file's packets so many times, once they are in memory.
// They are of version 770.
'use strict';

const fs = require('node:fs');
const readline = require('node:readline');

/**
 * @param {string} path
 * @param {(bytes: Buffer, phase: string | undefined) => void} use
 */
async function forEachMessage(path, use) {
  const lines = readline.createInterface({ input: fs.createReadStream(path) });
  lines.on('line', (text) => {
    const line = JSON.parse(text);
    if (line.hex !== undefined) use(Buffer.from(line.hex, 'hex'), line.phase);
  });
  await new Promise((resolve) => lines.on('close', resolve));
}

/**
 * @param {string} path
 * @param {number} copies
 */
async function parseJava(path, copies) {
  const java = require('minecraft-protocol');
  /** @type {(state: any) => {parsePacketBuffer(bytes: Buffer): object}} */
  const readerOf = (state) =>
    java.createDeserializer({ state, version: '1.21.5', isServer: false, customPackets: {} });
  const phases = ['login', 'configuration', 'play'];
  const readers = Object.fromEntries(phases.map((phase) => [phase, readerOf(phase)]));
  /** @type {{bytes: Buffer, phase: string}[]} */
  const packets = [];
  await forEachMessage(path, (bytes, phase = 'play') => packets.push({ bytes, phase }));

  const start = process.cpuUsage();
  for (let copy = 0; copy < copies; ++copy) {
    for (const { bytes, phase } of packets) readers[phase].parsePacketBuffer(bytes);
  }
  const { user, system } = process.cpuUsage(start);
  console.log((user + system) / 1e6);
}

const [mode, path, copies] = process.argv.slice(2);
if (mode === 'java') {
  parseJava(path, Number(copies));
} else {
  forEachMessage(path, () => {});
}
