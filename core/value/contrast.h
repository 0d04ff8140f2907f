// Two long values side by side, cut down to the places where they differ.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/function_ref.h"
#include "core/value/value.h"

namespace wiretape {

// Where two sequences part, and how many units of each come before they agree again.
struct Mismatch {
  size_t expected_at = 0;
  size_t actual_at = 0;
  size_t expected_count = 0;
  size_t actual_count = 0;
};

// The first `most` mismatches of two sequences, whose units `agree` compares by index. After each
// it looks for the nearest place at which `anchor` units in a row agree, so that one missing unit
// does not make all that follow it differ.
std::vector<Mismatch> Align(size_t expected_size, size_t actual_size, size_t anchor, size_t most,
                            FunctionRef<bool(size_t expected, size_t actual)> agree);

// Its size is bounded, however long the values are. All its text is safe to print.
struct Contrast {
  // Each side's units, as text. A side that lacks them is empty.
  struct Stretch {
    enum class Sort { kSame, kDifferent, kLeftOut };

    Sort sort;
    size_t at;  // In the expected value.
    std::string expected;
    std::string actual;
  };

  std::string_view unit;       // "byte", "character" or "item".
  std::string_view separator;  // What belongs between two stretches.
  size_t expected_size = 0;
  size_t actual_size = 0;
  std::vector<Stretch> stretches;  // They cover both values, and at least one differs.

  // "at byte 4 of 90: expected ... 02 03 [04] 05 ..., got ... 02 03 [ff] 05 ..."
  std::string FirstInWords() const;
};

// Takes two strings or two lists, and gives nothing for other values or for those that agree.
// Strings of hex are compared as bytes, and the items of lists with `agree`.
std::optional<Contrast> ContrastOf(const Value& expected, const Value& actual,
                                   FunctionRef<bool(const Value&, const Value&)> agree);

}  // namespace wiretape
