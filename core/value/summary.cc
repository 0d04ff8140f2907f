#include "core/value/summary.h"

#include <algorithm>
#include <vector>

#include "core/base/text.h"
#include "core/value/json.h"

namespace wiretape {
namespace {

constexpr size_t kMostItems = 6;
constexpr int kMostDepth = 4;

std::string MembersText(const Value& object, int depth);

std::string Describe(const Value& value, int depth) {
  switch (value.kind()) {
    case Value::Kind::kReal:
      return fmt::format("{:.6g}", value.real());
    case Value::Kind::kString:
      if (value.style() == Value::Style::kHex) {
        return fmt::format("<{}>", Count(value.text().size() / 2, "byte"));
      }
      return value.style() == Value::Style::kNumber ? value.text() : Quoted(value.text());
    case Value::Kind::kObject:
      return "{" + (depth < kMostDepth ? MembersText(value, depth + 1) : "...") + "}";
    case Value::Kind::kArray: {
      std::vector<std::string> items;
      for (const Value& item : value.items().first(std::min(value.size(), kMostItems))) {
        items.push_back(Describe(item, depth));
      }
      if (value.size() > kMostItems) items.push_back(fmt::format("+{}", value.size() - kMostItems));
      return "[" + Join(items) + "]";
    }
    default:
      return ToJson(value);
  }
}

std::string MembersText(const Value& object, int depth) {
  std::vector<std::string> members;
  for (size_t i = 0; i < object.size(); ++i) {
    const Value& value = object.items()[i];
    if (!value.IsBlank())
      members.push_back(Printable(object.keys()[i]) + "=" + Describe(value, depth));
  }
  return Join(members, " ");
}

}  // namespace

std::string Summarize(const Value& fields) { return MembersText(fields, 0); }
std::string SummarizeValue(const Value& value) { return Describe(value, 0); }

}  // namespace wiretape
