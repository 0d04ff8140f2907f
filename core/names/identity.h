// What people call an entity.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/value/value.h"

namespace wiretape {

// Any of its strings may be empty. They may come from the wire, and so are not yet safe to print.
struct Identity {
  // A longer kind or name is cut to this many bytes.
  static constexpr size_t kLongestName = 80;

  std::string kind;   // A word such as "zombie". A kind that has only a number is "prefab 3".
  std::string name;   // A player's, or the one on a mob's name tag.
  std::string owner;  // The name of the player that it belongs to.
  uint64_t owner_client = 0;  // That player's client id, or 0.

  // What the protocol knows of the kind, or null. Only that protocol knows the type.
  const void* traits = nullptr;

  bool has_named_kind() const { return !kind.empty() && !kind.contains(' '); }
};

// "zombie 11 (Daisy)", "entity 7 (prefab 3, Ann's)", or "entity 7" if `identity` is null. `id` is
// as Codec::EntityName gives it. The result is safe to print.
std::string TitleOf(const Identity* identity, std::string_view id);

// What the title has in brackets, less the numbers: "Daisy" or "Ann's". Empty if there is nothing.
std::string NamesOf(const Identity& identity);

// Adds to the object those of "kind", "name" and "owner" that are known.
void AddNames(const Identity* identity, Value& object);

}  // namespace wiretape
