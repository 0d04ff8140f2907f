// The certificate page, in headless Chromium.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { HOSTILE, assertInView, boxesOf, open, texts } = require('./browser');
const { WIRETAPE, run, scratch } = require('./harness');

function certify(t, testee, code) {
  const file = scratch(t, 'certificate.html');
  const json = JSON.parse(run(['certify', '--json', '--testee', testee, '--html', file], code));
  return { file, json };
}

const wrong = (mistake) => `python3 -B cli/tests/wrong_testees.py ${WIRETAPE} ${mistake}`;

/** The expected and the actual side of each marked stretch, in the failure of that case. */
async function marksOf(page, failure) {
  await page.getByRole('searchbox').fill(failure.case);
  const view = page.locator('.failure', { hasText: failure.rerun });
  await view.evaluate((details) => (details.open = true));
  const marks = view.locator('.stretch.different mark');
  const [upper, lower] = await boxesOf(marks);
  assert.equal(upper.left, lower.left);
  return marks.allTextContents();
}

test('a failed decode marks the byte that differs deep inside a value', async (t) => {
  const { file, json } = certify(t, wrong('spoils_a_late_byte'), 1);
  const failure = json.failures.find((one) => one.case.endsWith('/decode') && one.expected);
  const right = failure.expected.fields.vars.slice(-4, -2);
  const at = failure.expected.fields.vars.length / 2 - 2;
  assert.match(failure.reason, new RegExp(`at byte ${at} of .*\\[${right}\\].*, got .*\\[5a\\]`));
  assert.deepEqual(await marksOf(await open(t, file), failure), [right, '5a']);
});

test('values of unequal length are aligned before they are marked', async (t) => {
  const { file, json } = certify(t, wrong('drops_the_second_entry'), 1);
  const page = await open(t, file);
  const decode = json.failures.find((one) => one.expected?.fields?.metadata.length > 3);
  assert.match(decode.reason, /^fields.metadata\[1\]: expected .*, got nothing$/);
  const [lacking, ...others] = await marksOf(page, decode);
  assert.ok(lacking.startsWith(`{"index":${decode.expected.fields.metadata[1].index},`), lacking);
  assert.deepEqual(others, ['(none)']);

  const trip = json.failures.find(
    (one) => one.case === decode.case.replace('decode', 'round_trip'),
  );
  const [bytes, ...rest] = await marksOf(page, trip);
  assert.equal(bytes.replaceAll(' ', '').length, trip.expected.hex.length - trip.actual.hex.length);
  assert.deepEqual(rest, ['(none)']);
});

test('a cell leads to its failures, which can be filtered and rerun', async (t) => {
  const { file, json } = certify(t, wrong('loses_claims'), 1);
  const page = await open(t, file);
  assert.match(await page.textContent('h1'), /not certified/);
  const failed = (await texts(page, '.matrix .bad')).map((text) => Number(text.slice(2)));
  assert.equal(
    failed.reduce((a, b) => a + b),
    json.counts.failed,
  );
  const listed = () => texts(page, '.failure > summary code');
  const cases = (pattern) =>
    json.failures.map((one) => one.case).filter((name) => pattern.test(name));

  await page.locator('.matrix tr', { hasText: '23' }).getByRole('button').click();
  assert.deepEqual(await listed(), cases(/from-23/));
  await assertInView(page.locator('.failure > summary'));
  await page.locator('tr', { hasText: 'generated' }).getByRole('button').click();
  assert.deepEqual(await listed(), cases(/^generated/));
  await page.getByRole('searchbox').fill('round_trip');
  assert.deepEqual(await listed(), cases(/^generated.*round_trip/));

  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.getByRole('button', { name: 'Copy' }).first().click();
  await page.getByRole('button', { name: 'Copied' }).waitFor();
  const copied = await page.evaluate('navigator.clipboard.readText()');
  assert.equal(copied, json.failures.find((one) => /^generated.*round_trip/.test(one.case)).rerun);
  await page.goBack();
  assert.deepEqual(await listed(), cases(/from-23/));
});

test('a page on which nothing passes shows no tick, not even in its legend', async (t) => {
  const page = await open(t, certify(t, wrong('answers_nothing'), 1).file);
  assert.doesNotMatch(await page.innerText('body'), /✔|All passed/);
  await page.getByText('How to read the tables').click();
  assert.match(await page.innerText('.key'), /✔ means that/);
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
