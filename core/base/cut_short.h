// Keeping text within a length.
#pragma once

#include <string>
#include <string_view>

#include "core/base/text.h"

namespace wiretape {

// The text, or if it is longer its first `bytes` and "...". It never cuts within a character.
inline std::string CutShort(std::string_view text, size_t bytes) {
  if (text.size() <= bytes) return std::string(text);
  std::string_view rest = text;
  while (text.size() - rest.size() < bytes) TakeCharacter(rest);
  return std::string(text.substr(0, text.size() - rest.size())) + (rest.empty() ? "" : "...");
}

}  // namespace wiretape
