// The incident page: the verdict, the findings, and the timeline that is chosen.
/* global TimelineView, highlightValue, wasEverHeld, count, el, messageView, onArrowKeys, pageData, setCurrent, trafficChart, verdictBox */
'use strict';

/**
 * @typedef {object} Finding
 * @property {string | null} entity
 * @property {number[]} records
 * @property {string} message
 * @property {number | null} timeline
 *
 * @typedef {object} Rule
 * @property {string} name
 * @property {'error' | 'warning'} severity
 * @property {string} idle Why it was not applied, or empty.
 * @property {string} summary
 * @property {number} count
 * @property {Finding[]} findings
 *
 * @typedef {object} Incident
 * @property {string} wiretape
 * @property {string} input
 * @property {string} dump_command
 * @property {'pass' | 'fail' | 'inconclusive'} verdict
 * @property {string[]} protocols
 * @property {string[]} roles In the order of their lanes.
 * @property {Record<string, number>} coverage
 * @property {string[]} unchecked
 * @property {string[]} left_out
 * @property {number} origin_ms
 * @property {Rule[]} rules
 * @property {Chart} chart
 * @property {Timeline[]} timelines
 * @property {string[]} words The strings that steps refer to by index.
 * @property {Record<number, Detail>} records
 */

/** @type {Incident} */
const incident = pageData();
const timelinePane = el('section.timeline');
const messagePane = el('section.message');
const MOST_MATCHES = 40;

// A simulation or a scenario may count its time from 0, so only a time from 1973 to 2255 is a date.
const EARLIEST_DATE_MS = 1e11;
const LATEST_DATE_MS = 9e12;

/** @type {Record<Incident['verdict'], ['good' | 'bad' | 'doubt', string]>} */
const TONE_AND_WORD = {
  pass: ['good', 'Pass'],
  fail: ['bad', 'Fail'],
  inconclusive: ['doubt', 'Inconclusive'],
};

// The page chooses the first timeline itself, and must not scroll to it or take the focus.
let isLoading = true;

function incidentVerdict() {
  const { verdict, rules, coverage, unchecked, left_out: leftOut } = incident;
  /** @param {string} severity */
  const total = (severity) =>
    count(
      rules.reduce((sum, rule) => sum + (rule.severity === severity ? rule.count : 0), 0),
      severity,
    );
  /** @param {string} heading @param {Child[]} items */
  const column = (heading, items) =>
    el(
      'div',
      el('h3', heading),
      el(
        'ul',
        items.filter(Boolean).map((item) => el('li', item)),
      ),
    );

  const outcomes = Object.entries(coverage).filter(([, number]) => number > 0);
  const decoded = coverage.ok + coverage.non_canonical + coverage.malformed;
  const unbroken = rules.filter((rule) => rule.count === 0 && !rule.idle && decoded > 0);
  const idle = rules.filter((rule) => rule.idle).map((rule) => `${rule.name}, which ${rule.idle}`);
  const missed = [...unchecked, ...idle];
  const [tone, word] = TONE_AND_WORD[verdict];
  const isDated = incident.origin_ms > EARLIEST_DATE_MS && incident.origin_ms < LATEST_DATE_MS;
  return verdictBox(
    tone,
    `${word}: ${total('error')} and ${total('warning')}`,
    el(
      'p',
      el('code', incident.input),
      isDated && `, from ${new Date(incident.origin_ms).toISOString()}`,
    ),
    el(
      'div.columns',
      column('Checked', [
        outcomes.length === 0
          ? 'no message'
          : `${incident.protocols.join(' and ')} messages: ` +
            outcomes.map(([name, number]) => `${number.toLocaleString('en')} ${name}`).join(', '),
        el(
          'details',
          el('summary', `${count(unbroken.length, 'rule')} without a finding`),
          el(
            'ul',
            unbroken.map(({ name, summary }) => el('li', el('code', name), ` ${summary}`)),
          ),
        ),
      ]),
      column('Not checked', missed.length > 0 ? missed : ['no record was lost or left undecoded']),
      leftOut.length > 0 && column('Checked, but left out of this page', leftOut),
    ),
  );
}

/** @param {Timeline} timeline */
function nameOf({ entity, alias, title }) {
  if (entity === null) return 'Records around the finding';
  return `Entity ${entity}${alias === null ? '' : ` (also ${alias})`}${title && `, ${title}`}`;
}

/**
 * Fills the two panes with a timeline, and returns the row that it starts at.
 * @param {Timeline | undefined} timeline
 * @param {Finding} [finding]
 */
function showTimeline(timeline, finding) {
  const command = finding && el('pre', `${incident.dump_command} --records ${finding.records}`);
  messagePane.replaceChildren();
  if (!timeline?.steps.length) {
    const words = 'The page has no room for this timeline. This shows its records:';
    timelinePane.replaceChildren(el('div', el('h2', 'Timeline'), el('p', words), command));
    return undefined;
  }
  const view = new TimelineView(timeline, incident, finding?.records ?? [], (record) => {
    messagePane.replaceChildren(
      ...messageView(record, incident.records[record], incident.dump_command),
    );
    if (timeline.entity !== null) highlightValue(messagePane, timeline.entity);
  });
  const claim = finding && el('p.bad.toned', `⚑ ${finding.message}`);
  timelinePane.replaceChildren(el('div', el('h2', nameOf(timeline)), claim, view.element, command));
  return view.draw();
}

/**
 * A list item with a button that shows the timeline.
 * @param {Child[]} label
 * @param {Timeline | undefined} timeline
 * @param {Finding} [finding]
 */
function timelineChoice(label, timeline, finding) {
  const button = el('button', label);
  button.addEventListener('click', () => {
    setCurrent(document.body, button);
    const row = showTimeline(timeline, finding);
    if (isLoading) return;
    row?.focus({ preventScroll: true });
    timelinePane.scrollIntoView({ block: 'nearest' });
  });
  return el('li', button);
}

/** @param {Rule} rule @param {number} place */
function ruleGroup({ name, severity, summary, count: total, findings }, place) {
  const list = el(
    'ul.choices',
    findings.map((finding) => {
      const about =
        finding.entity === null ? `Record ${finding.records[0]}` : `Entity ${finding.entity}`;
      return timelineChoice(
        [el('b', about), `: ${finding.message}`],
        incident.timelines[finding.timeline ?? -1],
        finding,
      );
    }),
  );
  onArrowKeys(list);
  const isError = severity === 'error';
  const heading = el(
    `span.toned.${isError ? 'bad' : 'doubt'}`,
    `${isError ? '✖' : '!'} ${name}, ${count(total, severity)}`,
  );
  const group = el(
    'details.rule',
    el('summary', heading, ` ${summary}`),
    list,
    total > findings.length && el('p.faint', `The first ${findings.length} are listed.`),
  );
  group.toggleAttribute('open', place === 0);
  return group;
}

function findingsSection() {
  const broken = incident.rules.filter((rule) => rule.count > 0);
  // By the alphabet, errors come before warnings.
  broken.sort((a, b) => a.severity.localeCompare(b.severity));
  return broken.length > 0 && el('section.findings', el('h2', 'Findings'), broken.map(ruleGroup));
}

function entitySearch() {
  const entities = incident.timelines.filter(
    ({ entity, steps }) => entity !== null && steps.length > 0,
  );
  entities.sort((a, b) => Number(wasEverHeld(b)) - Number(wasEverHeld(a)));
  const input = document.createElement('input');
  Object.assign(input, {
    type: 'search',
    placeholder: 'Find by id or name',
    ariaLabel: 'Find an entity',
  });
  const results = el('div');
  const status = el('span.faint');
  status.ariaLive = 'polite';

  const search = () => {
    const wanted = input.value.trim().toLowerCase();
    const id = /^0x[0-9a-f]+$/.test(wanted) ? BigInt(wanted).toString() : wanted;
    /** @param {Timeline} timeline */
    const isExact = ({ entity, alias }) => Number(entity === id || alias === id);
    const matches = entities.filter((timeline) => nameOf(timeline).toLowerCase().includes(id));
    matches.sort((a, b) => isExact(b) - isExact(a));
    const list = el(
      'ul.choices.inline',
      matches.slice(0, MOST_MATCHES).map((match) => timelineChoice([nameOf(match)], match)),
    );
    onArrowKeys(list);
    results.replaceChildren(list);
    status.textContent =
      matches.length > 0
        ? ` ${Math.min(matches.length, MOST_MATCHES)} shown, of the ${entities.length} in this page`
        : ' None in this page. `wiretape report --entity ID` adds one.';
  };
  input.addEventListener('input', search);
  input.addEventListener('keydown', (event) => {
    if (event.key !== 'Enter') return;
    event.preventDefault();
    results.querySelector('button')?.click();
  });
  search();
  return el('section.entities', el('h2', 'Entities'), el('p', input, status), results);
}

document.title = `${incident.verdict}: ${incident.input}`;
document.body.append(
  incidentVerdict(),
  el(
    'main',
    findingsSection(),
    entitySearch(),
    el('div.investigation', timelinePane, messagePane),
    incident.chart.types.length > 0 && trafficChart(incident.chart),
  ),
  el('footer.faint', `wiretape ${incident.wiretape}`),
);
/** @type {HTMLElement | null} */ (document.querySelector('.choices button'))?.click();
isLoading = false;
