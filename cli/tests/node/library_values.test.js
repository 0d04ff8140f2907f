// wiretape decodes the same values as minecraft-protocol and bedrock-protocol, in real packets and
// in generated ones of every kind. library_values/defects.js lists where the libraries are wrong.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { run } = require('./harness');
const { compare } = require('./library_values/compare');
const { DEFECTS } = require('./library_values/defects');
const { generatedPackets, messagesOf, versionsOf } = require('./library_values/generated_packets');
const { dump, writeLines } = require('./library_values/json_lines');
const real = require('./library_values/real_packets');
const { Tally } = require('./library_values/tally');

const NEEDS_RECORDINGS = {
  skip: real.EXTERNAL_VECTORS ? false : 'WIRETAPE_EXTERNAL_VECTORS is not set',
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

function assertDecodedRightly(t, file, count) {
  const records = dump(file);
  assert.equal(records.length, count);
  assertAllOk(records);
  assertFieldsGiveTheBytes(t, records);
  tally.assertAgreement(t, records);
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
  assertDecodedRightly(t, writeLines(t, real.vanillaSamples()), 3358);
});

test('no vanilla metadata in minecraft-packets has the wrong type for its index', (t) => {
  const samples = decode(t, real.vanillaSamples());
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
  assertDecodedRightly(t, real.javaRecordingPath(), 1359);
  assertPassesWithNoFinding(real.javaRecordingPath());
});

test('a Bedrock session at 898 is decoded rightly, and passes', NEEDS_RECORDINGS, (t) => {
  const file = writeLines(t, real.bedrockRecording());
  assertDecodedRightly(t, file, 300);
  assertPassesWithNoFinding(file);
});

for (const protocol of ['java', 'bedrock']) {
  test(`every ${protocol} message of every version is decoded as the library does`, (t) => {
    const versions = versionsOf(protocol).filter((one) => !BEDROCK_PREVIEWS.includes(one));
    const scope = { protocol, versions, messages: ['*'] };
    const records = decode(t, generatedPackets(t, scope, seedsUpTo(2)));
    assertAllOk(records);
    tally.assertAgreement(t, records);

    const compared = new Set(records.map(kindOf));
    const kinds = versions
      .flatMap((version) => messagesOf(protocol, version))
      .filter(({ message }) => !NOT_GENERATED.includes(message))
      .map(kindOf);
    t.diagnostic(`${kinds.length} kinds of message in ${versions.length} versions`);
    assert.deepEqual(
      kinds.filter((kind) => !compared.has(kind)),
      [],
    );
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

// This needs the tests above to have run.
test('every listed defect explains a difference', (t) => {
  for (const defect of DEFECTS) {
    t.diagnostic(`${tally.packetsOf(defect)} packets, ${defect.protocol}: ${defect.what}`);
  }
  assert.deepEqual(
    DEFECTS.filter((defect) => tally.packetsOf(defect) === 0),
    [],
  );
});

/** Each way to alter or drop one scalar in a value. */
function* withOneScalarWrong(value) {
  if (value === null) return;
  if (typeof value !== 'object') {
    // An empty catch-all, such as `unread`, is the same as none.
    if (value !== '') yield null;
    if (typeof value === 'boolean') yield !value;
    else if (typeof value === 'number') yield value === 0 ? 1 : -value;
    else yield `${value}1`;
    return;
  }
  for (const [key, member] of Object.entries(value)) {
    for (const wrong of withOneScalarWrong(member)) {
      yield Array.isArray(value) ? value.with(key, wrong) : { ...value, [key]: wrong };
    }
  }
}

test('the comparison catches any one value that is altered or dropped', (t) => {
  const longestHex = 200;
  // In these, an altered value may be a true case of a listed defect.
  const leftOut = [
    'AddActor',
    'AddItemActor',
    'AddPlayer',
    'LessonProgress',
    'RequestPermissions',
    'SetActorData',
    'StructureTemplateDataExportResponse',
    'UpdateEquipment',
  ];
  const java = decode(t, real.vanillaSamples());
  const scope = { protocol: 'bedrock', versions: [898], messages: ['*'] };
  const bedrock = decode(t, generatedPackets(t, scope, [1]));
  const records = [...java, ...bedrock]
    .filter(({ hex }) => hex.length <= longestHex)
    .filter(({ message }) => !leftOut.includes(message))
    .filter((record) => compare(record).defects.size === 0);

  let caught = 0;
  const missed = [];
  for (const record of records) {
    for (const fields of withOneScalarWrong(record.fields)) {
      const { difference } = compare({ ...record, fields });
      if (difference === undefined) missed.push(`${record.message} ${JSON.stringify(fields)}`);
      else caught++;
    }
  }
  t.diagnostic(`${caught} wrong values were caught`);
  assert.deepEqual(missed, []);
  assert.ok(caught > records.length);
});
