#include "cli/text/times.h"

#include <array>
#include <ctime>

#include "core/base/text.h"
#include "core/record/record.h"

namespace wiretape::cli {
namespace {

constexpr int64_t kEarliestWallClock = 100'000'000 * kSecond;  // 1973
constexpr const char* kDateFormat = "%Y-%m-%dT%H:%M:%S";

std::optional<int64_t> ParseWholeSeconds(const std::string& text) {
  if (!text.contains('T')) return ParseNumber<int64_t>(text);
  std::tm date{};
  const char* end = strptime(text.c_str(), kDateFormat, &date);
  return end != nullptr && *end == '\0' ? std::optional(timegm(&date)) : std::nullopt;
}

}  // namespace

std::string FormatTime(int64_t time_ns) {
  const int64_t microseconds = std::abs(time_ns % kSecond) / 1000;
  const std::time_t seconds = time_ns / kSecond;
  if (time_ns < kEarliestWallClock)
    return fmt::format("{}{}.{:06}", time_ns < 0 ? "-" : "", std::abs(seconds), microseconds);
  std::tm date{};
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), kDateFormat, gmtime_r(&seconds, &date));
  return fmt::format("{}.{:06}Z", text.data(), microseconds);
}

Result<int64_t> ParseTime(std::string_view text) {
  const std::vector<std::string_view> parts =
      Split(text.ends_with('Z') ? text.substr(0, text.size() - 1) : text, '.');
  const std::optional<int64_t> seconds = ParseWholeSeconds(std::string(parts[0]));
  std::string decimals(parts.size() > 1 ? parts[1] : "");
  decimals.resize(9, '0');
  const std::optional<uint32_t> nanoseconds = ParseNumber<uint32_t>(decimals);
  if (parts.size() > 2 || !seconds || !nanoseconds || *seconds >= INT64_MAX / kSecond ||
      *seconds <= INT64_MIN / kSecond) {
    return Fail("{} is neither seconds (12.5) nor a time in UTC (2026-03-01T12:00:00Z)",
                Quoted(text));
  }
  return *seconds * kSecond + (text.starts_with('-') ? -1 : 1) * int64_t{*nanoseconds};
}

}  // namespace wiretape::cli
