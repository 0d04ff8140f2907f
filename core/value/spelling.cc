#include "core/value/spelling.h"

#include <bit>
#include <cmath>
#include <utility>

#include "core/base/text.h"
#include "core/value/json.h"

namespace wiretape {
namespace {

template <typename T>
constexpr BitsOf<T> kPlainNan = sizeof(T) == 4 ? 0xffc00000 : BitsOf<T>(0xfff8000000000000);

template <typename T>
Value RealToValue(T real) {
  if (std::isfinite(real)) return static_cast<double>(real);
  if (std::isinf(real)) return {real > 0 ? "Infinity" : "-Infinity", Value::Style::kNumber};
  const auto bits = std::bit_cast<BitsOf<T>>(real);
  return {bits == kPlainNan<T> ? "NaN" : fmt::format("NaN:{:x}", bits), Value::Style::kNumber};
}

template <typename T>
Status RealFromValue(const Value& value, T& real) {
  const std::string_view text = Trim(value.text());
  if (text.starts_with("NaN")) {
    constexpr std::string_view kBitsPrefix = "NaN:";
    std::optional<BitsOf<T>> bits;
    if (text == "NaN") {
      bits = kPlainNan<T>;
    } else if (text.starts_with(kBitsPrefix)) {
      bits = ParseNumber<BitsOf<T>>(text.substr(kBitsPrefix.size()), 16);
    }
    real = std::bit_cast<T>(bits.value_or(0));
    if (!std::isnan(real)) return Expected("\"NaN\", or \"NaN:\" and a NaN's bits in hex", value);
    return {};
  }
  const std::optional<double> number = value.is_number() ? value.real() : ParseNumber<double>(text);
  if (!number) return Expected("a number", value);
  real = static_cast<T>(*number);
  if (std::isinf(real) && !std::isinf(*number))
    return Expected("a number that fits 32 bits", value);
  return {};
}

}  // namespace

std::unexpected<Error> Expected(std::string_view what, const Value& got) {
  return Fail("expected {}, got {}", what, Brief(got));
}

Value ToValue(float real) { return RealToValue(real); }
Value ToValue(double real) { return RealToValue(real); }

void Spell(float real, JsonWriter& json) {
  if (std::isfinite(real)) {
    json.Real(real);
  } else {
    json.Write(ToValue(real));
  }
}

Value ToValue(std::string_view text) {
  if (IsUtf8(text)) return text;
  return Value::Object({{"hex", Value::Hex(AsBytes(text))}});
}

void Spell(std::string_view text, JsonWriter& json) {
  if (IsUtf8(text)) {
    json.Text(text);
  } else {
    json.Write(ToValue(text));
  }
}

Result<uint64_t> IntegerFromValue(const Value& value, int64_t least, uint64_t most) {
  std::optional<int64_t> number;
  if (value.is_string()) {
    const std::string_view text = Trim(value.text());
    const std::optional<uint64_t> positive = text.starts_with("0x")
                                                 ? ParseNumber<uint64_t>(text.substr(2), 16)
                                                 : ParseNumber<uint64_t>(text);
    if (positive && *positive <= most) return *positive;
    number = ParseNumber<int64_t>(text);
  } else if (value.kind() == Value::Kind::kInteger) {
    number = value.integer();
  } else if (value.is_number() && std::abs(value.real()) <= 0x1p53 &&
             value.real() == std::trunc(value.real())) {
    // Beyond 2^53 the writer may have rounded it.
    number = static_cast<int64_t>(value.real());
  }
  if (number && *number >= least && std::cmp_less_equal(*number, most)) return *number;
  return Expected(fmt::format("a whole number from {} to {}", least, most), value);
}

Status FromValue(const Value& value, bool& flag, Arena& /*arena*/) {
  if (value.kind() == Value::Kind::kBoolean) {
    flag = value.flag();
  } else if (value.text() == "true" || value.text() == "false") {
    flag = value.text() == "true";
  } else {
    const Result<uint64_t> number = IntegerFromValue(value, 0, 1);
    if (!number) return Expected("true or false", value);
    flag = *number == 1;
  }
  return {};
}

Status FromValue(const Value& value, float& real, Arena& /*arena*/) {
  return RealFromValue(value, real);
}

Status FromValue(const Value& value, double& real, Arena& /*arena*/) {
  return RealFromValue(value, real);
}

Status FromValue(const Value& value, std::string_view& text, Arena& arena) {
  if (const Value* hex = value.Find("hex")) {
    ByteView bytes;
    Status loaded = FromValue(*hex, bytes, arena);
    text = AsText(bytes);
    return loaded;
  }
  if (value.kind() == Value::Kind::kInteger)
    return FromValue(Value::Wide(value.integer()), text, arena);
  if (!value.is_string()) return Expected("a string", value);
  text = AsText(arena.Copy(AsBytes(value.text())));
  return {};
}

Status FromValue(const Value& value, ByteView& bytes, Arena& arena) {
  if (!value.is_string()) return Expected("a string of hex digits", value);
  const Result<Buffer> parsed = FromHex(value.text());
  if (!parsed) return Forward(parsed);
  bytes = arena.Copy(*parsed);
  return {};
}

}  // namespace wiretape
