// The findings, grouped by rule and cause.
/* global actionButton, count, el, goTo, onArrowKeys, setCurrent */
/* exported FindingList */
'use strict';

/**
 * @typedef {object} Finding
 * @property {string | null} entity
 * @property {string} title Of its entity, or empty.
 * @property {number[]} records
 * @property {string} message
 * @property {number | null} timeline
 *
 * @typedef {{count: number, findings: Finding[]}} Group Those of one cause, with the first few.
 *
 * @typedef {object} Rule
 * @property {string} name
 * @property {'error' | 'warning'} severity
 * @property {string} idle Why it was not applied, or empty.
 * @property {string} summary
 * @property {number} count
 * @property {Group[]} groups
 *
 * @typedef {Finding & {tone: 'bad' | 'doubt', address: Address, button: HTMLElement}} Claim
 */

const EXAMPLES_UNFOLDED = 3;

class FindingList {
  /** @param {Rule[]} rules */
  constructor(rules) {
    /** Every finding, as it is listed. @type {Claim[]} */
    this.claims = [];
    /** @type {Map<string, Claim>} */
    this.byAddress = new Map();
    const broken = rules.filter((rule) => rule.count > 0);
    // By the alphabet, errors come before warnings.
    broken.sort((a, b) => a.severity.localeCompare(b.severity));
    const sections = broken.map((rule) => this.#ruleSection(rule));
    sections[0]?.toggleAttribute('open', true);
    this.element = el('section.findings', broken.length > 0 && el('h2', 'Findings'), sections);
  }

  /** @param {Address} address */
  find({ finding, entity = '', proof, nth = '' }) {
    return this.byAddress.get([finding, entity, proof, nth].join(' '));
  }

  /** Unfolds the list as far as it needs to. @param {Claim | undefined} claim */
  markChosen(claim) {
    setCurrent(this.element, claim?.button);
    let fold = claim?.button.closest('details');
    for (; fold; fold = fold.parentElement?.closest('details')) fold.open = true;
  }

  /** @param {Rule} rule */
  #ruleSection(rule) {
    const { name, severity, summary, count: total, groups } = rule;
    const isError = severity === 'error';
    const heading = el(
      `span.toned.${isError ? 'bad' : 'doubt'}`,
      `${isError ? '✖' : '!'} ${name}, ${count(total, severity)}`,
    );
    return el(
      'details.rule',
      el('summary', heading, ` ${summary}`),
      groups.map((group) => this.#groupList(rule, group)),
    );
  }

  /** @param {Rule} rule @param {Group} group */
  #groupList(rule, { count: total, findings }) {
    /** @param {Finding[]} some */
    const listOf = (some) => {
      const list = el(
        'ul.choices',
        some.map((finding) => this.#choice(rule, finding)),
      );
      onArrowKeys(list);
      return list;
    };
    const [first, rest] = [findings.slice(0, EXAMPLES_UNFOLDED), findings.slice(EXAMPLES_UNFOLDED)];
    const more = `and ${(total - first.length).toLocaleString('en')} more of this cause`;
    const listed = findings.length < total ? `, of which the page has ${rest.length}` : '';
    return el(
      'div.cause',
      listOf(first),
      rest.length > 0 && el('details', el('summary.faint', more + listed), listOf(rest)),
      rest.length === 0 && total > first.length && el('p.faint', more),
    );
  }

  /** @param {Rule} rule @param {Finding} finding */
  #choice({ name, severity }, finding) {
    const address = {
      finding: name,
      entity: finding.entity ?? '',
      proof: finding.records.join(),
      nth: '',
    };
    // One message may break a rule twice.
    for (let nth = 2; this.find(address); nth++) address.nth = String(nth);
    const about = finding.title || `record ${finding.records[0]}`;
    const button = actionButton([el('b', about), `: ${finding.message}`], () => goTo(address));
    /** @type {Claim} */
    const claim = { ...finding, tone: severity === 'error' ? 'bad' : 'doubt', address, button };
    this.claims.push(claim);
    this.byAddress.set(Object.values(address).join(' '), claim);
    return el('li', button);
  }
}
