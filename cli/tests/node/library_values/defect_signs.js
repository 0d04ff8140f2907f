// How the misread values in defects.js are recognised.
'use strict';

const isInteger = (value) => /^-?\d+$/.test(String(value));

// Each of these says whether the library's value is what a known mistake makes of wiretape's.

/** Turns a function on integers into such a test. */
const integerMistake = (mistake) => (ours, theirs) =>
  isInteger(ours) && theirs.accepts(mistake(BigInt(ours)));

const asSigned = integerMistake((number) => (number >> 31n === 1n ? number - 2n ** 32n : NaN));

const zigzag = (number) => (number < 0n ? -2n * number - 1n : 2n * number);

const withZigzagLeftIn = integerMistake(zigzag);

const withZigzagLeftIn32Bits = integerMistake((number) => BigInt.asIntN(32, zigzag(number)));

const asZigzag = integerMistake((number) => (number >> 1n) ^ -(number & 1n));

const asBigEndian = integerMistake((number) => {
  if (number >> 32n !== 0n) return NaN;
  const word = Buffer.alloc(4);
  word.writeUInt32LE(Number(number));
  return word.readUInt32BE();
});

/** For a count that follows a packet's one-byte id. wiretape's must be the one in the bytes. */
function asFewerThanDeclared(ours, theirs, { hex }) {
  const [, ...rest] = Buffer.from(hex, 'hex');
  const varint = rest.slice(0, rest.findIndex((byte) => byte < 128) + 1);
  const declared = varint.reduceRight((number, byte) => number * 128 + (byte % 128), 0);
  return ours === declared && Number(theirs.value) < declared;
}

const underAnotherName = (ours, theirs) => theirs.accepts(ours);

function withBadUtf8Replaced(hex, theirs) {
  const bytes = Buffer.from(hex, 'hex');
  return bytes.toString('hex') === hex && theirs.accepts(bytes.toString());
}

/** Modified UTF-8 has two bytes for U+0000 and three for each surrogate. None of them is UTF-8. */
function withModifiedUtf8Replaced(ours, theirs) {
  const replaced = String(ours)
    .replaceAll('\0', '\ufffd'.repeat(2))
    .replace(/[\ud800-\udfff]/g, '\ufffd'.repeat(3));
  return theirs.accepts(replaced);
}

/** For an enumeration, of which wiretape gives the name if there is one. */
function namedWithZigzagLeftIn(ours, { mappings, number }) {
  const meant = (number >>> 1) ^ -(number & 1);
  return ours === (mappings?.[meant] ?? meant);
}

module.exports = {
  asBigEndian,
  asFewerThanDeclared,
  asSigned,
  asZigzag,
  namedWithZigzagLeftIn,
  underAnotherName,
  withBadUtf8Replaced,
  withModifiedUtf8Replaced,
  withZigzagLeftIn,
  withZigzagLeftIn32Bits,
};
