// The messages and named types of one version, translated from ProtoDef.
'use strict';

const { pascalCase } = require('./names.js');
const { Translator, entriesOf, numbered, wrap } = require('./translate.js');

/**
 * @typedef {import('./lines.js').Line} Line
 * @typedef {import('./lines.js').Text} Text
 */

class Definitions {
  /** @param {import('./translate.js').Dialect} dialect */
  constructor(dialect) {
    this.dialect = dialect;
    /** @type {Map<string, Line>} */
    this.lines = new Map();
  }

  /**
   * @param {string} head
   * @param {string} joint What stands between the head and the text.
   * @param {Text} text
   */
  add(head, joint, text) {
    this.lines.set(head, { head, ...wrap(joint, text, '') });
  }

  /**
   * Also adds each named type that it uses.
   * @param {string} owner
   * @param {import('./translate.js').ProtoDef} type
   * @param {Record<string, import('./translate.js').ProtoDef>} types
   * @returns {Text}
   */
  translate(owner, type, types) {
    /** @param {string} name */
    const onUse = (name) => {
      const head = `type ${pascalCase(name)}`;
      if (this.lines.has(head)) return;
      // A type may use itself, so it must count as known while it is translated.
      this.add(head, '', { open: '' });
      const text = this.translate(pascalCase(name), types[name], types);
      this.add(head, text.open === '{' && text.close === '}' ? ' ' : ' = ', text);
    };
    try {
      return new Translator(this.dialect, types, owner, onUse).type(type);
    } catch (error) {
      throw new Error(`cannot translate ${owner}`, { cause: error });
    }
  }

  /**
   * @param {import('./editions.js').Table} table
   * @param {string} joint What stands before each message's fields.
   * @param {number[]} leftOutIds
   */
  addTable({ scope, root, types }, joint, leftOutIds) {
    const [ids, bodies] = root[1];
    /** @type {[number, string][]} */
    const entries = [];
    for (const [id, theirName] of entriesOf(ids.type[1].mappings)) {
      if (leftOutIds.includes(id)) continue;
      const name = this.dialect.names.message(theirName);
      let body = bodies.type[1].fields[theirName];
      while (typeof body === 'string' && body !== 'void') body = types[body];
      if (body === 'void') body = ['container', []];
      if (body[0] !== 'container') body = ['container', [{ anon: true, type: body }]];
      this.add(`message ${name}${scope}`, joint, this.translate(name, body, types));
      entries.push([id, name]);
    }
    if (entries.length > 0) this.add(`ids${scope}`, ' ', numbered('', entries));
  }

  sorted() {
    return [...this.lines.keys()].sort().map((head) => /** @type {Line} */ (this.lines.get(head)));
  }
}

module.exports = { Definitions };
