// The lanes of a sequence diagram. Each is two columns of a grid, so that its line can run between
// them, and what is put into a lane makes its row taller and never covers a neighbour.
/* global describeChange, describeSnapshot, el */
/* exported Lanes */
'use strict';

/** The classes of a lane's bar. @param {Snapshot | undefined} snapshot */
function barKind(snapshot) {
  if (!snapshot) return '';
  if (snapshot.authority) return 'held.authority';
  const rides = snapshot.epoch === null && (snapshot.vehicle ?? snapshot.rider) !== null;
  return rides ? 'held.riding' : 'held';
}

/** The columns of one view of a timeline. */
class Lanes {
  /**
   * @param {Iterable<string>} nodes
   * @param {Incident} incident
   * @param {TimelineOptions['titleOf']} titleOf
   */
  constructor(nodes, { roles, stateless_nodes: stateless }, titleOf) {
    /** @param {string} node */
    const rank = (node) => roles.indexOf(node.split(':')[0]);
    this.nodes = [...nodes].sort(
      (a, b) => rank(a) - rank(b) || a.localeCompare(b, 'en', { numeric: true }),
    );
    this.stateless = new Set(stateless);
    this.titleOf = titleOf;
  }

  /** Spreads the element over some lanes. @param {HTMLElement} element @param {number} first @param {number} [last] */
  static across(element, first, last = first) {
    element.style.gridColumn = `${2 * first + 1} / ${2 * last + 3}`;
    return element;
  }

  /**
   * Each node's name, and how it holds the entity after that record.
   * @param {number} record
   * @param {SnapshotsByNode | null} snapshots Null if the timeline is of no entity.
   */
  heads(record, snapshots) {
    return this.nodes.map((node) => {
      const snapshot = snapshots?.get(node);
      const words = snapshot
        ? describeSnapshot(snapshot, (id) => this.titleOf(id, record))
        : 'does not hold it';
      const hasState = snapshots !== null && !this.stateless.has(node);
      return el('span', el('div.head', node || 'unknown'), hasState && el('div.faint', words));
    });
  }

  /**
   * A piece of each lane's vertical line.
   * @param {SnapshotsByNode} snapshots
   * @param {string} half "upper" or "lower", or empty for the whole height of the row.
   */
  bars(snapshots, half) {
    return this.nodes.map((node, lane) =>
      Lanes.across(el(`span.bar.${half}.${barKind(snapshots.get(node))}`), lane),
    );
  }

  /**
   * A small label on each lane whose snapshot has changed.
   * @param {number} record
   * @param {SnapshotsByNode} before
   * @param {SnapshotsByNode} after
   * @param {string} [properties] Those that the message sets.
   */
  chips(record, before, after, properties = 'metadata') {
    return this.nodes.flatMap((node, lane) => {
      const [was, now] = [before.get(node), after.get(node)];
      const hasNewMetadata = now && now.metadata !== (was?.metadata ?? 0);
      const words = [
        describeChange(was, now, (id) => this.titleOf(id, record)),
        hasNewMetadata && `◆ ${properties}`,
      ];
      const text = words.filter(Boolean).join(' ');
      return text
        ? Lanes.across(el(now?.authority ? 'span.chip.authority' : 'span.chip', text), lane)
        : [];
    });
  }

  /** The arrow, and its label. @param {Step} step */
  arrow({ from, to, name, epoch, sequenced, effect }) {
    const [start, end] = [this.nodes.indexOf(from), this.nodes.indexOf(to)];
    const [first, last] = [Math.min(start, end), Math.max(start, end)];
    const arrow = el(
      `span.arrow.${effect}.${sequenced ? 'sequenced' : ''}.${end < start ? 'leftward' : ''}`,
    );
    arrow.style.gridColumn = `${2 * first + 2} / ${2 * last + 2}`;
    const label = el('span.label', name, epoch !== null && `, epoch ${epoch}`);
    return [arrow, Lanes.across(label, first, last)];
  }
}
