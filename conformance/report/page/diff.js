// The page of a comparison: the verdict, the entities that diverge, and the difference that is chosen.
/* global actionButton, count, el, fieldOfEntity, followAddress, goTo, messageView, onArrowKeys, pageData, runsView, setCurrent, verdictBox */
'use strict';

/**
 * @typedef {object} Comparison
 * @property {string} wiretape
 * @property {'same' | 'different' | 'inconclusive'} verdict
 * @property {number} certain
 * @property {number} doubtful
 * @property {number} diverging_entities
 * @property {boolean} are_final_states
 * @property {{input: string, dump_command: string, compared: number, not_compared: string[]}[]} recordings
 * @property {{cause: string, is_doubtful: boolean, count: number, examples: number[]}[]} groups
 * @property {Difference[]} differences Those that the groups give by index, and the first of each entity.
 * @property {Record<number, Detail>[]} records Of each recording.
 */

/** @type {Comparison} */
const comparison = pageData();
const runsPane = el('div');
const sidePanes = [el('section.message'), el('section.message')];
const differenceView = el('section.difference', runsPane, el('div.sides', sidePanes));

/** Every button that leads to a difference. @type {{index: number, button: HTMLElement}[]} */
const choices = [];

function comparisonVerdict() {
  const { verdict, certain, doubtful, recordings, are_final_states: areFinal } = comparison;
  const tone = /** @type {const} */ ({ same: 'good', different: 'bad', inconclusive: 'doubt' })[
    verdict
  ];
  const word = verdict[0].toUpperCase() + verdict.slice(1);
  return verdictBox(
    tone,
    `${word}: ${count(certain, 'difference')}${doubtful > 0 ? `, and ${doubtful} in doubt` : ''}`,
    el(
      'div.columns',
      recordings.map(({ input, compared, not_compared: notCompared }, side) =>
        el(
          'div',
          el('h3', `${'AB'[side]}: `, el('code', input)),
          el(
            'ul',
            el('li', `compared: ${count(compared, areFinal ? 'final state' : 'message')}`),
            notCompared.map((what) => el('li', `not compared: ${what}`)),
          ),
        ),
      ),
    ),
  );
}

/** @param {number[]} indexes @param {boolean} namesCause */
function choiceList(indexes, namesCause) {
  const items = indexes.map((index) => {
    const { cause, sides } = comparison.differences[index];
    const { title, link, record } = sides.find((side) => side.is_present) ?? sides[0];
    const label = [
      el('b', title || link),
      record !== null && `, record ${record}`,
      namesCause && `: ${cause}`,
    ];
    const button = actionButton(label, () => goTo({ difference: String(index) }));
    choices.push({ index, button });
    return el('li', button);
  });
  const list = el('ul.choices', items);
  onArrowKeys(list);
  return list;
}

function divergingSection() {
  const { differences, diverging_entities: total } = comparison;
  const firsts = [...differences.keys()].filter((index) => differences[index].is_first);
  return (
    total > 0 &&
    el(
      'section.diverging',
      el('h2', `Entities that diverge (${total.toLocaleString('en')})`),
      total > firsts.length && el('p.faint', `The first ${firsts.length} are listed.`),
      choiceList(firsts, true),
    )
  );
}

function causesSection() {
  const { groups, certain, doubtful } = comparison;
  const unlisted = groups.reduce((rest, group) => rest - group.count, certain + doubtful);
  const folds = groups.map(({ cause, is_doubtful: isDoubtful, count: total, examples }) => {
    const heading = el(`span.toned.${isDoubtful ? 'doubt' : 'bad'}`, cause);
    const summary = el('summary', heading, `, ${count(total, 'time')}`, isDoubtful && ', in doubt');
    return el('details.rule', summary, choiceList(examples, false));
  });
  return (
    groups.length > 0 &&
    el(
      'section.causes',
      el('h2', 'Differences by cause'),
      el('div.choices', folds),
      unlisted > 0 &&
        el('p.faint', `and ${count(unlisted, 'more difference')}; --json lists more causes`),
    )
  );
}

/**
 * For each side, the index of the field to light: the one that differs, and else the entity's id.
 * A list in the difference's path is indexed by key, so the field is found by its last name.
 * @param {Difference} difference
 * @param {Pair} pair
 * @param {Field[][]} fields
 */
function fieldsToLight({ field, sides }, pair, fields) {
  const ids = fields.map((some, side) => fieldOfEntity(some, sides[side].entity));
  const isTheDifference = sides.every(({ record }, side) => record === pair[side]?.[0]);
  if (!field || !isTheDifference) return ids;
  /** @param {string} path */
  const lastName = (path) =>
    path
      .replace(/\[[^\]]*\]/g, '')
      .split('.')
      .at(-1);
  const [a, b] = fields.map((some, side) =>
    [...some.keys()].filter((at) => at >= ids[side] && lastName(some[at][0]) === lastName(field)),
  );
  const nth = a.findIndex((at, n) => n < b.length && fields[0][at][3] !== fields[1][b[n]][3]);
  return nth < 0 ? ids : [a[nth], b[nth]];
}

/** @param {Difference} difference @param {Pair} pair */
function showPair(difference, pair) {
  const details = pair.map((row, side) => row && comparison.records[side][row[0]]);
  const lit = fieldsToLight(
    difference,
    pair,
    details.map((detail) => detail?.fields ?? []),
  );
  sidePanes.forEach((pane, side) => {
    const record = pair[side]?.[0];
    const dumpCommand = comparison.recordings[side].dump_command;
    const lead = `In ${'AB'[side]}`;
    if (record === undefined) pane.replaceChildren();
    else messageView(pane, { record, detail: details[side], dumpCommand, lit: lit[side], lead });
  });
}

/** @param {Address} address */
function showDifference(address) {
  const index = Number(address.difference ?? 0);
  const difference = comparison.differences[index];
  if (!difference) return;
  setCurrent(document.body, choices.find((choice) => choice.index === index)?.button);
  runsView(runsPane, difference, comparison.are_final_states, (pair, isByReader) => {
    showPair(difference, pair);
    if (isByReader) differenceView.scrollIntoView({ block: 'nearest' });
  });
  if (address.difference) differenceView.scrollIntoView({ block: 'start' });
}

document.title = `${comparison.verdict}: ${comparison.recordings.map(({ input }) => input).join(' and ')}`;
document.body.append(
  comparisonVerdict(),
  el('main', el('div.sides.lists', divergingSection(), causesSection()), differenceView),
  el('footer.faint', `wiretape ${comparison.wiretape}`),
);
followAddress(showDifference);
