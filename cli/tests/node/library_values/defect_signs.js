// How the defects in defects.js are recognised.
'use strict';

const isInteger = (value) => /^-?\d+$/.test(String(value));

// Each of these says whether the library's value is what a known mistake makes of wiretape's.

/** Turns a function on integers into such a test. */
const integerMistake = (mistake) => (ours, theirs) =>
  isInteger(ours) && theirs.accepts(mistake(BigInt(ours)));

/** JavaScript shifts by the count modulo 32, so the high groups of 7 bits land on the low ones. */
const foldedTo32Bits = integerMistake((number) => {
  let result = 0;
  let rest = BigInt.asUintN(64, number);
  for (let shift = 0; rest > 0n; shift += 7, rest >>= 7n) result |= Number(rest & 127n) << shift;
  return result;
});

const asSigned = integerMistake((number) => (number < 2n ** 32n ? BigInt.asIntN(32, number) : NaN));

const zigzag = (number) => (number < 0n ? -2n * number - 1n : 2n * number);

const withZigzagLeftIn = integerMistake(zigzag);

const withZigzagLeftIn32Bits = integerMistake((number) => BigInt.asIntN(32, zigzag(number)));

const asZigzag = integerMistake((number) => (number >> 1n) ^ -(number & 1n));

const asBigEndian = integerMistake((number) => {
  const word = Buffer.alloc(4);
  word.writeUInt32LE(Number(number));
  return word.readUInt32BE();
});

const asFewer = (ours, theirs) => Number(theirs.value) < ours;

const underAnotherName = (ours, theirs) => theirs.accepts(ours);

const asBool = (ours, theirs) => theirs.accepts(ours !== 0);

const withBadUtf8Replaced = (hex, theirs) => theirs.accepts(Buffer.from(hex, 'hex').toString());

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

// Each of these says whether the value of one of wiretape's fields is of the kind that is misread.

const isAbsent = (value) => value === null;

const isPresent = (value) => value !== null;

/** The permission level 0 goes by its name. */
const isNotZero = (value) => value !== 0 && value !== 'visitor';

const isSuccessWithoutNbt = ({ success, nbt }) => success === true && nbt === null;

const isItemWithNegativeCount = (item) => item?.patch === null && item.count < 0;

const ITEM_PARTICLE_AT_765 = 42;

/** An empty item is null, and still takes a byte. */
const isParticleWithDataAt765 = ({ id, data }) => data !== null || id === ITEM_PARTICLE_AT_765;

const isNbtMember = (value) => typeof value?.name === 'string' && 'type' in value;

/** Whether a compound, or one in a list, has members that a JavaScript object moves or merges. */
function hasAwkwardNames(members) {
  if (!Array.isArray(members)) return false;
  if (!members.every(isNbtMember)) return members.some(hasAwkwardNames);
  const names = members.map(({ name }) => name);
  const kept = Object.keys(Object.fromEntries(names.map((name) => [name, true])));
  return JSON.stringify(kept) !== JSON.stringify(names);
}

/** Whether an NBT tag or list is of int or long arrays, and has a number in it. */
function isFilledWideArray(nbt) {
  const isWide = ['int_array', 'long_array'].includes(nbt?.type ?? nbt?.element);
  return isWide && (nbt.value ?? nbt.items).flat().length > 0;
}

// bedrock-protocol takes these keys of actor data to have these types.
const TYPE_BY_KEY = { 0: 'int64', 92: 'int64', 134: 'float', 135: 'float' };

const hasUnusualTypeForKey = ({ key, type }) => key in TYPE_BY_KEY && TYPE_BY_KEY[key] !== type;

module.exports = {
  asBigEndian,
  asBool,
  asFewer,
  asSigned,
  asZigzag,
  foldedTo32Bits,
  hasAwkwardNames,
  hasUnusualTypeForKey,
  isAbsent,
  isFilledWideArray,
  isItemWithNegativeCount,
  isNotZero,
  isParticleWithDataAt765,
  isPresent,
  isSuccessWithoutNbt,
  namedWithZigzagLeftIn,
  underAnotherName,
  withBadUtf8Replaced,
  withModifiedUtf8Replaced,
  withZigzagLeftIn,
  withZigzagLeftIn32Bits,
};
