// What is missing from a recording: where, why and how much.
/* global commandBox, el */
/* exported lossSpan, lossView, lossWhere, placeOnAxis */
'use strict';

/**
 * @typedef {object} Loss
 * @property {string} kind The name of its event.
 * @property {[first: number, last: number] | null} records Null for damage, which has no number.
 * @property {number} start This and the next two are places on the chart's axis.
 * @property {number} at That of its first record.
 * @property {number} end
 * @property {string} from Empty, as `to` is, if it may concern any link.
 * @property {string} to
 * @property {string} why
 *
 * @typedef {object} Losses
 * @property {Record<string, string>} kinds Each with its count, in the words of the verdict.
 * @property {Loss[]} list
 */

/** @param {number} place @param {Chart['unit']} unit */
function placeOnAxis(place, unit) {
  return unit === 's' ? `${place.toFixed(3)} s` : `record ${Math.round(place)}`;
}

/** @param {Loss} loss @param {Chart['unit']} unit */
function lossSpan({ start, end }, unit) {
  const [from, to] = [start, end].map((place) => placeOnAxis(place, unit));
  return from === to ? `at ${from}` : `between ${from} and ${to}`;
}

/** @param {Loss} loss */
function lossWhere({ from, to }) {
  return from || to ? `from ${from} to ${to}` : 'on any link';
}

/** @param {Loss} loss @param {Incident} incident */
function lossView(loss, { chart, dump_command: dumpCommand }) {
  const [first, last] = loss.records ?? [];
  const records = first === last ? `${first}` : `${first}..${last}`;
  return el(
    'div.loss-view.doubt',
    el('h2.toned', `▼ Loss ${lossSpan(loss, chart.unit)}`),
    el(
      'p',
      loss.records && `Record ${records} (${loss.kind}), `,
      `${lossWhere(loss)}: `,
      el('b', loss.why),
    ),
    loss.records && commandBox(`${dumpCommand} --records ${records}`),
  );
}
