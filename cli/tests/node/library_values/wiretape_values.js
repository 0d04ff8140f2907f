// Flattens a line of `dump --json` to its message's name and its scalar values, in wire order.
'use strict';

// These keep bytes that no field describes. The libraries have nothing like them.
const CATCH_ALLS = ['unread', 'partial'];

const isPackedVelocity = (object) => 'scale' in object && 'steps' in object;

/**
 * Each `value` comes with its `path`. Its `neighbours` name the other values in its object.
 *
 * A path starts with the message's name and has no list indices. The `value` beside a named `type`
 * goes by that name, as in "entity_metadata.metadata.long".
 */
function wiretapeValues(record) {
  const values = [{ path: record.message, value: record.message, neighbours: [] }];

  function addMembers(path, object) {
    const names = Object.keys(object);
    for (const name of names) {
      const isEmptyCatchAll = CATCH_ALLS.includes(name) && object[name] === '';
      const goesByType = name === 'value' && typeof object.type === 'string';
      const memberPath = `${path}.${goesByType ? object.type : name}`;
      const neighbours = names.filter((other) => other !== name && object[other] !== null);
      addField(memberPath, isEmptyCatchAll ? null : object[name], neighbours);
    }
  }

  function addField(path, value, neighbours = []) {
    if (value === null) return;
    if (typeof value !== 'object') values.push({ path, value, neighbours });
    else if (Array.isArray(value)) value.forEach((item) => addField(path, item));
    else if (isPackedVelocity(value)) addField(path, value.value);
    else addMembers(path, value);
  }

  addMembers(record.message, record.fields);
  if (record.tail) addField(`${record.message}.tail`, record.tail);
  return values;
}

module.exports = { wiretapeValues };
