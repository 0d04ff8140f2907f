// A text file that wiretape_embed has compiled into the program.
#pragma once

#include <string_view>

namespace wiretape {

// Both views last as long as the program.
struct EmbeddedFile {
  std::string_view path;
  std::string_view text;
};

}  // namespace wiretape
