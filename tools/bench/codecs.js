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
 * @returns {{name: string, message: string, protocol: number, hex: string, phase?: string}[]}
 */
function jsonLines(path) {
  const lines = fs.readFileSync(path, 'utf8').trim().split('\n');
  return lines.map((line) => JSON.parse(line));
}

/**
 * A packet, with what decodes and encodes it.
 * @typedef {{parsePacketBuffer(bytes: Buffer): {data: object}}} Reader
 * @typedef {{createPacketBuffer(data: object): Buffer}} Writer
 * @typedef {{bytes: Buffer, reader: Reader, writer: Writer}} Packet
 */

/** @type {(input: {hex: string}, codec: {reader: Reader, writer: Writer}) => Packet} */
const packet = ({ hex }, codec) => ({ bytes: Buffer.from(hex, 'hex'), ...codec });

/**
 * @param {string} version
 * @param {any} state
 */
function javaCodec(version, state) {
  const options = { state, version, customPackets: {} };
  return {
    reader: java.createDeserializer({ ...options, isServer: false }),
    writer: java.createSerializer({ ...options, isServer: true }),
  };
}

/**
 * The median of several rounds, after one to warm up.
 * @param {Packet[]} packets
 */
function rate(packets) {
  const rates = Array.from({ length: 1 + ROUNDS }, () => {
    const start = process.cpuUsage();
    let [done, spent] = [0, 0];
    while (spent < ROUND_MICROSECONDS) {
      for (const end = done + 1000; done < end; done += packets.length) {
        for (const { bytes, reader, writer } of packets)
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
const bedrockCodec = {
  reader: bedrock.createDeserializer('1.26.51'),
  writer: bedrock.createSerializer('1.26.51'),
};
for (const vector of jsonLines('corpora/bedrock/vectors/bench.jsonl')) {
  const name = vector.name.replace('bench-', '').replaceAll('-', '_');
  rates[name] = rate([packet(vector, bedrockCodec)]);
}
const metadataCodec = javaCodec('26.1', 'play');
rates.java_metadata = rate(
  jsonLines('corpora/java/vectors/library-encoded.jsonl')
    .filter(({ protocol, message }) => protocol === 775 && message === 'entity_metadata')
    .map((vector) => packet(vector, metadataCodec)),
);
if (process.env.WIRETAPE_BENCH_RECORDING) {
  const phases = ['login', 'configuration', 'play'];
  const codecs = Object.fromEntries(phases.map((phase) => [phase, javaCodec('1.21.5', phase)]));
  const lines = jsonLines(process.env.WIRETAPE_BENCH_RECORDING);
  rates.java_recording = rate(lines.map((line) => packet(line, codecs[line.phase ?? 'play'])));
}
console.log(JSON.stringify(rates));
