// Where Nebula's messages name a player.
#pragma once

#include "core/codec/message.h"
#include "core/codec/player_mention.h"

namespace wiretape::nebula {

// As Codec::ForEachPlayer. A player's ids are the client id of each session, and the identity.
void ForEachPlayerIn(const Message& unit, PlayerVisitor visit);

}  // namespace wiretape::nebula
