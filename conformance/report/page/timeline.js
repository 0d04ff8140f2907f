// One entity's history as a sequence diagram: a lane for each node, and time running down.
/* global count, el, onArrowKeys, reveal, setCurrent */
/* exported TimelineView, wasEverHeld */
'use strict';

/**
 * @typedef {object} Timeline
 * @property {string | null} entity
 * @property {string | null} alias
 * @property {string} title
 * @property {any[][]} steps As readSteps takes them.
 * @property {number} skipped After the last step.
 *
 * @typedef {object} Snapshot
 * @property {boolean} authority
 * @property {number | null} epoch
 * @property {string | null} vehicle
 * @property {string | null} rider
 * @property {number} metadata How often it has changed.
 *
 * @typedef {Map<string, Snapshot>} SnapshotsByNode By the node's label.
 * @typedef {ReturnType<typeof readSteps>[number]} Step
 */

const STEPS_AT_ONCE = 200;
const MOST_CLIENT_LANES = 3;

/**
 * Unpacks the lists that Timelines::StepJson writes. Those hold only what changed; each step that
 * this returns has every node's snapshot before and after it.
 * @param {Timeline} timeline
 * @param {string[]} words
 */
function readSteps(timeline, words) {
  /** @type {SnapshotsByNode} */
  let snapshots = new Map();
  /** @param {any[][]} changes */
  const apply = (changes) => {
    if (changes.length > 0) snapshots = new Map(snapshots);
    for (const [node, authority, epoch, vehicle, rider, metadata] of changes) {
      if (authority === undefined) snapshots.delete(words[node]);
      else snapshots.set(words[node], { authority, epoch, vehicle, rider, metadata });
    }
    return snapshots;
  };
  return timeline.steps.map(
    ([
      record,
      micros,
      from,
      to,
      name,
      isLoss,
      sequenced,
      epoch,
      effect,
      reason,
      skipped,
      before,
      after,
    ]) => ({
      record: Number(record),
      seconds: micros / 1e6,
      from: words[from],
      to: words[to],
      label: (words[name] || 'unknown message') + (epoch === null ? '' : `, epoch ${epoch}`),
      epoch,
      isLoss: Boolean(isLoss),
      sequenced: Boolean(sequenced),
      effect: words[effect],
      reason: words[reason],
      skipped: Number(skipped),
      before: apply(before),
      after: apply(after),
    }),
  );
}

/** The last item of a step is its changes. @param {Timeline} timeline */
function wasEverHeld({ steps }) {
  return steps.some((step) => step.at(-1).length > 0);
}

/** @param {Snapshot | undefined} snapshot */
function describeSnapshot(snapshot) {
  if (!snapshot) return 'gone';
  const { authority, epoch, vehicle, rider } = snapshot;
  const place = [vehicle !== null && `rides ${vehicle}`, rider !== null && `carries ${rider}`];
  const hold = epoch !== null && `${authority ? 'authority' : 'copy'}, epoch ${epoch}`;
  return [hold, ...place].filter(Boolean).join(', ') || 'live';
}

/** The classes of a lane's bar. @param {Snapshot | undefined} snapshot */
function barKind(snapshot) {
  if (!snapshot) return '';
  if (snapshot.authority) return 'held.authority';
  const rides = snapshot.epoch === null && (snapshot.vehicle ?? snapshot.rider) !== null;
  return rides ? 'held.riding' : 'held';
}

/** The columns of one view of a timeline. */
class Lanes {
  /** @param {Iterable<string>} nodes @param {string[]} roles From left to right. */
  constructor(nodes, roles) {
    /** @param {string} node */
    const rank = (node) => roles.indexOf(node.split(':')[0]);
    this.nodes = [...nodes].sort(
      (a, b) => rank(a) - rank(b) || a.localeCompare(b, 'en', { numeric: true }),
    );
  }

  /** In percent. @param {string} node */
  centre(node) {
    return (100 * (this.nodes.indexOf(node) + 0.5)) / this.nodes.length;
  }

  /** @param {HTMLElement} element @param {number} left */
  static at(element, left) {
    element.style.left = `${left}%`;
    return element;
  }

  /** Each node's name, and how it holds the entity. @param {SnapshotsByNode} snapshots */
  heads(snapshots) {
    return this.nodes.map((node) => {
      const snapshot = snapshots.get(node);
      const words = snapshot ? describeSnapshot(snapshot) : 'does not hold it';
      return el('span', el('div.head', node || 'unknown'), el('div.faint', words));
    });
  }

  /**
   * A piece of each lane's vertical line.
   * @param {SnapshotsByNode} snapshots
   * @param {string} half "upper" or "lower", or empty for the whole height of the row.
   */
  bars(snapshots, half) {
    return this.nodes.map((node) => {
      const kind = barKind(snapshots.get(node));
      return Lanes.at(el(`span.bar.${half}.${kind}`), this.centre(node));
    });
  }

  /**
   * A small label on each lane whose snapshot has changed.
   * @param {SnapshotsByNode} before
   * @param {SnapshotsByNode} after
   * @param {string[]} labels What the message means.
   */
  chips(before, after, labels) {
    return this.nodes.map((node) => {
      const [was, now] = [before.get(node), after.get(node)];
      const changed = was && now && was.metadata !== now.metadata;
      const words = [
        describeSnapshot(was) !== describeSnapshot(now) && describeSnapshot(now),
        changed && `◆ ${labels.join(', ') || 'metadata'}`,
      ].filter(Boolean);
      const chip = el(now?.authority ? 'span.chip.authority' : 'span.chip', words.join(' '));
      chip.title = chip.textContent ?? '';
      return words.length > 0 && Lanes.at(chip, this.centre(node));
    });
  }

  /** @param {Step} step */
  arrow({ from, to, label, sequenced, effect }) {
    const [start, end] = [this.centre(from), this.centre(to)];
    const arrow = el(
      `span.arrow.${effect}.${sequenced ? 'sequenced' : ''}.${end < start ? 'leftward' : ''}`,
    );
    arrow.style.right = `${100 - Math.max(start, end)}%`;
    return [
      Lanes.at(arrow, Math.min(start, end)),
      Lanes.at(el('span.label', label), (start + end) / 2),
    ];
  }
}

/** Shows a window of a timeline's steps in `element`, and tells `onChoose` which record is picked. */
class TimelineView {
  /**
   * @param {Timeline} timeline
   * @param {{words: string[], roles: string[], records: Record<number, Detail>}} page
   * @param {number[]} cited
   * @param {(record: number) => void} onChoose
   */
  constructor(timeline, page, cited, onChoose) {
    this.steps = readSteps(timeline, page.words);
    this.hasEpochs = this.steps.some(({ epoch }) => epoch !== null);
    this.hasTimes = this.steps.some(({ seconds }) => seconds !== 0);
    this.skippedAtTheEnd = timeline.skipped;
    this.records = page.records;
    this.roles = page.roles;
    this.cited = cited;
    this.onChoose = onChoose;
    this.chosen = cited[cited.length - 1] ?? this.steps[0]?.record;
    this.element = el('div');
    this.heads = el('span.names');

    /** @param {Step[]} steps */
    const clientsOf = (steps) =>
      new Set(
        steps.flatMap(({ from, to }) => [from, to]).filter((node) => node.startsWith('client:')),
      );
    const clients = [...clientsOf(this.steps)];
    const citedClients = clientsOf(this.steps.filter(({ record }) => cited.includes(record)));
    // Many clients would make the lanes too narrow, so those that no finding cites are hidden at first.
    // Without epochs only the clients' lanes show anything, so if none is cited the first few stay.
    const keepsFirstFew = !this.hasEpochs && citedClients.size === 0;
    const firstHidden = keepsFirstFew ? MOST_CLIENT_LANES : 0;
    const extra = clients.length > MOST_CLIENT_LANES ? clients.slice(firstHidden) : [];
    this.extraClients = new Set(extra.filter((client) => !citedClients.has(client)));
    this.showsExtraClients = false;
  }

  /** Draws the steps around a record, and returns that record's row. @param {number} [around] */
  draw(around = this.chosen) {
    const steps = this.#visibleSteps();
    const middle = steps.findIndex(({ record, isLoss }) => record >= around && !isLoss);
    const first = Math.max(0, Math.min(middle - STEPS_AT_ONCE / 2, steps.length - STEPS_AT_ONCE));
    const shown = steps.slice(first, first + STEPS_AT_ONCE);
    const nodes = shown.flatMap((step) => [
      ...(step.isLoss ? [] : [step.from, step.to]),
      ...step.before.keys(),
    ]);
    const lanes = new Lanes(
      new Set(nodes.filter((node) => this.showsExtraClients || !this.extraClients.has(node))),
      this.roles,
    );

    const heads = el('div.row.heads', el('span', 'record'), this.heads, el('span', 'receiver'));
    const box = el('div.sequence.scrolls', heads);
    box.style.setProperty('--lanes', String(lanes.nodes.length));
    const rows = shown.map((step, i) => {
      const previous = shown[i - 1]?.after ?? new Map();
      const chips = lanes.chips(previous, step.before, []);
      const words = step.skipped > 0 ? `${count(step.skipped, 'step')} left out` : '';
      if (words || chips.some(Boolean)) {
        const state = el('span.lanes', lanes.bars(step.before, ''), chips);
        box.append(el('div.row.skipped', el('span', '⋮'), state, el('span', words || 'by now')));
      }
      return box.appendChild(
        step.isLoss ? this.#lossRow(step, lanes) : this.#row(step, lanes, box),
      );
    });

    const [earlier, later] = [steps[first - 1], steps[first + STEPS_AT_ONCE]];
    const skipped = !later && this.skippedAtTheEnd > 0;
    this.element.replaceChildren(
      this.#legend(),
      box,
      el(
        'p',
        this.cited.map((record) => this.#jump(`⚑ #${record}`, record)),
        earlier && this.#jump('Earlier steps', earlier.record),
        later && this.#jump('Later steps', later.record),
        skipped && el('span.faint', ` ${count(this.skippedAtTheEnd, 'later step')} left out. `),
        this.extraClients.size > 0 && this.#extraClientsSwitch(),
      ),
    );
    const row = rows[middle - first] ?? rows[0];
    onArrowKeys(box, row);
    row?.click();
    if (row) reveal(box, row);
    return row;
  }

  /** The steps of the lanes that are shown. Each takes over the `skipped` of hidden ones before it. */
  #visibleSteps() {
    let skipped = 0;
    return this.steps.flatMap((step) => {
      skipped += step.skipped;
      if (
        !this.showsExtraClients &&
        (this.extraClients.has(step.from) || this.extraClients.has(step.to))
      )
        return [];
      const visible = { ...step, skipped };
      skipped = 0;
      return [visible];
    });
  }

  /** @param {Step} step @param {Lanes} lanes */
  #lossRow({ record, from, to, before }, lanes) {
    const where = from || to ? `from ${from} to ${to}` : 'on any link';
    const bars = el('span.lanes', lanes.bars(before, ''));
    return el(
      'div.row.loss.doubt',
      el('span', `▼ #${record}`),
      bars,
      el('span', `traffic is missing ${where}`),
    );
  }

  /** @param {Step} step @param {Lanes} lanes @param {HTMLElement} box */
  #row(step, lanes, box) {
    const isCited = this.cited.includes(step.record);
    const sign = { applied: '✔', dropped: '✖', forwarded: '↪' }[step.effect];
    const effect =
      sign &&
      el(`span.toned.${step.effect === 'dropped' ? 'bad' : 'good'}`, `${sign} ${step.effect} `);
    const labels = this.records[step.record]?.labels ?? [];
    const row = el(
      isCited ? 'button.row.cited' : 'button.row',
      el(
        'span',
        el(isCited ? 'div.bad.toned' : 'div', `${isCited ? '⚑ ' : ''}#${step.record}`),
        this.hasTimes && el('div.faint', `${step.seconds.toFixed(3)} s`),
      ),
      el(
        'span.lanes',
        lanes.bars(step.before, 'upper'),
        lanes.bars(step.after, 'lower'),
        lanes.arrow(step),
        lanes.chips(step.before, step.after, labels),
      ),
      el('span', effect, step.reason),
    );
    row.ariaLabel =
      `${isCited ? 'In the finding: ' : ''}record ${step.record}, ${step.label}, ` +
      `from ${step.from} to ${step.to}. ${step.effect} ${step.reason}`;
    row.addEventListener('click', () => {
      setCurrent(box, row);
      this.heads.replaceChildren(...lanes.heads(step.after));
      this.chosen = step.record;
      this.onChoose(step.record);
    });
    return row;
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
      this.cited.length > 0 && el('span', '⚑ proves the finding'),
    );
  }

  /** @param {string} words @param {number} record */
  #jump(words, record) {
    const button = el('button', words);
    button.addEventListener('click', () => this.draw(record)?.focus());
    return button;
  }

  #extraClientsSwitch() {
    const button = el(
      'button',
      `${this.showsExtraClients ? 'Hide' : 'Show'} ${count(this.extraClients.size, 'more client')}`,
    );
    button.addEventListener('click', () => {
      this.showsExtraClients = !this.showsExtraClients;
      this.draw()?.focus();
    });
    return button;
  }
}
