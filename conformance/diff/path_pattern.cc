#include "conformance/diff/path_pattern.h"

#include <algorithm>

#include "core/base/text.h"

namespace wiretape::diff {
namespace {

bool MatchesName(const PathStep& pattern, const PathStep& step) {
  return pattern.name == "*" || pattern.name == step.name;
}

bool MatchesStep(const PathStep& pattern, const PathStep& step) {
  return MatchesName(pattern, step) && (!pattern.key || pattern.key == step.key);
}

bool EndsIn(std::span<const PathStep> path, std::span<const PathStep> pattern) {
  return path.size() >= pattern.size() &&
         std::ranges::equal(pattern, path.last(pattern.size()), MatchesStep);
}

// Removes one step from the front of the text. A key may hold dots, as an attribute's name does.
std::optional<PathStep> TakeStep(std::string_view& text) {
  PathStep step{std::string(text.substr(0, text.find_first_of(".[], ")))};
  text.remove_prefix(step.name.size());
  if (step.name.empty()) return std::nullopt;
  if (!text.starts_with('[')) return step;

  const size_t close = text.find(']');
  if (close == text.npos) return std::nullopt;
  // Empty brackets stand for every item, as they do in a report.
  if (close > 1) step.key = text.substr(1, close - 1);
  text.remove_prefix(close + 1);
  return step;
}

}  // namespace

Result<PathPattern> PathPattern::Parse(std::string_view text) {
  PathPattern pattern;
  pattern.text_ = text;
  std::string_view rest = text;
  while (std::optional<PathStep> step = TakeStep(rest)) {
    pattern.steps_.push_back(std::move(*step));
    if (rest.empty()) return pattern;
    if (!rest.starts_with('.')) break;
    rest.remove_prefix(1);
  }
  return Fail("{} is not the name of a message or a field, such as spawn.yaw or metadata[9]",
              Quoted(text));
}

bool PathPattern::Matches(std::span<const PathStep> path) const { return EndsIn(path, steps_); }

std::vector<std::string> PathPattern::KeysFor(std::span<const PathStep> path) const {
  std::vector<std::string> keys;
  for (size_t i = 0; i < steps_.size(); ++i) {
    const PathStep& step = steps_[i];
    if (step.key && MatchesName(step, path.back()) &&
        EndsIn(path.first(path.size() - 1), std::span(steps_).first(i))) {
      keys.push_back(*step.key);
    }
  }
  return keys;
}

}  // namespace wiretape::diff
