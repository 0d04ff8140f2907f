// The list of entities, to be searched by kind, name, player or id.
/* global actionButton, count, el, goTo, onArrowKeys, pagedList, searchBox, setCurrent */
/* exported EntityList */
'use strict';

/**
 * @typedef {[record: number, title: number | null]} Turn From that record on, a title holds.
 *
 * @typedef {object} Entities
 * @property {[id: string, titles: string[], turns?: Turn[]][]} list
 * @property {boolean} is_whole
 *
 * @typedef {object} Entity
 * @property {string} id
 * @property {Turn[]} [turns] If it has several titles.
 * @property {string[]} titles One id may stand for several, in turn or on different links.
 * @property {Timeline | undefined} timeline
 */

const MOST_KIND_BUTTONS = 16;
const MOST_TITLES_SHOWN = 3;

/** Empty if the title has only a number for it. @param {string} title */
function kindIn(title) {
  return title.startsWith('entity ') ? '' : title.slice(0, title.indexOf(' '));
}

class EntityList {
  /** @param {Incident} incident */
  constructor({ entities, timelines }) {
    const followed = timelines.filter(({ entity, steps }) => entity !== null && steps.length > 0);
    const timelineOf = new Map(followed.map((timeline) => [String(timeline.entity), timeline]));
    /** @type {Map<string, Entity>} */
    this.byId = new Map();
    for (const [id, titles, turns] of entities.list)
      this.byId.set(id, { id, titles, turns, timeline: timelineOf.get(id) });
    for (const [id, timeline] of timelineOf) {
      if (!this.byId.has(id)) this.byId.set(id, { id, titles: [], timeline });
    }
    this.isWhole = entities.is_whole;
    /** @type {Map<string, HTMLElement>} */
    this.buttons = new Map();
    this.chosen = '';
    this.results = el('div');
    this.status = el('span.faint');
    this.status.ariaLive = 'polite';

    const input = searchBox('Find by kind, name, player or id', (words) => this.#search(words));
    input.addEventListener('keydown', (event) => {
      if (event.key !== 'Enter') return;
      event.preventDefault();
      this.results.querySelector('button')?.click();
    });
    this.element = el(
      'section.entities',
      el('h2', 'Entities'),
      el('p', input, ' ', this.status),
      this.#kindButtons(input),
      this.results,
    );
    this.#search([]);
  }

  /** "zombie 11 (Daisy)", if it is clear what the id stood for then. @param {string} id @param {number} record */
  titleOf(id, record) {
    const { titles = [], turns } = this.byId.get(id) ?? {};
    const index = turns ? turns.filter(([first]) => first <= record).at(-1)?.[1] : 0;
    return titles[index ?? -1] ?? `entity ${id}`;
  }

  /** All that the id has stood for, with those first that have the words. @param {string} id @param {string[]} [words] */
  headingOf(id, words = []) {
    const { titles: all = [], timeline } = this.byId.get(id) ?? {};
    // "zombie 11 (Daisy)" says all that "zombie 11" does.
    const titles = all.filter((title) => !all.some((other) => other.startsWith(`${title} (`)));
    /** @param {string} title */
    const isWanted = (title) => Number(words.every((word) => title.toLowerCase().includes(word)));
    const shown = [...titles].sort((a, b) => isWanted(b) - isWanted(a)).slice(0, MOST_TITLES_SHOWN);
    if (titles.length > shown.length) shown.push(`${titles.length - shown.length} more`);
    const alias = timeline?.alias ? `, also ${timeline.alias}` : '';
    return (shown.join(' / ') || `entity ${id}`) + alias;
  }

  /** @param {string} id Empty for none. */
  markChosen(id) {
    this.chosen = id;
    setCurrent(this.results, this.buttons.get(id));
  }

  /** @param {HTMLInputElement} input */
  #kindButtons(input) {
    /** @type {Map<string, number>} */
    const counts = new Map();
    for (const { titles } of this.byId.values()) {
      const kinds = titles.length > 1 ? new Set(titles.map(kindIn)) : titles.map(kindIn);
      for (const kind of kinds) counts.set(kind, (counts.get(kind) ?? 0) + 1);
    }
    counts.delete('');
    const commonest = [...counts].sort((a, b) => b[1] - a[1]).slice(0, MOST_KIND_BUTTONS);
    const kinds = el(
      'p.kinds',
      commonest.map(([kind, number]) =>
        actionButton([kind, el('span.faint', ` ×${number}`)], () => {
          input.value = input.value === `kind:${kind}` ? '' : `kind:${kind}`;
          input.dispatchEvent(new Event('input'));
        }),
      ),
    );
    onArrowKeys(kinds);
    return kinds;
  }

  /** @param {string[]} typed */
  #search(typed) {
    const words = typed.map((word) =>
      /^0x[0-9a-f]+$/.test(word) ? BigInt(word).toString() : word,
    );
    /** @param {Entity} entity */
    const matches = ({ id, titles, timeline }) =>
      (titles.length > 0 ? titles : [`entity ${id}`]).some((title) => {
        const text = `${title} ${timeline?.alias ?? ''}`.toLowerCase();
        return words.every((word) => text.includes(word) || word === `kind:${kindIn(text)}`);
      });
    /** @param {Entity} entity */
    const isExact = ({ id, timeline }) =>
      Number(words.some((word) => word === id || word === timeline?.alias));
    let found = [...this.byId.values()];
    if (words.length > 0) found = found.filter(matches).sort((a, b) => isExact(b) - isExact(a));

    this.buttons.clear();
    const list = el('ul.choices.inline');
    this.results.replaceChildren(pagedList(list, found, (entity) => this.#choice(entity, words)));
    onArrowKeys(list);
    this.markChosen(this.chosen);
    const all = count(this.byId.size, 'entity', 'entities');
    this.status.textContent =
      (words.length > 0 ? `${found.length} of ${all}.` : `${all}.`) +
      (this.isWhole
        ? ''
        : ' The input has more: `wiretape report --kind` and `--player` find those.');
  }

  /** @param {Entity} entity @param {string[]} words */
  #choice({ id, timeline }, words) {
    const button = actionButton(
      this.headingOf(id, words),
      () => goTo({ entity: id }),
      timeline ? '' : 'faint',
    );
    if (!timeline) button.title = 'This page has no timeline of it';
    this.buttons.set(id, button);
    return el('li', button);
  }
}
