// Alters the values that wiretape decoded, one at a time, to see whether the comparison notices.
'use strict';

const assert = require('node:assert/strict');
const { comparerFor } = require('./compare');

const MISSES_SHOWN = 10;

// Negating 2^31 gives the same 32 bits, and so the very value that bedrock-protocol reads.
const OWN_NEGATIVES = [0, 2 ** 31];

/** Each way to alter or drop one scalar in a value. */
function* withOneScalarWrong(value) {
  if (value === null) return;
  if (typeof value !== 'object') {
    // An empty catch-all, such as `unread`, is the same as none.
    if (value !== '') yield null;
    if (typeof value === 'boolean') yield !value;
    else if (typeof value === 'number') yield OWN_NEGATIVES.includes(value) ? 1 : -value;
    else yield `${value}1`;
    return;
  }
  for (const [key, member] of Object.entries(value)) {
    for (const wrong of withOneScalarWrong(member)) {
      yield Array.isArray(value) ? value.with(key, wrong) : { ...value, [key]: wrong };
    }
  }
}

function assertAlterationsAreCaught(t, records) {
  let caught = 0;
  const missed = [];
  for (const record of records) {
    const compareFields = comparerFor(record);
    for (const fields of withOneScalarWrong(record.fields)) {
      if (compareFields(fields).difference !== undefined) caught++;
      else
        missed.push(`${record.version} ${record.message} ${record.hex} ${JSON.stringify(fields)}`);
    }
  }
  t.diagnostic(`${caught} wrong values in ${records.length} packets were caught`);
  const shown = missed.slice(0, MISSES_SHOWN).join('\n');
  assert.equal(missed.length, 0, `${missed.length} wrong values were missed:\n${shown}`);
  assert.ok(caught > records.length);
}

module.exports = { assertAlterationsAreCaught };
