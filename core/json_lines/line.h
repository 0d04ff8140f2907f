// The keys of one line of JSON Lines, and what it has for each.
#pragma once

#include <cstdint>
#include <string_view>

#include "core/base/result.h"
#include "core/base/text.h"
#include "core/value/json_members.h"
#include "core/value/spelling.h"

namespace wiretape {

// Every key that makes a difference to a line with "hex". docs/json-lines.md says what each means.
enum class LineKey : uint8_t {
  kHex,
  kTimeNs,
  kFrom,
  kTo,
  kProtocol,
  kVersion,
  kDelivery,
  kLink,
  kPhase,
  kFromAddress,
  kToAddress,
  kCapturedAt,
  kMessage,
  kEvent,
  kData,
  kDetail,
  kSliced,
  kRepeated,
  kRecording,
  kPart,
};

// The functions that take a key do not fail. For a member of the wrong sort they return a default,
// and status() names the first such key. Reuse it, to keep its memory.
class Line {
 public:
  Line();

  // Fails unless the text is JSON. The text must last for as long as the line is used.
  Status Read(std::string_view text);

  bool is_object() const { return members_.is_object(); }
  const JsonMembers::Member& operator[](LineKey key) const {
    return members_[static_cast<size_t>(key)];
  }
  bool Has(LineKey key) const { return !(*this)[key].is_null(); }

  // A string within kMaxNameBytes, or a whole number as text. Empty if the key is missing.
  std::string_view Text(LineKey key);

  template <typename T>
  T Integer(LineKey key, T fallback) {
    if (!Has(key)) return fallback;
    if (const std::optional<T> plain = ParseNumber<T>((*this)[key].text)) return *plain;
    return Checked(key, IntegerFromValue<T>(ValueOf(key)), fallback);
  }

  template <typename Enum>
  Enum Named(LineKey key, Enum fallback, Result<Enum> (*lookup)(std::string_view)) {
    return Has(key) ? Checked(key, lookup(Text(key)), fallback) : fallback;
  }

  // Blames the key, unless one is at fault already.
  void Reject(LineKey key, const Error& error);
  const Status& status() const { return status_; }

  // These two parse the line again, so they are for "fields" and for errors.
  Result<Value> Whole() const { return members_.Whole(); }
  Value ValueOf(LineKey key) const { return members_.ValueOf(static_cast<size_t>(key)); }

 private:
  template <typename T>
  T Checked(LineKey key, const Result<T>& result, T fallback) {
    if (!result) Reject(key, result.error());
    return result.value_or(fallback);
  }

  JsonMembers members_;
  Status status_;
};

}  // namespace wiretape
