// Patterns that pick out messages and fields, as in core/codec/meaning.h and for --ignore.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/result.h"

namespace wiretape::diff {

// One name of a path, such as "metadata" or "metadata[9]". A path starts with a message's name.
struct PathStep {
  std::string name;
  std::optional<std::string> key;  // The key or the index of one item of a list.
};

class PathPattern {
 public:
  // An error says what is wrong, and what a pattern looks like.
  static Result<PathPattern> Parse(std::string_view text);

  // Whether the path ends in this pattern. A step without a key matches each item of its list.
  bool Matches(std::span<const PathStep> path) const;

  // The keys that it names for the list at the end of this path.
  std::vector<std::string> KeysFor(std::span<const PathStep> path) const;

  const std::string& text() const { return text_; }

 private:
  std::string text_;
  std::vector<PathStep> steps_;
};

}  // namespace wiretape::diff
