// A JSON value whose objects keep their order. It is the protocol-neutral form of fields, states
// and reports, and light enough to include everywhere.
#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/bytes.h"

namespace wiretape {

// It owns all that it holds, and copies deeply. Reading never fails: a missing member is null, and
// a value of another kind gives zero or empty. Members are found by a linear search. A reference to
// an item or a member lasts until its parent is changed.
class Value {
 public:
  enum class Kind : uint8_t { kNull, kBoolean, kInteger, kReal, kString, kArray, kObject };

  // What a string stands for. It guides display, and is ignored by comparison.
  enum class Style : uint8_t { kText, kNumber, kHex };

  Value();
  Value(bool flag);
  Value(double real);
  Value(std::string text, Style style = Style::kText);
  Value(std::string_view text);
  Value(const char* text);
  template <std::integral T>
  Value(T integer) : Value(Kind::kInteger, static_cast<int64_t>(integer)) {}
  template <typename T>
  Value(const std::optional<T>& maybe) : Value(maybe ? Value(*maybe) : Value()) {}

  // Out of line, which keeps every user's object code small.
  Value(const Value& other);
  Value(Value&& other) noexcept;
  Value& operator=(const Value& other);
  Value& operator=(Value&& other) noexcept;
  ~Value();

  // A 64-bit integer, as a decimal string: JavaScript would round a number.
  template <std::integral T>
  static Value Wide(T integer) {
    return {std::to_string(integer), Style::kNumber};
  }
  // A string of lower-case hex digits.
  static Value Hex(ByteView bytes);
  static Value Array(std::initializer_list<Value> items = {});
  // The keys must differ.
  static Value Object(std::initializer_list<std::pair<std::string_view, Value>> members = {});

  template <typename Range>
  static Value ArrayOf(const Range& items) {
    Value array = Array();
    for (const auto& item : items) array.Push(item);
    return array;
  }

  Kind kind() const { return kind_; }
  Style style() const { return style_; }
  bool is_null() const { return kind_ == Kind::kNull; }
  bool is_string() const { return kind_ == Kind::kString; }
  bool is_array() const { return kind_ == Kind::kArray; }
  bool is_object() const { return kind_ == Kind::kObject; }
  bool is_number() const { return kind_ == Kind::kInteger || kind_ == Kind::kReal; }

  // Null, false, zero or empty, or made only of such values.
  bool IsBlank() const;

  // Each gives zero or empty for a value of another kind.
  bool flag() const { return kind_ == Kind::kBoolean && integer_ != 0; }
  int64_t integer() const { return kind_ == Kind::kInteger ? integer_ : 0; }
  double real() const;
  const std::string& text() const { return text_; }

  // The elements of an array, or the values of an object, in the order of keys().
  std::span<const Value> items() const { return items_; }
  std::span<Value> items() { return items_; }
  std::span<const std::string> keys() const { return keys_; }
  size_t size() const { return items_.size(); }

  // A null pointer if there is no such member, or this is not an object.
  const Value* Find(std::string_view key) const;
  Value* Find(std::string_view key);

  // A null Value if there is no such member, so lookups can be chained.
  const Value& operator[](std::string_view key) const;

  // Push appends to an array. Set replaces or appends a member of an object, and Add appends one
  // whose key the caller knows to be new. Each returns the stored value.
  Value& Push(Value item);
  Value& Set(std::string_view key, Value value);
  Value& Add(std::string_view key, Value value);
  // Does nothing if there is no such member.
  void Erase(std::string_view key);

  // Members may come in any order, and 1 equals 1.0, but -0.0 differs from 0.
  bool operator==(const Value& other) const;

 private:
  Value(Kind kind, int64_t integer);

  Kind kind_;
  Style style_ = Style::kText;
  int64_t integer_ = 0;  // A real keeps its bits here.
  std::string text_;
  std::vector<Value> items_;
  std::vector<std::string> keys_;
};

}  // namespace wiretape
