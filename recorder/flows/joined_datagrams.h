// Undoes segmentation and receive offload (GSO and GRO), which make one large datagram of a run of
// equal ones. Only the last of the run may be shorter. A capture does not say where they were
// joined, so the protocol must.
#pragma once

#include "core/base/bytes.h"
#include "core/base/function_ref.h"

namespace wiretape {

// No game sends a larger datagram than fits into an Ethernet frame.
constexpr size_t kLargestJoinedDatagram = 1472;

// Whether the bytes are exactly one datagram of the protocol.
using IsOneDatagram = FunctionRef<bool(ByteView)>;

// Whether cutting the bytes every `size` leaves only whole datagrams.
bool IsRunOfDatagrams(ByteView bytes, size_t size, IsOneDatagram is_one);

// The least size at which that holds, or else that of all the bytes.
size_t SizeOfJoinedDatagrams(ByteView bytes, IsOneDatagram is_one);

// Visits the bytes in pieces of that size, which must not be 0.
void ForEachDatagramOfSize(ByteView bytes, size_t size, FunctionRef<void(ByteView)> visit);

}  // namespace wiretape
