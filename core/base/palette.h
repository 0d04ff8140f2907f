// Colour for text that goes to a terminal.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace wiretape {

enum class Tone : uint8_t { kGood, kDoubt, kBad, kFaint };

// Colour only repeats what the words say, so the text is the same without it.
struct Palette {
  bool has_colour = false;

  std::string Paint(Tone tone, std::string_view text) const {
    // ECMA-48's bold green, yellow and red, and its faint intensity.
    constexpr auto kCodes = std::to_array<std::string_view>({"1;32", "1;33", "1;31", "2"});
    if (!has_colour) return std::string(text);
    std::string painted = "\x1b[";
    painted.append(kCodes[static_cast<size_t>(tone)]).append("m").append(text).append("\x1b[0m");
    return painted;
  }
};

}  // namespace wiretape
