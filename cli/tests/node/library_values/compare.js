// Compares a line of `dump --json` with the library's reading of the same bytes, to the end.
'use strict';

const { defectsIn } = require('./defects');
const { libraryFor } = require('./libraries');
const { libraryReading } = require('./library_reading');
const { mendedLibraryFor } = require('./mended_libraries');
const { wiretapeValues } = require('./wiretape_values');

const plainNames = new Map();

function plain(name) {
  if (!plainNames.has(name)) plainNames.set(name, name.toLowerCase().replaceAll('_', ''));
  return plainNames.get(name);
}

/** Names differ by design, but the library's name for a value must not be ours for another. */
function agree(ours, theirs) {
  if (!theirs.accepts(ours.value)) return false;
  const theirName = plain(theirs.field ?? '');
  return !ours.neighbours.some((name) => plain(name) === theirName);
}

/** Whether this defect is why the library has another value here. */
function explains({ misreads, messages, fields, types }, ours, theirs, record) {
  return (
    misreads !== undefined &&
    (messages?.includes(record.message) ?? true) &&
    (fields?.some((end) => `.${ours.path}`.endsWith(`.${end}`)) ?? true) &&
    (types?.includes(theirs.type) ?? true) &&
    misreads(ours.value, theirs, record)
  );
}

function describeDifference(ours, theirs) {
  const ourText = ours ? `${ours.path} is ${JSON.stringify(ours.value)}` : 'wiretape has no more';
  const theirText = theirs
    ? `${JSON.stringify(theirs.value)} (${theirs.field}: ${theirs.type})`
    : 'no more';
  return `${ourText}, but the library has ${theirText}`;
}

/**
 * Returns the `misreadings` among the listed defects that the packet showed, or else `difference`,
 * a sentence about the first value that none of them explains.
 */
function compareWith(reading, record) {
  if (reading.refusal !== undefined) {
    return { difference: `the library refuses it: ${reading.refusal}` };
  }
  const values = wiretapeValues(record);
  const misreadings = new Set();
  for (let at = 0; at < Math.max(values.length, reading.values.length); at++) {
    const ours = values[at];
    const theirs = reading.values[at];
    if (!ours || !theirs) return { difference: describeDifference(ours, theirs) };
    if (agree(ours, theirs)) continue;
    const defect = defectsIn(record).find((one) => explains(one, ours, theirs, record));
    if (defect === undefined) return { difference: describeDifference(ours, theirs) };
    misreadings.add(defect);
  }
  return { misreadings };
}

const mendsFor = (record) => defectsIn(record).filter((defect) => !defect.misreads);

const mendedReading = (record, mends) => libraryReading(mendedLibraryFor(record, mends), record);

/**
 * A function that compares fields with the packet as the mended library reads it, so that sharing
 * one of its defects is no agreement. It returns what `compareWith` does, and `isMended` if the
 * library as it is would differ.
 */
function comparerFor(record) {
  const asItIs = libraryReading(libraryFor(record), record);
  const mended = mendedReading(record, mendsFor(record));
  return (fields) => ({
    ...compareWith(mended, { ...record, fields }),
    isMended: compareWith(asItIs, { ...record, fields }).difference !== undefined,
  });
}

const compare = (record) => comparerFor(record)(record.fields);

/** Whether the packet still differs when every defect but this one is mended. */
function needsMend(record, defect) {
  const mends = mendsFor(record);
  if (!mends.includes(defect)) return false;
  const others = mends.filter((other) => other !== defect);
  return compareWith(mendedReading(record, others), record).difference !== undefined;
}

module.exports = { compare, comparerFor, needsMend };
