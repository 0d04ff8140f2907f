// Prints how many packets the npm libraries decode and encode in a second of CPU time.
'use strict';

const fs = require('node:fs');
// @ts-expect-error: no types. The main module has them, but loads a native RakNet.
const bedrock = require('bedrock-protocol/src/transforms/serializer');
const java = require('minecraft-protocol');

const ROUNDS = 5;
const ROUND_MICROSECONDS = 300_000;

/**
 * @param {string} path
 * @returns {{name: string, message: string, protocol: number, hex: string}[]}
 */
function vectors(path) {
  const lines = fs.readFileSync(`corpora/${path}.jsonl`, 'utf8').trim().split('\n');
  return lines.map((line) => JSON.parse(line));
}

/**
 * The median of several rounds, after one to warm up.
 * @param {{hex: string}[]} inputs
 * @param {{parsePacketBuffer(bytes: Buffer): {data: object}}} reader
 * @param {{createPacketBuffer(data: object): Buffer}} writer
 */
function rate(inputs, reader, writer) {
  const packets = inputs.map(({ hex }) => Buffer.from(hex, 'hex'));
  const rates = Array.from({ length: 1 + ROUNDS }, () => {
    const start = process.cpuUsage();
    let [done, spent] = [0, 0];
    while (spent < ROUND_MICROSECONDS) {
      for (const end = done + 1000; done < end; done += packets.length) {
        for (const bytes of packets)
          writer.createPacketBuffer(reader.parsePacketBuffer(bytes).data);
      }
      const { user, system } = process.cpuUsage(start);
      spent = user + system;
    }
    return (1e6 * done) / spent;
  });
  return rates.slice(1).sort((a, b) => a - b)[ROUNDS >> 1];
}

/** @type {Record<string, number>} */
const rates = {};
const bedrockCodec = /** @type {const} */ ([
  bedrock.createDeserializer('1.26.51'),
  bedrock.createSerializer('1.26.51'),
]);
for (const vector of vectors('bedrock/vectors/bench')) {
  rates[vector.name.replace('bench-', '').replaceAll('-', '_')] = rate([vector], ...bedrockCodec);
}
const options = { state: java.states.PLAY, version: '26.1', customPackets: {} };
rates.java_metadata = rate(
  vectors('java/vectors/library-encoded').filter(
    ({ protocol, message }) => protocol === 775 && message === 'entity_metadata',
  ),
  java.createDeserializer({ ...options, isServer: false }),
  java.createSerializer({ ...options, isServer: true }),
);
console.log(JSON.stringify(rates));
