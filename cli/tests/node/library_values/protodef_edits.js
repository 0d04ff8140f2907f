// Edits a ProtoDef description, which is an object of named types. defects.js mends with these.
'use strict';

const assert = require('node:assert/strict');

function container(fields) {
  return ['container', Object.entries(fields).map(([name, type]) => ({ name, type }))];
}

const option = (type) => ['option', type];

/** Items, and then a byte 0. */
const untilZero = (type) => ['entityMetadataLoop', { type, endVal: 0 }];

/** The places, as [object, key], that hold the type of a field or of a switch's case so named. */
function placesOf(name, type) {
  if (typeof type !== 'object') return [];
  if (type.name === name) return [[type, 'type']];
  if (type.fields?.[name] !== undefined) return [[type.fields, name]];
  return Object.values(type).flatMap((part) => placesOf(name, part));
}

/**
 * Gives a field another type. `path` is a named type and then fields or cases within it, at any
 * depth. `change` is the new type, or a function from the old one to the new.
 */
function retype(types, path, change) {
  const [root, ...names] = path.split('.');
  // The type of a packet is described only for its own phase and direction.
  if (!(root in types)) return;
  let [holder, key] = [types, root];
  for (const name of names) {
    const places = placesOf(name, holder[key]);
    assert.equal(places.length, 1, `${path} must name one field`);
    [holder, key] = places[0];
  }
  holder[key] = typeof change === 'function' ? change(holder[key]) : change;
}

const NOT_TYPES = ['name', 'compareTo', 'mappings'];

/** Wherever a field, a case, an item or an option has the type `old`, gives it `type`. */
function retypeAll(description, old, type) {
  if (typeof description !== 'object' || description === null) return;
  for (const [key, part] of Object.entries(description)) {
    if (NOT_TYPES.includes(key)) continue;
    if (part === old) description[key] = type;
    else retypeAll(part, old, type);
  }
}

// Each of these is a `change` for `retype`.

const withFields =
  (fields) =>
  ([kind, old]) => [kind, [...old, ...container(fields)[1]]];

const withCases =
  (cases) =>
  ([kind, old]) => [kind, { ...old, fields: { ...old.fields, ...cases } }];

const storedAs =
  (type) =>
  ([kind, old]) => [kind, { ...old, type }];

module.exports = {
  container,
  option,
  retype,
  retypeAll,
  storedAs,
  untilZero,
  withCases,
  withFields,
};
