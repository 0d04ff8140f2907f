// The incident page, in headless Chromium.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { HOSTILE, assertInView, boxesOf, colourOf, inputFile, open, texts } = require('./browser');
const { run, scratch } = require('./harness');

const SPLIT_BRAIN = 'corpora/nebula/incidents/split-brain.jsonl';
const SQUID = 'corpora/java/captures/squid-1.8.8-lo.pcap';
const BEDROCK = 'corpora/bedrock/captures/2193-snappy-plain-lossy.pcap';

function report(t, input, flags = [], code = 0) {
  const file = scratch(t, 'page.html');
  run(['report', Array.isArray(input) ? inputFile(t, input) : input, '-o', file, ...flags], code);
  return file;
}

const java = (message, fields) => ({ protocol: 'java', version: 775, message, fields });
const zombie = (id) => java('spawn_entity', { entity_id: id, type: 150 });
const setIndex = (id, index, type, value) =>
  java('entity_metadata', { entity_id: id, metadata: [{ index, type, value }] });

async function find(page, words) {
  await page.getByRole('searchbox').fill(words);
  return texts(page, '.entities .choices button');
}

async function follow(page, words) {
  await find(page, words);
  await page.keyboard.press('Enter');
}

const chosenRow = (page) => page.locator('.row[aria-current]');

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
  assert.deepEqual(await texts(page, '.fields .lit'), ['net_id 281474976710663 (prefab 3)']);
  assert.equal((await texts(page, '.byte.lit')).join(''), '0700000000000100');
});

test('the same by keyboard, in the dark', async (t) => {
  const page = await open(t, report(t, SPLIT_BRAIN), { colorScheme: 'dark' });
  for (const key of 'Tab Tab Tab Enter Home Enter Tab ArrowDown'.split(' '))
    await page.keyboard.press(key);
  assert.match(await page.textContent('.message h2'), /Record 2: EntitySpawn/);
  await page.keyboard.press('ArrowDown');
  assert.equal(await page.textContent('.fields .lit'), 'prefab_id 3');
  assert.deepEqual(await texts(page, '.byte.lit'), ['03', '00']);
  const paper = await colourOf(page.locator('body'), 'background-color');
  assert.ok(Math.max(...paper.match(/\d+/g)) < 64, paper);
});

test('a ride shows lifetime, riding, leaving and metadata', async (t) => {
  const page = await open(t, report(t, 'corpora/beta/scenarios/minecart.jsonl'));
  await follow(page, '46');
  assert.deepEqual(await texts(page, '.chip'), [
    'live',
    'rides minecart 100',
    '◆ flags riding',
    'leaves minecart 100',
    '◆ flags none',
  ]);
  assert.deepEqual(await texts(page, '.names > *'), ['server:beta', 'client:riderlive']);
  await follow(page, '0x64');
  assert.deepEqual((await texts(page, '.chip')).slice(1), [
    'carries player 46',
    'no longer carries player 46',
  ]);
});

test('a mob is found by its kind or its name, and a player by theirs', async (t) => {
  const page = await open(t, report(t, SQUID));
  assert.deepEqual(await find(page, 'daisy'), ['cow 5 (Daisy)']);
  assert.deepEqual(await find(page, 'Bravo'), ['player 2 (Bravo)']);
  assert.deepEqual(await find(page, 'cow 11'), ['cow 11']);
  const zombies = await find(page, 'zombie');
  assert.ok(zombies.includes('zombie 4') && zombies.includes('zombie 10'), `${zombies}`);
  await find(page, '');
  await page.locator('.kinds').getByText('zombie').click();
  assert.deepEqual(await texts(page, '.entities .choices button'), zombies);
});

test("a Nebula entity is found by its owner's name", async (t) => {
  const ends = { protocol: 'nebula', version: 25, from: 'gateway:g', to: 'worker:1' };
  const spawn = (fields) => ({
    ...ends,
    from: 'worker:1',
    to: 'gateway:g',
    message: 'EntitySpawn',
    fields,
  });
  const lines = [
    { ...ends, message: 'SpawnPlayer', fields: { client_id: 9, name: 'Ann' } },
    spawn({ net_id: 7, epoch: 1, prefab_id: 3, owner_client_id: 9 }),
    spawn({ net_id: 8, epoch: 1, prefab_id: 3 }),
  ];
  assert.deepEqual(await find(await open(t, report(t, lines)), 'ann'), [
    "entity 7 (prefab 3, Ann's)",
  ]);
});

test('all entities are listed, and the page says how to get a timeline that it lacks', async (t) => {
  const moves = Array(10000).fill(java('rel_entity_move', { entity_id: 1 }));
  const mobs = Array.from({ length: 600 }, (_, i) => zombie(i + 1));
  const page = await open(t, report(t, [...mobs, ...moves]));
  await page.getByRole('button', { name: 'Show the other 560' }).click();
  assert.equal(await page.locator('.entities .choices button').count(), 600);
  await follow(page, 'zombie 600');
  const [, ...words] = (await page.textContent('.timeline pre')).split(' ');
  const wider = scratch(t, 'wider.html');
  run([...words.slice(0, -1), wider]);
  const next = await open(t, wider, { address: '#entity=600' });
  assert.deepEqual(await texts(next, '.label'), ['spawn_entity']);
});

test('a timeline is filtered by message, and jumps from change to change', async (t) => {
  const moves = Array(300).fill(java('rel_entity_move', { entity_id: 11 }));
  const health = (value) => setIndex(11, 9, 'float', value);
  const page = await open(t, report(t, [zombie(11), health(20), health(20), ...moves, health(5)]));
  const jump = async (name) => {
    await page.getByRole('button', { name }).click();
    await assertInView(chosenRow(page));
    return chosenRow(page).locator('.chip').textContent();
  };
  assert.equal(await jump('Next change'), '◆ health 20');
  assert.equal(await jump('Next change'), '◆ health 5');
  assert.equal(await jump('Previous change'), '◆ health 20');
  await page.getByRole('combobox').selectOption('entity_metadata');
  assert.deepEqual(await texts(page, '.label'), Array(3).fill('entity_metadata'));
  await page.reload();
  assert.deepEqual(await texts(page, '.label'), Array(3).fill('entity_metadata'));
});

test("the tree names keys and flags, and lights the field that is the entity's id", async (t) => {
  const data = [{ key: 0, type: 'int64', value: 6 }];
  // AddActor's packet id is 13 too.
  const fields = { unique_id: -4, runtime_id: 13, actor_type: 'minecraft:pig', data };
  const bedrock = (message, more) => ({
    protocol: 'bedrock',
    version: 2193,
    message,
    fields: more,
  });
  const page = await open(
    t,
    report(t, [bedrock('AddActor', fields), bedrock('RemoveActor', { unique_id: -4 })]),
  );
  assert.deepEqual(await texts(page, '.fields .lit'), ['runtime_id 13 pig 13']);
  assert.ok((await texts(page, '.fields button')).includes('value 6 flags sneaking|riding'));
  await page.getByRole('button', { name: /RemoveActor/ }).click();
  assert.deepEqual(await texts(page, '.fields .lit'), ['unique_id -4 pig 13']);
});

test('a finding has an address, and its proof shows however the entity is reached', async (t) => {
  const lines = [zombie(11), zombie(12), setIndex(11, 9, 'int', 1), setIndex(12, 40, 'int', 1)];
  const file = report(t, lines);
  const page = await open(t, file);
  const heading = (of = page) => of.textContent('.timeline h2');
  await page.getByText('1 warning', { exact: false }).last().click();
  await page.locator('.findings button', { hasText: 'index 40' }).click();
  assert.equal(await heading(), 'zombie 12');
  const warning = await colourOf(page.locator('.cited .label'));
  assert.equal(await colourOf(page.locator('.claim')), warning);
  await page.getByRole('button', { name: /record 1, spawn_entity/ }).click();
  const shared = await open(t, file, { address: `#${page.url().split('#')[1]}` });
  assert.equal(await heading(shared), 'zombie 12');
  assert.match(await shared.textContent('.message h2'), /^Record 1:/);
  assert.match(await shared.textContent('.findings [aria-current]'), /index 40/);

  await follow(page, 'zombie 11');
  assert.deepEqual(await texts(page, '.cited .label'), ['entity_metadata']);
  assert.match(await page.textContent('.claim'), /must be float/);
  assert.equal(await colourOf(page.locator('.cited .label')), await colourOf(page.locator('h1')));
  assert.notEqual(await colourOf(page.locator('h1')), warning);
  await page.goBack();
  assert.equal(await heading(), 'zombie 12');
  await page.goBack();
  assert.equal(await heading(), 'zombie 11');
});

test('two findings about one message have an address each', async (t) => {
  const metadata = [9, 16].map((index) => ({ index, type: 'int', value: 1 }));
  const page = await open(
    t,
    report(t, [zombie(11), java('entity_metadata', { entity_id: 11, metadata })]),
  );
  await page.locator('.findings button', { hasText: 'baby' }).click();
  await page.reload();
  assert.match(await page.textContent('.findings [aria-current]'), /baby/);
});

test('a rider does not get the name of an earlier mob with its id', async (t) => {
  const lines = [
    zombie(11),
    setIndex(11, 2, 'optional_component', { type: 'string', value: 'Daisy' }),
    zombie(12),
    java('set_passengers', { entity_id: 12, passengers: [11] }),
    java('entity_destroy', { entity_ids: [11] }),
    zombie(11),
    java('set_passengers', { entity_id: 12, passengers: [11] }),
  ];
  const page = await open(t, report(t, lines), { address: '#entity=12' });
  assert.deepEqual((await texts(page, '.chip')).slice(1), [
    'carries zombie 11 (Daisy)',
    'no longer carries zombie 11 (Daisy)',
    'carries zombie 11',
  ]);
});

test('findings of one cause are folded after the first few', async (t) => {
  const lines = [
    zombie(11),
    ...Array(150).fill(setIndex(11, 9, 'int', 1)),
    setIndex(11, 16, 'int', 1),
  ];
  const page = await open(t, report(t, lines));
  assert.equal(await page.locator('.findings button:visible').count(), 4);
  assert.match(await page.textContent('.cause summary'), /and 147 more of this cause/);
});

for (const width of [1280, 600]) {
  test(`at ${width} by 720 nothing that is chosen is hidden, and no chips collide`, async (t) => {
    const trace = scratch(t, 'mesh.wtape');
    run(['simulate', '--seed', '7', '--bug', 'split-brain', '-o', trace]);
    for (const file of [report(t, trace), report(t, BEDROCK)]) {
      const page = await open(t, file, { width });
      await page.locator('button.row').nth(12).click();
      await assertInView(page.locator('.message h2'));
      await assertInView(page.locator('.fields .lit'));
      for (const key of [...Array(12).fill('ArrowUp'), 'End', 'Home']) {
        await page.keyboard.press(key);
        const [row] = await boxesOf(page.locator('.row:focus'));
        const [heads] = await boxesOf(page.locator('.heads'));
        assert.ok(row.top >= heads.bottom - 1, `${key} goes under the header`);
        await assertInView(page.locator('.row:focus .label'));
      }
      for (const row of (await page.locator('.row:has(.chip)').all()).slice(0, 15)) {
        const boxes = await boxesOf(row.locator('.chip, .label, :scope > :last-child'));
        const apart = (a, b) =>
          a.right <= b.left || b.right <= a.left || a.bottom <= b.top || b.bottom <= a.top;
        assert.ok(boxes.every((a) => boxes.every((b) => a === b || apart(a, b))));
      }
      const isCut = (all) => all.some((one) => one.scrollWidth > one.clientWidth);
      assert.equal(await page.locator('.chip, html').evaluateAll(isCut), false);
    }
  });
}

test('text from the wire stays text', async (t) => {
  const ends = { protocol: 'bedrock', version: 766, to: `client:${HOSTILE}` };
  const spawn = {
    ...ends,
    message: 'AddPlayer',
    fields: { runtime_id: 7, unique_id: -9, name: HOSTILE },
  };
  const page = await open(t, report(t, [spawn, spawn, { event: 'gap', detail: HOSTILE }], [], 3));
  await follow(page, 'onerror');
  assert.equal(await page.textContent('.timeline h2'), `player 7 (${HOSTILE}), also -9`);
  assert.ok((await texts(page, '.fields button')).includes(`name "${HOSTILE}"`));
  assert.ok((await texts(page, '.head')).includes(`client:${HOSTILE}`));
  assert.equal(await page.locator('img').count(), 0);
  assert.match(await page.textContent('header'), /1 gap in the recording/);
  await page.locator('.loss-span').click();
  assert.equal(await page.textContent('.loss-view b'), HOSTILE);
  assert.equal(await page.locator('img').count(), 0);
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
  assert.match(await page.textContent('.loss'), /from gateway:g to client:c/);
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
  assert.match(await page.textContent('header'), /left out of this page.*steps of the timelines/);
  assert.ok((await page.locator('.cited').count()) > 0);
  assert.ok((await page.locator('.byte').count()) > 0);
  await follow(page, asked);
  assert.ok((await page.textContent('.timeline h2')).startsWith(`entity ${asked} (prefab`));
  await page.locator('.findings .choices button').first().click();
  const lanes = await page.locator('.head').count();
  await page.getByRole('button', { name: /Show \d+ more clients/ }).click();
  assert.ok((await page.locator('.head').count()) > lanes);
});
