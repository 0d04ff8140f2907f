// Flattens NBT, as prismarine-nbt decodes it, in the order of wiretape's {type, name, value}.
'use strict';

const { exactly, float, integer } = require('./expected');

/** The library gives the number of a tag that it does not know. */
function tag(type) {
  return exactly('nbt tag', String(type).replace('Array', '_array'));
}

const text = (value) => exactly('nbt string', value);

function payload(type, value) {
  switch (type) {
    case 'compound':
      // A mended compound is a list of its members.
      if (Array.isArray(value)) return value.flatMap(nbtValues);
      return Object.entries(value).flatMap(([name, member]) => nbtValues({ name, ...member }));
    case 'list':
      return [tag(value.type), ...value.value.flatMap((item) => payload(value.type, item))];
    case 'byteArray':
    case 'intArray':
    case 'longArray':
      return value.map((item) => integer(`nbt ${type}`, item));
    case 'string':
      return [text(value)];
    case 'float':
      return [float('f32', value)];
    case 'double':
      return [float('f64', value)];
    default:
      return [integer(`nbt ${type}`, value)];
  }
}

function nbtValues(nbt) {
  if (nbt === undefined || nbt.type === 'end') return [];
  // wiretape gives an empty name to a root that has none.
  return [tag(nbt.type), text(nbt.name ?? ''), ...payload(nbt.type, nbt.value)];
}

module.exports = { nbtValues };
