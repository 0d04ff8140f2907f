// The packets that the conformance suite generates, and the list of messages that they should
// cover.
'use strict';

const path = require('node:path');
const { run, scratch } = require('../harness');
const { readLines } = require('./json_lines');

const TESTEE = path.join(__dirname, 'logging_testee.js');

// A run in which required cases are skipped does not pass.
const NOT_PASSED = 1;

const quoted = (word) => `'${word.replaceAll("'", "'\\''")}'`;

function versionsOf(protocol) {
  return JSON.parse(run(['messages', '--json', '--protocol', protocol])).versions[protocol];
}

function messagesOf(protocol, version) {
  const flags = ['--protocol', protocol, '--protocol-version', `${version}`];
  return JSON.parse(run(['messages', '--json', ...flags])).messages;
}

/** Records for `dump`. `scope` has the `protocol`, the `versions` and the `messages` to claim. */
function generatedPackets(t, scope, seeds) {
  const log = scratch(t, 'requests.jsonl');
  const claim = JSON.stringify({ ...scope, operations: ['decode'] });
  const testee = [process.execPath, TESTEE, log, claim].map(quoted).join(' ');
  for (const seed of seeds) {
    run(['certify', '--testee', testee, '--filter', 'generated/', '--seed', `${seed}`], NOT_PASSED);
  }
  return readLines(log).map(({ protocol, version, from, phase, hex }) => {
    return { protocol, version, from: `${from}:`, phase, hex };
  });
}

module.exports = { generatedPackets, messagesOf, versionsOf };
