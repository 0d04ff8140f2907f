// Turns the ProtoDef types of one version into the types of wiretape's schema language.
'use strict';

const { pascalCase, snakeCase } = require('./names.js');

/**
 * @typedef {import('./lines.js').Text} Text
 * @typedef {import('./lines.js').Line} Line
 *
 * A name, or a name and its argument. What the argument holds depends on the name.
 * @typedef {any} ProtoDef
 *
 * @typedef {object} Dialect
 * @property {Record<string, string>} leaves Our spelling of each built-in name.
 * @property {import('./names.js').Names} names
 */

// Words that stand for something else where a case's key is expected.
const RESERVED_KEYS = ['else', 'unnamed'];

/** @param {string} name */
function word(name) {
  return /^[A-Za-z_]\w*$/.test(name) && !RESERVED_KEYS.includes(name) ? name : `"${name}"`;
}

/** @type {(before: string, text: Text, after: string) => Text} */
function wrap(before, { open, members, close }, after) {
  if (!members) return { open: before + open + after };
  return { open: before + open, members, close: close + after };
}

/** @type {(open: string, members: Line[]) => Text} */
const block = (open, members) => ({ open: `${open}{`, members, close: '}' });

/** @type {(head: string, type: Text, condition?: string) => Line} */
function member(head, type, condition) {
  return { head, ...wrap(condition ? ` if ${condition}: ` : ': ', type, '') };
}

/**
 * An entry's number is written only where it does not follow from the one before.
 * @param {string} keyword
 * @param {[number, string][]} entries
 */
function numbered(keyword, entries) {
  const taken = new Set();
  let expected = 0;
  const lines = entries
    .toSorted(([a], [b]) => a - b)
    .map(([number, name]) => {
      const head = word(taken.has(name) ? `${name}_${number}` : name);
      const open = number === expected ? '' : ` = ${number}`;
      taken.add(name);
      expected = number + 1;
      return { head, open };
    });
  return block(keyword, lines);
}

/** @type {(mappings: Record<string, string>) => [number, string][]} */
const entriesOf = (mappings) =>
  Object.entries(mappings).map(([key, name]) => [Number(key), String(name)]);

// Translates one message or named type.
class Translator {
  /**
   * @param {Dialect} dialect
   * @param {Record<string, ProtoDef>} types All that a name may stand for here.
   * @param {string} owner Our name for what is being translated.
   * @param {(name: string) => void} onUse Is told each named type that is used.
   */
  constructor(dialect, types, owner, onUse) {
    this.dialect = dialect;
    this.types = types;
    this.owner = owner;
    this.onUse = onUse;
    /** @type {Map<string, ProtoDef>[]} The fields so far of each open container. */
    this.scopes = [];
  }

  /**
   * @param {ProtoDef} type
   * @returns {Text}
   */
  type(type) {
    if (typeof type === 'string') return this.named(type);
    const [kind, argument] = type;
    switch (kind) {
      case 'container':
        return this.container(argument);
      case 'switch':
        return this.match(argument);
      case 'array':
        return this.list(argument);
      case 'option':
        // Behind a flag that says it is there, NBT has no other way to be absent.
        if (argument === 'anonymousNbt') {
          return { open: `${this.named(argument).open.replace(' or 0x00', '')}?` };
        }
        return wrap('', this.type(argument), '?');
      case 'buffer':
        return { open: `bytes(${this.length(argument)})` };
      case 'pstring':
        // Latin-1 is used for what is not text at all.
        return { open: `${argument.encoding ? 'bytes' : 'text'}(${this.length(argument)})` };
      case 'mapper':
        return this.enumeration(argument);
      case 'bitflags':
        return this.flags(argument);
      case 'bitfield':
        return this.bits(argument);
      default:
        return this.rarer(kind, argument);
    }
  }

  /**
   * @param {string} kind
   * @param {ProtoDef} argument
   * @returns {Text}
   */
  rarer(kind, argument) {
    switch (kind) {
      case 'entityMetadataLoop':
        return wrap('[', this.type(argument.type), `; until 0x${argument.endVal.toString(16)}]`);
      case 'topBitSetTerminatedArray':
        return this.continuedList(argument.type[1]);
      case 'registryEntryHolder':
        return block('', [
          member('id', { open: 'varint' }),
          member('inline', this.type(argument.otherwise.type), 'id == 0'),
        ]);
      case 'registryEntryHolderSet':
        return block('', [
          member('size', { open: 'varint' }),
          member('tag', this.type(argument.base.type), 'size == 0'),
          member('ids', wrap('[', this.type(argument.otherwise.type), '; size - 1]'), 'size != 0'),
        ]);
      case 'encapsulated':
        return this.sized(argument, []);
      case 'maybeIncompleteArray':
        return block('', [
          member('records_count', this.named(argument.countType)),
          member('records', wrap('[', this.type(argument.type), '; up to records_count]')),
          member('partial', { open: 'rest' }),
        ]);
      case 'count':
        return this.type(argument.type);
      case 'optionalOnRemaining':
        return wrap('', this.type(argument.type), ' or end');
      default:
        if (argument?.compareTo === undefined) throw new Error(`unknown construct ${kind}`);
        return this.match({ ...this.types[kind][1], compareTo: argument.compareTo });
    }
  }

  /**
   * @param {string} name
   * @returns {Text}
   */
  named(name) {
    const leaf = this.dialect.leaves[name];
    if (leaf) return { open: leaf };
    if ((this.types[name] ?? 'native') === 'native') throw new Error(`unknown type ${name}`);
    this.onUse(name);
    return { open: pascalCase(name) };
  }

  /** @param {string} name */
  fieldName(name) {
    const ours = snakeCase(name);
    return this.dialect.names.fields[`${this.owner}.${ours}`] ?? ours;
  }

  /**
   * What a name stands for in the end.
   * @param {ProtoDef} type
   * @returns {ProtoDef}
   */
  resolved(type) {
    const meaning = typeof type === 'string' ? this.types[type] : undefined;
    return meaning === undefined || meaning === 'native' ? type : this.resolved(meaning);
  }

  /**
   * Our spelling of a reference to an earlier field, and that field's type.
   * @param {string} reference
   * @returns {{path: string, type: ProtoDef}}
   */
  subject(reference) {
    const levels = reference.split('../');
    const [name, part] = levels[levels.length - 1].split(/[./]/);
    const visible = this.scopes.slice(0, this.scopes.length - (levels.length - 1));
    const scope = visible.findLast((fields) => fields.has(name));
    if (!scope) throw new Error(`no earlier field is called ${reference}`);
    // We have no "../": a name means the nearest field of that name.
    if (scope !== this.scopes.findLast((fields) => fields.has(name))) {
      throw new Error(`a nearer field hides ${reference}`);
    }
    if (part) return { path: `${this.fieldName(name)}.${snakeCase(part)}`, type: 'part' };
    return { path: this.fieldName(name), type: this.valueType(scope.get(name)) };
  }

  /**
   * The type of the value inside an option, or inside a switch with one kind of value.
   * @param {ProtoDef} wrapped
   * @returns {ProtoDef}
   */
  valueType(wrapped) {
    const type = this.resolved(wrapped);
    if (type[0] === 'option') return this.valueType(type[1]);
    if (type[0] !== 'switch') return type;
    const cases = [...Object.values(type[1].fields), type[1].default ?? 'void'];
    return this.valueType(cases.find((one) => one !== 'void'));
  }

  /** @param {{countType?: string, count?: number | string}} argument */
  length({ countType, count }) {
    if (countType) return this.named(countType).open;
    return typeof count === 'string' ? this.subject(count).path : String(count);
  }

  /**
   * @param {{type: ProtoDef, countType?: string, count?: number | string}} argument
   * @returns {Text}
   */
  list(argument) {
    const length = this.length(argument);
    if (argument.type === 'u8' || argument.type === 'i8') return { open: `bytes(${length})` };
    return wrap('[', this.type(argument.type), `; ${length}]`);
  }

  /**
   * @param {{lengthType: string, type: ProtoDef}} argument
   * @param {Line[]} more Fields after those of the type.
   */
  sized({ lengthType, type }, more) {
    const fields = [member('...', this.type(type)), ...more, member('unread', { open: 'rest' })];
    return wrap(`sized(${this.named(lengthType).open}, `, block('', fields), ') or 0x00');
  }

  /**
   * The top bit of each item's first field says that another item follows.
   * @param {ProtoDef[]} fields
   */
  continuedList([first, ...others]) {
    const header = block('bits u8 ', [
      member('more', { open: '7' }),
      member(this.fieldName(first.name), { open: '0..6' }),
    ]);
    const item = this.container(others);
    item.members?.unshift(member('...', header));
    return wrap('[', item, '; while more]');
  }

  /**
   * @param {{name?: string, type: ProtoDef}[]} fields
   * @returns {Text}
   */
  container(fields) {
    const scope = new Map();
    this.scopes.push(scope);
    /** @type {Line[]} */
    const members = [];
    for (const { name, type } of fields) {
      if (type[0] !== 'enum_size_based_on_values_len') members.push(this.field(name, type));
      if (name) scope.set(name, type);
      else if (type[0] !== 'switch') {
        for (const inner of type[1]) scope.set(inner.name, inner.type ?? 'u64');
      }
    }
    this.scopes.pop();
    return block('', members);
  }

  /**
   * @param {string | undefined} name
   * @param {ProtoDef} type
   */
  field(name, type) {
    const head = name ? this.fieldName(name) : '...';
    const choice = type[0] === 'switch' ? this.condition(type[1]) : undefined;
    return member(head, this.type(choice?.type ?? type), choice?.condition);
  }

  /**
   * A switch between one type and nothing, as a condition.
   * @param {ProtoDef} argument
   * @returns {{condition: string, type: ProtoDef} | undefined}
   */
  condition({ compareTo, fields, default: otherwise }) {
    if (compareTo.includes('||')) {
      const flags = compareTo.split(' || ').map((/** @type {string} */ one) => this.subject(one));
      const paths = flags.map((/** @type {{path: string}} */ flag) => flag.path);
      return { condition: paths.join(' or '), type: fields.true };
    }
    const { path, type } = this.subject(compareTo);
    const cases = this.casesOf(fields, type);
    const filled = cases.filter(([, one]) => one !== 'void');
    if ((otherwise ?? 'void') !== 'void') {
      if (filled.length > 0 || cases.length !== 1) return undefined;
      return { condition: `${path} != ${cases[0][0]}`, type: otherwise };
    }
    if (type[0] === 'mapper' && otherwise === undefined) return undefined;
    if (new Set(filled.map(([, one]) => JSON.stringify(one))).size !== 1) return undefined;
    const isFlag = type === 'bool' || type === 'part';
    const tests = filled.map(([key]) => {
      if (isFlag && key === 'true') return path;
      return isFlag && key === 'false' ? `not ${path}` : `${path} == ${key}`;
    });
    return { condition: tests.join(' or '), type: filled[0][1] };
  }

  /**
   * The cases that can be chosen, by our spelling of their keys.
   * @param {Record<string, ProtoDef>} fields
   * @param {ProtoDef} subject
   * @returns {[string, ProtoDef][]}
   */
  casesOf(fields, subject) {
    /** @param {string} key */
    const spell = (key) => {
      if (subject[0] === 'pstring') return `"${key}"`;
      if (subject[0] === 'mapper') {
        return Object.values(subject[1].mappings).map(String).includes(key) ? word(key) : '';
      }
      const isFlag = subject === 'bool' || subject === 'part';
      return /^-?\d+$/.test(key) || (isFlag && /^(true|false)$/.test(key)) ? key : '';
    };
    return Object.entries(fields).flatMap(([key, type]) =>
      spell(key) ? [/** @type {[string, ProtoDef]} */ ([spell(key), type])] : [],
    );
  }

  /**
   * @param {ProtoDef} argument
   * @returns {Text}
   */
  match({ compareTo, fields, default: otherwise }) {
    // A shield's data is that of any item and one more number, so its id need not be known.
    if ('/ShieldItemID' in fields) {
      return this.sized(otherwise[1], [member('blocking_tick', { open: 'i64 or end' })]);
    }
    const { path, type } = this.subject(compareTo);
    if (type[0] === 'enum_size_based_on_values_len') {
      return block('match values_len ', [
        member('0..256', this.type(fields.byte)),
        member('257..65536', this.type(fields.short)),
        member('else', this.type(fields.int)),
      ]);
    }
    const cases = this.casesOf(fields, type).map(([key, one]) => member(key, this.type(one)));
    if (type[0] === 'mapper' && otherwise === undefined) {
      cases.push(member('unnamed', { open: `opaque "no layout is known for that ${path}"` }));
    }
    cases.push(member('else', this.type(otherwise ?? 'void')));
    return block(`match ${path} `, cases);
  }

  /** @param {{type: string, mappings: Record<string, string>}} argument */
  enumeration({ type, mappings }) {
    const entries = entriesOf(mappings);
    const needsSign = type === 'varint' && entries.some(([number]) => number < 0);
    return numbered(`enum ${needsSign ? 'varint' : this.named(type).open} `, entries);
  }

  /** @param {{type: string, flags: string[] | Record<string, number>}} argument */
  flags({ type, flags }) {
    const width = Number(/\d+/.exec(type)?.[0] ?? 32);
    const bits = Array.isArray(flags)
      ? [...flags.entries()]
      : Object.entries(flags).map(([name, mask]) => [Math.log2(mask), name]);
    // Some lists outrun their integer, and some masks are not one bit. No switch depends on those.
    const entries = /** @type {[number, string][]} */ (bits)
      .filter(([bit]) => Number.isInteger(bit) && bit < width)
      .filter(([bit], index, all) => all.findIndex(([other]) => other === bit) === index)
      .map(([bit, name]) => /** @type {[number, string]} */ ([bit, snakeCase(name)]));
    return numbered(`flags ${this.named(type).open} `, entries);
  }

  /** @param {{name: string, size: number, signed: boolean}[]} parts */
  bits(parts) {
    const width = parts.reduce((sum, { size }) => sum + size, 0);
    let top = width - 1;
    const members = parts.map(({ name, size, signed }) => {
      const range = size === 1 ? `${top}` : `${top - size + 1}..${top}`;
      top -= size;
      return member(this.fieldName(name), { open: signed ? `${range} signed` : range });
    });
    return block(`bits u${width}${width > 8 ? 'be' : ''} `, members);
  }
}

module.exports = { Translator, entriesOf, numbered, wrap };
