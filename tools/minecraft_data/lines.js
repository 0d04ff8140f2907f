// The lines of a schema as a tree, and the merging of one tree for each version into one for all.
'use strict';

/**
 * A type as text. If it has a block, its `members` stand between `open` and `close`.
 * @typedef {{open: string, members?: Line[], close?: string}} Text
 *
 * A definition or a member. A range of versions is written between `head` and `open`.
 * @typedef {Text & {head: string}} Line
 *
 * A line that holds in the versions from `since` to `until`.
 * @typedef {{line: Line, since: number, until: number, members: Merged[]}} Merged
 */

/** @param {Line} line */
function identity({ head, open, close }) {
  return `${head}\n${open}\n${close}`;
}

/**
 * A longest common subsequence.
 * @param {string[]} before
 * @param {string[]} after
 * @returns {Map<number, number>} From an index in `before` to its index in `after`.
 */
function commonLines(before, after) {
  const lengths = Array.from({ length: before.length + 1 }, () => new Int32Array(after.length + 1));
  for (let i = before.length - 1; i >= 0; i--) {
    for (let j = after.length - 1; j >= 0; j--) {
      lengths[i][j] =
        before[i] === after[j]
          ? lengths[i + 1][j + 1] + 1
          : Math.max(lengths[i + 1][j], lengths[i][j + 1]);
    }
  }
  const common = new Map();
  for (let i = 0, j = 0; i < before.length && j < after.length;) {
    if (before[i] === after[j]) common.set(i++, j++);
    else if (lengths[i + 1][j] >= lengths[i][j + 1]) i++;
    else j++;
  }
  return common;
}

/**
 * Adds the lines of the next version. A line that `previous` had too lasts longer, and any other
 * starts here.
 * @param {Merged[]} merged
 * @param {Line[]} lines
 * @param {number} version
 * @param {number} previous
 * @returns {Merged[]}
 */
function merge(merged, lines, version, previous) {
  const before = merged.map((entry) => (entry.until === previous ? identity(entry.line) : ''));
  const common = commonLines(before, lines.map(identity));
  /** @type {Merged[]} */
  const result = [];
  let next = 0;
  /** @param {number} end */
  const startLinesUpTo = (end) => {
    for (; next < end; next++) {
      const members = merge([], lines[next].members ?? [], version, previous);
      result.push({ line: lines[next], since: version, until: version, members });
    }
  };
  merged.forEach((entry, index) => {
    const match = common.get(index);
    if (match !== undefined) {
      startLinesUpTo(match);
      entry.members = merge(entry.members, lines[next++].members ?? [], version, previous);
      entry.until = version;
    }
    result.push(entry);
  });
  startLinesUpTo(lines.length);
  return result;
}

/**
 * A range is written only as far as it is narrower than the one around it.
 * @param {Merged} entry
 * @param {{since: number, until: number}} outer
 * @returns {string}
 */
function print(entry, outer, indent = '') {
  const { head, open, close } = entry.line;
  const since = entry.since === outer.since ? '' : ` since ${entry.since}`;
  const until = entry.until === outer.until ? '' : ` until ${entry.until}`;
  const start = `${indent}${head}${since}${until}${open}`;
  if (entry.members.length === 0) return `${start}${close ?? ''}\n`;
  const members = entry.members.map((member) => print(member, entry, `${indent}  `));
  return `${start}\n${members.join('')}${indent}${close}\n`;
}

module.exports = { merge, print };
