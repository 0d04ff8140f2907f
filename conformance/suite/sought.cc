#include "conformance/suite/sought.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>

#include "core/base/text.h"

namespace wiretape {
namespace {

// A conversion to other units may be done in 32-bit floats.
constexpr double kConversionError = 2e-7;

std::optional<double> RealIn(const Value& leaf) {
  return leaf.is_number() ? leaf.real() : ParseNumber<double>(leaf.text());
}

bool SpellsReal(const Value& leaf, double real) {
  const std::optional<double> given = RealIn(leaf);
  if (!given) return false;
  const bool is_single = static_cast<float>(real) == real;
  return (is_single ? static_cast<float>(*given) : *given) == real;
}

// As JavaScript's libraries hold 64 bits: [high, low], or {"low": ..., "high": ...}.
bool SpellsHalves(const Value& group, const std::string& decimal) {
  if (group.size() < 2) return false;
  const Value& first = group.items()[0];
  const Value& second = group.items()[1];
  if (first.kind() != Value::Kind::kInteger || second.kind() != Value::Kind::kInteger) return false;
  const auto spells = [&](const Value& high, const Value& low) {
    const uint64_t bits =
        static_cast<uint64_t>(high.integer()) << 32 | static_cast<uint32_t>(low.integer());
    // Halves do not show whether the whole has a sign.
    const bool needs_both = high.integer() != 0 && high.integer() != -1;
    return needs_both && (std::to_string(bits) == decimal ||
                          std::to_string(static_cast<int64_t>(bits)) == decimal);
  };
  return spells(first, second) || spells(second, first);
}

bool SpellsInteger(const Value& part, const Sought& sought) {
  const std::string& decimal = sought.value.text();
  if (part.kind() == Value::Kind::kInteger && std::to_string(part.integer()) == decimal)
    return true;
  if (part.text() == decimal || std::ranges::count(part.keys(), decimal) > 0) return true;
  if (SpellsHalves(part, decimal)) return true;

  // No double holds all the bits of a wider one.
  const std::optional<int64_t> integer = ParseNumber<int64_t>(decimal);
  const bool is_narrow = integer && *integer >= INT32_MIN && *integer <= UINT32_MAX;
  if (!is_narrow || !part.is_number()) return false;
  const auto whole = static_cast<double>(*integer);
  return part.real() == whole || std::ranges::any_of(sought.units, [&](double unit) {
           return std::abs(part.real() - (whole * unit)) <=
                  std::abs(whole * unit) * kConversionError;
         });
}

}  // namespace

bool Sought::IsIn(const Value& rendering) const {
  if (std::ranges::any_of(rendering.items(), [&](const Value& part) { return IsIn(part); }))
    return true;
  if (value.is_number()) return SpellsReal(rendering, value.real());
  if (value.style() == Value::Style::kNumber) return SpellsInteger(rendering, *this);
  const auto has_text = [&](const std::string& text) { return text.contains(value.text()); };
  return has_text(rendering.text()) || std::ranges::any_of(rendering.keys(), has_text);
}

}  // namespace wiretape
