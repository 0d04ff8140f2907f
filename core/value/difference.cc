#include "core/value/difference.h"

#include <algorithm>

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

}  // namespace

std::string Difference::ToString() const {
  return fmt::format("{}{}expected {}, got {}", path, path.empty() ? "" : ": ",
                     expected ? Brief(*expected) : "nothing", actual ? Brief(*actual) : "nothing");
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
  if (expected.is_array() && actual.is_array()) {
    for (size_t i = 0; i < std::max(expected.size(), actual.size()); ++i) {
      const auto item = [i](const Value& array) {
        return i < array.size() ? &array.items()[i] : nullptr;
      };
      if (auto found = Compare(item(expected), item(actual), members, same)) {
        return Within(ItemPath("", i), *found);
      }
    }
    return std::nullopt;
  }
  const bool agree = same != nullptr ? same(expected, actual) : expected == actual;
  if (agree) return std::nullopt;
  return Difference{"", Copy(&expected), Copy(&actual)};
}

}  // namespace wiretape
