// Where wiretape spells a value otherwise than the libraries do, by design. None of these is a
// defect.
'use strict';

const { METADATA_TYPES_47 } = require('../../../../testees/npm/metadata-types-47');
const { bytes, exactly, expected } = require('./expected');

// wiretape's name for a message, where that is more than a change of case or of "entity" to
// "actor".
const JAVA_MESSAGE_NAMES = {
  destroy_entity: 'entity_destroy',
  resource_pack_send: 'add_resource_pack',
  scoreboard_team: 'teams',
  update_attributes: 'entity_update_attributes',
};
const BEDROCK_MESSAGE_NAMES = {
  clientbound_data_driven_ui_close_all_screens: 'ClientboundDataDrivenUiCloseScreen',
  debug_renderer: 'PrimitiveShapes',
  item_component: 'ItemRegistry',
  move_entity: 'MoveActorAbsolute',
};

// Before 762 the library gives a metadata type's number alone. These are the names after 47, in
// order, each with the version that added it.
const METADATA_TYPES_SINCE = {
  byte: 107,
  int: 107,
  long: 761,
  float: 107,
  string: 107,
  component: 107,
  optional_component: 393,
  item_stack: 107,
  boolean: 107,
  rotations: 107,
  block_pos: 107,
  optional_block_pos: 107,
  direction: 107,
  optional_uuid: 107,
  optional_block_state: 107,
  compound_tag: 335,
  particle: 393,
  villager_data: 477,
  optional_unsigned_int: 477,
  pose: 477,
  cat_variant: 759,
  frog_variant: 759,
  optional_global_pos: 759,
  painting_variant: 759,
};
const WITH_NAMED_METADATA_TYPES = 762;

// wiretape's names for the types of Bedrock's actor data, by number.
const ACTOR_DATA_TYPES = 'byte short int float string compound block_pos int64 vec3'.split(' ');

// In these Bedrock messages an item's extra data stays bytes.
const WITH_UNREAD_ITEMS = ['add_player', 'add_item_entity'];

function messageName(protocol, theirs) {
  const renamed = protocol === 'java' ? JAVA_MESSAGE_NAMES : BEDROCK_MESSAGE_NAMES;
  const plain = (name) => name.toLowerCase().replaceAll('_', '').replace('actor', 'entity');
  const spelling = plain(String(renamed[theirs] ?? theirs));
  return expected('message', theirs, (ours) => plain(ours) === spelling);
}

const isField = (one, owner, field) => one.owner === owner && one.field === field;

function metadataTypeName(number, version) {
  if (version === 47) return METADATA_TYPES_47[number];
  const names = Object.keys(METADATA_TYPES_SINCE);
  return names.filter((name) => METADATA_TYPES_SINCE[name] <= version)[number];
}

/** A type goes by name, and comes after the index even at 47, where one byte holds both. */
function javaMetadata(values, version) {
  if (version >= WITH_NAMED_METADATA_TYPES) return values;
  const respelt = [...values];
  values.forEach((one, at) => {
    if (!isField(one, 'entityMetadata', 'type')) return;
    const type = exactly('metadata type', metadataTypeName(one.value, version));
    if (version === 47) respelt.splice(at, 2, values[at + 1], type);
    else respelt[at] = type;
  });
  return respelt;
}

/** In metadata, a profile's two choices between two names are bools. */
function withProfileBools(values) {
  return values.map((one) => {
    if (isField(one, 'ResolvableProfile', 'type')) return exactly('bool', one.accepts('complete'));
    if (isField(one, 'PlayerSkinPatch', 'model')) return exactly('bool', one.accepts('slim'));
    return one;
  });
}

function respellJava(type, values, decoded, { version }) {
  switch (type) {
    case 'position':
      return values.toSorted((a, b) => a.field.localeCompare(b.field));
    case 'slot':
      // An empty slot is null, so there is no id of -1 and no flag.
      if ((decoded.blockId ?? decoded.itemId) === -1 && !decoded.present) return [];
      return values.filter((one) => !isField(one, 'slot', 'present'));
    case 'Slot':
      return decoded.itemCount === 0 ? [] : values;
    case 'entityMetadata':
      return javaMetadata(values, version);
    case 'entityMetadataEntry':
      return withProfileBools(values);
    default:
      return values;
  }
}

/** A type has another name, and is given once where the wire repeats it. */
function actorData(values) {
  const respelt = [];
  for (const one of values) {
    if (isField(one, 'MetadataDictionary', 'legacy_type')) continue;
    const isType = isField(one, 'MetadataDictionary', 'type');
    const name = isType && ACTOR_DATA_TYPES.find((_, number) => one.accepts(number));
    respelt.push(isType ? exactly('actor data type', name) : one);
  }
  return respelt;
}

/** The library's own writer turns the extra data back into bytes. An absent stack id is null. */
function itemWithUnreadData(type, values, { extra, network_id }, { write }) {
  const own = values.filter((one) => one.owner === type && one.field !== 'has_stack_id');
  if (own.length === 1 && network_id === 0) return own;
  const data = extra ? write('ItemExtraDataWithoutBlockingTick', extra) : [];
  return [...own, bytes(data)];
}

function respellBedrock(type, values, decoded, packet) {
  if (type === 'MetadataDictionary') return actorData(values);
  if (/^Item(New|V\d)?$/.test(type) && WITH_UNREAD_ITEMS.includes(packet.name)) {
    return itemWithUnreadData(type, values, decoded, packet);
  }
  return values;
}

/**
 * The `values` of one of the library's named types, as wiretape gives them. `packet` has the
 * `protocol`, the `version`, the library's `name` for the message, and its `write`.
 */
function respell(type, values, decoded, packet) {
  const ofEdition = packet.protocol === 'java' ? respellJava : respellBedrock;
  return ofEdition(type, values, decoded, packet);
}

module.exports = { messageName, respell };
