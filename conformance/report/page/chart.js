// Traffic over time: a row for each message type, so that no type depends on a colour.
/* global actionButton, el, lossSpan, lossView, lossWhere, onArrowKeys, placeOnAxis, setCurrent */
/* exported TrafficChart */
'use strict';

/**
 * @typedef {object} Chart
 * @property {'s' | 'records'} unit
 * @property {number} span The length of the axis, in that unit.
 * @property {{name: string, counts: number[]}[]} types Each has a count for every bucket of the axis.
 */

// So that a bucket with one message can still be seen.
const LEAST_BAR_PERCENT = 8;

/** The chart, with a row for each kind of loss above it. `onChoose` is told which loss is picked. */
class TrafficChart {
  /** @param {Incident} incident @param {(loss: number) => void} onChoose */
  constructor(incident, onChoose) {
    const { chart, losses } = incident;
    this.incident = incident;
    this.chosenLoss = el('div');
    this.chosenLoss.ariaLive = 'polite';
    this.lossButtons = losses.list.map((loss, index) => {
      const button = this.#over(
        loss,
        actionButton(false, () => onChoose(index), 'loss-span'),
      );
      button.title = `${lossSpan(loss, chart.unit)}, ${lossWhere(loss)}: ${loss.why}`;
      button.ariaLabel = `Loss ${button.title}`;
      return button;
    });

    const marks = [0, 0.25, 0.5, 0.75, 1].map((at) => placeOnAxis(chart.span * at, chart.unit));
    const lossRows = Object.entries(losses.kinds).map(([kind, words]) =>
      this.#lossRow(kind, words),
    );
    const typeRows = this.#typeRows();
    const hatching = el(
      'div.hatching',
      losses.list.map((loss) => this.#over(loss, el('i'))),
    );
    hatching.style.gridRow = `${lossRows.length + 1} / span ${Math.max(typeRows.length, 1)}`;
    const rows = [
      ...lossRows,
      ...typeRows,
      [
        el('span'),
        el('span'),
        el(
          'div.axis.faint',
          marks.map((mark) => el('span', mark)),
        ),
      ],
    ];
    rows.forEach((cells, row) => {
      cells.forEach((cell, column) => (cell.style.gridArea = `${row + 1} / ${column + 1}`));
    });
    this.element = el(
      'section.traffic',
      el('h2', 'Traffic'),
      el(
        'p.faint',
        'Each row has its own scale. ',
        losses.list.length > 0
          ? 'Where it is hatched, traffic is missing or unreadable. Choose a loss to see why.'
          : 'No loss was recorded.',
      ),
      this.chosenLoss,
      el('div.chart', hatching, rows.flat()),
    );
  }

  /** @param {number} index Any other number shows none. */
  showLoss(index) {
    const loss = this.incident.losses.list[index];
    setCurrent(this.element, this.lossButtons[index]);
    this.chosenLoss.replaceChildren(loss ? lossView(loss, this.incident) : '');
    if (!loss) return;
    this.lossButtons[index].scrollIntoView({ block: 'nearest' });
    this.chosenLoss.scrollIntoView({ block: 'nearest' });
  }

  /** Lays the element over the stretch that the loss covers. @param {Loss} loss @param {HTMLElement} element */
  #over({ start, end }, element) {
    const { span } = this.incident.chart;
    element.style.setProperty('--start', `${(100 * start) / span}%`);
    element.style.width = `${(100 * (end - start)) / span}%`;
    return element;
  }

  /** @param {string} kind @param {string} words */
  #lossRow(kind, words) {
    const { list } = this.incident.losses;
    const plot = el(
      'div.plot',
      this.lossButtons.filter((_, index) => list[index].kind === kind),
    );
    onArrowKeys(plot);
    return [el('b.doubt.toned.loss-count', words), el('span'), plot];
  }

  #typeRows() {
    const { types, span, unit } = this.incident.chart;
    const totalled = types.map((type) => ({ ...type, total: type.counts.reduce((a, b) => a + b) }));
    totalled.sort((a, b) => b.total - a.total);
    return totalled.map(({ name, counts, total }) => {
      const peak = Math.max(...counts);
      /** @param {number} bucket */
      const startOf = (bucket) => placeOnAxis((span * bucket) / counts.length, unit);
      const plot = el('div.plot');
      counts.forEach((value, bucket) => {
        if (value === 0) return;
        const bar = plot.appendChild(el('i'));
        bar.title = `${value} from ${startOf(bucket)}`;
        bar.style.left = `${(100 * bucket) / counts.length}%`;
        bar.style.width = `${85 / counts.length}%`;
        bar.style.height = `${Math.max(LEAST_BAR_PERCENT, (100 * value) / peak)}%`;
      });
      plot.role = 'img';
      plot.ariaLabel = `${name}: most, ${peak}, from ${startOf(counts.indexOf(peak))}`;
      return [el('b', name), el('span.number', total.toLocaleString('en')), plot];
    });
  }
}
