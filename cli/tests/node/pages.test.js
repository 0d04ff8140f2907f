// The incident and certificate pages, in headless Chromium.
'use strict';

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const { after, before, test } = require('node:test');
const { pathToFileURL } = require('node:url');
const { chromium } = require('playwright-core');
const { WIRETAPE, run, scratch } = require('./harness');

const HOSTILE = '</script><img src=x onerror=console.error(1)><!--';
const SPLIT_BRAIN = 'corpora/nebula/incidents/split-brain.jsonl';

let browser;
before(async () => {
  const found = execFileSync('sh', ['-c', 'command -v "${CHROMIUM:-chromium}"'], {
    encoding: 'utf8',
  });
  browser = await chromium.launch({ executablePath: found.trim(), args: ['--disable-quic'] });
});
after(() => browser.close());

/** Opens a file. The test then fails on any console message, error or request. */
async function open(t, file, colorScheme = 'light') {
  const page = await browser.newPage({ colorScheme, viewport: { width: 1500, height: 1000 } });
  const noise = [];
  page.on('console', (message) => noise.push(message.text()));
  page.on('pageerror', (error) => noise.push(error.stack));
  page.on(
    'request',
    (request) => request.url() !== pathToFileURL(file).href && noise.push(request.url()),
  );
  t.after(async () => {
    await page.close();
    assert.deepEqual(noise, []);
  });
  await page.goto(pathToFileURL(file).href);
  page.setDefaultTimeout(10000);
  return page;
}

function report(t, input, flags = [], code = 0) {
  if (Array.isArray(input)) {
    const lines = input.map((line) => JSON.stringify(line)).join('\n');
    fs.writeFileSync((input = scratch(t, 'input.jsonl')), lines);
  }
  const file = scratch(t, 'page.html');
  run(['report', input, '-o', file, ...flags], code);
  return file;
}

const texts = (page, selector) => page.locator(selector).allTextContents();

test('from a finding to its timeline to the bytes of a field', async (t) => {
  const page = await open(t, report(t, SPLIT_BRAIN));
  assert.match(await page.textContent('h1'), /Fail: 1 error/);
  await page.getByRole('button', { name: /had itself given to worker:2/ }).click();
  assert.deepEqual(await texts(page, '.head'), ['worker:1', 'worker:2', 'gateway:g']);
  assert.deepEqual(await texts(page, '.chip.authority'), [
    'authority, epoch 1',
    'authority, epoch 2',
  ]);
  assert.deepEqual(await texts(page, '.cited .label'), [
    'AuthorityTransfer, epoch 2',
    'WorldState, epoch 2',
  ]);
  assert.match((await texts(page, '.cited'))[1], /dropped the sender is not the owner/);

  await page.locator('.cited').first().click();
  await page.getByRole('button', { name: 'new_epoch' }).click();
  assert.deepEqual(await texts(page, '.byte.lit'), ['02', '00', '00', '00']);
  await page.locator('.byte').nth(3).hover();
  assert.deepEqual(await texts(page, '.fields .lit'), ['net_id 281474976710663']);
  assert.equal((await texts(page, '.byte.lit')).join(''), '0700000000000100');
});

test('the same by keyboard, in the dark', async (t) => {
  const page = await open(t, report(t, SPLIT_BRAIN), 'dark');
  for (const key of 'Tab Tab Tab Enter Home Enter Tab Tab Tab ArrowDown'.split(' '))
    await page.keyboard.press(key);
  assert.match(await page.textContent('.message h2'), /Record 2: EntitySpawn/);
  await page.keyboard.press('ArrowDown');
  assert.equal(await page.textContent('.fields .lit'), 'prefab_id 3');
  assert.deepEqual(await texts(page, '.byte.lit'), ['03', '00']);
  const paper = await page
    .locator('body')
    .evaluate((body) => body.computedStyleMap().get('background-color').toString());
  assert.ok(Math.max(...paper.match(/\d+/g)) < 64, paper);
});

test('a ride shows lifetime, riding and metadata', async (t) => {
  const page = await open(t, report(t, 'corpora/beta/scenarios/minecart.jsonl'));
  await page.getByRole('searchbox').fill('46');
  await page.keyboard.press('Enter');
  assert.deepEqual(await texts(page, '.chip'), [
    'live',
    'rides 100',
    '◆ flags:riding',
    'live',
    '◆ flags:none',
  ]);
  await page.getByRole('button', { name: 'Entity 46' }).waitFor();
  await page.getByRole('searchbox').fill('0x64');
  await page.keyboard.press('Enter');
  assert.ok((await texts(page, '.chip')).includes('carries 46'));
});

test('text from the wire stays text', async (t) => {
  const ends = { protocol: 'bedrock', version: 766, to: `client:${HOSTILE}` };
  const spawn = {
    ...ends,
    message: 'AddPlayer',
    fields: { runtime_id: 7, unique_id: -9, name: HOSTILE },
  };
  const page = await open(t, report(t, [spawn, spawn, { event: 'gap', detail: HOSTILE }], [], 3));
  await page.getByRole('searchbox').fill('onerror');
  await page.keyboard.press('Enter');
  assert.equal(await page.textContent('.timeline h2'), `Entity 7 (also -9), ${HOSTILE}`);
  assert.ok((await texts(page, '.fields button')).includes(`name "${HOSTILE}"`));
  assert.ok((await texts(page, '.head')).includes(`client:${HOSTILE}`));
  assert.equal(await page.locator('img').count(), 0);
  assert.match(await page.textContent('header'), /1 gap in the recording/);
  assert.ok((await page.locator('.plot .gap').count()) > 0);
});

test('a finding about no entity shows the records around it', async (t) => {
  const line = (hex) => ({ protocol: 'beta', version: 14, hex });
  const page = await open(t, report(t, [line('00'), line('0400'), line('00')]));
  assert.deepEqual(await texts(page, '.label'), ['keep_alive', 'time', 'keep_alive']);
  assert.match(await page.textContent('.message'), /malformed: field ticks at byte 1/);
});

test('a timeline shows each message of a batch, and where traffic is missing', async (t) => {
  const ends = { protocol: 'nebula', version: 25, from: 'gateway:g', to: 'client:c' };
  const items = [
    { message: 'EntitySpawn', fields: { net_id: 7, epoch: 2 } },
    { message: 'EntityVars', fields: { net_id: 7, epoch: 1 } },
  ];
  const lines = [
    { ...ends, message: 'Batch', fields: { items } },
    { ...ends, event: 'gap' },
  ];
  const page = await open(t, report(t, lines, [], 3));
  assert.deepEqual(await texts(page, '.cited .label'), [
    'EntitySpawn, epoch 2',
    'EntityVars, epoch 1',
  ]);
  assert.match(await page.textContent('.loss'), /missing from gateway:g to client:c/);
  assert.match(await page.textContent('header'), /sent-after-transfer, which needs --captured-at/);
});

test('an empty input is inconclusive', async (t) => {
  assert.match(await (await open(t, report(t, [], [], 3))).textContent('h1'), /Inconclusive/);
});

test('a large trace keeps its finding and the entity asked for, and says what it left out', async (t) => {
  const trace = scratch(t, 'large.wtape');
  run(['simulate', '--records', '300000', '--clients', '30', '--bug', 'split-brain', '-o', trace]);
  const asked = String((1n << 49n) + 1n);
  const file = report(t, trace, ['--entity', asked]);
  assert.ok(fs.statSync(file).size < 10e6);
  const page = await open(t, file);
  assert.match(await page.textContent('header'), /left out of this page.*every entity/);
  assert.ok((await page.locator('.cited').count()) > 0);
  assert.ok((await page.locator('.byte').count()) > 0);
  await page.getByRole('searchbox').fill(asked);
  await page.keyboard.press('Enter');
  assert.equal(await page.textContent('.timeline h2'), `Entity ${asked}`);
  await page.locator('.findings .choices button').first().click();
  const lanes = await page.locator('.head').count();
  await page.getByRole('button', { name: /Show \d+ more clients/ }).click();
  assert.ok((await page.locator('.head').count()) > lanes);
});

function certify(t, testee, code) {
  const file = scratch(t, 'certificate.html');
  const json = JSON.parse(run(['certify', '--json', '--testee', testee, '--html', file], code));
  return { file, json };
}

test('a failed certificate shows the wrong bytes, and how to rerun the case', async (t) => {
  const { file, json } = certify(
    t,
    `python3 -B cli/tests/wrong_testees.py ${WIRETAPE} sorted_metadata`,
    1,
  );
  const page = await open(t, file);
  assert.match(await page.textContent('h1'), /not certified/);
  const failed = (await texts(page, '.matrix .bad')).map((text) => Number(text.slice(2)));
  assert.equal(
    failed.reduce((a, b) => a + b),
    json.counts.failed,
  );
  const first = json.failures.find(({ level, expected }) => level === 'required' && expected.hex);
  const view = page.locator('.failure', { hasText: first.rerun }).first();
  const [expected, actual] = (await view.locator('pre').allTextContents()).map((hex) =>
    hex.replaceAll(' ', ''),
  );
  assert.deepEqual([expected, actual], [first.expected.hex, first.actual.hex]);
  assert.ok((await view.locator('mark').count()) > 0);
  const marks = await page
    .locator('.failure', { hasText: '/decode' })
    .first()
    .locator('mark')
    .allTextContents();
  assert.equal(new Set(marks).size, 2);
});

test('text from a testee stays text', async (t) => {
  const scope = { protocol: 'beta', versions: [14], operations: ['decode'], messages: ['time'] };
  const testee = scratch(t, 'testee.js');
  fs.writeFileSync(
    testee,
    `console.log(${JSON.stringify(JSON.stringify({ wiretape: 1, name: HOSTILE, protocols: [scope] }))});
     require('readline').createInterface({ input: process.stdin }).on('line', (line) =>
       console.log(JSON.stringify({ id: JSON.parse(line).id, error: ${JSON.stringify(HOSTILE)} })));`,
  );
  const page = await open(t, certify(t, `node ${testee}`, 1).file);
  assert.ok((await page.textContent('h1')).includes(HOSTILE));
  assert.ok((await page.textContent('.failure')).includes(HOSTILE));
  assert.equal(await page.locator('img').count(), 0);
});
