// Finds LiteNetLib's packets in a captured datagram that offload may have made of several.
#pragma once

#include "core/base/function_ref.h"
#include "recorder/flows/deframer.h"
#include "recorder/nebula/transport.h"

namespace wiretape::nebula {

// As ForEachPacket. A packet with a message states no length, so the piece is cut up only if it is
// not exactly one datagram, or if a fragment holds the next packet's header. Every part must
// then decode in the link's `version`, which is 0 if unknown.
bool ForEachPacketIn(const Piece& piece, int version, FunctionRef<void(const LitePacket&)> visit);

}  // namespace wiretape::nebula
