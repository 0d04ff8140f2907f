// Flattens what a library decoded to its scalar values, in wire order. It follows the library's own
// ProtoDef description, and knows nothing of wiretape's schema.
'use strict';

const { bytes, computed, exactly, float, integer, oneOf } = require('./expected');
const { nbtValues } = require('./nbt_values');

const INTEGER = /^(l?[iu]\d+|varint\d*|varlong\d*|zigzag\d+)$/;
const FLOAT = /^l?f\d+$/;
const NBT = /^(l?nbt|optionalNbt|anonymousNbt|anonOptionalNbt)$/;
const STEPS_IN_A_DEGREE = 256 / 360;

/** The values of a type that takes no argument, or undefined if it is not built in. */
function builtIn(type, value) {
  if (INTEGER.test(type)) return [integer(type, value)];
  if (FLOAT.test(type)) return [float(type, value)];
  if (NBT.test(type)) return inField(type, nbtValues(value));
  switch (type) {
    case 'void':
      return [];
    case 'bool':
      return [exactly(type, value)];
    case 'UUID':
    case 'uuid':
      return [exactly(type, value.replaceAll('-', ''))];
    case 'restBuffer':
      return [bytes(value)];
    case 'byterot':
      return [integer(type, Math.round(value * STEPS_IN_A_DEGREE))];
    case 'lpVec3':
      return [value.x, value.y, value.z].map((part) => computed(type, part));
    case 'nbtLoop':
      return inField(type, value.flatMap(nbtValues));
    default:
      return undefined;
  }
}

/** The value of the earlier field that a switch names. `scopes` are the open containers. */
function lookUp(reference, scopes) {
  if (reference.includes('||')) {
    return reference.split(' || ').some((one) => lookUp(one, scopes));
  }
  if (reference.endsWith(' > 0')) return lookUp(reference.replace(' > 0', ''), scopes) > 0;
  const steps = reference.split('../');
  const [name, part] = steps.at(-1).split(/[./]/);
  const visible = scopes.slice(0, scopes.length - (steps.length - 1));
  const value = visible.findLast((scope) => name in scope)?.[name];
  return part === undefined ? value : value[part];
}

/** The type that a switch chooses. The library tells the key 0 from the key false. */
function chosenType({ compareTo, fields, default: otherwise = 'void' }, scopes) {
  const subject = lookUp(compareTo, scopes);
  return Object.hasOwn(fields, String(subject)) ? fields[subject] : otherwise;
}

const inverted = new WeakMap();

function numbersByName(mappings) {
  if (!inverted.has(mappings)) {
    const numbers = new Map();
    for (const [key, name] of Object.entries(mappings)) {
      numbers.set(name, [...(numbers.get(name) ?? []), Number(key)]);
    }
    inverted.set(mappings, numbers);
  }
  return inverted.get(mappings);
}

/**
 * wiretape gives an enumeration's name or its number, and puts the number after a repeated name.
 */
function enumerated({ type, mappings }, value) {
  // The library turns the name "true" into a bool, and leaves the number of the name "false".
  const name = mappings[value] === 'false' ? 'false' : String(value);
  const numbers = numbersByName(mappings).get(name) ?? [];
  if (numbers.length === 0) return { ...integer(type, value), mappings, number: value };
  const repeats = numbers.slice(1).map((number) => `${name}_${number}`);
  return { ...oneOf('mapper', [name, ...numbers, ...repeats]), mappings, number: numbers[0] };
}

function inField(name, values) {
  for (const one of values) one.field ??= name;
  return values;
}

/**
 * Each value is labelled with its nearest `field`, and the named type that is that field's `owner`.
 */
class DescribedValues {
  /** `respell` may replace the values of a named type; see respellings.js. */
  constructor(types, respell) {
    this.types = types;
    this.respell = respell;
  }

  of(type, value, scopes = []) {
    if (typeof type !== 'string') return this.ofConstruct(type, value, scopes);
    return builtIn(type, value) ?? this.ofNamedType(type, value, scopes);
  }

  ofNamedType(name, value, scopes) {
    const values = this.of(this.types[name], value, scopes);
    for (const one of values) if (one.field) one.owner ??= name;
    return this.respell(name, values, value);
  }

  ofConstruct([kind, argument], value, scopes) {
    const each = (type, items) => items.flatMap((item) => this.of(type, item, scopes));
    switch (kind) {
      case 'container':
        return this.ofFields(argument, value, [...scopes, value]);
      case 'switch':
        return this.of(chosenType(argument, scopes), value, scopes);
      case 'option':
        return value === undefined ? [] : this.of(argument, value, scopes);
      case 'optionalNbtType':
        return this.of(argument.tagType, value, scopes);
      case 'encapsulated':
      case 'optionalOnRemaining':
        return value === undefined ? [] : this.of(argument.type, value, scopes);
      case 'array':
        return /^[iu]8$/.test(argument.type) ? [bytes(value)] : each(argument.type, value);
      case 'entityMetadataLoop':
        return each(argument.type, value);
      case 'maybeIncompleteArray':
        return [
          ...inField('count', [integer('count', value.length)]),
          ...each(argument.type, value),
        ];
      case 'topBitSetTerminatedArray':
        return value.flatMap((item, index) => [
          integer('more', index + 1 < value.length ? 1 : 0),
          ...this.of(argument.type, item, scopes),
        ]);
      case 'buffer':
        return [bytes(value)];
      case 'pstring':
        return [argument.encoding ? bytes(Buffer.from(value, 'latin1')) : exactly('string', value)];
      case 'mapper':
        return [enumerated(argument, value)];
      case 'bitflags':
        return this.of(argument.type, value._value);
      case 'bitfield':
        return argument.flatMap(({ name }) => inField(name, [integer(kind, value[name])]));
      case 'registryEntryHolder':
        return this.ofHolder(argument, value, scopes);
      case 'registryEntryHolderSet':
        return this.ofHolderSet(argument, value, scopes);
      case 'enum_size_based_on_values_len':
        return [];
      default:
        // A named switch that is told what to compare.
        return this.of(['switch', { ...this.types[kind][1], ...argument }], value, scopes);
    }
  }

  /** The members of an anonymous field are in the container that holds it. */
  ofFields(fields, container, scopes) {
    return fields.flatMap(({ name, anon, type }) => {
      if (!anon) return inField(name, this.of(type, container[name], scopes));
      if (type[0] === 'container') return this.ofFields(type[1], container, scopes);
      return this.of(type, container, scopes);
    });
  }

  /** wiretape gives the number on the wire: 0 before an inline value, or else the id plus 1. */
  ofHolder({ baseName, otherwise }, holder, scopes) {
    if (baseName in holder) return [integer('varint', holder[baseName] + 1)];
    return [integer('varint', 0), ...this.of(otherwise.type, holder[otherwise.name], scopes)];
  }

  /** wiretape gives the number on the wire: 0 before a tag, or else the count plus 1. */
  ofHolderSet({ base, otherwise }, set, scopes) {
    if (base.name in set) return [integer('varint', 0), ...this.of(base.type, set[base.name])];
    const ids = set[otherwise.name];
    const values = ids.flatMap((id) => this.of(otherwise.type, id, scopes));
    return [integer('varint', ids.length + 1), ...values];
  }
}

module.exports = { DescribedValues };
