#include "cli/flags/quantity_flags.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/record/record.h"

namespace wiretape::cli {
namespace {

using Unit = std::pair<std::string_view, double>;

// Nothing unless it comes to at least 1, and fits 62 bits.
std::optional<int64_t> ParseQuantity(std::string_view text, std::span<const Unit> units) {
  const size_t digits = std::min(text.find_first_not_of("0123456789."), text.size());
  std::string suffix(Trim(text.substr(digits)));
  std::ranges::transform(suffix, suffix.begin(), [](unsigned char c) { return std::tolower(c); });
  const auto unit = std::ranges::find(units, suffix, &Unit::first);
  const std::optional<double> number = ParseNumber<double>(text.substr(0, digits));
  if (!number || unit == units.end()) return std::nullopt;
  const double amount = *number * unit->second;
  if (amount < 1 || amount > 0x1p62) return std::nullopt;
  return static_cast<int64_t>(amount);
}

}  // namespace

void DeclareSize(Flags& flags, std::string name, std::string help, uint64_t& bytes) {
  static constexpr auto kUnits = std::to_array<Unit>({{"", 1},
                                                      {"k", 0x1p10},
                                                      {"kb", 0x1p10},
                                                      {"kib", 0x1p10},
                                                      {"m", 0x1p20},
                                                      {"mb", 0x1p20},
                                                      {"mib", 0x1p20},
                                                      {"g", 0x1p30},
                                                      {"gb", 0x1p30},
                                                      {"gib", 0x1p30},
                                                      {"t", 0x1p40},
                                                      {"tb", 0x1p40},
                                                      {"tib", 0x1p40}});
  flags.Parsed(std::move(name), "SIZE", std::move(help), [&](const std::string& text) -> Status {
    const std::optional<int64_t> size = ParseQuantity(text, kUnits);
    if (!size) return Fail("{} is not a size such as 65536, 500M or 2G", Quoted(text));
    bytes = *size;
    return {};
  });
}

void DeclareDuration(Flags& flags, std::string name, std::string help, int64_t& duration_ns) {
  static constexpr auto kUnits =
      std::to_array<Unit>({{"", 1e9}, {"s", 1e9}, {"m", 60e9}, {"h", 3600e9}});
  flags.Parsed(std::move(name), "TIME", std::move(help), [&](const std::string& text) -> Status {
    const std::optional<int64_t> duration = ParseQuantity(text, kUnits);
    if (duration < kMillisecond)
      return Fail("{} is not a time such as 30, 0.5s, 10m or 2h", Quoted(text));
    duration_ns = *duration;
    return {};
  });
}

}  // namespace wiretape::cli
