#include "core/json_lines/line.h"

#include <array>

#include "core/record/record.h"

namespace wiretape {
namespace {

// In the order of LineKey.
constexpr auto kKeyNames = std::to_array<std::string_view>(
    {"hex",  "time_ns", "from",         "to",         "protocol",    "version", "delivery",
     "link", "phase",   "from_address", "to_address", "captured_at", "message", "event",
     "data", "detail",  "sliced",       "repeated",   "recording",   "part"});
static_assert(kKeyNames.size() == static_cast<size_t>(LineKey::kPart) + 1);

std::string_view NameOfKey(LineKey key) { return kKeyNames[static_cast<size_t>(key)]; }

}  // namespace

Line::Line() : members_(kKeyNames) {}

Status Line::Read(std::string_view text) {
  status_ = {};
  return members_.Parse(text);
}

std::string_view Line::Text(LineKey key) {
  const JsonMembers::Member& member = (*this)[key];
  if (!member.is_null() && !member.is_string() && member.kind != Value::Kind::kInteger) {
    Reject(key, Expected("a string", ValueOf(key)).error());
    return "";
  }
  if (member.text.size() > kMaxNameBytes)
    Reject(key, Fail("longer than the limit of {} bytes", kMaxNameBytes).error());
  return member.text;
}

void Line::Reject(LineKey key, const Error& error) {
  if (status_) status_ = Fail("\"{}\": {}", NameOfKey(key), error.message);
}

}  // namespace wiretape
