// The vectors of corpora/, compiled in by tools/embed.py.
#pragma once

#include <span>
#include <string_view>

namespace wiretape {

struct EmbeddedFile {
  std::string_view path;
  std::string_view text;
};

std::span<const EmbeddedFile> EmbeddedVectors();

}  // namespace wiretape
