// Where the packets of the Java edition name a player.
#pragma once

#include "core/codec/codec.h"

namespace wiretape::java {

// As Codec::ForEachPlayer. A player's ids are their UUID and their name.
void ForEachPlayerIn(const Codec& codec, Context context, const Message& packet,
                     PlayerVisitor visit);

}  // namespace wiretape::java
