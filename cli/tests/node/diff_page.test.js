// The page of a comparison, in headless Chromium.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { HOSTILE, assertInView, inputFile, open, texts } = require('./browser');
const { run, scratch } = require('./harness');

const java = (message, fields) => ({ protocol: 'java', version: 775, message, fields });

/** A zombie and a pig, numbered from `first`, which each take 40 steps. */
function session(first, { health = 20, name = 'Daisy', pigSkips = -1 } = {}) {
  const [zombie, pig] = [first, first + 1];
  const tag = { index: 2, type: 'optional_component', value: { type: 'string', value: name } };
  const lines = [
    java('spawn_entity', { entity_id: zombie, type: 150 }),
    java('spawn_entity', { entity_id: pig, type: 100 }),
    java('entity_metadata', { entity_id: zombie, metadata: [tag] }),
  ];
  for (let step = 1; step <= 40; step++) {
    lines.push(java('rel_entity_move', { entity_id: zombie, d_x: step }));
    if (step !== pigSkips) lines.push(java('rel_entity_move', { entity_id: pig, d_x: step }));
    const metadata = [{ index: 9, type: 'float', value: health }];
    if (step % 15 === 0) lines.push(java('entity_metadata', { entity_id: zombie, metadata }));
  }
  return lines;
}

function compare(t, a, b, flags = [], code = 1) {
  const file = scratch(t, 'diff.html');
  run(['diff', inputFile(t, a), inputFile(t, b), '--html', file, ...flags], code);
  return file;
}

/** The two sides of each row that the selector finds, without their record numbers. */
const pairs = (page, selector) =>
  page
    .locator(selector)
    .evaluateAll((rows) =>
      rows.map((row) => [...row.children].map((cell) => cell.textContent.replace(/^#\d+ /, ''))),
    );

for (const width of [1280, 600]) {
  test(`two runs stand side by side with the first divergence marked, at ${width}`, async (t) => {
    const file = compare(t, session(11), session(51, { health: 19, pigSkips: 30 }));
    const page = await open(t, file, { width });
    assert.match(await page.textContent('h1'), /Different: 3 differences/);
    await page.locator('.diverging button', { hasText: 'zombie 11 (Daisy)' }).click();
    await assertInView(page.locator('.divergence'));
    assert.deepEqual(await texts(page, '.heads b'), [
      'A: zombie 11 (Daisy)',
      'B: zombie 51 (Daisy)',
    ]);
    assert.match(await page.textContent('.divergence b'), /First divergence: field differs/);
    assert.deepEqual(await pairs(page, '.differing'), [
      [
        'entity_metadata zombie 11 (Daisy), health 20',
        'entity_metadata zombie 51 (Daisy), health 19',
      ],
    ]);
    assert.deepEqual(
      await texts(page, '.message h2'),
      Array(2).fill('Record 33: entity_metadata, 9 bytes'),
    );

    assert.deepEqual(await texts(page, '.fields .lit'), [
      'value 20.0 health 20',
      'value 19.0 health 19',
    ]);

    await page.locator('.diverging button', { hasText: 'pig 12' }).click();
    const move = (id, step) => `rel_entity_move pig ${id}, d_x=${step}`;
    assert.deepEqual(
      await pairs(page, '.pair:has(+ .divergence), .differing, .differing + .pair'),
      [
        [move(12, 29), move(52, 29)],
        [move(12, 30), ''],
        [move(12, 31), move(52, 31)],
      ],
    );
    await page.goBack();
    assert.match(await page.textContent('.heads b'), /zombie/);

    await page.getByText('2 times').click();
    await page.locator('.causes button:visible').last().click();
    assert.match(await page.textContent('.divergence b'), /A later divergence/);
  });
}

test('final states differ after all the messages', async (t) => {
  const page = await open(t, compare(t, session(11), session(11, { health: 19 }), ['--final']));
  assert.deepEqual(await texts(page, '.divergence mark'), [
    'metadata[9] (health) is 20.0',
    'metadata[9] (health) is 19.0',
  ]);
  assert.equal(await page.locator('.divergence ~ button').count(), 0);
});

test('runs that agree say so, and text from the wire stays text', async (t) => {
  assert.match(
    await (await open(t, compare(t, session(1), session(5), [], 0))).textContent('h1'),
    /Same/,
  );
  const page = await open(t, compare(t, session(1), session(1, { name: HOSTILE })));
  assert.ok((await page.textContent('.heads')).includes(HOSTILE));
  assert.equal(await page.locator('img').count(), 0);
});
