// One entity's history as a sequence diagram: a lane for each node, and time running down.
/* global Lanes, actionButton, count, el, lossSpan, lossWhere, onArrowKeys, readSteps, reveal, setCurrent */
/* exported TimelineView, outcomeOf */
'use strict';

/**
 * @typedef {object} TimelineOptions
 * @property {Map<number, 'bad' | 'doubt'>} proof The records that findings cite, each with its tone.
 * @property {string} message If it is not empty, only messages of this name are shown.
 * @property {(id: string, record: number) => string} titleOf
 * @property {(step: Step) => void} onChoose
 * @property {(message: string) => void} onFilter
 */

const STEPS_AT_ONCE = 200;
const MOST_CLIENT_LANES = 3;
const MOST_PROOF_BUTTONS = 6;

/** What the receiver did. Dropping a message is often right, so it is no error. @param {Step} step */
function outcomeOf({ effect, reason }) {
  const sign = { applied: '✔', dropped: '⊘', forwarded: '↪' }[effect];
  const tone = effect === 'dropped' ? 'doubt' : 'good';
  return el('span', sign && el(`span.toned.${tone}`, `${sign} ${effect} `), reason);
}

/** Shows a window of a timeline's steps in `element`. Call `choose` once that is on the page. */
class TimelineView {
  /** @param {Timeline} timeline @param {Incident} incident @param {TimelineOptions} options */
  constructor(timeline, incident, options) {
    this.timeline = timeline;
    this.incident = incident;
    this.options = options;
    this.steps = readSteps(timeline, incident.words);
    this.hasEpochs = this.steps.some(({ epoch }) => epoch !== null);
    this.extraClients = this.#extraClients();
    this.showsExtraClients = false;
    this.chosen = this.steps[0];
    /** Those that are drawn. @type {Map<Step, HTMLElement>} */
    this.rows = new Map();
    this.lanes = new Lanes([], incident, options.titleOf);
    this.names = el('span.names');
    this.heads = el('div.row.heads', el('span', 'record'), this.names, el('span', 'receiver'));
    this.box = el('div');
    this.paging = el('p');
    this.toChanges = [-1, 1].map((direction) =>
      actionButton(direction < 0 ? '↑ Previous change' : '↓ Next change', () =>
        this.choose(this.#change(direction)),
      ),
    );
    this.element = el('div.timeline-view', this.#tools(), this.box, this.paging, this.#legend());
  }

  /** Shows a step, or the nearest that the filter allows, and returns its row. @param {Step} [wanted] */
  choose(wanted = this.chosen) {
    if (this.#isOfExtraClient(wanted) && !this.showsExtraClients && wanted !== this.chosen)
      this.#switchExtraClients();
    const visible = this.steps.filter((step) => this.#isVisible(step));
    const place = this.steps.indexOf(wanted);
    const messages = visible.filter(({ loss }) => !loss);
    const later = new Set(this.steps.slice(place));
    const nearest = messages.find((one) => later.has(one)) ?? messages.at(-1) ?? visible.at(0);
    const step = this.#isVisible(wanted) ? wanted : nearest;
    if (!step || !this.rows.has(step)) this.#draw(visible, step);
    const row = step && this.rows.get(step);
    if (!step || !row) return undefined;

    this.chosen = step;
    setCurrent(this.box, row);
    this.names.replaceChildren(
      ...this.lanes.heads(step.record, this.timeline.entity === null ? null : step.after),
    );
    this.toChanges.forEach((button, i) => (button.ariaDisabled = String(!this.#change(2 * i - 1))));
    this.#reveal(row);
    this.options.onChoose(step);
    return row;
  }

  // Many clients would make the lanes too narrow, so those that no finding cites are hidden at first.
  // Without epochs only the clients' lanes show anything, so if none is cited the first few stay.
  #extraClients() {
    /** @param {Step[]} steps */
    const clientsOf = (steps) =>
      new Set(
        steps.flatMap(({ from, to }) => [from, to]).filter((node) => node.startsWith('client:')),
      );
    const clients = [...clientsOf(this.steps)];
    const cited = clientsOf(this.steps.filter((step) => this.#toneOf(step)));
    const firstHidden = !this.hasEpochs && cited.size === 0 ? MOST_CLIENT_LANES : 0;
    const extra = clients.length > MOST_CLIENT_LANES ? clients.slice(firstHidden) : [];
    return new Set(extra.filter((client) => !cited.has(client)));
  }

  /** Undefined unless it proves a finding. @param {Step} step */
  #toneOf({ record, loss }) {
    return loss ? undefined : this.options.proof.get(record);
  }

  /** @param {Step} step */
  #isOfExtraClient({ from, to }) {
    return this.extraClients.has(from) || this.extraClients.has(to);
  }

  /** @param {Step} step */
  #isVisible(step) {
    if (this.#isOfExtraClient(step) && !this.showsExtraClients) return false;
    return step.loss !== null || this.options.message === '' || step.name === this.options.message;
  }

  /** The nearest visible step that changes the entity, or is a loss. @param {number} direction */
  #change(direction) {
    let place = this.steps.indexOf(this.chosen) + direction;
    for (; this.steps[place]; place += direction) {
      const step = this.steps[place];
      if (this.#isVisible(step) && (step.loss || step.before !== step.after)) return step;
    }
    return undefined;
  }

  /** Brings the row out from under the header, and its arrow into view. @param {HTMLElement} row */
  #reveal(row) {
    reveal(this.box, row, this.heads.offsetHeight);
    const label = row.querySelector('.label')?.getBoundingClientRect();
    const box = this.box.getBoundingClientRect();
    if (label && (label.left < box.left || label.right > box.right))
      this.box.scrollLeft += (label.left + label.right - box.left - box.right) / 2;
  }

  /** @param {Step[]} visible @param {Step | undefined} middle */
  #draw(visible, middle) {
    const centred = (middle ? visible.indexOf(middle) : 0) - STEPS_AT_ONCE / 2;
    const first = Math.max(0, Math.min(centred, visible.length - STEPS_AT_ONCE));
    const shown = visible.slice(first, first + STEPS_AT_ONCE);
    const nodes = shown.flatMap((step) => [
      ...(step.loss ? [] : [step.from, step.to]),
      ...step.before.keys(),
    ]);
    const drawn = nodes.filter((node) => this.showsExtraClients || !this.extraClients.has(node));
    this.lanes = new Lanes(new Set(drawn), this.incident, this.options.titleOf);

    const box = el('div.sequence.scrolls', this.heads);
    box.style.setProperty('--lanes', String(this.lanes.nodes.length));
    this.rows.clear();
    shown.forEach((step, i) => {
      const between = this.#rowBetween(shown[i - 1], step);
      const row = step.loss ? this.#lossRow(step, step.loss) : this.#messageRow(step);
      row.addEventListener('click', () => this.choose(step));
      row.addEventListener('focus', () => row.matches(':focus-visible') && this.#reveal(row));
      this.rows.set(step, row);
      box.append(...(between ? [between, row] : [row]));
    });
    if (shown.length === 0) box.append(el('p.faint', 'No step of these lanes is left to show.'));
    onArrowKeys(box, middle && this.rows.get(middle));
    this.box.replaceWith(box);
    this.box = box;

    const [earlier, later] = [visible[first - 1], visible[first + STEPS_AT_ONCE]];
    const { skipped } = this.timeline;
    this.paging.replaceChildren(
      earlier ? this.#jump('Earlier steps', earlier) : '',
      later ? this.#jump('Later steps', later) : '',
      !later && skipped > 0 ? el('span.faint', ` ${count(skipped, 'later step')} left out.`) : '',
    );
  }

  /** What happened unseen before a step, if anything. @param {Step | undefined} previous @param {Step} step */
  #rowBetween(previous, step) {
    const place = this.steps.indexOf(step);
    const since = this.steps.slice(previous ? this.steps.indexOf(previous) + 1 : place, place + 1);
    const skipped = since.reduce((sum, one) => sum + one.skipped, 0);
    const chips = this.lanes.chips(step.record, previous?.after ?? new Map(), step.before);
    if (skipped === 0 && chips.length === 0) return undefined;
    return el(
      'div.row.skipped',
      el('span', '⋮'),
      el('span.lanes', this.lanes.bars(step.before, ''), chips),
      el('span', skipped > 0 ? `${count(skipped, 'step')} left out` : 'by now'),
    );
  }

  /** @param {Step} step @param {{index: number, further: number}} lost */
  #lossRow({ record, before }, { index, further }) {
    const loss = this.incident.losses.list[index];
    const words = `${lossWhere(loss)}: ${loss.why}`;
    return el(
      'button.row.loss.doubt',
      el('span', loss.records ? `▼ #${record}` : '▼'),
      el(
        'span.lanes',
        this.lanes.bars(before, ''),
        el(
          'span.loss-words',
          words,
          further > 0 && `; then ${count(further, 'more loss', 'more losses')}`,
        ),
      ),
      el('span', `missing ${lossSpan(loss, this.incident.chart.unit)}`),
    );
  }

  /** @param {Step} step */
  #messageRow(step) {
    const tone = this.#toneOf(step);
    const row = el(
      tone ? `button.row.cited.${tone}` : 'button.row',
      el(
        'span',
        el(tone ? 'div.toned' : 'div', `${tone ? '⚑ ' : ''}#${step.record}`),
        this.incident.chart.unit === 's' && el('div.faint.time', `${step.seconds.toFixed(3)} s`),
      ),
      el(
        'span.lanes',
        this.lanes.bars(step.before, 'upper'),
        this.lanes.bars(step.after, 'lower'),
        this.lanes.arrow(step),
        this.lanes.chips(
          step.record,
          step.before,
          step.after,
          this.incident.records[step.record]?.properties,
        ),
      ),
      outcomeOf(step),
    );
    const changes = [...row.querySelectorAll('.chip')].map((chip) => chip.textContent);
    row.ariaLabel =
      `${tone ? 'In a finding: ' : ''}record ${step.record}, ${step.name}, ` +
      `from ${step.from} to ${step.to}. ${step.effect} ${step.reason} ${changes.join(', ')}`;
    return row;
  }

  #tools() {
    const cited = [...this.options.proof.keys()].flatMap(
      (record) => this.steps.find((step) => !step.loss && step.record === record) ?? [],
    );
    const filter = this.#filter();
    const toProof = cited.slice(0, MOST_PROOF_BUTTONS).map((step) =>
      actionButton(`⚑ #${step.record}`, () => {
        if (!this.#isVisible(step)) this.#setFilter(filter, '');
        this.choose(step)?.focus({ preventScroll: true });
      }),
    );
    const hasExtra = this.extraClients.size > 0;
    return el('p.tools', filter, this.toChanges, toProof, hasExtra && this.#extraClientsSwitch());
  }

  #filter() {
    /** @type {Map<string, number>} */
    const counts = new Map();
    for (const { name, loss } of this.steps)
      if (!loss) counts.set(name, (counts.get(name) ?? 0) + 1);
    const select = document.createElement('select');
    select.ariaLabel = 'Show only one message';
    select.append(new window.Option('All messages', ''));
    for (const [name, number] of [...counts].sort())
      select.append(new window.Option(`${name} (${number})`, name));
    if (!counts.has(this.options.message)) this.options.message = '';
    select.value = this.options.message;
    select.addEventListener('change', () => {
      this.#setFilter(select, select.value);
      this.choose();
    });
    return select;
  }

  /** @param {HTMLSelectElement} select @param {string} message */
  #setFilter(select, message) {
    select.value = message;
    this.options.message = message;
    this.options.onFilter(message);
    this.rows.clear();
  }

  #switchExtraClients() {
    this.showsExtraClients = !this.showsExtraClients;
    this.rows.clear();
    this.element.querySelector('.clients')?.replaceChildren(this.#extraClientsWords());
  }

  #extraClientsWords() {
    return `${this.showsExtraClients ? 'Hide' : 'Show'} ${count(this.extraClients.size, 'more client')}`;
  }

  #extraClientsSwitch() {
    const action = () => {
      this.#switchExtraClients();
      this.choose();
    };
    return actionButton(this.#extraClientsWords(), action, 'clients');
  }

  /** @param {string} words @param {Step} step */
  #jump(words, step) {
    return actionButton(words, () => this.choose(step)?.focus({ preventScroll: true }));
  }

  #legend() {
    /** @param {string} kind @param {string} words */
    const bar = (kind, words) => el('span', el(`span.bar.${kind}`), words);

    return el(
      'p.legend.faint',
      this.hasEpochs
        ? [
            bar('held.authority', 'has authority'),
            bar('held', 'has a copy'),
            el('span', '╌╌ may be lost or late'),
          ]
        : [
            bar('held', 'live'),
            bar('held.riding', 'rides or carries'),
            el('span', '◆ metadata changes'),
          ],
      this.options.proof.size > 0 && el('span', '⚑ proves a finding'),
    );
  }
}
