#include "core/value/value.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace wiretape {

Value::Value(Kind kind, int64_t integer) : kind_(kind), integer_(integer) {}
Value::Value() : kind_(Kind::kNull) {}
Value::Value(bool flag) : Value(Kind::kBoolean, flag ? 1 : 0) {}
Value::Value(double real) : Value(Kind::kReal, std::bit_cast<int64_t>(real)) {}
Value::Value(std::string text, Style style)
    : kind_(Kind::kString), style_(style), text_(std::move(text)) {}
Value::Value(std::string_view text) : Value(std::string(text)) {}
Value::Value(const char* text) : Value(std::string(text)) {}

Value::Value(const Value& other) = default;
Value::Value(Value&& other) noexcept = default;
Value& Value::operator=(const Value& other) = default;
Value& Value::operator=(Value&& other) noexcept = default;
Value::~Value() = default;

Value Value::Hex(ByteView bytes) { return {ToHex(bytes), Style::kHex}; }

Value Value::Array(std::initializer_list<Value> items) {
  Value array(Kind::kArray, 0);
  array.items_ = items;
  return array;
}

Value Value::Object(std::initializer_list<std::pair<std::string_view, Value>> members) {
  Value object(Kind::kObject, 0);
  object.keys_.reserve(members.size());
  object.items_.reserve(members.size());
  for (const auto& [key, value] : members) object.Add(key, value);
  return object;
}

bool Value::IsBlank() const {
  if (is_string()) return text_.empty() || (style_ != Style::kHex && text_ == "0");
  return integer_ == 0 && std::ranges::all_of(items_, &Value::IsBlank);
}

double Value::real() const {
  return kind_ == Kind::kReal ? std::bit_cast<double>(integer_) : static_cast<double>(integer());
}

const Value* Value::Find(std::string_view key) const {
  const auto found = std::ranges::find(keys_, key);
  return found == keys_.end() ? nullptr : &items_[found - keys_.begin()];
}

Value* Value::Find(std::string_view key) {
  return const_cast<Value*>(std::as_const(*this).Find(key));
}

const Value& Value::operator[](std::string_view key) const {
  static const Value kNull;
  const Value* found = Find(key);
  return found != nullptr ? *found : kNull;
}

Value& Value::Push(Value item) { return items_.emplace_back(std::move(item)); }

Value& Value::Set(std::string_view key, Value value) {
  Value* found = Find(key);
  if (found == nullptr) return Add(key, std::move(value));
  *found = std::move(value);
  return *found;
}

Value& Value::Add(std::string_view key, Value value) {
  keys_.emplace_back(key);
  return Push(std::move(value));
}

void Value::Erase(std::string_view key) {
  const auto found = std::ranges::find(keys_, key);
  if (found == keys_.end()) return;
  items_.erase(items_.begin() + (found - keys_.begin()));
  keys_.erase(found);
}

bool Value::operator==(const Value& other) const {
  if (kind_ != other.kind_) {
    return is_number() && other.is_number() && real() == other.real() &&
           std::signbit(real()) == std::signbit(other.real());
  }
  if (!is_object() || keys_ == other.keys_) {
    return integer_ == other.integer_ && text_ == other.text_ && items_ == other.items_;
  }
  return size() == other.size() && std::ranges::all_of(keys_, [&](const std::string& key) {
           const Value* theirs = other.Find(key);
           return theirs != nullptr && *theirs == (*this)[key];
         });
}

}  // namespace wiretape
