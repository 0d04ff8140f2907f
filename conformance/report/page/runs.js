// The two runs of one entity side by side, in step at the place where they differ.
/* global actionButton, count, el, onArrowKeys, reveal, setCurrent */
/* exported runsView */
'use strict';

/**
 * @typedef {[record: number, name: string, words: string]} Row
 *
 * @typedef {object} Side
 * @property {boolean} is_present Else this run lacks the message, the entity or the link.
 * @property {number | null} record If it is not present, the last that agreed.
 * @property {string} link
 * @property {string} entity Empty if the difference is about none.
 * @property {string} title
 * @property {string} words What it has at the difference.
 * @property {Row[]} rows
 * @property {number} skipped_after_first
 * @property {number} skipped_at_the_end
 *
 * @typedef {object} Difference
 * @property {string} cause
 * @property {string} field The one that differs, or empty.
 * @property {boolean} is_doubtful
 * @property {boolean} is_first It is where its entity first diverges.
 * @property {boolean} is_reference
 * @property {[Side, Side]} sides
 *
 * @typedef {(Row | undefined)[]} Pair A row of each side, or of only one.
 */

/**
 * Pairs two lists from their starts, by the longest sequence of names that they share.
 * @param {Row[]} a
 * @param {Row[]} b
 */
function pairByName(a, b) {
  // How many names the two lists share from each two places on.
  const shared = Array.from({ length: a.length + 1 }, () => Array(b.length + 1).fill(0));
  for (let i = a.length - 1; i >= 0; i--) {
    for (let j = b.length - 1; j >= 0; j--) {
      shared[i][j] =
        a[i][1] === b[j][1]
          ? shared[i + 1][j + 1] + 1
          : Math.max(shared[i + 1][j], shared[i][j + 1]);
    }
  }
  /** @type {Pair[]} */
  const pairs = [];
  for (let [i, j] = [0, 0]; i < a.length || j < b.length;) {
    const agree = a[i]?.[1] === b[j]?.[1];
    const takesA =
      agree || j === b.length || (i < a.length && shared[i + 1][j] >= shared[i][j + 1]);
    const takesB = agree || !takesA;
    pairs.push([takesA ? a[i] : undefined, takesB ? b[j] : undefined]);
    i += Number(takesA);
    j += Number(takesB);
  }
  return pairs;
}

/**
 * A side's rows before the difference, at it and after it. A final state comes after all of them.
 * @param {Side} side
 * @param {boolean} isFinalState
 */
function splitRun(
  { rows, record, is_present: isPresent, skipped_after_first: skipped },
  isFinalState,
) {
  const own = isPresent && !isFinalState ? rows.find(([number]) => number === record) : undefined;
  const earlier = rows.filter((row) => row !== own && record !== null && row[0] <= record);
  return {
    opening: skipped > 0 ? earlier[0] : undefined,
    before: earlier.slice(skipped > 0 ? 1 : 0),
    own,
    after: rows.filter((row) => row !== own && !earlier.includes(row)),
  };
}

/** The row that says what differs. @param {Difference} difference */
function divergenceRow({ sides, cause, is_first: isFirst, is_reference: isReference }) {
  const later = sides.some(({ entity }) => entity) ? 'A later divergence' : 'The difference';
  return el(
    'div.pair.divergence',
    el('b.toned.across', `⚑ ${isFirst ? 'First divergence' : later}: ${cause}`),
    sides.map(({ words }) => el('span', el('mark', words))),
    isReference && el('span.across', 'These ids do not stand for the same thing.'),
  );
}

/**
 * Fills the pane, which must be on the page, and chooses the pair that differs.
 * @param {HTMLElement} pane
 * @param {Difference} difference
 * @param {boolean} isFinalState
 * @param {(pair: Pair, isByReader: boolean) => void} onChoose
 */
function runsView(pane, difference, isFinalState, onChoose) {
  const { sides } = difference;
  const [a, b] = sides.map((side) => splitRun(side, isFinalState));
  /** @param {Pair} pair @param {string} [classes] */
  const pairRow = (pair, classes = '') => {
    const cells = pair.map((row) => el('span', row && [el('span.faint', `#${row[0]} `), row[2]]));
    const choose = () => {
      setCurrent(box, button);
      onChoose(pair, true);
    };
    const button = actionButton(cells, choose, `pair.${classes}`);
    return pair.some(Boolean) && button;
  };
  /** @param {'skipped_after_first' | 'skipped_at_the_end'} which */
  const skippedRow = (which) =>
    sides.some((side) => side[which] > 0) &&
    el(
      'div.pair.faint',
      sides.map((side) =>
        el('span', side[which] > 0 && `⋮ ${count(side[which], 'message')} left out`),
      ),
    );

  const heads = el(
    'div.pair.heads',
    sides.map(({ title, link }, side) =>
      el(
        'span',
        el('b', `${'AB'[side]}: ${title}`),
        el('div.faint', link || 'It has no such link.'),
      ),
    ),
  );
  const before = pairByName([...a.before].reverse(), [...b.before].reverse()).reverse();
  const divergence = divergenceRow(difference);
  const differing = pairRow([a.own, b.own], 'differing');
  const box = el(
    `div.runs.scrolls.${difference.is_doubtful ? 'doubt' : 'bad'}`,
    heads,
    pairRow([a.opening, b.opening]),
    skippedRow('skipped_after_first'),
    before.map((pair) => pairRow(pair)),
    divergence,
    differing,
    pairByName(a.after, b.after).map((pair) => pairRow(pair)),
    skippedRow('skipped_at_the_end'),
  );
  pane.replaceChildren(box);
  box.style.scrollPaddingTop = `${heads.offsetHeight}px`;
  onArrowKeys(box, differing || undefined);
  reveal(
    box,
    differing || divergence,
    heads.offsetHeight + (differing ? divergence.offsetHeight : 0),
  );
  setCurrent(box, differing || undefined);
  onChoose([a.own, b.own], false);
}
