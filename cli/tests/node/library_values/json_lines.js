// Reads and writes JSON Lines, and passes records through wiretape in that form.
'use strict';

const fs = require('node:fs');
const { run, scratch } = require('../harness');

function parseLines(text) {
  const lines = text.split('\n').filter((line) => line !== '');
  return lines.map((line) => JSON.parse(line));
}

const readLines = (file) => parseLines(fs.readFileSync(file, 'utf8'));

// JSON.stringify drops the sign of a zero.
const keepNegativeZero = (key, value) => (Object.is(value, -0) ? '-0.0' : value);

/** Writes the records to a file that goes when the test ends, and returns its path. */
function writeLines(t, records) {
  const file = scratch(t, 'records.jsonl');
  const lines = records.map((record) => `${JSON.stringify(record, keepNegativeZero)}\n`);
  fs.writeFileSync(file, lines.join(''));
  return file;
}

/** The messages in a file, as `dump --json` prints them. */
function dump(file) {
  return parseLines(run(['dump', '--json', file])).filter((record) => record.event === undefined);
}

module.exports = { dump, readLines, writeLines };
