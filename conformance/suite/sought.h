// Looking for a value in a rendering whose names and shape are the testee's own.
#pragma once

#include <span>
#include <string>

#include "core/value/value.h"

namespace wiretape {

struct Sought {
  std::string path;  // Of the field that has it, by our names.
  Value value;       // A real, a text, or an integer as Value::Wide makes it.
  // What an implementation may have multiplied an integer by, to get blocks or degrees.
  std::span<const double> units;

  // Whether any part of the rendering spells it. An integer may be a number, a decimal string, a
  // member's name, or two halves of 32 bits in either order. A text may be part of a longer one.
  bool IsIn(const Value& rendering) const;
};

}  // namespace wiretape
