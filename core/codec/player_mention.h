// What a message says about who a player is.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/function_ref.h"
#include "core/wire/describe.h"

namespace wiretape {

// All that one mention holds is about the same player. Empty strings say nothing.
struct PlayerMention {
  // As `id_on_link`, it stands for the player at the client's end of the link.
  static constexpr std::string_view kClient = "client";

  // Each belongs to one player alone, such as a client id or a UUID. Spelt as people type it.
  std::vector<std::string> ids;
  std::string name;                // A name that several players may share.
  std::string id_on_link;          // An id that has a meaning only on the message's link.
  std::optional<EntityId> entity;  // One that the player is or owns, as the states know it.
};

using PlayerVisitor = FunctionRef<void(const PlayerMention&)>;

}  // namespace wiretape
