// The place of a field inside a message, such as "entries[3].epoch".
#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>

#include "core/value/value.h"

namespace wiretape {

// "parent.name", or whichever of the two is not empty.
inline std::string MemberPath(std::string_view parent, std::string_view name) {
  return std::string(parent).append(parent.empty() || name.empty() ? "" : ".").append(name);
}

// "parent[index]".
inline std::string ItemPath(std::string_view parent, size_t index) {
  return fmt::format("{}[{}]", parent, index);
}

// The value at that place, or null. The empty path gives the root.
const Value* FindAtPath(const Value& root, std::string_view path);
Value* FindAtPath(Value& root, std::string_view path);

// The path of the innermost list item that holds the place, or is it. Empty if there is none.
inline std::string_view EnclosingItem(std::string_view path) {
  const size_t bracket = path.rfind(']');
  return bracket != path.npos ? path.substr(0, bracket + 1) : "";
}

}  // namespace wiretape
