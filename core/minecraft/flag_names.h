// Naming the bits of a word, for people.
#pragma once

#include <span>
#include <string>

#include "core/base/text.h"
#include "core/value/value.h"

namespace wiretape::minecraft {

// "sneaking|riding". A bit without a name is given by its number, counted from `first`.
inline std::string FlagNames(uint64_t word, std::span<const std::string_view> names,
                             size_t first = 0) {
  std::vector<std::string> set;
  for (size_t flag = first; word != 0; word >>= 1, ++flag) {
    if ((word & 1) != 0)
      set.push_back(flag < names.size() && !names[flag].empty() ? std::string(names[flag])
                                                                : fmt::format("bit{}", flag));
  }
  return set.empty() ? "none" : Join(set, "|");
}

// A label is ours, so unlike text from the wire it is shown whole and without quotes.
inline Value LabelValue(std::string label) { return {std::move(label), Value::Style::kNumber}; }

}  // namespace wiretape::minecraft
