// The data of the certificate page: the certificate's JSON, cut to size, with its tallies.

#include <array>
#include <map>
#include <tuple>

#include "conformance/suite/certificate.h"
#include "core/base/text.h"
#include "core/value/json.h"
#include "replayer/testee/scope.h"

namespace wiretape {
namespace {

constexpr size_t kMostListed = 1000;  // Of each category.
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
    ++by_family[Split(test.name, '/')[0]][result];
    ++by_versions[{test.codec->name(), WriterOf(test), test.context.version}][result];
    if (result == kPassed || result == kNotRun || lists[result].size() == kMostListed) continue;
    Value& entry = lists[result].Push(Entry(i));
    if (result != kFailed && result != kRecommendedFailed) continue;
    entry.Add("input", WithinLimit(run_.results[i].input));
    entry.Add("expected", WithinLimit(run_.results[i].expected));
    entry.Add("actual", WithinLimit(run_.results[i].actual));
    if (const std::optional<Difference>& difference = run_.results[i].difference) {
      const auto shown = [](const std::optional<Value>& value) {
        return value ? ToJson(WithinLimit(*value)) : "nothing";
      };
      entry.Add("difference",
                Value::Array({Printable(difference->path), shown(difference->expected),
                              shown(difference->actual)}));
    }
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
