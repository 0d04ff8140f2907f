// Compares many packets with the libraries, and keeps count of the outcomes.
'use strict';

const assert = require('node:assert/strict');
const { compare } = require('./compare');

const DIFFERENCES_SHOWN = 10;

function describe({ protocol, version, phase = 'play', from, message, hex }, difference) {
  return `${protocol} ${version} ${message} from ${from} in ${phase}: ${difference}\n  ${hex}`;
}

class Tally {
  /** How many packets showed each defect. */
  packetsByDefect = new Map();

  /** Fails unless each difference in these lines of `dump --json` is a listed defect. */
  assertAgreement(t, records) {
    const differences = [];
    let whole = 0;
    for (const record of records) {
      const { defects, difference, isWhole } = compare(record);
      for (const defect of defects) this.packetsByDefect.set(defect, this.packetsOf(defect) + 1);
      if (difference !== undefined) differences.push(describe(record, difference));
      if (isWhole) whole++;
    }
    t.diagnostic(`${records.length} packets were compared, ${whole} of them to the end`);
    const shown = differences.slice(0, DIFFERENCES_SHOWN).join('\n');
    assert.equal(differences.length, 0, `${differences.length} packets differ:\n${shown}`);
  }

  packetsOf(defect) {
    return this.packetsByDefect.get(defect) ?? 0;
  }
}

module.exports = { Tally };
