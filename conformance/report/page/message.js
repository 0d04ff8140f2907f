// One record: its field tree beside its bytes, each lighting up the other.
/* global count, el, onArrowKeys, reveal */
/* exported highlightValue, messageView */
'use strict';

/**
 * @typedef {[path: string, offset: number, size: number, value: string | null]} Field
 *
 * @typedef {object} Detail
 * @property {string} name
 * @property {string} [note]
 * @property {number} [size]
 * @property {string} [hex]
 * @property {string[]} [labels]
 * @property {Field[]} [fields]
 */

const BYTES_IN_A_ROW = 8;

/**
 * Fields come in wire order, so the members of a group are together.
 * @param {Field[]} fields
 */
function fieldTree(fields) {
  // The lists from the root down to the group of the last field.
  const open = [{ name: '', list: el('ul') }];
  const buttons = fields.map(([path, , , value]) => {
    // "a.b[2].c" is the field "c" in the groups "a", "b" and "[2]".
    const groups = path.split(/\.|(?=\[)/);
    const name = groups.pop() ?? '';
    const shared = groups.findIndex((group, depth) => open[depth + 1]?.name !== group);
    open.length = 1 + (shared < 0 ? groups.length : shared);
    for (const group of groups.slice(open.length - 1)) {
      const list = el('ul');
      open[open.length - 1].list.append(el('li', el('span.faint', group), list));
      open.push({ name: group, list });
    }
    const button = el(
      'button',
      `${name} `,
      value === null ? el('span.faint', '(framing)') : el('b', value),
    );
    open[open.length - 1].list.append(el('li', button));
    return button;
  });
  return { tree: el('div.fields', open[0].list), buttons };
}

/** @param {string} hex */
function byteGrid(hex) {
  const cells = (hex.match(/../g) ?? []).map((digits) => el('span.byte', digits));
  const grid = el('div.bytes');
  for (let at = 0; at < cells.length; at += BYTES_IN_A_ROW) {
    const offset = el('span.faint', `${at} `.padStart(5));
    grid.append(el('div', offset, cells.slice(at, at + BYTES_IN_A_ROW)));
  }
  return { grid, cells };
}

/** The fields beside the bytes. @param {Field[]} fields @param {string} hex */
function dissection(fields, hex) {
  const { tree, buttons } = fieldTree(fields);
  const { grid, cells } = byteGrid(hex);
  const status = el(
    'p.faint',
    'Point at a field or a byte, or move among the fields with ↑ and ↓.',
  );
  status.ariaLive = 'polite';
  const both = el('div.dissection', tree, grid);

  fields.forEach(([path, offset, size], i) => {
    const own = cells.slice(offset, offset + size);
    /** @param {HTMLElement} box @param {HTMLElement} counterpart */
    const light = (box, counterpart) => () => {
      for (const lit of both.querySelectorAll('.lit')) lit.classList.remove('lit');
      for (const element of [buttons[i], ...own]) element.classList.add('lit');
      status.textContent = `${path}: ${count(size, 'byte')} at offset ${offset}`;
      reveal(box, counterpart);
    };
    for (const event of ['focus', 'mousemove'])
      buttons[i].addEventListener(event, light(grid, own[0]));
    for (const cell of own) cell.addEventListener('mousemove', light(tree, buttons[i]));
  });
  onArrowKeys(tree);
  return [status, both];
}

/** @param {number} record @param {Detail | undefined} detail @param {string} dumpCommand */
function messageView(record, detail, dumpCommand) {
  const command = el('pre', `${dumpCommand} --records ${record} --hex`);
  if (!detail) {
    return [
      el('h2', `Record ${record}`),
      el('p', 'The page has no room for it. This shows it:'),
      command,
    ];
  }
  const { name, note, size = 0, hex = '', fields = [] } = detail;
  const isCut = size > hex.length / 2;
  return [
    el(
      'h2',
      `Record ${record}: ${name || 'unknown message'}`,
      size > 0 && `, ${count(size, 'byte')}`,
    ),
    el('p.doubt.toned', note, isCut && ` Only the first ${hex.length / 2} bytes are here.`),
    ...(hex ? dissection(fields, hex) : []),
    command,
  ];
}

/**
 * Lights the first field with this value, since a message may be about many entities.
 * @param {HTMLElement} view
 * @param {string} value
 */
function highlightValue(view, value) {
  const tree = /** @type {HTMLElement} */ (view.querySelector('.fields'));
  const field = [...view.querySelectorAll('.fields b')].find(
    (b) => b.textContent === value,
  )?.parentElement;
  if (!field) return;
  field.dispatchEvent(new Event('mousemove'));
  reveal(tree, field);
}
