// A testee for npm's @serenityjs/protocol with no field mapping: it replies with the library's own
// objects, and wiretape looks for the values in them.
'use strict';

const { serve } = require('./serve');
const { getPacketId, Packets, PROTOCOL_VERSION } = require('@serenityjs/protocol');

const messages = ['AddPainting', 'MovePlayer', 'RemoveActor', 'SetActorLink', 'SetActorMotion'];

serve({
  name: '@serenityjs/protocol, described',
  protocols: [
    { protocol: 'bedrock', versions: [PROTOCOL_VERSION], operations: ['describe'], messages },
  ],
  describe(_request, bytes) {
    const PacketClass = Packets[/** @type {keyof typeof Packets} */ (getPacketId(bytes))];
    return { ...new PacketClass(bytes).deserialize() };
  },
});
