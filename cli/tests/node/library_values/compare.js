// Compares a line of `dump --json` with the library's reading of the same bytes, and finds the
// listed defect behind each difference.
'use strict';

const { DEFECTS } = require('./defects');
const { libraryReading } = require('./library_reading');
const { wiretapeValues } = require('./wiretape_values');

const plain = (name) => name.toLowerCase().replaceAll('_', '');

/** Names differ by design, but the library's name for a value must not be ours for another. */
function agree(ours, theirs) {
  if (ours === undefined || theirs === undefined) return false;
  const isSwapped = ours.neighbours.some((name) => plain(name) === plain(theirs.field ?? ''));
  return theirs.accepts(ours.value) && !isSwapped;
}

function appliesTo(defect, { protocol, version, message }) {
  const { since = 0, until = Infinity, messages = [message] } = defect;
  const isInRange = since <= version && version <= until;
  return defect.protocol === protocol && isInRange && messages.includes(message);
}

function concernsField(defect, { path, value }) {
  const isNamed = defect.fields?.some((end) => `.${path}`.endsWith(`.${end}`)) ?? true;
  return isNamed && (defect.when?.(value) ?? true);
}

const concernsType = (defect, theirs) => defect.types?.includes(theirs?.type) ?? true;

/** The defect by which the library has a wrong value here, and yet keeps its place. */
function misreading(defects, ours, theirs) {
  if (ours === undefined || theirs === undefined) return undefined;
  return defects
    .filter((defect) => concernsType(defect, theirs) && concernsField(defect, ours))
    .find((defect) => defect.misreads?.(ours.value, theirs));
}

/** The defect of layout that concerns the first of these fields that any does. */
function wrongLayout(defects, fields, theirs) {
  const ofLayout = defects.filter((defect) => !defect.misreads && concernsType(defect, theirs));
  for (const field of fields) {
    const defect = ofLayout.find((one) => concernsField(one, field));
    if (defect !== undefined) return defect;
  }
  return undefined;
}

function describeDifference(ours, theirs) {
  const ourText = ours ? `${ours.path} is ${JSON.stringify(ours.value)}` : 'wiretape has no more';
  const theirText = theirs
    ? `${JSON.stringify(theirs.value)} (${theirs.field}: ${theirs.type})`
    : 'no more';
  return `${ourText}, but the library has ${theirText}`;
}

/**
 * Returns the `defects` that the packet showed, and `difference`, a sentence about the first one
 * that no defect explains. `isWhole` says that the comparison reached the packet's end.
 */
function compare(record) {
  const candidates = DEFECTS.filter((defect) => appliesTo(defect, record));
  const { values, fields } = wiretapeValues(record);
  const reading = libraryReading(record);
  const defects = new Set();

  function stop(cause, difference) {
    if (cause === undefined) return { defects, difference, isWhole: false };
    return { defects: defects.add(cause), isWhole: false };
  }

  if (reading.refusal !== undefined) {
    // The library does not say where it failed, so any wrong layout in the packet may be the cause.
    return stop(wrongLayout(candidates, fields), `the library refuses it: ${reading.refusal}`);
  }
  for (let at = 0; at < Math.max(values.length, reading.values.length); at++) {
    const ours = values[at];
    const theirs = reading.values[at];
    if (agree(ours, theirs)) continue;
    const defect = misreading(candidates, ours, theirs);
    if (defect === undefined) {
      // A wrong layout explains nothing that comes before its field.
      const reached = fields.filter(({ start }) => start <= at);
      return stop(wrongLayout(candidates, reached, theirs), describeDifference(ours, theirs));
    }
    defects.add(defect);
  }
  return { defects, isWhole: true };
}

module.exports = { compare };
