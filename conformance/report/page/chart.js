// Traffic over time: a row for each message type, so that no type depends on a colour.
/* global el */
/* exported trafficChart */
'use strict';

/**
 * @typedef {object} Chart
 * @property {'s' | 'records'} unit
 * @property {number} span The length of the axis, in that unit.
 * @property {{name: string, counts: number[]}[]} types Each has a count for every bucket of the axis.
 * @property {number[]} gaps The losses in each bucket.
 */

// So that a bucket with one message can still be seen.
const LEAST_BAR_PERCENT = 8;

/** @param {Chart} chart */
function trafficChart({ unit, span, types, gaps }) {
  /** @param {number[]} counts */
  const sum = (counts) => counts.reduce((a, b) => a + b, 0);
  /** A point on the axis, in words. @param {number} fraction */
  const place = (fraction) =>
    unit === 's'
      ? `${Number((span * fraction).toPrecision(3))} s`
      : `record ${Math.round(span * fraction)}`;

  /** @param {string} name @param {number[]} counts @param {(value: number) => Child} draw */
  const row = (name, counts, draw) => {
    const cells = counts.map((value, i) => {
      const cell = el(gaps[i] > 0 ? 'span.gap' : 'span', value > 0 && draw(value));
      cell.title = `${value} from ${place(i / counts.length)}`;
      return cell;
    });
    const plot = el('div.plot', cells);
    const peak = Math.max(...counts);
    plot.role = 'img';
    plot.ariaLabel = `most, ${peak}, from ${place(counts.indexOf(peak) / counts.length)}`;
    return el(
      'tr',
      el('th', name),
      el('td.number', sum(counts).toLocaleString('en')),
      el('td', plot),
    );
  };

  const rows = [...types]
    .sort((a, b) => sum(b.counts) - sum(a.counts))
    .map(({ name, counts }) => {
      const peak = Math.max(...counts);
      return row(name, counts, (value) => {
        const bar = el('i');
        bar.style.height = `${Math.max(LEAST_BAR_PERCENT, (100 * value) / peak)}%`;
        return bar;
      });
    });
  const axis = el(
    'div.axis.faint',
    [0, 0.25, 0.5, 0.75, 1].map((at) => el('span', place(at))),
  );
  return el(
    'section',
    el('h2', 'Traffic'),
    el(
      'p.faint',
      'Each row has its own scale. ',
      sum(gaps) > 0
        ? 'Where it is hatched, traffic is missing or unreadable.'
        : 'No gap was recorded.',
    ),
    el(
      'table.chart',
      sum(gaps) > 0 && row('gaps', gaps, () => el('span.bad.toned', '▼')),
      rows,
      el('tr', el('td'), el('td'), el('td', axis)),
    ),
  );
}
