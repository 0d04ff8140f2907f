// The place of a field inside a message, such as "entries[3].epoch".
#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>

namespace wiretape {

// "parent.name", or whichever of the two is not empty.
inline std::string MemberPath(std::string_view parent, std::string_view name) {
  return std::string(parent).append(parent.empty() || name.empty() ? "" : ".").append(name);
}

// "parent[index]".
inline std::string ItemPath(std::string_view parent, size_t index) {
  return fmt::format("{}[{}]", parent, index);
}

}  // namespace wiretape
