// Compiles a library's description as the library does, after mending some of its defects.
'use strict';

const { createRequire } = require('node:module');
const { libraryFor } = require('./libraries');

const asTheLibrary = createRequire(require.resolve('minecraft-protocol'));
const { ProtoDefCompiler } = asTheLibrary('protodef').Compiler;
const [readVarint64] = asTheLibrary('protodef').types.varint64;

// The types that are code, and not part of a description.
const JAVA_CODE = require('minecraft-protocol/src/datatypes/compiler-minecraft').Read;
const BEDROCK_CODE = require('bedrock-protocol/src/datatypes/compiler-minecraft').Read;
const NBT_CODE = {
  ...asTheLibrary('prismarine-nbt/compiler-compound').Read,
  ...asTheLibrary('prismarine-nbt/compiler-tagname').Read,
};

function readVarlong64(buffer, offset) {
  const { value, size } = readVarint64(buffer, offset);
  return { value: BigInt.asIntN(64, value), size };
}

// A mend may use these in either edition.
const CODE_FOR_MENDS = {
  encapsulated: BEDROCK_CODE.encapsulated,
  entityMetadataLoop: JAVA_CODE.entityMetadataLoop,
  optionalNbtType: asTheLibrary('prismarine-nbt/optional').compiler.Read.optionalNbtType,
  varlong64: ['native', readVarlong64],
};

// prismarine-nbt's three descriptions, derived as it derives them.
const BIG_NBT = JSON.stringify(asTheLibrary('prismarine-nbt/nbt.json'));
const LITTLE_NBT = BIG_NBT.replace(/[iuf]\d\d/g, 'l$&');
const NETWORK_NBT = JSON.stringify(asTheLibrary('prismarine-nbt/nbt-varint.json')).replace(
  /[if]\d\d/g,
  'l$&',
);

/** A function for each of the types, which reads it from a buffer at an offset. */
function compileReaders(types, code) {
  const compiler = new ProtoDefCompiler().readCompiler;
  compiler.addTypes({ ...CODE_FOR_MENDS, ...code });
  compiler.addTypesToCompile(types);
  return compiler.compile(compiler.generate());
}

function nbtReaders(json, defects) {
  const types = JSON.parse(json);
  for (const { mendNbt } of defects) mendNbt?.(types, json === NETWORK_NBT);
  const { compound, ...rest } = NBT_CODE;
  return compileReaders(types, types.compound === 'native' ? { compound, ...rest } : rest);
}

function javaCode(defects) {
  const readers = nbtReaders(BIG_NBT, defects);
  const names = ['nbt', 'optionalNbt', 'anonymousNbt', 'anonOptionalNbt'];
  const nbt = names.map((name) => [name, ['native', readers[name]]]);
  return { ...JAVA_CODE, ...Object.fromEntries(nbt) };
}

function bedrockCode(defects) {
  return {
    ...BEDROCK_CODE,
    nbt: ['native', nbtReaders(NETWORK_NBT, defects).nbt],
    lnbt: ['native', nbtReaders(LITTLE_NBT, defects).nbt],
  };
}

function mend(library, { protocol, version }, defects) {
  const types = JSON.parse(JSON.stringify(library.types));
  for (const defect of defects) defect.mend?.(types, version);
  const readers = compileReaders(types, (protocol === 'java' ? javaCode : bedrockCode)(defects));
  return { ...library, types, read: (buffer) => readers[library.root](buffer, 0) };
}

const mended = new Map();

/** Like `libraryFor`, but without these defects. */
function mendedLibraryFor(record, defects) {
  const library = libraryFor(record);
  const key = [library.name, ...defects.map(({ what }) => what)].join();
  if (!mended.has(key)) mended.set(key, mend(library, record, defects));
  return mended.get(key);
}

module.exports = { mendedLibraryFor };
