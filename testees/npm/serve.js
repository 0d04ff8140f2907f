// The testee protocol of docs/testees.md, shared by the adapters in this folder.
'use strict';

const { Console } = require('node:console');
const readline = require('node:readline');

// Libraries log while they load and parse, and standard output carries only replies.
Object.assign(console, new Console(process.stderr));

/**
 * @typedef {object} Scope
 * @property {string} protocol
 * @property {number[]} versions
 * @property {string[]} operations
 * @property {string[]} [messages]
 *
 * @typedef {object} Request
 * @property {number} id
 * @property {string} op
 * @property {string} protocol
 * @property {number} version
 * @property {string} hex
 * @property {'server' | 'client'} [from]
 *
 * @typedef {object} Testee
 * @property {string} name
 * @property {Scope[]} protocols
 * @property {(request: Request, bytes: Buffer) => Buffer} [roundTrip]
 * @property {(request: Request, bytes: Buffer) => {message: string, fields: object}} [decode]
 * @property {(request: Request, bytes: Buffer) => unknown} [describe]
 */

/**
 * Spells the values that JSON lacks.
 * @this {Record<string, unknown>}
 * @param {string} key
 * @param {unknown} value
 */
function spell(key, value) {
  // By now toJSON has turned `value` from a Buffer into an object.
  const original = this[key];
  if (Buffer.isBuffer(original)) return original.toString('hex');
  if (value instanceof Map || value instanceof Set) return [...value];
  if (typeof value === 'bigint') return String(value);
  if (typeof value === 'number' && !Number.isFinite(value)) return String(value);
  return value;
}

/**
 * @param {Testee} testee
 * @param {Request} request
 */
function answer(testee, request) {
  const bytes = Buffer.from(request.hex ?? '', 'hex');
  const { roundTrip, decode, describe } = testee;
  try {
    if (request.op === 'round_trip' && roundTrip) return { hex: roundTrip(request, bytes) };
    if (request.op === 'decode' && decode) return decode(request, bytes);
    if (request.op === 'describe' && describe) return { value: describe(request, bytes) };
    return { skip: `no such operation: ${request.op}` };
  } catch (error) {
    return { error: error instanceof Error ? error.message : String(error) };
  }
}

/**
 * Greets, then answers requests until standard input ends. A thrown error refuses the input.
 * @param {Testee} testee
 */
function serve(testee) {
  /** @param {object} line */
  const send = (line) => process.stdout.write(`${JSON.stringify(line, spell)}\n`);
  send({ wiretape: 1, name: testee.name, protocols: testee.protocols });
  readline.createInterface({ input: process.stdin }).on('line', (line) => {
    const request = JSON.parse(line);
    send({ id: request.id, ...answer(testee, request) });
  });
}

module.exports = { serve };
