// The data of the certificate page: the certificate's JSON, cut to size, with its tallies.

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <tuple>
#include <utility>

#include "conformance/suite/certificate.h"
#include "core/base/text.h"
#include "core/value/contrast.h"
#include "core/value/field_path.h"
#include "core/value/json.h"
#include "replayer/testee/compare.h"
#include "replayer/testee/scope.h"

namespace wiretape {
namespace {

constexpr size_t kMostListed = 1000;  // Of each category.
// So many are listed for each cell of the page's tables too, so that every cell leads somewhere.
constexpr size_t kLeastListedOfACell = 2;
constexpr size_t kLongestValue = 4 * kKiB;

// A case of "compat/" may be named "FAMILY/PROTOCOL/READER/MESSAGE/from-WRITER/...".
int WriterOf(const Case& test) {
  constexpr std::string_view kPrefix = "from-";
  const std::vector<std::string_view> parts = Split(test.name, '/');
  if (parts[0] != "compat" || parts.size() < 5 || !parts[4].starts_with(kPrefix))
    return test.context.version;
  return ParseNumber<int>(parts[4].substr(kPrefix.size())).value_or(test.context.version);
}

Value WithinLimit(const Value& value) {
  const size_t size = ToJson(value).size();
  return size <= kLongestValue ? value : fmt::format("{} bytes of JSON; rerun the case", size);
}

// The innermost long value that holds the difference, with its path: a string, or else a list.
std::optional<std::pair<std::string, Contrast>> ContrastIn(const CaseResult& result) {
  const auto agree = [](const Value& expected, const Value& actual) {
    return !CompareValues(expected, actual);
  };
  const auto at_path =
      [&](std::string_view path) -> std::optional<std::pair<std::string, Contrast>> {
    const Value* expected = FindAtPath(result.expected, path);
    const Value* actual = FindAtPath(result.actual, path);
    if (expected == nullptr || actual == nullptr) return std::nullopt;
    std::optional<Contrast> contrast = ContrastOf(*expected, *actual, agree);
    if (!contrast) return std::nullopt;
    return std::pair(std::string(path), std::move(*contrast));
  };
  if (!result.difference) return at_path("hex");
  const auto& [path, expected, actual] = *result.difference;
  if (expected && actual) {
    if (std::optional<Contrast> contrast = ContrastOf(*expected, *actual, agree))
      return std::pair(path, std::move(*contrast));
  }
  if (!path.ends_with(']')) return std::nullopt;
  return at_path(std::string_view(path).substr(0, path.rfind('[')));
}

Value ContrastJson(const std::string& path, const Contrast& contrast) {
  constexpr auto kSorts = std::to_array<std::string_view>({"same", "different", "left-out"});
  Value stretches = Value::Array();
  for (const auto& [sort, at, expected, actual] : contrast.stretches)
    stretches.Push(Value::Array({kSorts[static_cast<size_t>(sort)], at, expected, actual}));
  return Value::Object({{"path", Printable(path)},
                        {"unit", contrast.unit},
                        {"separator", contrast.separator},
                        {"sizes", Value::Array({contrast.expected_size, contrast.actual_size})},
                        {"stretches", stretches}});
}

void AddEvidence(const CaseResult& result, Value& entry) {
  entry.Add("input", WithinLimit(result.input));
  entry.Add("expected", WithinLimit(result.expected));
  entry.Add("actual", WithinLimit(result.actual));
  if (const auto found = ContrastIn(result)) {
    entry.Add("contrast", ContrastJson(found->first, found->second));
  } else if (const std::optional<Difference>& difference = result.difference) {
    const auto shown = [](const std::optional<Value>& value) {
      return value ? ToJson(WithinLimit(*value)) : "nothing";
    };
    entry.Add("difference", Value::Array({Printable(difference->path), shown(difference->expected),
                                          shown(difference->actual)}));
  }
}

}  // namespace

Value Certificate::PageJson() const {
  Value page = Summary();
  page.Set("scope", Value::ArrayOf(scope_in_words_));
  page.Add("partial", terms_.is_partial);

  std::map<std::string_view, Counts> by_family;
  std::map<std::tuple<std::string_view, int, int>, Counts> by_versions;
  std::array<Value, kCategoryCount> lists;
  lists.fill(Value::Array());
  for (size_t i = 0; i < cases_.size(); ++i) {
    const Case& test = cases_[i];
    const Category result = categories_[i];
    const std::string_view family = Split(test.name, '/')[0];
    size_t& in_family = by_family[family][result];
    size_t& in_versions =
        by_versions[{test.codec->name(), WriterOf(test), test.context.version}][result];
    ++in_family;
    ++in_versions;
    const bool is_listed = lists[result].size() < kMostListed ||
                           std::min(in_family, in_versions) <= kLeastListedOfACell;
    if (result == kPassed || result == kNotRun || !is_listed) continue;
    Value& entry = lists[result].Push(Entry(i));
    entry.Add("family", family);
    entry.Add("protocol", test.codec->name());
    entry.Add("writer", WriterOf(test));
    entry.Add("reader", test.context.version);
    if (result == kFailed || result == kRecommendedFailed) AddEvidence(run_.results[i], entry);
  }
  for (const Category result : {kFailed, kRecommendedFailed, kWaived, kSkipped})
    page.Add(kCategoryNames[result], std::move(lists[result]));

  Value& families = page.Add("families", Value::Object());
  for (const auto& [family, counts] : by_family) families.Add(family, CountsJson(counts));
  Value& matrix = page.Add("matrix", Value::Array());
  for (const auto& [versions, counts] : by_versions) {
    const auto& [protocol, writer, reader] = versions;
    matrix.Push(Value::Object({{"protocol", protocol},
                               {"writer", writer},
                               {"reader", reader},
                               {"counts", CountsJson(counts)}}));
  }
  return page;
}

}  // namespace wiretape
