// A testee that skips every case, and writes each request to a file.
//
// Usage: node logging_testee.js FILE SCOPE, where SCOPE is one of a greeting's `protocols`, in JSON
'use strict';

const fs = require('node:fs');
const readline = require('node:readline');

const [file, scope] = process.argv.slice(2);
const log = fs.openSync(file, 'a');

console.log(JSON.stringify({ wiretape: 1, name: 'logger', protocols: [JSON.parse(scope)] }));

readline.createInterface({ input: process.stdin }).on('line', (request) => {
  fs.writeSync(log, `${request}\n`);
  console.log(JSON.stringify({ id: JSON.parse(request).id, skip: 'it only logs' }));
});
