// Runs the built binary as a user would. These tests need npm packages, so Bazel does not run them.
'use strict';

const assert = require('node:assert/strict');
const { spawn, spawnSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const readline = require('node:readline');

const ROOT = path.resolve(__dirname, '../../..');
const WIRETAPE = process.env.WIRETAPE ?? path.join(ROOT, 'bazel-bin/cli/wiretape');

/** A path in a folder that goes when the test ends. */
function scratch(t, name) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'wiretape-'));
  t.after(() => fs.rmSync(folder, { recursive: true }));
  return path.join(folder, name);
}

function run(args, code = 0) {
  const done = spawnSync(WIRETAPE, args, { cwd: ROOT, encoding: 'utf8', maxBuffer: 1 << 28 });
  assert.equal(done.status, code, done.stderr);
  return done.stdout;
}

/** The same, for a command that talks to a program in this process. `onLine` gets each line. */
async function runLive(args, code = 0, onLine = () => {}) {
  const child = spawn(WIRETAPE, args.map(String), { cwd: ROOT, timeout: 50000 });
  let output = '';
  let errors = '';
  child.stderr.on('data', (text) => (errors += text));
  readline.createInterface({ input: child.stdout }).on('line', (line) => {
    output += `${line}\n`;
    onLine(line);
  });
  const [status] = await once(child, 'close');
  assert.ok([code].flat().includes(status), `exit ${status}: ${errors}${output}`);
  return { output, errors };
}

/** The hex of the messages that a role sent, in order. */
function sentBy(role, trace, ...flags) {
  const lines = run(['dump', '--json', trace, ...flags])
    .trim()
    .split('\n');
  return lines
    .map((line) => JSON.parse(line))
    .filter((record) => record.hex !== undefined && record.from.startsWith(role))
    .map((record) => record.hex);
}

async function startProxy(t, upstream, trace, ...flags) {
  const args = ['record', '--json', '--listen', '0', '--upstream', `${upstream}`, '-o', trace];
  const child = spawn(WIRETAPE, [...args, ...flags]);
  t.after(() => child.kill('SIGKILL'));
  let errors = '';
  child.stderr.on('data', (text) => (errors += text));
  const [line] = await once(readline.createInterface({ input: child.stdout }), 'line');
  return {
    port: Number(JSON.parse(line).listening.split(':')[1]),
    async stop() {
      child.kill('SIGINT');
      const [code] = await once(child, 'close');
      return { code, errors };
    },
  };
}

module.exports = { ROOT, WIRETAPE, run, runLive, scratch, sentBy, startProxy };
