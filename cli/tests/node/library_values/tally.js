// Compares many packets with the libraries, and remembers which defects they showed.
'use strict';

const assert = require('node:assert/strict');
const { compare, needsMend } = require('./compare');

const DIFFERENCES_SHOWN = 10;

function describe({ protocol, version, phase = 'play', from, message, hex }, difference) {
  return `${protocol} ${version} ${message} from ${from} in ${phase}: ${difference}\n  ${hex}`;
}

class Tally {
  /** The first packet that showed each defect that `misreads`. */
  misread = new Map();

  /** The packets that agree only with a mended library. */
  mended = [];

  /**
   * Fails unless each of these lines of `dump --json` agrees to its end, but for the listed
   * defects. Returns those that agree only with a mended library.
   */
  assertAgreement(t, records) {
    const differences = [];
    const mended = [];
    for (const record of records) {
      const { difference, misreadings = [], isMended } = compare(record);
      for (const defect of misreadings)
        if (!this.misread.has(defect)) this.misread.set(defect, record);
      if (difference !== undefined) differences.push(describe(record, difference));
      else if (isMended) mended.push(record);
    }
    this.mended = this.mended.concat(mended);
    t.diagnostic(`${records.length} packets were compared, ${mended.length} of them after mending`);
    const shown = differences.slice(0, DIFFERENCES_SHOWN).join('\n');
    assert.equal(differences.length, 0, `${differences.length} packets differ:\n${shown}`);
    return mended;
  }

  /** A packet so far that would have differed, were this defect not listed. */
  packetThatNeeds(defect) {
    return this.misread.get(defect) ?? this.mended.find((record) => needsMend(record, defect));
  }
}

module.exports = { Tally };
