// The class in which Nebula sends each message. Its released transport does not tell a hook that.
#pragma once

#include <optional>

#include "core/base/bytes.h"
#include "core/nebula/protocol.h"
#include "core/record/record.h"

namespace wiretape::nebula {

// Whether a message's bytes do not show its class, since the game chooses it or it is unconfirmed.
// `version` is the link's.
bool MayTravelInEitherClass(Id id, int version);

// Takes any bytes, of any version. It gives kReliable where they do not settle the class.
Delivery UsualDeliveryOf(ByteView message);

}  // namespace wiretape::nebula
