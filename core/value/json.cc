#include "core/value/json.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cstdint>
#include <ostream>
#include <utility>
#include <vector>

#include "core/base/text.h"

namespace wiretape {
namespace {

// Builds a Value from the parser's events, so that key order is kept and limits apply on the way.
class ValueBuilder : public nlohmann::json_sax<nlohmann::json> {
 public:
  bool null() override { return Add({}); }
  bool boolean(bool flag) override { return Add(flag); }
  bool number_integer(int64_t integer) override { return Add(integer); }
  bool number_unsigned(uint64_t integer) override {
    return Add(std::in_range<int64_t>(integer) ? Value(integer) : Value::Wide(integer));
  }
  bool number_float(double real, const std::string& /*spelling*/) override { return Add(real); }
  bool string(std::string& text) override { return Add(std::move(text)); }
  bool binary(binary_t& /*bytes*/) override { return false; }
  bool start_object(size_t /*size*/) override { return Open(Value::Object()); }
  bool start_array(size_t /*size*/) override { return Open(Value::Array()); }
  bool end_object() override { return Close(); }
  bool end_array() override { return Close(); }

  bool key(std::string& key) override {
    if (open_.back().size() >= kMaxJsonMembers) return Limit(kMaxJsonMembers, "keys in an object");
    if (open_.back().Find(key) != nullptr)
      return Stop(fmt::format("key {} is repeated", Quoted(key)));
    open_.back().Add(key, {});
    return true;
  }

  bool parse_error(size_t position, const std::string& /*token*/,
                   const nlohmann::detail::exception& exception) override {
    // The library wraps the cause in an error code and a copy of the input.
    constexpr size_t kLongestCause = 200;
    std::string_view cause = exception.what();
    if (const size_t dash = cause.find(" - "); dash != cause.npos) cause.remove_prefix(dash + 3);
    cause = cause.substr(0, std::min(cause.find("; last read"), kLongestCause));
    return Stop(fmt::format("not valid JSON at column {}: {}", position, Printable(cause)));
  }

  Result<Value> result;

 private:
  bool Add(Value value) {
    if (open_.empty()) {
      result = std::move(value);
    } else if (open_.back().is_object()) {
      open_.back().items().back() = std::move(value);
    } else {
      open_.back().Push(std::move(value));
    }
    return true;
  }

  bool Open(Value container) {
    if (open_.size() >= kMaxJsonDepth) return Limit(kMaxJsonDepth, "levels of nesting");
    open_.push_back(std::move(container));
    return true;
  }

  bool Close() {
    Value container = std::move(open_.back());
    open_.pop_back();
    return Add(std::move(container));
  }

  bool Limit(size_t limit, std::string_view what) {
    return Stop(fmt::format("over the limit of {} {}", limit, what));
  }

  bool Stop(std::string cause) {
    result = std::unexpected(Error{std::move(cause)});
    return false;
  }

  std::vector<Value> open_;
};

// Refuses text that is over a limit before it is parsed, since parsing takes many times as long as
// this scan, and a hundred bytes for each value.
Status CheckSizes(std::string_view text) {
  size_t values = 0;
  size_t characters = 0;
  bool in_string = false;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"') {
      in_string = !in_string;
      characters = 0;
    } else if (!in_string) {
      if (c == ',' || c == '[' || c == '{') ++values;
    } else if (c != ' ' && c != ':') {  // These may stand between the bytes of hex.
      if (c == '\\') ++at;              // The escaped character may be a quote.
      ++characters;
      if (characters > 2 * kMaxJsonHexBytes)
        return Fail("a string is over the limit of {} MiB in hex", kMaxJsonHexBytes / kMiB);
    }
  }
  if (values > kMaxJsonValues) return Fail("over the limit of {} values", kMaxJsonValues);
  return {};
}

void WriteString(std::string_view text, std::string& out) {
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  out += '"';
  while (!text.empty()) {
    const size_t plain = std::ranges::find_if_not(text, is_plain) - text.begin();
    out += text.substr(0, plain);
    text.remove_prefix(plain);
    if (text.empty()) break;

    const char32_t character = TakeCharacter(text).value_or(U'\ufffd');
    if (IsControl(character)) {
      out += fmt::format("\\u{:04x}", static_cast<uint32_t>(character));
    } else {
      if (character == '"' || character == '\\') out += '\\';
      AppendUtf8(out, character);
    }
  }
  out += '"';
}

void Write(const Value& value, std::string& out) {
  switch (value.kind()) {
    case Value::Kind::kNull:
      out += "null";
      return;
    case Value::Kind::kBoolean:
      out += value.flag() ? "true" : "false";
      return;
    case Value::Kind::kInteger:
      out += fmt::format_int(value.integer()).c_str();
      return;
    case Value::Kind::kReal: {
      // Without the point, a reader would take -0 for the integer 0.
      const std::string real = fmt::format("{}", value.real());
      out += real.find_first_of(".e") == real.npos ? real + ".0" : real;
      return;
    }
    case Value::Kind::kString:
      WriteString(value.text(), out);
      return;
    case Value::Kind::kArray:
    case Value::Kind::kObject:
      out += value.is_object() ? '{' : '[';
      for (size_t i = 0; i < value.size(); ++i) {
        if (i > 0) out += ',';
        if (value.is_object()) {
          WriteString(value.keys()[i], out);
          out += ':';
        }
        Write(value.items()[i], out);
      }
      out += value.is_object() ? '}' : ']';
  }
}

}  // namespace

Result<Value> ParseJson(std::string_view text) {
  // The library would take it for the end of the text, and drop what follows.
  if (const size_t nul = text.find('\0'); nul != text.npos) {
    return Fail("not valid JSON at column {}: a zero byte", nul + 1);
  }
  // Each value takes a character, so a shorter text is within the limits.
  if (text.size() > kMaxJsonValues) {
    if (Status fits = CheckSizes(text); !fits) return Forward(fits);
  }
  ValueBuilder builder;
  nlohmann::json::sax_parse(text, &builder);
  return std::move(builder.result);
}

std::string ToJson(const Value& value) {
  std::string json;
  Write(value, json);
  return json;
}

std::string Brief(const Value& value) {
  constexpr int kMostCharacters = 100;
  std::string json = ToJson(value);
  std::string_view rest = json;
  for (int i = 0; i < kMostCharacters && !rest.empty(); ++i) TakeCharacter(rest);
  return rest.empty() ? json : json.substr(0, json.size() - rest.size()) + "...";
}

void PrintTo(const Value& value, std::ostream* out) { *out << ToJson(value); }

}  // namespace wiretape
