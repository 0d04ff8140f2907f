#include "replayer/testee/compare.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/value/json.h"

namespace wiretape {
namespace {

// A tolerance is absolute for numbers up to this size, and relative above it.
constexpr double kLargestAbsolute = 100;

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
  // A plain "NaN" matches any bits, but two spellings with bits must be equal.
  if (expected.text().starts_with("NaN") && actual.text().starts_with("NaN"))
    return expected.text() == "NaN" || actual.text() == "NaN";
  // Either side may give an integer as a decimal string.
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

std::optional<Difference> CompareItems(const Value& expected, const Value& actual,
                                       std::span<const ComparedKey> keys) {
  Value wanted = Value::Object();
  for (const ComparedKey& key : keys) {
    const Value* value = expected.Find(key.name);
    if (value == nullptr) continue;
    wanted.Add(key.name, key.tolerance > 0 ? Near(*value, key.tolerance) : *value);
  }
  if (std::optional<Difference> difference = CompareValues(wanted, actual)) return difference;

  for (const ComparedKey& key : keys) {
    const Value* value = wanted.Find(key.name);
    if (value == nullptr || key.allows_extra_members) continue;
    if (actual[key.name].size() > value->size()) {
      return Difference{std::string(key.name), *value, actual[key.name]};
    }
  }
  return std::nullopt;
}

}  // namespace

Value Near(const Value& numbers, double within) {
  if (numbers.is_number()) {
    const double scale = std::max(1.0, std::abs(numbers.real()) / kLargestAbsolute);
    return Value::Object({{"near", numbers}, {"within", within * scale}});
  }
  Value all = numbers;
  for (Value& number : all.items()) number = Near(number, within);
  return all;
}

std::optional<Difference> CompareValues(const Value& expected, const Value& actual) {
  return FirstDifference(expected, actual, Members::kExpected, MeansTheSame);
}

std::optional<Difference> CompareLists(const Value& expected, const Value& actual,
                                       const ComparedList& list) {
  const auto path_of = [&](const std::string& id) {
    return fmt::format("{}[id {}]", list.name, id);
  };
  std::map<std::string, const Value*> unmatched;
  for (const Value& item : actual[list.name].items()) {
    const bool is_new = unmatched.emplace(IdOf(item), &item).second;
    if (!is_new) return Difference{path_of(IdOf(item)), "one of it", "two"};
  }
  for (const Value& item : expected[list.name].items()) {
    const auto match = unmatched.extract(IdOf(item));
    if (!match) return Difference{path_of(IdOf(item)), "that it is held", std::nullopt};
    std::optional<Difference> difference = CompareItems(item, *match.mapped(), list.keys);
    if (!difference) continue;
    difference->path = path_of(IdOf(item)) + "." + difference->path;
    return difference;
  }
  if (unmatched.empty()) return std::nullopt;
  const auto& [id, extra] = *unmatched.begin();
  return Difference{path_of(id), std::nullopt, *extra};
}

std::optional<Difference> CompareStates(const Value& expected, const Value& actual,
                                        std::span<const ComparedKey> entity_keys) {
  if (!actual["entities"].is_array()) return Difference{"entities", "a list", actual["entities"]};
  return CompareLists(expected, actual, {"entities", entity_keys});
}

}  // namespace wiretape
