// The cases of a certificate that did not pass, each with what was expected and what came.
/* global actionButton, changeAddress, commandBox, el, goTo, pagedList, searchBox */
/* exported OutcomeList */
'use strict';

/**
 * @typedef {object} Contrast A long value, cut down to the places where the two sides differ.
 * @property {string} path
 * @property {string} unit
 * @property {string} separator
 * @property {[expected: number, actual: number]} sizes In units.
 * @property {[sort: 'same' | 'different' | 'left-out', at: number, expected: string, actual: string][]} stretches
 *
 * @typedef {object} Outcome
 * @property {string} case
 * @property {string} level
 * @property {string} [why_recommended]
 * @property {'passes' | 'fails' | 'unknown'} [own_implementation]
 * @property {string} reason
 * @property {string} rerun
 * @property {string} family
 * @property {string} protocol
 * @property {number} writer
 * @property {number} reader
 * @property {Contrast} [contrast]
 * @property {any} [input]
 * @property {any} [expected]
 * @property {any} [actual]
 * @property {[path: string, expected: string, actual: string]} [difference]
 */

const OWN_RESULTS = {
  passes: "The protocol's own implementation passes it.",
  fails: "The protocol's own implementation fails it.",
  unknown: "Whether the protocol's own implementation passes it is not known.",
};

// The first few required failures are shown unfolded.
const OPEN_FAILURES = 2;

const NARROWEST_WRAPPED_STRETCH = 12; // In characters.

/** @type {['failed' | 'recommended_failed' | 'waived' | 'skipped', string][]} */
const SECTIONS = [
  ['failed', 'Required cases that failed'],
  ['recommended_failed', 'Recommended cases that failed'],
  ['waived', 'Known failures'],
  ['skipped', 'Skipped'],
];

/** Each stretch has its two sides one above the other, so they stay aligned. @param {Contrast} contrast */
function contrastView({ path, unit, separator, sizes, stretches }) {
  const columns = stretches.map(([sort, at, ...sides]) => {
    const texts = sides.map((text) =>
      sort === 'different' ? el('mark', text || '(none)') : el('span', text),
    );
    const column = el(
      `span.stretch.${sort}`,
      el('span.faint', sort === 'different' && `${at}`),
      texts,
    );
    const longest = Math.max(
      ...[...column.children].map(({ textContent }) => textContent?.length ?? 0),
    );
    column.style.setProperty('--least-width', `${Math.min(longest, NARROWEST_WRAPPED_STRETCH)}ch`);
    return column;
  });
  const size =
    sizes[0] === sizes[1] ? `${sizes[0]}` : `${sizes[0]} expected and ${sizes[1]} actual`;
  const names = el(
    'span.stretch.faint',
    [unit, 'expected', 'actual'].map((name) => el('span', name)),
  );
  return [
    el('p', el('code', path), `, of ${size} ${unit}s:`),
    el(separator ? 'div.contrast.spaced' : 'div.contrast', names, columns),
  ];
}

/** What was expected, and what came. @param {Outcome} failure */
function evidenceView({ expected, actual, contrast, difference }) {
  if (contrast) return contrastView(contrast);
  const [path, ...values] = difference ?? [];
  const sides = difference
    ? values.map((value) => el('pre', `${path} = `, el('mark', value)))
    : [expected, actual].map((value) => el('pre', JSON.stringify(value)));
  return [el('h3', 'Expected'), sides[0], el('h3', 'Actual'), sides[1]];
}

/** @param {Outcome} outcome @param {string} tone @param {boolean} isOpen */
function outcomeView(outcome, tone, isOpen) {
  const hasEvidence = 'expected' in outcome;
  const view = el(
    `details.failure.${tone}`,
    el('summary', el('code.toned', outcome.case), ` ${outcome.reason}`),
    outcome.own_implementation &&
      el(
        'p',
        `Only recommended, as ${outcome.why_recommended}. ${OWN_RESULTS[outcome.own_implementation]}`,
      ),
    hasEvidence && evidenceView(outcome),
    hasEvidence &&
      el(
        'details',
        el('summary', 'The requests, what was expected, and the whole reply'),
        [outcome.input, outcome.expected, outcome.actual].map((value) =>
          el('pre', JSON.stringify(value)),
        ),
      ),
    el('h3', 'Rerun'),
    commandBox(outcome.rerun),
  );
  view.toggleAttribute('open', isOpen);
  return view;
}

/** Its address may have `family` and `result`, or `protocol`, `writer` and `reader`; and `filter`. */
class OutcomeList {
  /** @param {Certificate} certificate */
  constructor(certificate) {
    this.certificate = certificate;
    /** @type {Address} */
    this.address = {};
    this.scope = el('span');
    this.sections = el('div');
    this.input = searchBox('Filter by case or reason', (words) => {
      this.address.filter = words.join(' ');
      changeAddress({ filter: this.address.filter });
      this.#draw();
    });
    const hasAny = SECTIONS.some(([result]) => certificate.counts[result] > 0);
    this.element = el(
      'section.outcomes',
      hasAny && [el('p.tools', this.input, this.scope), this.sections],
    );
  }

  /** @param {Address} address */
  show(address) {
    const { family, protocol, writer, reader, filter = '' } = address;
    this.address = address;
    this.input.value = filter;
    const cell = protocol ? `${protocol}, written by ${writer} and read by ${reader}` : family;
    this.scope.replaceChildren(
      cell
        ? el(
            'span',
            `Only ${cell} `,
            actionButton('Show all', () => goTo({ filter: this.input.value })),
          )
        : '',
    );
    this.#draw();
    if (!cell) return;
    this.input.focus({ preventScroll: true });
    this.element.scrollIntoView({ block: 'start' });
  }

  /** The counts of the cell that is chosen, or of the whole. */
  #counts() {
    const { family, protocol, writer, reader } = this.address;
    const { families, matrix, counts } = this.certificate;
    if (family) return families[family] ?? {};
    if (!protocol) return counts;
    const key = [protocol, writer, reader].join();
    return (
      matrix.find((cell) => [cell.protocol, cell.writer, cell.reader].join() === key)?.counts ?? {}
    );
  }

  /** @param {Outcome} outcome */
  #isInCell(outcome) {
    return /** @type {const} */ (['family', 'protocol', 'writer', 'reader']).every(
      (key) => !this.address[key] || this.address[key] === String(outcome[key]),
    );
  }

  #draw() {
    const words = this.address.filter?.toLowerCase().split(' ').filter(Boolean) ?? [];
    const sections = SECTIONS.flatMap(([result, heading]) => {
      const total = this.#counts()[result] ?? 0;
      if (total === 0 || (this.address.result ?? result) !== result) return [];
      const held = this.certificate[result].filter((outcome) => this.#isInCell(outcome));
      const found = held.filter((outcome) =>
        words.every((word) => `${outcome.case} ${outcome.reason}`.toLowerCase().includes(word)),
      );
      const tone = result === 'failed' ? 'bad' : 'doubt';
      const matching = words.length > 0 ? `${found.length} of ` : '';
      return el(
        'section',
        el('h2', `${heading} (${matching}${total.toLocaleString('en')})`),
        total > held.length &&
          el('p.faint', `The page holds ${held.length} of them; --json lists them all.`),
        pagedList(el('div'), found, (outcome, place) =>
          outcomeView(outcome, tone, tone === 'bad' && place < OPEN_FAILURES),
        ),
      );
    });
    this.sections.replaceChildren(...sections);
  }
}
