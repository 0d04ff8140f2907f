#include "core/value/json.h"

#include <cstdint>
#include <ostream>
#include <utility>
#include <vector>

#include "core/base/text.h"
#include "core/value/json_events.h"
#include "core/value/json_writer.h"

namespace wiretape {
namespace {

Result<Value> NumberSpelt(Value::Kind kind, std::string_view spelling) {
  if (kind == Value::Kind::kInteger) {
    if (const auto integer = ParseNumber<int64_t>(spelling)) return *integer;
    if (const auto large = ParseNumber<uint64_t>(spelling)) return Value::Wide(*large);
  }
  if (const auto real = ParseNumber<double>(spelling)) return *real;
  const bool is_too_small = spelling.contains("e-") || spelling.contains("E-");
  if (is_too_small) return spelling.starts_with('-') ? -0.0 : 0.0;
  return Fail("the number {} is too large", Quoted(spelling));
}

// Builds a Value from the events, in the order of its keys.
class ValueBuilder {
 public:
  Status Scalar(Value::Kind kind, std::string_view text) {
    if (kind == Value::Kind::kNull) return Add({});
    if (kind == Value::Kind::kBoolean) return Add(text == "true");
    if (kind == Value::Kind::kString) return Add(text);
    Result<Value> number = NumberSpelt(kind, text);
    if (!number) return Forward(number);
    return Add(std::move(*number));
  }

  Status Key(std::string_view key) {
    Value& object = open_.back();
    if (object.size() >= kMaxJsonMembers) return TooManyKeys();
    if (object.Find(key) != nullptr) return Fail("key {} is repeated", Quoted(key));
    object.Add(key, {});
    return {};
  }

  Status Open(Value::Kind kind) {
    open_.push_back(kind == Value::Kind::kObject ? Value::Object() : Value::Array());
    return {};
  }

  Status Close() {
    Value container = std::move(open_.back());
    open_.pop_back();
    return Add(std::move(container));
  }

  Value TakeResult() { return std::move(result_); }

 private:
  Status Add(Value value) {
    if (open_.empty()) {
      result_ = std::move(value);
    } else if (open_.back().is_object()) {
      open_.back().items().back() = std::move(value);
    } else {
      open_.back().Push(std::move(value));
    }
    return {};
  }

  std::vector<Value> open_;
  Value result_;
};

}  // namespace

Result<Value> ParseJson(std::string_view text) {
  ValueBuilder builder;
  std::string scratch;
  if (Status parsed = JsonEvents(builder).Parse(text, scratch); !parsed) return Forward(parsed);
  return builder.TakeResult();
}

std::string ToJson(const Value& value) {
  JsonWriter json;
  json.Write(value);
  return std::move(json).TakeText();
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
