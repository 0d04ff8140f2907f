// The certificate page: the scope and verdict, the version matrix, the families, and each failure.
/* global count, el, pageData, pagedList, verdictBox */
'use strict';

/**
 * @typedef {Record<string, number>} Counts By result, as in `certify --json`.
 *
 * @typedef {object} Outcome
 * @property {string} case
 * @property {string} level
 * @property {string} [why_recommended]
 * @property {'passes' | 'fails' | 'unknown'} [own_implementation]
 * @property {string} reason
 * @property {string} rerun
 * @property {any} [input]
 * @property {any} [expected]
 * @property {any} [actual]
 * @property {[path: string, expected: string, actual: string]} [difference]
 *
 * @typedef {object} Cell
 * @property {string} protocol
 * @property {number} writer
 * @property {number} reader
 * @property {Counts} counts
 *
 * @typedef {object} Certificate
 * @property {boolean} certified
 * @property {boolean} passed
 * @property {boolean} partial
 * @property {string} verdict
 * @property {string} testee
 * @property {string[]} scope
 * @property {{version: number, digest: string, wiretape: string}} suite
 * @property {string} seed
 * @property {Counts} counts
 * @property {Record<string, Counts>} families
 * @property {Cell[]} matrix
 * @property {Outcome[]} failed
 * @property {Outcome[]} recommended_failed
 * @property {Outcome[]} waived
 * @property {Outcome[]} skipped
 */

/** @type {Certificate} */
const certificate = pageData();

/** @type {Record<string, string>} */
const FAMILIES = {
  vector: 'roundtrip/: bytes and values from real writers',
  generated: 'roundtrip/: random and boundary values',
  refuse: 'wire/: malformed input is refused',
  compat: 'compat/: the bytes of other versions',
  state: 'what a node applies, and what it drops',
};

const OWN_RESULTS = {
  passes: "The protocol's own implementation passes it.",
  fails: "The protocol's own implementation fails it.",
  unknown: "Whether the protocol's own implementation passes it is not known.",
};

// The first few required failures are shown unfolded.
const OPEN_FAILURES = 2;

const RESULTS = {
  passed: 'passed',
  failed: 'failed',
  recommended_failed: 'failed, only recommended',
  waived: 'waived',
  skipped: 'skipped',
  not_run: 'not run',
};

function verdictTone() {
  if (certificate.certified) return 'good';
  return certificate.passed ? 'doubt' : 'bad';
}

function certificateVerdict() {
  const { certified, verdict, testee, scope, suite, seed, counts } = certificate;
  return verdictBox(
    verdictTone(),
    `${testee}: ${certified ? 'certified' : verdict}`,
    el('h3', 'Scope'),
    el(
      'ul',
      scope.map((claim) => el('li', claim)),
    ),
    el(
      'p',
      `${count(counts.cases, 'case')} of suite ${suite.version} (${suite.digest}), seed ${seed}.`,
      certificate.partial && el('b', ' They are a filtered or sharded part of the scope.'),
    ),
  );
}

function familyTable() {
  /** @param {string} result @param {number} number */
  const cell = (result, number) =>
    el(
      number > 0 && result === 'failed' ? 'td.number.bad.toned.washed' : 'td.number',
      String(number),
    );
  return el(
    'table',
    el(
      'tr',
      ['family', 'what it shows', ...Object.values(RESULTS)].map((heading) => el('th', heading)),
    ),
    Object.entries(certificate.families).map(([family, counts]) =>
      el(
        'tr',
        el('th', family),
        el('td', FAMILIES[family]),
        Object.keys(RESULTS).map((result) => cell(result, counts[result])),
      ),
    ),
  );
}

/** @param {Counts} counts */
function toneAndText({ cases, passed, failed }) {
  if (failed > 0) return ['bad', `✖ ${failed}`];
  if (passed < cases) return ['doubt', `! ${cases - passed}`];
  return ['good', '✔'];
}

/** @param {Counts | undefined} counts */
function matrixCell(counts) {
  if (!counts) return el('td.faint', '·');
  const [tone, text] = toneAndText(counts);
  const cell = el(`td.toned.washed.${tone}`, text);
  cell.title = `${counts.passed} of ${count(counts.cases, 'case')} passed`;
  return cell;
}

/** @param {string} protocol */
function versionMatrix(protocol) {
  const cells = certificate.matrix.filter((cell) => cell.protocol === protocol);
  /** @param {'writer' | 'reader'} side */
  const versions = (side) => [...new Set(cells.map((cell) => cell[side]))].sort((a, b) => a - b);
  const readers = versions('reader');
  return el(
    'div.scrolls',
    el(
      'table.matrix',
      el('caption', protocol),
      el(
        'tr',
        el('th', 'writer ↓ reader →'),
        readers.map((reader) => el('th', String(reader))),
      ),
      versions('writer').map((writer) =>
        el(
          'tr',
          el('th', String(writer)),
          readers.map((reader) =>
            matrixCell(
              cells.find((cell) => cell.writer === writer && cell.reader === reader)?.counts,
            ),
          ),
        ),
      ),
    ),
  );
}

/**
 * Shows `parts`, and marks those that differ from `others`. If the lengths differ too, it marks what
 * lies between the two lists' common start and common end.
 * @param {string[]} parts
 * @param {string[]} others
 */
function markedDifference(parts, others) {
  const most = Math.min(parts.length, others.length);
  let start = 0;
  while (start < most && parts[start] === others[start]) start++;
  let end = 0;
  while (end < most - start && parts.at(-1 - end) === others.at(-1 - end)) end++;
  const shown = parts.map((part, i) => {
    const differs =
      parts.length === others.length ? part !== others[i] : i >= start && i < parts.length - end;
    return [differs ? el('mark', part) : part, ' '];
  });
  const lacks = start + end === parts.length && parts.length < others.length;
  if (lacks) shown.splice(start, 0, [el('mark', `(${others.length - parts.length} missing)`), ' ']);
  return el('pre', shown.flat());
}

/** What was expected, and what came. @param {Outcome} failure */
function expectedAndActual({ expected, actual, difference }) {
  if (difference) {
    const [path, ...values] = difference;
    return values.map((value) => el('pre', `${path} = `, el('mark', value)));
  }
  if (typeof expected?.hex === 'string' && typeof actual?.hex === 'string') {
    const [want, got] = [expected.hex, actual.hex.toLowerCase()].map(
      (hex) => hex.match(/..?/g) ?? [],
    );
    return [markedDifference(want, got), markedDifference(got, want)];
  }
  return [expected, actual].map((value) => el('pre', JSON.stringify(value)));
}

/** @param {Outcome} outcome @param {string} tone @param {boolean} isOpen */
function outcomeView(outcome, tone, isOpen) {
  const [expected, actual] = 'expected' in outcome ? expectedAndActual(outcome) : [];
  const view = el(
    `details.failure.${tone}`,
    el('summary', el('code.toned', outcome.case), ` ${outcome.reason}`),
    outcome.own_implementation &&
      el(
        'p',
        `Only recommended, as ${outcome.why_recommended}. ${OWN_RESULTS[outcome.own_implementation]}`,
      ),
    expected && [el('h3', 'Expected'), expected, el('h3', 'Actual'), actual],
    expected &&
      el(
        'details',
        el('summary', 'The requests, and the whole reply'),
        [outcome.input, outcome.actual].map((value) => el('pre', JSON.stringify(value))),
      ),
    el('h3', 'Rerun'),
    el('pre', outcome.rerun),
  );
  view.toggleAttribute('open', isOpen);
  return view;
}

/** @param {string} heading @param {'failed' | 'recommended_failed' | 'waived' | 'skipped'} result */
function outcomeSection(heading, result) {
  const [outcomes, total] = [certificate[result], certificate.counts[result]];
  const tone = result === 'failed' ? 'bad' : 'doubt';
  return (
    total > 0 &&
    el(
      'section',
      el('h2', `${heading} (${total.toLocaleString('en')})`),
      total > outcomes.length &&
        el('p.faint', `The page holds the first ${outcomes.length}; --json lists them all.`),
      pagedList(outcomes, (outcome, place) =>
        outcomeView(outcome, tone, tone === 'bad' && place < OPEN_FAILURES),
      ),
    )
  );
}

function certificateBody() {
  const { matrix } = certificate;
  return el(
    'main',
    el('h2', 'Versions'),
    el(
      'p.faint',
      'The version that wrote the bytes, by the version that the implementation was asked to be. ' +
        '✔ All passed. ✖ 3: three required cases failed. ! 3: three others did not pass. · No case.',
    ),
    el('div.columns', [...new Set(matrix.map(({ protocol }) => protocol))].map(versionMatrix)),
    el('h2', 'Families'),
    el('div.scrolls', familyTable()),
    outcomeSection('Required cases that failed', 'failed'),
    outcomeSection('Recommended cases that failed', 'recommended_failed'),
    outcomeSection('Known failures', 'waived'),
    outcomeSection('Skipped', 'skipped'),
  );
}

document.title = `${certificate.testee}: ${certificate.certified ? 'certified' : 'not certified'}`;
document.body.append(
  certificateVerdict(),
  certificateBody(),
  el('footer.faint', `wiretape ${certificate.suite.wiretape}`),
);
