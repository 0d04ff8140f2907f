// What the npm library makes of a packet's bytes, as values to compare with wiretape's.
'use strict';

const { DescribedValues } = require('./described_values');
const { bytes } = require('./expected');
const { libraryFor } = require('./libraries');
const { messageName, respell } = require('./respellings');

/** Returns the `values` in wire order, or the `refusal` if the library cannot read the packet. */
function libraryReading(record) {
  const { parser, types, root } = libraryFor(record);
  // The library changes some of its input, so it gets bytes of its own.
  const input = Buffer.from(record.hex, 'hex');
  let parsed;
  try {
    parsed = parser.parsePacketBuffer(input);
  } catch (error) {
    return { refusal: error.message };
  }
  const { name } = parsed.data;
  const packet = { protocol: record.protocol, version: record.version, name, parser };
  const described = new DescribedValues(types, (...type) => respell(...type, packet));
  const [, ...fields] = described.of(root, parsed.data);
  const values = [messageName(record.protocol, name), ...fields];
  if (parsed.metadata.size < input.length) {
    values.push({ ...bytes(input.subarray(parsed.metadata.size)), type: 'bytes left unread' });
  }
  return { values };
}

module.exports = { libraryReading };
