// The incident page of real captures from which packets were cut. Every time that is expected here
// is read from the capture's own packet headers.
'use strict';

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { assertInView, boxesOf, open, texts } = require('./browser');
const { ROOT, WIRETAPE, scratch } = require('./harness');

const FILE_HEADER = 24;
const PACKET_HEADER = 16;
const TRANSPORT_AT = PACKET_HEADER + 14 + 20; // After Ethernet and IPv4.

function packetsOf(capture) {
  const packets = [];
  for (let at = FILE_HEADER; at < capture.length; at += packets.at(-1).bytes.length) {
    const bytes = capture.subarray(at, at + PACKET_HEADER + capture.readUInt32LE(at + 8));
    const micros = bytes.readUInt32LE(0) * 1e6 + bytes.readUInt32LE(4);
    const [from, to] = [0, 2].map((offset) => bytes.readUInt16BE(TRANSPORT_AT + offset));
    packets.push({ bytes, micros, from, to });
  }
  return packets;
}

/** Cuts out what `isLost` picks, and opens the page of the rest. Times count from its start. */
async function pageWithHole(t, name, isLost) {
  const capture = fs.readFileSync(path.join(ROOT, name));
  const packets = packetsOf(capture);
  const kept = packets.filter((packet, index) => !isLost(packet, index));
  const [input, output] = [scratch(t, 'hole.pcap'), scratch(t, 'page.html')];
  fs.writeFileSync(
    input,
    Buffer.concat([capture.subarray(0, FILE_HEADER), ...kept.map(({ bytes }) => bytes)]),
  );
  const done = spawnSync(WIRETAPE, ['report', input, '-o', output], { encoding: 'utf8' });
  assert.equal(done.status, 3, done.stderr);
  const first = spawnSync(WIRETAPE, ['dump', '--json', '--records', '0', input]).stdout;
  const origin = Number(BigInt(JSON.parse(first).time_ns) / 1000n);
  assert.ok(packets.some(({ micros }) => micros === origin));
  const seconds = ({ micros }) => (micros - origin) / 1e6;
  return { page: await open(t, output), packets, kept, seconds, said: done.stderr };
}

const shown = (seconds) => `${seconds.toFixed(3)} s`;

/** The chart draws the first loss over those seconds, and tells what the command line told. */
async function assertLoss(page, [start, end], said) {
  const span = Number.parseFloat((await texts(page, '.axis span')).at(-1));
  const [[loss], [plot]] = [
    await boxesOf(page.locator('.loss-span')),
    await boxesOf(page.locator('.plot')),
  ];
  for (const [pixel, seconds] of [
    [loss.left, start],
    [loss.right, end],
  ])
    assert.ok(Math.abs(pixel - plot.left - (plot.width * seconds) / span) < 1.5, `${seconds} s`);

  await page.locator('.loss-span').first().click();
  await assertInView(page.locator('.traffic .loss-view h2'));
  assert.equal(
    await page.textContent('.traffic .loss-view h2'),
    `▼ Loss between ${shown(start)} and ${shown(end)}`,
  );
  const why = await page.textContent('.traffic .loss-view b');
  assert.match(why, /^the capture lacks \d+ /);
  assert.ok(said.includes(why), said);
  const inHeader = await texts(page, 'header li');
  for (const counted of await texts(page, '.loss-count'))
    assert.ok(inHeader.includes(counted), counted);
}

/** The times of the entity's rows after the first loss. */
async function timesAfterLoss(page, entity) {
  await page.getByRole('searchbox').fill(entity);
  await page.keyboard.press('Enter');
  await page.locator('.row.loss').first().click();
  assert.match(await page.textContent('.message'), /Loss between .* the capture lacks/);
  return texts(page, '.row.loss ~ .row .time');
}

test('a hole in a Bedrock capture', async (t) => {
  const { page, packets, kept, seconds, said } = await pageWithHole(
    t,
    'corpora/bedrock/captures/2193-snappy-plain-lossy.pcap',
    (_, index) => index >= 106 && index <= 108,
  );
  await assertLoss(page, [packets[105], packets[109]].map(seconds), said);
  assert.deepEqual(await texts(page, '.loss-count'), ['1 gap in the recording']);

  const times = await timesAfterLoss(page, 'player 1 ');
  const later = kept.filter(
    ({ micros, from }) => micros >= packets[109].micros && from === packets[109].from,
  );
  assert.ok(new Set(times).size > 2, `${times}`);
  for (const time of times) assert.ok(later.map(seconds).map(shown).includes(time), time);
});

test('a hole in a Java capture', async (t) => {
  const [SERVER, UNLUCKY] = [41731, 56660];
  const BARE_ACK_BYTES = PACKET_HEADER + 66;
  const isToUnlucky = ({ from, to, bytes }) =>
    from === SERVER && to === UNLUCKY && bytes.length > BARE_ACK_BYTES;
  const { page, packets, kept, seconds, said } = await pageWithHole(
    t,
    'corpora/java/captures/squid-1.8.8-lo.pcap',
    (packet, index) => isToUnlucky(packet) && index >= 600 && index < 640,
  );
  const before = packets.slice(0, 600).findLast(isToUnlucky);
  const after = packets.slice(640).find(isToUnlucky);
  await assertLoss(page, [before, after].map(seconds), said);

  // The other client's messages go on, each at the time of its own packet.
  const times = await timesAfterLoss(page, 'zombie 4');
  const later = kept.filter(({ micros, from }) => micros > before.micros && from === SERVER);
  assert.ok(new Set(times).size > 10, `${times}`);
  for (const time of times) assert.ok(later.map(seconds).map(shown).includes(time), time);
});
