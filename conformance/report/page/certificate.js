// The certificate page: the scope and verdict, the version matrix, the families, and each failure.
/* global OutcomeList, actionButton, count, el, followAddress, goTo, pageData, verdictBox */
'use strict';

/**
 * @typedef {Record<string, number>} Counts By result, as in `certify --json`.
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
const outcomes = new OutcomeList(certificate);

/** @type {Record<string, string>} */
const FAMILIES = {
  vector: 'roundtrip/: bytes and values from real writers',
  generated: 'roundtrip/: random and boundary values',
  refuse: 'wire/: malformed input is refused',
  compat: 'compat/: the bytes of other versions',
  state: 'what a node applies, and what it drops',
};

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
  /** @param {string} family @param {string} result @param {number} number */
  const cell = (family, result, number) => {
    const text = number.toLocaleString('en');
    if (number === 0 || result === 'passed' || result === 'not_run') return el('td.number', text);
    const link = actionButton(text, () => goTo({ family, result }));
    return el(`td.number.link.toned.washed.${result === 'failed' ? 'bad' : 'doubt'}`, link);
  };
  return el(
    'table.families',
    el(
      'tr',
      ['family', 'what it shows', ...Object.values(RESULTS)].map((heading) => el('th', heading)),
    ),
    Object.entries(certificate.families).map(([family, counts]) =>
      el(
        'tr',
        el('th', family),
        el('td', FAMILIES[family]),
        Object.keys(RESULTS).map((result) => cell(family, result, counts[result])),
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

/** @param {Cell | undefined} versions */
function matrixCell(versions) {
  if (!versions) return el('td.faint', '·');
  const { protocol, writer, reader, counts } = versions;
  const [tone, text] = toneAndText(counts);
  const address = { protocol, writer: String(writer), reader: String(reader) };
  const hasListed = counts.passed + counts.not_run < counts.cases;
  const cell = hasListed
    ? el(
        `td.link.toned.washed.${tone}`,
        actionButton(text, () => goTo(address)),
      )
    : el(`td.toned.washed.${tone}`, text);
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
            matrixCell(cells.find((cell) => cell.writer === writer && cell.reader === reader)),
          ),
        ),
      ),
    ),
  );
}

/** It is set apart, and has no counts, so that it cannot be taken for a result. */
function matrixKey() {
  /** @param {string} sign @param {string} words */
  const entry = (sign, words) => el('span', el('code', sign), ` ${words}`);
  return el(
    'details.key.faint',
    el('summary', 'How to read the tables'),
    el('p', 'A row is the version that wrote the bytes, and a column the version that read them.'),
    el(
      'p.legend',
      entry('✔', 'means that each of a cell’s cases passed,'),
      entry('✖ N', 'that N required ones failed,'),
      entry('! N', 'that N others did not pass,'),
      entry('·', 'that it has none.'),
    ),
    el('p', 'A number leads to its cases.'),
  );
}

function certificateBody() {
  const { matrix } = certificate;
  return el(
    'main',
    el('h2', 'Versions'),
    matrixKey(),
    el('div.columns', [...new Set(matrix.map(({ protocol }) => protocol))].map(versionMatrix)),
    el('h2', 'Families'),
    el('div.scrolls', familyTable()),
    outcomes.element,
  );
}

document.title = `${certificate.testee}: ${certificate.certified ? 'certified' : 'not certified'}`;
document.body.append(
  certificateVerdict(),
  certificateBody(),
  el('footer.faint', `wiretape ${certificate.suite.wiretape}`),
);
followAddress((address) => outcomes.show(address));
