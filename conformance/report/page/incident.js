// The incident page: the verdict, the findings, and the timeline that is chosen.
/* global EntityList, FindingList, TimelineView, TrafficChart, changeAddress, commandBox, count, currentAddress, el, fieldOfEntity, followAddress, goTo, lossView, messageView, outcomeOf, pageData, verdictBox */
'use strict';

/**
 * @typedef {object} Incident
 * @property {string} wiretape
 * @property {string} input
 * @property {string} dump_command
 * @property {string} report_command
 * @property {'pass' | 'fail' | 'inconclusive'} verdict
 * @property {string[]} protocols
 * @property {string[]} roles In the order of their lanes.
 * @property {Record<string, number>} coverage
 * @property {string[]} unchecked
 * @property {string[]} left_out
 * @property {number} origin_ms
 * @property {Rule[]} rules
 * @property {Chart} chart
 * @property {Losses} losses
 * @property {Entities} entities
 * @property {string[]} stateless_nodes Those that keep no entities that the wire shows.
 * @property {Timeline[]} timelines
 * @property {string[]} words The strings that steps refer to by index.
 * @property {Record<number, Detail>} records
 */

/** @type {Incident} */
const incident = pageData();
const timelinePane = el('section.timeline');
const messagePane = el('section.message');
const findings = new FindingList(incident.rules);
const entities = new EntityList(incident);
const chart = new TrafficChart(incident, (loss) =>
  goTo({ ...currentAddress(), loss: String(loss) }),
);

const MOST_CLAIMS_SHOWN = 2;

// A simulation or a scenario may count its time from 0, so only a time from 1973 to 2255 is a date.
const EARLIEST_DATE_MS = 1e11;
const LATEST_DATE_MS = 9e12;

/** @type {Record<Incident['verdict'], ['good' | 'bad' | 'doubt', string]>} */
const TONE_AND_WORD = {
  pass: ['good', 'Pass'],
  fail: ['bad', 'Fail'],
  inconclusive: ['doubt', 'Inconclusive'],
};

// While the page chooses for the reader, it leaves the address, the focus and the scrolling alone.
let isChoosingItself = false;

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

/** @param {Timeline} timeline @param {Step} step */
function showStep({ entity }, step) {
  const { record, loss, from, to } = step;
  if (loss) {
    messagePane.replaceChildren(lossView(incident.losses.list[loss.index], incident));
  } else {
    const lead = el('span', `${from} → ${to} `, outcomeOf(step));
    const detail = incident.records[record];
    const lit = fieldOfEntity(detail?.fields ?? [], entity);
    messageView(messagePane, { record, detail, lit, lead, dumpCommand: incident.dump_command });
  }
  if (isChoosingItself) return;
  changeAddress({
    record: loss ? '' : String(record),
    gap: loss ? String(loss.index) : '',
    loss: '',
  });
  timelinePane.querySelector('.sequence')?.scrollIntoView({ block: 'nearest' });
  messagePane.scrollIntoView({ block: 'nearest' });
}

/** The records that the claims cite. An error's tone outranks a warning's. @param {Claim[]} claims */
function proofOf(claims) {
  /** @type {TimelineOptions['proof']} */
  const proof = new Map();
  for (const { records, tone } of claims) {
    for (const record of records) if (proof.get(record) !== 'bad') proof.set(record, tone);
  }
  return proof;
}

/** @param {Claim[]} claims */
function claimsView(claims) {
  const more = claims.length - MOST_CLAIMS_SHOWN;
  return [
    ...claims
      .slice(0, MOST_CLAIMS_SHOWN)
      .map(({ tone, message }) => el(`p.claim.toned.${tone}`, `⚑ ${message}`)),
    more > 0 && el('p.faint', `and ${count(more, 'more finding')}, marked ⚑ below`),
  ];
}

/** @param {string} heading @param {string} entity @param {Claim | undefined} claim */
function showMissingTimeline(heading, entity, claim) {
  const quoted = `'${entity.replaceAll("'", "'\\''")}'`;
  const flag = `--entity=${/^[\w-]+$/.test(entity) ? entity : quoted}`;
  messagePane.replaceChildren();
  timelinePane.replaceChildren(
    el(
      'div',
      el('h2', heading),
      claimsView(claim ? [claim] : []),
      el('p', 'This page has no timeline of it.'),
      entity && [
        el('p', 'This writes one that has:'),
        commandBox(`${incident.report_command} ${flag} -o entity.html`),
      ],
      claim && [
        el('p', 'This shows the proof:'),
        commandBox(`${incident.dump_command} --records ${claim.records}`),
      ],
    ),
  );
}

/**
 * Fills the two panes, and returns the row that the timeline starts at.
 * @param {Address} address
 * @param {Claim | undefined} claim
 */
function showTimeline({ entity = '', message = '', record, gap }, claim) {
  const heading = claim ? claim.title || 'Records around the finding' : entities.headingOf(entity);
  const timeline = entity
    ? entities.byId.get(entity)?.timeline
    : incident.timelines[claim?.timeline ?? -1];
  if (!timeline?.steps.length) {
    showMissingTimeline(heading, entity, claim);
    return undefined;
  }
  const others = findings.claims.filter((other) => other !== claim && other.entity === entity);
  const claims = claim ? [claim, ...others] : others;
  const view = new TimelineView(timeline, incident, {
    proof: proofOf(claims),
    message,
    titleOf: (id, at) => entities.titleOf(id, at),
    onChoose: (step) => showStep(timeline, step),
    onFilter: (name) => changeAddress({ message: name }),
  });
  timelinePane.replaceChildren(el('h2', heading), el('div', claimsView(claims)), view.element);
  const start = record ? Number(record) : claim?.records.at(-1);
  return view.choose(
    view.steps.find((step) =>
      gap ? step.loss?.index === Number(gap) : !step.loss && step.record === start,
    ),
  );
}

/** What the page shows if its address names nothing. @returns {Address} */
function firstAddress() {
  const followed = [...entities.byId.values()].find(({ timeline }) => timeline);
  return findings.claims[0]?.address ?? (followed ? { entity: followed.id } : {});
}

/** @param {Address} stated */
function showAddress(stated) {
  const isStated = Boolean(stated.entity || findings.find(stated));
  const address = isStated ? stated : { ...stated, ...firstAddress() };
  const claim = findings.find(address);
  findings.markChosen(claim);
  entities.markChosen(address.entity ?? '');
  isChoosingItself = true;
  const row = address.entity || claim ? showTimeline(address, claim) : undefined;
  isChoosingItself = false;
  chart.showLoss(Number(stated.loss));
  if (stated.loss || !(isStated || stated.record || stated.gap)) return;
  row?.focus({ preventScroll: true });
  timelinePane.scrollIntoView({ block: 'start' });
}

document.title = `${incident.verdict}: ${incident.input}`;
document.body.append(
  incidentVerdict(),
  el(
    'main',
    findings.element,
    entities.element,
    el('div.investigation', timelinePane, messagePane),
    incident.chart.types.length + incident.losses.list.length > 0 && chart.element,
  ),
  el('footer.faint', `wiretape ${incident.wiretape}`),
);
followAddress(showAddress);
