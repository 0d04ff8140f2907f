// The tunnels in which overlay networks and traffic mirrors carry whole packets.
#pragma once

#include <optional>

#include "core/base/bytes.h"
#include "recorder/network/link_layer.h"
#include "recorder/network/packet.h"

namespace wiretape {

// What a GRE packet carries, past an ERSPAN header of type I, II or III if it has one. Returns
// nothing if a header is cut, or is of another version.
std::optional<Layer> GrePayload(ByteView packet);

// Where the next datagram starts, if offload has joined several of a tunnel's. Otherwise it is the
// size of the bytes.
size_t SizeOfFirstTunnelDatagram(ByteView bytes);

// What a datagram carries, if it is VXLAN, Geneve or TZSP. A port alone proves nothing, since a
// game may use any. So the content must be a well-formed packet: on the tunnel's usual port of any
// known kind, and elsewhere an IP packet of just the right length.
std::optional<Layer> UdpTunnelPayload(const Segment& datagram);

}  // namespace wiretape
