// One record: its field tree beside its bytes, each lighting up the other.
/* global commandBox, count, el, onArrowKeys, reveal */
/* exported fieldOfEntity, messageView */
'use strict';

/**
 * @typedef {[id: string, isAlias: boolean, title?: string]} NamedEntity By its own id.
 * @typedef {[path: string, offset: number, size: number, value: string | null, entity?: NamedEntity]} Field
 *
 * @typedef {object} Detail
 * @property {string} name
 * @property {string} [note]
 * @property {number} [size]
 * @property {string} [hex]
 * @property {string} [properties] Those that it sets, in words.
 * @property {Record<string, string>} [meanings] Of fields and of groups, by path.
 * @property {Field[]} [fields]
 */

const BYTES_IN_A_ROW = 8;

/**
 * Fields come in wire order, so the members of a group are together.
 * @param {Field[]} fields
 * @param {Map<string, string>} meanings
 */
function fieldTree(fields, meanings) {
  /** @param {string | undefined} words */
  const meaning = (words) => words && [' ', el('span.meaning', words)];
  // The lists from the root down to the group of the last field.
  const open = [{ path: '', list: el('ul') }];
  const buttons = fields.map(([path, , , value, entity]) => {
    // "a.b[2].c" is the field "c" in the groups "a", "a.b" and "a.b[2]".
    const steps = path.split(/(?=[.[])/);
    const groups = steps.slice(0, -1).map((_, depth) => steps.slice(0, depth + 1).join(''));
    /** @param {number} depth */
    const nameAt = (depth) => steps[depth].replace(/^\./, '');
    const shared = groups.findIndex((group, depth) => open[depth + 1]?.path !== group);
    open.length = 1 + (shared < 0 ? groups.length : shared);
    for (let depth = open.length - 1; depth < groups.length; depth++) {
      const list = el('ul');
      const words = meaning(meanings.get(groups[depth]));
      open[depth].list.append(el('li', el('span.faint', nameAt(depth)), words, list));
      open.push({ path: groups[depth], list });
      meanings.delete(groups[depth]);
    }
    const button = el(
      'button',
      `${nameAt(groups.length)} `,
      value === null ? el('span.faint', '(framing)') : el('b', value),
      meaning(entity?.[2]?.replace(`entity ${value} `, '') ?? meanings.get(path)),
    );
    meanings.delete(path);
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

/**
 * The fields beside the bytes, and a function that lights the field at an index.
 * @param {Detail} detail
 */
function dissection({ fields = [], meanings = {}, hex = '' }) {
  const { tree, buttons } = fieldTree(fields, new Map(Object.entries(meanings)));
  const { grid, cells } = byteGrid(hex);
  const status = el('p.faint', 'Point at a field or a byte, or move with ↑ and ↓.');
  status.ariaLive = 'polite';
  const both = el('div.dissection', tree, grid);

  /** @param {number} index @param {HTMLElement[]} boxes Those to scroll to it. */
  const light = (index, boxes = [tree, grid]) => {
    const [path, offset, size] = fields[index];
    const own = cells.slice(offset, offset + size);
    for (const lit of both.querySelectorAll('.lit')) lit.classList.remove('lit');
    for (const element of [buttons[index], ...own]) element.classList.add('lit');
    status.textContent = `${path}: ${count(size, 'byte')} at offset ${offset}`;
    for (const box of boxes) reveal(box, box === tree ? buttons[index] : own[0]);
  };
  fields.forEach(([, offset, size], index) => {
    for (const event of ['focus', 'mousemove'])
      buttons[index].addEventListener(event, () => light(index, [grid]));
    for (const cell of cells.slice(offset, offset + size))
      cell.addEventListener('mousemove', () => light(index, [tree]));
  });
  onArrowKeys(tree);
  return { elements: [status, both], light };
}

/**
 * The index of the field that is marked as the entity's id, or -1. Its other id serves if the message
 * has only that.
 * @param {Field[]} fields
 * @param {string | null} entity
 */
function fieldOfEntity(fields, entity) {
  const own = fields.findIndex(([, , , , named]) => named?.[0] === entity && !named[1]);
  return own >= 0 ? own : fields.findIndex(([, , , , named]) => named?.[0] === entity);
}

/**
 * Fills the pane, which must be on the page.
 * @param {HTMLElement} pane
 * @param {{record: number, detail?: Detail, dumpCommand: string, lit: number, lead?: Child}} shown `lit` is a field's index, or -1.
 */
function messageView(pane, { record, detail, dumpCommand, lit, lead }) {
  const command = commandBox(`${dumpCommand} --records ${record} --hex`);
  if (!detail) {
    const why = el('p', 'The page has no room for its fields. This shows them:');
    pane.replaceChildren(el('h2', `Record ${record}`), el('p', lead), why, command);
    return;
  }
  const { name, note, size = 0, hex = '' } = detail;
  const isCut = size > hex.length / 2;
  const { elements, light } = dissection(detail);
  pane.replaceChildren(
    el(
      'h2',
      `Record ${record}: ${name || 'unknown message'}`,
      size > 0 && `, ${count(size, 'byte')}`,
    ),
    el('p', lead),
    el('p.doubt.toned', note, isCut && ` Only the first ${hex.length / 2} bytes are here.`),
    ...(hex ? elements : []),
    command,
  );
  if (lit >= 0) light(lit);
}
