// Parses JSON into a stream of events, for the two readers that make something of them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "core/base/result.h"
#include "core/base/text.h"
#include "core/value/json.h"
#include "core/value/json_library.h"

namespace wiretape {

// Fails if the text is not UTF-8, has a control character that JSON never allows, or is over a
// limit on its sizes.
Status CheckJsonText(std::string_view text);

std::unexpected<Error> TooManyKeys();
std::unexpected<Error> InvalidJson(size_t offset, std::string_view cause);
std::unexpected<Error> InvalidJson(std::string_view text, const json_library::ParseResult& result);

// Gives a Listener these calls, of which each returns a Status that may end the parsing:
//
//   Scalar(kind, text)   a string's content, or how any other scalar is spelt
//   Key(text)
//   Open(kind)           of an array or an object
//   Close()
template <typename Listener>
class JsonEvents {
 public:
  explicit JsonEvents(Listener& listener) : listener_(listener) {}

  // The views that the listener gets point into `scratch`.
  Status Parse(std::string_view text, std::string& scratch) {
    constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
    if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
    if (Status checked = CheckJsonText(text); !checked) return checked;
    has_escapes_ = text.contains('\\');

    // The library undoes escapes in place, and reads in blocks that may pass the end of the text.
    constexpr size_t kBlockBytes = 16;
    scratch.assign(text);
    scratch.append(kBlockBytes, '\0');
    start_ = scratch.data();
    json_library::InsituStringStream stream(scratch.data());

    // The library's own conversion does not always give the nearest double.
    constexpr unsigned kFlags =
        json_library::kParseInsituFlag | json_library::kParseNumbersAsStringsFlag;
    const json_library::ParseResult result = json_library::Reader().Parse<kFlags>(stream, *this);
    if (!status_) return status_;
    if (result.IsError()) return InvalidJson(text, result);
    return {};
  }

  // The library calls the rest.
  bool Null() { return GoesOn(listener_.Scalar(Value::Kind::kNull, "")); }
  bool Bool(bool flag) {
    return GoesOn(listener_.Scalar(Value::Kind::kBoolean, flag ? "true" : "false"));
  }
  bool RawNumber(const char* start, unsigned size, bool /*copy*/) {
    const std::string_view spelling(start, size);
    const auto is_of_integer = [](char c) { return c == '-' || (c >= '0' && c <= '9'); };
    const bool is_integer = std::ranges::all_of(spelling, is_of_integer);
    return GoesOn(
        listener_.Scalar(is_integer ? Value::Kind::kInteger : Value::Kind::kReal, spelling));
  }
  bool String(const char* start, unsigned size, bool /*copy*/) {
    return IsWhole({start, size}) && GoesOn(listener_.Scalar(Value::Kind::kString, {start, size}));
  }
  bool Key(const char* start, unsigned size, bool /*copy*/) {
    return IsWhole({start, size}) && GoesOn(listener_.Key({start, size}));
  }
  bool StartObject() { return Open(Value::Kind::kObject); }
  bool StartArray() { return Open(Value::Kind::kArray); }
  bool EndObject(unsigned /*size*/) { return Close(); }
  bool EndArray(unsigned /*size*/) { return Close(); }

  // It needs these to exist, though it gives every number to RawNumber.
  static bool Int(int /*number*/) { return false; }
  static bool Uint(unsigned /*number*/) { return false; }
  static bool Int64(int64_t /*number*/) { return false; }
  static bool Uint64(uint64_t /*number*/) { return false; }
  static bool Double(double /*number*/) { return false; }

 private:
  bool GoesOn(Status status) {
    if (status) [[likely]] {
      return true;
    }
    status_ = std::move(status);
    return false;
  }

  // The library lets the second half of a surrogate pair stand alone.
  bool IsWhole(std::string_view text) {
    if (!has_escapes_ || IsUtf8(text)) return true;
    return GoesOn(InvalidJson(text.data() - start_, "a string has half of a surrogate pair"));
  }

  bool Open(Value::Kind kind) {
    ++depth_;
    if (depth_ > kMaxJsonDepth)
      return GoesOn(Fail("over the limit of {} levels of nesting", kMaxJsonDepth));
    return GoesOn(listener_.Open(kind));
  }

  bool Close() {
    --depth_;
    return GoesOn(listener_.Close());
  }

  Listener& listener_;
  const char* start_ = nullptr;
  bool has_escapes_ = false;
  size_t depth_ = 0;
  Status status_;
};

}  // namespace wiretape
