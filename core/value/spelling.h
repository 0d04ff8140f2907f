// How the value of a field is spelt in JSON, by its C++ type. ToValue is exact. FromValue also
// takes what people write: numbers as strings, and 64-bit integers as numbers.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include "core/base/arena.h"
#include "core/base/bytes.h"
#include "core/base/result.h"
#include "core/value/json_writer.h"
#include "core/value/value.h"

namespace wiretape {

// A number, or a decimal string if the type has 64 bits.
template <std::integral T>
Value ToValue(T integer) {
  return sizeof(T) == 8 ? Value::Wide(integer) : Value(integer);
}

// A finite value is a number. The others are strings: "Infinity", "-Infinity", "NaN" for the NaN
// that x86 makes, and "NaN:BITS" for any other.
Value ToValue(float real);
Value ToValue(double real);

// A string, or {"hex": ...} if it is not UTF-8.
Value ToValue(std::string_view text);
inline Value ToValue(const std::string& text) { return ToValue(std::string_view(text)); }
inline Value ToValue(ByteView bytes) { return Value::Hex(bytes); }

template <typename T>
Value ToValue(const std::optional<T>& maybe) {
  return maybe ? ToValue(*maybe) : Value();
}

template <typename T, size_t kSize>
Value ToValue(const std::array<T, kSize>& items) {
  Value array = Value::Array();
  for (const T& item : items) array.Push(ToValue(item));
  return array;
}

// Writes what ToValue gives. The types that fill most messages are written without making a Value.
template <typename T>
void Spell(const T& value, JsonWriter& json) {
  if constexpr (std::is_same_v<T, bool>) {
    json.Boolean(value);
  } else if constexpr (std::is_same_v<T, int64_t> || std::is_same_v<T, uint64_t>) {
    json.Wide(value);
  } else if constexpr (std::is_integral_v<T> && sizeof(T) < 8) {
    json.Integer(value);
  } else if constexpr (std::is_same_v<T, ByteView>) {
    json.Hex(value);
  } else {
    json.Write(ToValue(value));
  }
}

void Spell(float real, JsonWriter& json);
void Spell(std::string_view text, JsonWriter& json);

template <typename T, size_t kSize>
void Spell(const std::array<T, kSize>& items, JsonWriter& json) {
  json.StartArray();
  for (const T& item : items) Spell(item, json);
  json.EndArray();
}

// Takes a whole number, or a string of one in decimal or in hex after "0x". Fails unless it is from
// `least` to `most`. A negative one is returned as its two's complement.
Result<uint64_t> IntegerFromValue(const Value& value, int64_t least, uint64_t most);

// The same, for the range of T.
template <std::integral T>
Result<T> IntegerFromValue(const Value& value) {
  const Result<uint64_t> bits =
      IntegerFromValue(value, std::numeric_limits<T>::min(), std::numeric_limits<T>::max());
  if (!bits) return Forward(bits);
  return static_cast<T>(*bits);
}

// Each FromValue sets its second argument, or says what was expected. Text and bytes are copied
// into the arena, so they outlive the value.
template <std::integral T>
Status FromValue(const Value& value, T& integer, Arena& /*arena*/) {
  const Result<T> parsed = IntegerFromValue<T>(value);
  if (!parsed) return Forward(parsed);
  integer = *parsed;
  return {};
}

Status FromValue(const Value& value, bool& flag, Arena& arena);
Status FromValue(const Value& value, float& real, Arena& arena);
Status FromValue(const Value& value, double& real, Arena& arena);
Status FromValue(const Value& value, std::string_view& text, Arena& arena);
Status FromValue(const Value& value, ByteView& bytes, Arena& arena);

template <typename T>
Status FromValue(const Value& value, std::optional<T>& maybe, Arena& arena) {
  return FromValue(value, maybe.emplace(), arena);
}

// The error for a value of the wrong sort: "expected a list, got 5".
std::unexpected<Error> Expected(std::string_view what, const Value& got);

template <typename T, size_t kSize>
Status FromValue(const Value& value, std::array<T, kSize>& items, Arena& arena) {
  if (!value.is_array() || value.size() != kSize) {
    return Expected(fmt::format("a list of {} numbers", kSize), value);
  }
  for (size_t i = 0; i < kSize; ++i) {
    if (Status loaded = FromValue(value.items()[i], items[i], arena); !loaded) return loaded;
  }
  return {};
}

}  // namespace wiretape
