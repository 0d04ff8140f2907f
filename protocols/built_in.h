// The protocols that come with wiretape.
#pragma once

#include "core/protocol/protocol_list.h"

namespace wiretape {

// Nebula, Bedrock, Java and Beta. Copy the list to add another.
const ProtocolList& BuiltInProtocols();

}  // namespace wiretape
