// Records the packets of npm's bedrock-protocol from inside the process, where they are not
// encrypted.
//
//   const tape = new Tape(['-o', 'game.wtape']);
//   server.on('connect', (player) => tape.attach(player));  // or tape.attach(client)
//   await tape.stop();
'use strict';

const { spawn } = require('node:child_process');
const { writeSync } = require('node:fs');
const { setTimeout: sleep } = require('node:timers/promises');

/** If the recorder falls this far behind, packets are dropped and the trace gets a gap. */
const MOST_WAITING_BYTES = 32 * 1024 * 1024;
const RETRY_MILLISECONDS = 5;
const EXIT_PATIENCE_MILLISECONDS = 3000;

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

/** A pipe that never blocks. Unlike a stream, it can still be emptied while the process exits. */
class Outlet {
  /** @type {Buffer[]} */
  #queue = [];
  #descriptor;
  #timer = setInterval(() => this.flush(), RETRY_MILLISECONDS).unref();
  waitingBytes = 0;

  /** @param {number | undefined} descriptor Of a pipe that does not block. */
  constructor(descriptor) {
    this.#descriptor = descriptor;
  }

  /** @param {string} text */
  write(text) {
    const bytes = Buffer.from(text);
    this.waitingBytes += bytes.length;
    if (this.#queue.push(bytes) === 1) this.flush();
  }

  /** Writes what the pipe takes now, and returns whether that was all. */
  flush() {
    let done = 0;
    try {
      while (this.#descriptor !== undefined && done < this.#queue.length) {
        const written = writeSync(this.#descriptor, this.#queue[done]);
        this.waitingBytes -= written;
        this.#queue[done] = this.#queue[done].subarray(written);
        if (this.#queue[done].length === 0) done++;
      }
    } catch (error) {
      if (/** @type {NodeJS.ErrnoException} */ (error).code !== 'EAGAIN') this.close();
    }
    if (this.#descriptor === undefined) [this.#queue, this.waitingBytes] = [[], 0];
    this.#queue.splice(0, done);
    return this.#queue.length === 0;
  }

  close() {
    clearInterval(this.#timer);
    this.#descriptor = undefined;
  }
}

class Tape {
  #recorder;
  #outlet;
  #ended;
  #stopping = false;
  #links = 0;
  #dropped = 0;

  /**
   * @param {string[]} flags For `wiretape record --stdin`.
   * @param {string} [wiretape] The program, if it is not on the PATH.
   */
  constructor(flags, wiretape = 'wiretape') {
    // Detached, so that Ctrl-C leaves it to record the game's last packets. It ends with its input.
    this.#recorder = spawn(wiretape, ['record', '--stdin', ...flags], {
      stdio: ['pipe', 'ignore', 'inherit'],
      detached: true,
    });
    const pipe = /** @type {any} */ (this.#recorder.stdin);
    this.#outlet = new Outlet(pipe._handle?.fd);
    this.#recorder.unref();
    pipe.unref();

    // A recorder that fails must not take the game with it.
    pipe.on('error', () => {});
    this.#recorder.on('error', (error) => console.error(`wiretape: ${error.message}`));
    this.#recorder.on('exit', () => this.#outlet.close());
    /** @type {Promise<number | null>} */
    this.#ended = new Promise((resolve) => this.#recorder.on('close', resolve));
    this.#ended.then(
      () => this.#stopping || console.error('wiretape: the recording has ended early'),
    );

    // The packets before a crash are the ones that matter.
    process.once('exit', () => {
      this.#writeGap();
      const deadline = performance.now() + EXIT_PATIENCE_MILLISECONDS;
      while (!this.#outlet.flush() && performance.now() < deadline);
    });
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
  async stop() {
    this.#stopping = true;
    this.#recorder.ref();
    this.#writeGap();
    while (!this.#outlet.flush()) await sleep(RETRY_MILLISECONDS);
    this.#outlet.close();
    this.#recorder.stdin.end();
    return this.#ended;
  }

  /** @param {object} line */
  #write(line) {
    if (this.#outlet.waitingBytes > MOST_WAITING_BYTES) {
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
    const microseconds = Math.round((performance.timeOrigin + performance.now()) * 1000);
    this.#outlet.write(`${JSON.stringify({ ...line, time_ns: `${microseconds}000` })}\n`);
  }
}

module.exports = { Tape };
