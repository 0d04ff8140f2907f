// What the npm library makes of a packet's bytes, as values to compare with wiretape's.
'use strict';

const { DescribedValues } = require('./described_values');
const { bytes } = require('./expected');
const { messageName, respell } = require('./respellings');

/** Returns the `values` in wire order, or the `refusal` if the library cannot read the packet. */
function libraryReading({ types, root, read, write }, record) {
  // The library changes some of its input, so it gets bytes of its own.
  const input = Buffer.from(record.hex, 'hex');
  let parsed;
  try {
    parsed = read(input);
  } catch (error) {
    return { refusal: String(error) };
  }
  const { name } = parsed.value;
  const packet = { protocol: record.protocol, version: record.version, name, write };
  const described = new DescribedValues(types, (...type) => respell(...type, packet));
  const [, ...fields] = described.of(root, parsed.value);
  const values = [messageName(record.protocol, name), ...fields];
  if (parsed.size < input.length) {
    values.push({ ...bytes(input.subarray(parsed.size)), type: 'bytes left unread' });
  }
  return { values };
}

module.exports = { libraryReading };
