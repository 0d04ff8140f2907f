#include "core/value/difference.h"

#include <algorithm>
#include <functional>

#include "core/value/contrast.h"
#include "core/value/field_path.h"
#include "core/value/json.h"

namespace wiretape {
namespace {

std::optional<Value> Copy(const Value* value) {
  return value != nullptr ? std::optional(*value) : std::nullopt;
}

std::optional<Difference> Compare(const Value* expected, const Value* actual, Members members,
                                  Sameness same) {
  if (expected == nullptr || actual == nullptr) return Difference{"", Copy(expected), Copy(actual)};
  return FirstDifference(*expected, *actual, members, same);
}

// The difference as the parent sees it: `step` is put in front of its path.
Difference Within(std::string step, Difference difference) {
  if (!difference.path.empty() && difference.path.front() != '[') step += '.';
  difference.path.insert(0, step);
  return difference;
}

// If the lengths differ, an item that one list lacks is reported as such, and not as a change of
// the item that took its place.
std::optional<Difference> CompareItems(const Value& expected, const Value& actual, Members members,
                                       Sameness same) {
  const size_t shared = std::min(expected.size(), actual.size());
  size_t at = 0;
  std::optional<Difference> found;
  for (; at < shared; ++at) {
    found = FirstDifference(expected.items()[at], actual.items()[at], members, same);
    if (found) break;
  }
  if (expected.size() != actual.size()) {
    const std::span<const Value> ours = expected.items().subspan(at);
    const std::span<const Value> theirs = actual.items().subspan(at);
    const auto agree = [&](size_t our, size_t their) {
      // Comparing these two again would take exponential time in nested lists.
      const bool is_known_to_differ = our == 0 && their == 0;
      return !is_known_to_differ && !FirstDifference(ours[our], theirs[their], members, same);
    };
    const Mismatch first = Align(ours.size(), theirs.size(), /*anchor=*/1, /*most=*/1, agree).at(0);
    if (first.actual_count == 0) found = Difference{"", ours.front(), std::nullopt};
    if (first.expected_count == 0) found = Difference{"", std::nullopt, theirs.front()};
  }
  if (!found) return std::nullopt;
  return Within(ItemPath("", at), std::move(*found));
}

}  // namespace

std::string Difference::ToString() const {
  const std::string place = path.empty() ? "" : path + ": ";
  if (!expected || !actual) {
    return fmt::format("{}expected {}, got {}", place, expected ? Brief(*expected) : "nothing",
                       actual ? Brief(*actual) : "nothing");
  }
  // The start of a long value would seldom show the difference.
  constexpr size_t kLongestShownWhole = 40;
  const bool is_long =
      std::max(expected->text().size(), actual->text().size()) > kLongestShownWhole;
  const std::optional<Contrast> contrast =
      is_long ? ContrastOf(*expected, *actual, std::equal_to<>()) : std::nullopt;
  if (contrast) return place + contrast->FirstInWords();
  return fmt::format("{}expected {}, got {}", place, Brief(*expected), Brief(*actual));
}

std::optional<Difference> FirstDifference(const Value& expected, const Value& actual,
                                          Members members, Sameness same) {
  if (expected.is_object() && actual.is_object()) {
    for (size_t i = 0; i < expected.size(); ++i) {
      const std::string& key = expected.keys()[i];
      const bool in_step = i < actual.size() && actual.keys()[i] == key;
      const Value* theirs = in_step ? &actual.items()[i] : actual.Find(key);
      if (theirs == nullptr && members == Members::kShared) continue;
      if (auto found = Compare(&expected.items()[i], theirs, members, same))
        return Within(key, *found);
    }
    if (members != Members::kAll || actual.size() == expected.size()) return std::nullopt;
    for (const std::string& key : actual.keys()) {
      if (expected.Find(key) == nullptr) return Within(key, {"", std::nullopt, Copy(&actual[key])});
    }
    return std::nullopt;
  }
  if (expected.is_array() && actual.is_array())
    return CompareItems(expected, actual, members, same);
  const bool agree = same != nullptr ? same(expected, actual) : expected == actual;
  if (agree) return std::nullopt;
  return Difference{"", Copy(&expected), Copy(&actual)};
}

}  // namespace wiretape
