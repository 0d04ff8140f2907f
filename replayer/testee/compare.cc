#include "replayer/testee/compare.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/value/field_path.h"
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

std::optional<Difference> CompareKey(const Value& expected, const Value& actual,
                                     const ComparedKey& key, double tolerance) {
  const Value* value = expected.Find(key.name);
  const Value* theirs = actual.Find(key.name);
  if (value == nullptr || (theirs != nullptr && *value == *theirs)) return std::nullopt;

  const Value wanted = Value::Object(
      {{key.name, key.tolerance > 0 ? Near(*value, key.tolerance, tolerance) : *value}});
  if (std::optional<Difference> difference = CompareValues(wanted, actual)) return difference;
  if (key.allows_extra_members || actual[key.name].size() <= value->size()) return std::nullopt;
  return Difference{std::string(key.name), *value, actual[key.name]};
}

std::vector<EntityDifference> ListDifferences(const Value& expected, const Value& actual,
                                              const ComparedList& list, double tolerance) {
  std::vector<EntityDifference> differences;
  const auto add = [&](const std::string& id, std::string_view key, Difference difference) {
    difference.path = MemberPath(fmt::format("{}[id {}]", list.name, id), difference.path);
    differences.push_back({id, key, std::move(difference)});
  };
  std::map<std::string, const Value*> unmatched;
  for (const Value& item : actual[list.name].items()) {
    const bool is_new = unmatched.emplace(IdOf(item), &item).second;
    if (!is_new) add(IdOf(item), "", {"", "one of it", "two"});
  }
  for (const Value& item : expected[list.name].items()) {
    const auto match = unmatched.extract(IdOf(item));
    if (!match) {
      add(IdOf(item), "", {"", "that it is held", std::nullopt});
      continue;
    }
    for (const ComparedKey& key : list.keys) {
      if (std::optional<Difference> found = CompareKey(item, *match.mapped(), key, tolerance))
        add(match.key(), key.name, std::move(*found));
    }
  }
  for (const auto& [id, extra] : unmatched) add(id, "", {"", std::nullopt, *extra});
  return differences;
}

std::optional<Difference> FirstOf(std::vector<EntityDifference> differences) {
  if (differences.empty()) return std::nullopt;
  return std::move(differences.front().difference);
}

}  // namespace

std::string IdOf(const Value& item) {
  return item["id"].is_string() ? item["id"].text() : ToJson(item["id"]);
}

Value Near(const Value& numbers, double within, double at_least) {
  if (numbers.is_number()) {
    const double scale = std::max(1.0, std::abs(numbers.real()) / kLargestAbsolute);
    return Value::Object({{"near", numbers}, {"within", std::max(within * scale, at_least)}});
  }
  Value all = numbers;
  for (Value& number : all.items()) number = Near(number, within, at_least);
  return all;
}

std::optional<Difference> CompareValues(const Value& expected, const Value& actual) {
  return FirstDifference(expected, actual, Members::kExpected, MeansTheSame);
}

std::optional<Difference> CompareLists(const Value& expected, const Value& actual,
                                       const ComparedList& list) {
  return FirstOf(ListDifferences(expected, actual, list, /*tolerance=*/0));
}

std::vector<EntityDifference> EntityDifferences(const Value& expected, const Value& actual,
                                                std::span<const ComparedKey> entity_keys,
                                                double tolerance) {
  if (!actual["entities"].is_array())
    return {{.difference = {"entities", "a list", actual["entities"]}}};
  return ListDifferences(expected, actual, {"entities", entity_keys}, tolerance);
}

std::optional<Difference> CompareStates(const Value& expected, const Value& actual,
                                        std::span<const ComparedKey> entity_keys) {
  return FirstOf(EntityDifferences(expected, actual, entity_keys, /*tolerance=*/0));
}

}  // namespace wiretape
