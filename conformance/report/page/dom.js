// What both pages share. Elements are made only here, and data only ever becomes text nodes.
/* exported count, el, onArrowKeys, pageData, pagedList, reveal, setCurrent, verdictBox */
'use strict';

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * Makes an element. A child that is false, null or empty is left out, so `test && child` is optional.
 * @param {string} spec A tag and its classes: "li.rule.bad".
 * @param {...(Child | Child[])} children
 */
function el(spec, ...children) {
  const [tag, ...classes] = spec.split('.');
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

/** The JSON that RenderPage put into the page. */
function pageData() {
  return JSON.parse(document.getElementById('data')?.textContent ?? '');
}

/** "1 case", "2 cases". @param {number} number @param {string} noun */
function count(number, noun) {
  return `${number.toLocaleString('en')} ${noun}${number === 1 ? '' : 's'}`;
}

/**
 * The page's heading. It has a sign, so that the verdict does not depend on a colour.
 * @param {'good' | 'bad' | 'doubt'} tone
 * @param {string} words
 * @param {...Child} more
 */
function verdictBox(tone, words, ...more) {
  const sign = { good: '✔', bad: '✖', doubt: '?' }[tone];
  return el(`header.verdict.${tone}`, el('h1', `${sign} ${words}`), more);
}

/**
 * Marks one element within `group` as the chosen one.
 * @param {Element} group
 * @param {Element} chosen
 */
function setCurrent(group, chosen) {
  for (const other of group.querySelectorAll('[aria-current]'))
    other.removeAttribute('aria-current');
  chosen.setAttribute('aria-current', 'true');
}

/**
 * Scrolls a box, and not the page, to one of its elements.
 * @param {HTMLElement} box
 * @param {HTMLElement} element
 */
function reveal(box, element) {
  const top = element.offsetTop - box.scrollTop;
  if (top < 0 || top + element.offsetHeight > box.clientHeight) {
    box.scrollTop = element.offsetTop - box.clientHeight / 2;
  }
}

/**
 * Makes a group of buttons one tab stop, within which the arrow keys move.
 * @param {HTMLElement} group
 * @param {HTMLElement} [first]
 */
function onArrowKeys(group, first) {
  const buttons = [...group.querySelectorAll('button')];
  /** @param {EventTarget | null | undefined} stop */
  const setStop = (stop) => {
    for (const button of buttons) button.tabIndex = button === stop ? 0 : -1;
  };
  setStop(first ?? buttons[0]);
  group.addEventListener('focusin', ({ target }) => {
    if (target !== group) setStop(target);
  });
  group.addEventListener('keydown', (event) => {
    const at = buttons.findIndex((button) => button === event.target);
    const to = { ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: buttons.length - 1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    buttons[to]?.focus();
  });
}

/**
 * The first few items, and a button for more.
 * @template T
 * @param {T[]} items
 * @param {(item: T, place: number) => HTMLElement} show
 */
function pagedList(items, show) {
  const PAGE = 25;
  const list = el('div');
  const more = el('button');
  const extend = () => {
    const from = list.childElementCount;
    list.append(...items.slice(from, from + PAGE).map((item, i) => show(item, from + i)));
    more.textContent = `Show more of the other ${items.length - list.childElementCount}`;
    more.hidden = list.childElementCount === items.length;
  };
  more.addEventListener('click', extend);
  extend();
  return el('div', list, more);
}
