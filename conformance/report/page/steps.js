// The steps of a timeline, and what each did to the entity in words.
/* exported describeChange, describeSnapshot, readSteps */
'use strict';

/**
 * @typedef {object} Timeline
 * @property {string | null} entity
 * @property {string | null} alias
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
      loss,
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
      name: words[name] || 'unknown message',
      epoch,
      loss: loss ? { index: Number(loss[0]), further: Number(loss[1]) } : null,
      sequenced: Boolean(sequenced),
      effect: words[effect],
      reason: words[reason],
      skipped: Number(skipped),
      before: apply(before),
      after: apply(after),
    }),
  );
}

/** Empty in a protocol without epochs. @param {Snapshot} snapshot */
function describeHold({ authority, epoch }) {
  return epoch === null ? '' : `${authority ? 'authority' : 'copy'}, epoch ${epoch}`;
}

/** @param {Snapshot} snapshot @param {(id: string) => string} titleOf */
function describeSnapshot(snapshot, titleOf) {
  const { vehicle, rider } = snapshot;
  const words = [
    describeHold(snapshot),
    vehicle !== null && `rides ${titleOf(vehicle)}`,
    rider !== null && `carries ${titleOf(rider)}`,
  ];
  return words.filter(Boolean).join(', ') || 'live';
}

/**
 * Empty if only the metadata has changed, or nothing.
 * @param {Snapshot | undefined} was
 * @param {Snapshot | undefined} now
 * @param {(id: string) => string} titleOf
 */
function describeChange(was, now, titleOf) {
  if (!now) return was ? 'gone' : '';
  if (!was) return describeSnapshot(now, titleOf);
  const words = [];
  if (describeHold(was) !== describeHold(now)) words.push(describeHold(now));
  if (was.vehicle !== now.vehicle) {
    if (was.vehicle !== null) words.push(`leaves ${titleOf(was.vehicle)}`);
    if (now.vehicle !== null) words.push(`rides ${titleOf(now.vehicle)}`);
  }
  if (now.rider !== null && was.rider !== now.rider) words.push(`carries ${titleOf(now.rider)}`);
  if (now.rider === null && was.rider !== null)
    words.push(`no longer carries ${titleOf(was.rider)}`);
  return words.join(', ');
}
