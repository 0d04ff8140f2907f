// Value to and from JSON text.
#pragma once

#include <iosfwd>
#include <string>
#include <string_view>

#include "core/base/result.h"
#include "core/value/value.h"

namespace wiretape {

// What ParseJson accepts. The depth is above what the deepest legal NBT needs.
constexpr size_t kMaxJsonDepth = 2048;
constexpr size_t kMaxJsonValues = 1'000'000;
constexpr size_t kMaxJsonMembers = 4096;        // In one object.
constexpr size_t kMaxJsonHexBytes = 16 * kMiB;  // No string may be longer than the hex of these.

// Parses one whole JSON value. An integer too large for int64_t becomes a decimal string. A
// repeated key is an error, and so is going over a limit. An error in the syntax names its column.
Result<Value> ParseJson(std::string_view text);

// One line, with every control character escaped. A byte that is not UTF-8 becomes U+FFFD.
std::string ToJson(const Value& value);

// ToJson, cut short if long: for citing a value in a message.
std::string Brief(const Value& value);

void PrintTo(const Value& value, std::ostream* out);  // For GoogleTest.

}  // namespace wiretape
