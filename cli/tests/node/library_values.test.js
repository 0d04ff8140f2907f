// wiretape decodes the same values as minecraft-protocol and bedrock-protocol, in real packets and
// in generated ones of every kind. library_values/defects.js lists where the libraries are wrong.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { run } = require('./harness');
const { assertAlterationsAreCaught } = require('./library_values/altered_values');
const { DEFECTS } = require('./library_values/defects');
const { generatedPackets, messagesOf, versionsOf } = require('./library_values/generated_packets');
const { dump, writeLines } = require('./library_values/json_lines');
const real = require('./library_values/real_packets');
const { Tally } = require('./library_values/tally');

const NEEDS_RECORDINGS = {
  skip: real.HAS_RECORDINGS ? false : 'WIRETAPE_EXTERNAL_VECTORS names no folder',
};

// minecraft-data describes no preview.
const BEDROCK_PREVIEWS = [2192, 2208];

// wiretape lays out only the start of it, so the suite generates none.
const NOT_GENERATED = ['StartGame'];

// One seed gives six packets of a kind, which is too few to reach each of some hundred item
// components and particles, or each type of metadata. These are generated with more seeds.
const FIRST_VERSION_WITH_MORE_SEEDS = 759;
const WITH_MORE_SEEDS = [
  { subject: 'item components', messages: ['trade_list', 'window_items'], seeds: 80 },
  { subject: 'particles', messages: ['explosion', 'world_particles'], seeds: 120 },
  {
    subject: 'metadata and clicks',
    messages: ['custom_click_action', 'entity_metadata'],
    seeds: 40,
  },
];

const SPAWNS = ['named_entity_spawn', 'spawn_entity', 'spawn_entity_living'];

const tally = new Tally();

const seedsUpTo = (last) => Array.from({ length: last }, (_, index) => index + 1);

const decode = (t, records) => dump(writeLines(t, records));

const isShort = ({ hex }) => hex.length <= 200;

let vanillaRecords;

const decodedVanillaSamples = (t) => (vanillaRecords ??= decode(t, real.vanillaSamples()));

function assertAllOk(records) {
  assert.deepEqual(
    records.filter(({ status }) => status !== 'ok'),
    [],
  );
}

function assertFieldsGiveTheBytes(t, records) {
  const fieldsAlone = records.map(({ protocol, version, from, phase, message, fields }) => {
    return { protocol, version, from, phase, message, fields };
  });
  const encoded = decode(t, fieldsAlone);
  assert.equal(encoded.length, records.length);
  records.forEach(({ hex, message }, index) => assert.equal(encoded[index].hex, hex, message));
}

/** Real packets must agree to their end with the library as it is, but for the `misread` kinds. */
function assertDecodedRightly(t, records, count, misread = []) {
  assert.equal(records.length, count);
  assertAllOk(records);
  assertFieldsGiveTheBytes(t, records);
  const mended = tally.assertAgreement(t, records);
  assert.deepEqual([...new Set(mended.map(kindOf))], misread);
}

function assertPassesWithNoFinding(file) {
  const { verdict, findings } = JSON.parse(run(['check', '--json', file]));
  assert.deepEqual({ verdict, findings }, { verdict: 'pass', findings: [] });
}

/** A message in one version, phase and direction. A Bedrock message may go either way. */
function kindOf({ protocol, version, phase = 'play', from, message }) {
  const sender = protocol === 'java' ? from.split(':')[0] : 'either side';
  return `${protocol} ${version} ${message} from ${sender} in ${phase}`;
}

test('the vanilla packets of minecraft-packets are decoded rightly', (t) => {
  // In these the game sets both bits of what a respawn keeps, and the library reads a bool.
  const respawns = [761, 762, 763].map((version) => `java ${version} respawn from server in play`);
  assertDecodedRightly(t, decodedVanillaSamples(t), 3358, respawns);
});

test('no vanilla metadata in minecraft-packets has the wrong type for its index', (t) => {
  const samples = decodedVanillaSamples(t);
  const spawnOf = ({ version, message, fields }) =>
    samples.find(
      (other) =>
        message === 'entity_metadata' &&
        SPAWNS.includes(other.message) &&
        other.version === version &&
        other.fields.entity_id === fields.entity_id,
    );
  // Each sample has a link of its own. Metadata follows its entity's spawn, if that was sampled.
  const links = samples.map((sample) => [spawnOf(sample), sample].filter(Boolean));
  const afterSpawns = links.filter((packets) => packets.length === 2).length;
  t.diagnostic(`${afterSpawns} metadata packets follow their entity's spawn`);
  assert.ok(afterSpawns > 0);

  const records = links.flatMap((packets, link) =>
    packets.map(({ protocol, version, hex }) => ({ protocol, version, link: `${link}`, hex })),
  );
  const { coverage, counts } = JSON.parse(run(['check', '--json', writeLines(t, records)]));
  assert.equal(coverage.ok, records.length);
  assert.equal(counts['entity/wrong-index-type'], undefined);
});

test('a vanilla Java session at 770 is decoded rightly, and passes', NEEDS_RECORDINGS, (t) => {
  assertDecodedRightly(t, dump(real.javaRecordingPath()), 1359);
  assertPassesWithNoFinding(real.javaRecordingPath());
});

test('a Bedrock session at 898 is decoded rightly, and passes', NEEDS_RECORDINGS, (t) => {
  const file = writeLines(t, real.bedrockRecording());
  assertDecodedRightly(t, dump(file), 300);
  assertPassesWithNoFinding(file);
});

for (const protocol of ['java', 'bedrock']) {
  test(`every ${protocol} message of every version is decoded as the library does`, (t) => {
    const versions = versionsOf(protocol).filter((one) => !BEDROCK_PREVIEWS.includes(one));
    const scope = { protocol, versions, messages: ['*'] };
    const records = decode(t, generatedPackets(t, scope, seedsUpTo(2)));
    assertAllOk(records);
    const mended = new Set(tally.assertAgreement(t, records));

    // Every record has now agreed to its end, so one record of a kind is a whole comparison.
    const compared = new Set(records.map(kindOf));
    const kinds = versions
      .flatMap((version) => messagesOf(protocol, version))
      .filter(({ message }) => !NOT_GENERATED.includes(message))
      .map(kindOf);
    assert.deepEqual(
      kinds.filter((kind) => !compared.has(kind)),
      [],
    );

    const unmended = new Set(records.filter((record) => !mended.has(record)).map(kindOf));
    t.diagnostic(`${kinds.length} kinds of message in ${versions.length} versions`);
    t.diagnostic(`${compared.size - unmended.size} of them agree only after mending`);
  });
}

for (const { subject, messages, seeds } of WITH_MORE_SEEDS) {
  test(`many more ${subject} are decoded as the library does`, (t) => {
    const versions = versionsOf('java').filter((one) => one >= FIRST_VERSION_WITH_MORE_SEEDS);
    const scope = { protocol: 'java', versions, messages };
    const records = decode(t, generatedPackets(t, scope, seedsUpTo(seeds)));
    assertAllOk(records);
    tally.assertAgreement(t, records);
  });
}

test('the comparison catches any one value that is altered or dropped', (t) => {
  const scope = { protocol: 'bedrock', versions: [898], messages: ['*'] };
  const bedrock = decode(t, generatedPackets(t, scope, [1]));
  assertAlterationsAreCaught(t, [...decodedVanillaSamples(t), ...bedrock].filter(isShort));
});

// The tests below need those above to have run.

test('every listed defect explains a difference, and excuses no altered value', (t) => {
  const examples = DEFECTS.map((defect) => tally.packetThatNeeds(defect));
  t.diagnostic(`${DEFECTS.length} defects are listed`);
  assert.deepEqual(
    DEFECTS.filter((_, index) => examples[index] === undefined),
    [],
  );
  assertAlterationsAreCaught(t, examples);
});

test('an altered value is caught before, at and after a defect that was mended', (t) => {
  assertAlterationsAreCaught(t, tally.mended.filter(isShort));
});
