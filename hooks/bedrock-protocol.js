// Records the packets of npm's bedrock-protocol from inside the process, where they are not
// encrypted.
//
//   const tape = new Tape(['-o', 'game.wtape']);
//   server.on('connect', (player) => tape.attach(player));  // or tape.attach(client)
//   await tape.stop();
'use strict';

const { spawn } = require('node:child_process');

/** If the recorder falls this far behind, packets are dropped and the trace gets a gap. */
const MOST_WAITING_BYTES = 32 * 1024 * 1024;

/**
 * What this uses of the library's Client and Player.
 * @typedef {{getBuffer(): Buffer}} Batch
 * @typedef {object} Connection
 * @property {{protocolVersion?: number}} options
 * @property {object} [server]
 * @property {(packet: Buffer) => void} readPacket
 * @property {(batch: Batch) => void} sendDecryptedBatch
 * @property {(batch: Batch) => void} sendEncryptedBatch
 * @property {(event: string, listener: () => void) => void} once
 */

/**
 * Each packet of a batch follows its length, which is a varint.
 * @param {Buffer} batch
 */
function* packetsOf(batch) {
  for (let at = 0; at < batch.length;) {
    let size = 0;
    for (let scale = 1, more = true; more; scale *= 128) {
      more = batch[at] >= 128;
      size += (batch[at++] & 127) * scale;
    }
    yield batch.subarray(at, (at += size));
  }
}

class Tape {
  #recorder;
  #ended;
  #links = 0;
  #dropped = 0;

  /**
   * @param {string[]} flags For `wiretape record --stdin`.
   * @param {string} [wiretape] The program, if it is not on the PATH.
   */
  constructor(flags, wiretape = 'wiretape') {
    this.#recorder = spawn(wiretape, ['record', '--stdin', ...flags], {
      stdio: ['pipe', 'ignore', 'inherit'],
    });
    // A recorder that fails must not take the game with it.
    this.#recorder.on('error', (error) => console.error(`wiretape: ${error.message}`));
    this.#recorder.stdin.on('error', () => {});
    /** @type {Promise<number | null>} */
    this.#ended = new Promise((resolve) => this.#recorder.on('close', resolve));
  }

  /**
   * Call it before the connection's first packet.
   * @param {Connection} connection
   */
  attach(connection) {
    const link = String(this.#links++);
    const ends = [`client:${link}`, 'server:0'];
    const [here, there] = connection.server ? ends.reverse() : ends;
    const outbound = { from: here, to: there };
    const inbound = { from: there, to: here };
    /** @param {object} line */
    const write = (line) =>
      this.#write({
        protocol: 'bedrock',
        version: connection.options.protocolVersion,
        link,
        captured_at: here,
        ...line,
      });

    // A client learns its version only once it has pinged the server.
    let opened = false;
    /** @param {object} direction @param {Buffer} packet */
    const writePacket = (direction, packet) => {
      if (!opened) write({ ...direction, event: 'open' });
      opened = true;
      write({ ...direction, hex: packet.toString('hex') });
    };

    const read = connection.readPacket.bind(connection);
    connection.readPacket = (packet) => {
      writePacket(inbound, packet);
      read(packet);
    };
    for (const name of /** @type {const} */ (['sendDecryptedBatch', 'sendEncryptedBatch'])) {
      const send = connection[name].bind(connection);
      connection[name] = (batch) => {
        for (const packet of packetsOf(batch.getBuffer())) writePacket(outbound, packet);
        send(batch);
      };
    }
    connection.once('close', () => opened && write({ ...outbound, event: 'close' }));
  }

  /** Resolves with the recorder's exit code, once the trace is complete. */
  stop() {
    this.#writeGap();
    this.#recorder.stdin.end();
    return this.#ended;
  }

  /** @param {object} line */
  #write(line) {
    if (this.#recorder.stdin.writableLength > MOST_WAITING_BYTES) {
      this.#dropped++;
      return;
    }
    this.#writeGap();
    this.#send(line);
  }

  #writeGap() {
    if (this.#dropped === 0) return;
    this.#send({ event: 'gap', detail: `the hook dropped ${this.#dropped} records` });
    this.#dropped = 0;
  }

  /** @param {object} line */
  #send(line) {
    if (!this.#recorder.stdin.writable) return;
    const microseconds = Math.round((performance.timeOrigin + performance.now()) * 1000);
    this.#recorder.stdin.write(`${JSON.stringify({ ...line, time_ns: `${microseconds}000` })}\n`);
  }
}

module.exports = { Tape };
