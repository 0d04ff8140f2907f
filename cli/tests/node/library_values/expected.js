// One value that a library decoded, and which of wiretape's spellings are equal to it.
'use strict';

/**
 * `accepts` is given a scalar from `dump --json`. `type` is the library's name for the wire type.
 */
const expected = (type, value, accepts) => ({ type, value, accepts });

const exactly = (type, value) => expected(type, value, (ours) => ours === value);

const bytes = (value) => exactly('bytes', Buffer.from(value).toString('hex'));

/** wiretape writes the wider integers as strings. */
function integer(type, value) {
  const digits = String(value);
  return expected(type, digits, (ours) => String(ours) === digits);
}

/** A value that has several right spellings, such as a name and its number. */
function oneOf(type, spellings) {
  const texts = spellings.map(String);
  return expected(type, texts.join(' or '), (ours) => texts.includes(String(ours)));
}

const ANY_NAN = /^NaN(:[0-9a-f]{8}|:[0-9a-f]{16})?$/;

/** JavaScript does not keep the bits of a NaN. The sign of a zero does count. */
function float(type, value) {
  const round = type.endsWith('32') ? Math.fround : Number;
  return expected(type, value, (ours) => {
    if (Number.isNaN(value)) return ANY_NAN.test(ours);
    if (!Number.isFinite(value)) return ours === String(value);
    return typeof ours === 'number' && Object.is(round(ours), value);
  });
}

/** A number that both sides compute, and may round differently. */
function computed(type, value) {
  const tolerance = Math.abs(value) * 1e-9;
  return expected(type, value, (ours) => Math.abs(ours - value) <= tolerance);
}

module.exports = { bytes, computed, exactly, expected, float, integer, oneOf };
