// wiretape's names for Java 47's types of entity metadata. minecraft-protocol gives the number.
'use strict';

const METADATA_TYPES_47 = [
  'byte',
  'short',
  'int',
  'float',
  'string',
  'item_stack',
  'block_pos',
  'rotations',
];

module.exports = { METADATA_TYPES_47 };
