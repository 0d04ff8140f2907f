#include "replayer/testee/compare.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/value/json.h"

namespace wiretape {
namespace {

bool IsEmpty(const Value& value) {
  return value.is_null() || (value.is_string() && value.text().empty()) ||
         (value.is_array() && value.size() == 0);
}

bool MeansTheSame(const Value& expected, const Value& actual) {
  if (expected == actual || (IsEmpty(expected) && IsEmpty(actual))) return true;
  if (const Value* near = expected.Find("near"))
    return actual.is_number() &&
           std::abs(actual.real() - near->real()) <= expected["within"].real();
  if (expected.kind() == Value::Kind::kReal && actual.is_number()) {
    // JavaScript prints -0 as 0.
    const bool is_single = static_cast<float>(expected.real()) == expected.real();
    return is_single ? static_cast<float>(actual.real()) == expected.real()
                     : actual.real() == expected.real();
  }
  if (expected.text().starts_with("NaN") && actual.text().starts_with("NaN"))
    return expected.text() == "NaN" || actual.text() == "NaN";
  if (expected.kind() == Value::Kind::kInteger)
    return actual.text() == std::to_string(expected.integer());
  if (actual.kind() == Value::Kind::kInteger)
    return expected.text() == std::to_string(actual.integer());
  const auto lower = [](char c) { return std::tolower(static_cast<unsigned char>(c)); };
  return expected.style() == Value::Style::kHex && actual.is_string() &&
         std::ranges::equal(expected.text(), actual.text(), {}, lower, lower);
}

std::string IdOf(const Value& item) {
  return item["id"].is_string() ? item["id"].text() : ToJson(item["id"]);
}

std::optional<Difference> CompareById(std::string_view name, const Value& expected,
                                      const Value& actual, std::span<const std::string_view> keys) {
  std::map<std::string, const Value*> theirs;
  const auto path = [&](const std::string& id) { return fmt::format("{}[id {}]", name, id); };
  for (const Value& item : actual[name].items()) {
    if (!theirs.emplace(IdOf(item), &item).second)
      return Difference{path(IdOf(item)), "one of it", "two"};
  }
  for (const Value& item : expected[name].items()) {
    const auto match = theirs.extract(IdOf(item));
    if (!match) return Difference{path(IdOf(item)), "that it is held", std::nullopt};
    Value wanted = Value::Object();
    for (const std::string_view key : keys) {
      if (const Value* value = item.Find(key))
        wanted.Add(key, key == "position" ? Near(*value, 1e-5) : *value);
    }
    std::optional<Difference> difference = CompareValues(wanted, *match.mapped());
    if (!difference && wanted["metadata"].size() < (*match.mapped())["metadata"].size() &&
        wanted.Find("metadata") != nullptr) {
      difference = {"metadata", wanted["metadata"], (*match.mapped())["metadata"]};
    }
    if (difference)
      return Difference{path(IdOf(item)) + "." + difference->path, difference->expected,
                        difference->actual};
  }
  if (!theirs.empty())
    return Difference{path(theirs.begin()->first), std::nullopt, *theirs.begin()->second};
  return std::nullopt;
}

}  // namespace

Value Near(const Value& numbers, double within) {
  if (numbers.is_number())
    return Value::Object(
        {{"near", numbers}, {"within", within * std::max(1.0, std::abs(numbers.real()) / 100)}});
  Value all = numbers;
  for (Value& number : all.items()) number = Near(number, within);
  return all;
}

std::optional<Difference> CompareValues(const Value& expected, const Value& actual) {
  return FirstDifference(expected, actual, Members::kExpected, MeansTheSame);
}

std::optional<Difference> CompareStates(const Value& expected, const Value& actual,
                                        std::span<const std::string_view> keys,
                                        bool with_sessions) {
  constexpr std::array<std::string_view, 2> kSessionKeys = {"generation", "orphan"};
  if (!actual["entities"].is_array()) return Difference{"entities", "a list", actual["entities"]};
  std::optional<Difference> difference = CompareById("entities", expected, actual, keys);
  return difference || !with_sessions ? difference
                                      : CompareById("sessions", expected, actual, kSessionKeys);
}

}  // namespace wiretape
