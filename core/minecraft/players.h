// How the editions of Minecraft name a player.
#pragma once

#include <string>

#include "core/codec/player_mention.h"
#include "core/value/value.h"

namespace wiretape::minecraft {

// Takes two fields of a packet, of which either may be missing. No two players on a server share a
// name, so that is an id too.
inline PlayerMention PlayerWith(const Value& uuid, const Value& name) {
  const bool is_nil = uuid.text().find_first_not_of("0-") == std::string::npos;
  return {.ids = {is_nil ? "" : uuid.text(), name.text()}};
}

}  // namespace wiretape::minecraft
