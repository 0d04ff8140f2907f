// Naming the bits of a word, for people.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/text.h"
#include "core/value/value.h"

namespace wiretape::minecraft {

// "sneaking|riding". A bit without a name is given by its number, counted from `first`.
inline std::string FlagNames(uint64_t word, std::span<const std::string_view> names,
                             size_t first = 0) {
  std::vector<std::string> set;
  for (size_t bit = 0; bit < 64; ++bit) {
    if ((word >> bit & 1) == 0) continue;
    const size_t flag = first + bit;
    const bool has_name = flag < names.size() && !names[flag].empty();
    set.push_back(has_name ? std::string(names[flag]) : fmt::format("bit{}", flag));
  }
  return set.empty() ? "none" : Join(set, "|");
}

// A label is ours, so unlike text from the wire it is shown whole and without quotes.
inline Value LabelValue(std::string label) { return {std::move(label), Value::Style::kNumber}; }

}  // namespace wiretape::minecraft
