// A testee for npm's @serenityjs/protocol. Fields are matched by the library's names for them, not
// by position, so that a misnamed field fails.
'use strict';

const { serve } = require('./serve');
const library = require('@serenityjs/protocol');
const { version } = require('@serenityjs/protocol/package.json');

/** @param {library.Vector3f} v */
const vector = (v) => [v.x, v.y, v.z];

/**
 * The library gives signed degrees, and wiretape 256ths of a turn.
 * @param {number} degrees
 */
const angleSteps = (degrees) => (degrees / (360 / 256)) & 0xff;

/**
 * The fields of each mapped message. Each function takes a different class.
 * @type {Record<string, (packet: any) => object>}
 */
const FIELDS = {
  RemoveActor: (/** @type {library.RemoveEntityPacket} */ p) => ({ unique_id: p.uniqueEntityId }),
  TakeItemActor: (/** @type {library.TakeItemActorPacket} */ p) => ({
    item_runtime_id: p.itemRuntimeId,
    taker_runtime_id: p.targetRuntimeId,
  }),
  MoveActorAbsolute: (/** @type {library.MoveActorAbsolutePacket} */ p) => ({
    runtime_id: p.runtimeId,
    flags: p.flags,
    position: vector(p.position),
    pitch: angleSteps(p.rotation.pitch),
    yaw: angleSteps(p.rotation.yaw),
    head_yaw: angleSteps(p.rotation.headYaw),
  }),
  MovePlayer: (/** @type {library.MovePlayerPacket} */ p) => ({
    runtime_id: p.runtimeId,
    position: vector(p.position),
    pitch: p.pitch,
    yaw: p.yaw,
    head_yaw: p.headYaw,
    mode: p.mode,
    on_ground: p.onGround,
    vehicle_runtime_id: p.riddenRuntimeId,
    teleport: p.cause && { cause: p.cause.cause, source_type: p.cause.sourceEntityType },
    tick: p.inputTick,
  }),
  AddPainting: (/** @type {library.AddPaintingPacket} */ p) => ({
    unique_id: p.uniqueId,
    runtime_id: p.runtimeId,
    position: vector(p.position),
    direction: p.direction,
    motif: p.name,
  }),
  SetActorMotion: (/** @type {library.SetActorMotionPacket} */ p) => ({
    runtime_id: p.runtimeId,
    velocity: vector(p.motion),
    tick: p.inputTick,
  }),
  SetActorLink: (/** @type {library.SetActorLinkPacket} */ { link }) => ({
    link: {
      vehicle_id: link.riddenUniqueId,
      rider_id: link.riderUniqueId,
      type: link.type,
      immediate: link.immediate,
      rider_initiated: link.riderInitiated,
      angular_velocity: link.vehicleAngularVelocity,
    },
  }),
  ChangeDimension: (/** @type {library.ChangeDimensionPacket} */ p) => ({
    dimension: p.dimension,
    position: vector(p.position),
    respawn: p.respawn,
    // The library knows whether there is an id, but has no field for it.
    loading_screen_id: p.hasLoadingScreen ? undefined : null,
  }),
};

/** @type {Map<unknown, string>} */
const MESSAGES = new Map(
  Object.entries({
    StartGame: library.StartGamePacket,
    AddPlayer: library.AddPlayerPacket,
    AddActor: library.AddEntityPacket,
    RemoveActor: library.RemoveEntityPacket,
    AddItemActor: library.AddItemActorPacket,
    TakeItemActor: library.TakeItemActorPacket,
    MoveActorAbsolute: library.MoveActorAbsolutePacket,
    MovePlayer: library.MovePlayerPacket,
    AddPainting: library.AddPaintingPacket,
    UpdateAttributes: library.UpdateAttributesPacket,
    SetActorData: library.SetActorDataPacket,
    SetActorMotion: library.SetActorMotionPacket,
    SetActorLink: library.SetActorLinkPacket,
    ChangeDimension: library.ChangeDimensionPacket,
    MoveActorDelta: library.MoveActorDeltaPacket,
  }).map(([message, packetClass]) => [packetClass, message]),
);

/** How many bytes the library may ask for while it reads past the end of one input. */
const OVERRUN_LIMIT = 64 << 20;

/**
 * The library reads past the end by copying its input to a larger buffer of zeros, so a wild length
 * costs it gigabytes and minutes. This stops such a read. Smaller overruns take their course.
 * @param {library.DataPacket} packet
 */
function deserializeWithinLimit(packet) {
  const { validateOffset } = packet;
  let allocated = 0;
  packet.validateOffset = (size) => {
    if (packet.offset + size > packet.buffer.length) allocated += packet.offset + size;
    if (allocated > OVERRUN_LIMIT) {
      throw new Error('stopped by the adapter: the library read far past the end');
    }
    return validateOffset.call(packet, size);
  };
  packet.deserialize();
  packet.validateOffset = validateOffset;
  return packet;
}

/** @param {Buffer} bytes */
function parse(bytes) {
  // The library leaves dispatch to its caller. The bits above the id name sub-clients.
  const id = library.getPacketId(bytes) & 0x3ff;
  const PacketClass = library.Packets[/** @type {keyof typeof library.Packets} */ (id)];
  if (!PacketClass) throw new Error(`no packet has id ${id}`);
  return deserializeWithinLimit(new PacketClass(bytes));
}

const scope = { protocol: 'bedrock', versions: [library.PROTOCOL_VERSION] };

serve({
  name: `@serenityjs/protocol ${version}`,
  protocols: [
    { ...scope, operations: ['round_trip'], messages: [...MESSAGES.values()] },
    { ...scope, operations: ['decode'], messages: Object.keys(FIELDS) },
  ],
  roundTrip(_request, bytes) {
    return parse(bytes).serialize();
  },
  decode(_request, bytes) {
    const packet = parse(bytes);
    const message = MESSAGES.get(packet.constructor) ?? packet.constructor.name;
    return { message, fields: FIELDS[message]?.(packet) ?? {} };
  },
});
