// The first line of each file that a hook rotates its recording into.
#pragma once

#include <cstdint>
#include <optional>

#include "core/base/result.h"
#include "core/io/input.h"
#include "core/json_lines/line.h"

namespace wiretape {

// {"recording": 16 HEX DIGITS, "part": N}
struct PartLine {
  uint64_t recording = 0;
  uint32_t part = 0;  // From 0.

  // Whether the line is meant as one: it has both keys, and is neither a message nor an event.
  static bool Is(const Line& line);
  static Result<PartLine> Parse(Line& line);

  // Nothing unless the file starts with one. It takes any file, and consumes nothing.
  static std::optional<PartLine> AtStartOf(Input& input);
};

}  // namespace wiretape
