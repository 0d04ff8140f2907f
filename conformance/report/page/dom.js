// What the pages share. Elements are made only here, and data only ever becomes text nodes.
/* exported actionButton, changeAddress, commandBox, count, currentAddress, el, followAddress, goTo, onArrowKeys, pageData, pagedList, reveal, searchBox, setCurrent, verdictBox */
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

/** @param {Child | Child[]} label @param {() => void} action @param {string} [classes] */
function actionButton(label, action, classes = '') {
  const button = /** @type {HTMLButtonElement} */ (el(`button.${classes}`, label));
  button.addEventListener('click', action);
  return button;
}

/** @param {string} label @param {(words: string[]) => void} onInput They are in lower case. */
function searchBox(label, onInput) {
  const input = document.createElement('input');
  Object.assign(input, { type: 'search', placeholder: label, ariaLabel: label });
  input.addEventListener('input', () => onInput(input.value.toLowerCase().match(/\S+/g) ?? []));
  return input;
}

/** A command for the terminal, with a button that copies it. @param {string} command */
function commandBox(command) {
  const text = el('pre', command);
  const copy = actionButton('Copy', async () => {
    try {
      await window.navigator.clipboard.writeText(command);
      copy.textContent = 'Copied';
    } catch {
      // A browser keeps the clipboard from a page that was served without HTTPS.
      window.getSelection()?.selectAllChildren(text);
      copy.textContent = 'Selected';
    }
  });
  return el('div.command', text, copy);
}

/**
 * What a page shows is a function of the part of its address after "#", so that Back, reloading and
 * sharing work.
 * @typedef {Record<string, string>} Address
 */

/** @returns {Address} */
function currentAddress() {
  return Object.fromEntries(new URLSearchParams(window.location.hash.slice(1)));
}

/** @param {Address} address */
function hashOf(address) {
  const stated = Object.entries(address).filter(([, value]) => value !== '');
  // These three may stand in an address as they are, and read better so.
  return `#${new URLSearchParams(stated)}`.replace(/%2F|%2C|%3A/g, decodeURIComponent);
}

/** Shows the address now, and whenever it changes. @param {(address: Address) => void} show */
function followAddress(show) {
  window.addEventListener('popstate', () => show(currentAddress()));
  show(currentAddress());
}

/** Shows another address, and makes it a step that Back undoes. @param {Address} address */
function goTo(address) {
  if (hashOf(address) !== window.location.hash) window.history.pushState(null, '', hashOf(address));
  window.dispatchEvent(new Event('popstate'));
}

/** Notes in the address a small change that is shown already. @param {Address} changes */
function changeAddress(changes) {
  window.history.replaceState(null, '', hashOf({ ...currentAddress(), ...changes }));
}

/** The JSON that RenderPage put into the page. */
function pageData() {
  return JSON.parse(document.getElementById('data')?.textContent ?? '');
}

/** "1 case", "2 cases". @param {number} number @param {string} noun @param {string} [plural] */
function count(number, noun, plural = `${noun}s`) {
  return `${number.toLocaleString('en')} ${number === 1 ? noun : plural}`;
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
 * Marks one element within `group` as the chosen one, or none.
 * @param {Element} group
 * @param {Element | undefined} chosen
 */
function setCurrent(group, chosen) {
  for (const other of group.querySelectorAll('[aria-current]'))
    other.removeAttribute('aria-current');
  chosen?.setAttribute('aria-current', 'true');
}

/**
 * Scrolls a box, and not the page, to one of its elements.
 * @param {HTMLElement} box
 * @param {HTMLElement} element
 * @param {number} [covered] How many pixels at the box's top lie under a sticky header.
 */
function reveal(box, element, covered = 0) {
  const top = element.offsetTop - box.scrollTop;
  if (top < covered || top + element.offsetHeight > box.clientHeight) {
    const spare = Math.max(0, box.clientHeight - covered - element.offsetHeight);
    box.scrollTop = element.offsetTop - covered - spare / 2;
  }
}

/**
 * Makes a group of buttons one tab stop, within which the arrow keys move.
 * @param {HTMLElement} group
 * @param {HTMLElement} [first]
 */
function onArrowKeys(group, first) {
  const buttons = () => [...group.querySelectorAll('button')];
  /** @param {EventTarget | null | undefined} stop */
  const setStop = (stop) => {
    for (const button of buttons()) button.tabIndex = button === stop ? 0 : -1;
  };
  setStop(first ?? buttons()[0]);
  group.addEventListener('focusin', ({ target }) => {
    if (target !== group) setStop(target);
  });
  group.addEventListener('keydown', (event) => {
    const all = buttons();
    const at = all.findIndex((button) => button === event.target);
    const to = { ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: all.length - 1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    all[to]?.focus();
  });
}

/**
 * Puts the first few items into the list, and returns it with buttons for the rest.
 * @template T
 * @param {HTMLElement} list
 * @param {T[]} items
 * @param {(item: T, place: number) => HTMLElement} show
 */
function pagedList(list, items, show) {
  const PAGE = 40;
  /** @param {number} most */
  const extend = (most) => {
    const from = list.childElementCount;
    items.slice(from, from + most).forEach((item, i) => list.append(show(item, from + i)));
    const rest = items.length - list.childElementCount;
    more.hidden = rest <= PAGE;
    all.hidden = rest === 0;
    all.textContent = `Show the other ${rest.toLocaleString('en')}`;
  };
  const more = actionButton(`Show ${PAGE} more`, () => extend(PAGE));
  const all = actionButton('', () => extend(items.length));
  extend(PAGE);
  return el('div', list, el('p', more, all));
}
