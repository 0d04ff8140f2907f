#include "core/value/json_writer.h"

#include <fmt/compile.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "core/base/text.h"
#include "core/value/json_library.h"

namespace wiretape {

// The stream that the library writes to. Unlike its own, it throws when memory runs out.
class JsonStream {
 public:
  using Ch = char;

  void Put(char c) { *Extend(1) = c; }
  void Flush() {}
  void Append(std::string_view text) { std::ranges::copy(text, Extend(text.size())); }

  // Adds so many characters, for the caller to set.
  char* Extend(size_t count) {
    if (count > storage_.size() - size_) [[unlikely]] {
      Grow(count);
    }
    char* added = storage_.data() + size_;
    size_ += count;
    return added;
  }

  void Drop(size_t count) { size_ -= count; }
  std::string_view text() const { return {storage_.data(), size_}; }

  std::string TakeText() {
    storage_.resize(size_);
    return std::move(storage_);
  }

 private:
  // The string doubles its capacity, but memory that is not in use is left untouched.
  [[gnu::noinline]] void Grow(size_t count) {
    constexpr size_t kLargestStep = 64 * kKiB;
    storage_.resize(size_ + count + std::min(size_, kLargestStep));
  }

  std::string storage_;
  size_t size_ = 0;
};

namespace {

constexpr bool NeedsEscape(uint8_t c) { return c < ' ' || c > '~' || c == '"' || c == '\\'; }

constexpr auto kNeedsEscape = [] {
  std::array<bool, 256> needs{};
  for (size_t c = 0; c < needs.size(); ++c) needs[c] = NeedsEscape(c);
  return needs;
}();

// How many characters at the start of the text stand for themselves.
size_t CountUnescaped(std::string_view text) {
  // Long text is mostly hex, and the compiler can test a block of a fixed size in a few steps.
  constexpr size_t kBlock = 32;
  size_t count = 0;
  for (; count + kBlock <= text.size(); count += kBlock) {
    uint8_t needs_escape = 0;
    for (size_t i = 0; i < kBlock; ++i) needs_escape |= NeedsEscape(text[count + i]) ? 1 : 0;
    if (needs_escape != 0) break;
  }
  while (count < text.size() && !kNeedsEscape[static_cast<uint8_t>(text[count])]) ++count;
  return count;
}

// The library would let through what can steer a terminal, and bytes that are not UTF-8.
void AppendEscaped(std::string_view text, JsonStream& out) {
  while (true) {
    const size_t plain = CountUnescaped(text);
    out.Append(text.substr(0, plain));
    text.remove_prefix(plain);
    if (text.empty()) return;

    const char32_t character = TakeCharacter(text).value_or(U'\ufffd');
    std::string spelling;
    if (IsControl(character)) {
      spelling = fmt::format("\\u{:04x}", static_cast<uint32_t>(character));
    } else {
      if (character == '"' || character == '\\') spelling = '\\';
      AppendUtf8(spelling, character);
    }
    out.Append(spelling);
  }
}

void AppendInQuotes(const fmt::format_int& digits, JsonStream& out) {
  out.Put('"');
  out.Append({digits.data(), digits.size()});
  out.Put('"');
}

}  // namespace

class JsonWriter::Output : public json_library::Writer<JsonStream> {
 public:
  Output() { Reset(stream); }

  // Writes the comma or the colon that is due, and leaves the value to the caller.
  JsonStream& StartValue(json_library::Type type) {
    Prefix(type);
    return stream;
  }

  JsonStream stream;
};

JsonWriter::JsonWriter() : output_(std::make_unique<Output>()) {}
JsonWriter::~JsonWriter() = default;

void JsonWriter::StartObject() { output_->StartObject(); }
void JsonWriter::EndObject() { output_->EndObject(); }
void JsonWriter::StartArray() { output_->StartArray(); }
void JsonWriter::EndArray() { output_->EndArray(); }

JsonWriter& JsonWriter::Key(std::string_view key) {
  Text(key);
  return *this;
}

void JsonWriter::Null() { output_->Null(); }
void JsonWriter::Boolean(bool flag) { output_->Bool(flag); }
void JsonWriter::Integer(int64_t integer) { output_->Int64(integer); }

// The library's digits are not always the fewest that give the number back.
void JsonWriter::Real(double real) {
  JsonStream& out = output_->StartValue(json_library::kNumberType);
  if (real == 0 && !std::signbit(real)) {
    out.Append("0.0");
    return;
  }
  constexpr size_t kLongestSpelling = 32;
  char* start = out.Extend(kLongestSpelling);
  char* end = fmt::format_to(start, FMT_COMPILE("{}"), real);
  const bool looks_whole = std::none_of(start, end, [](char c) { return c == '.' || c == 'e'; });
  out.Drop(start + kLongestSpelling - end);
  // Without the point, a reader would take -0 for the integer 0.
  if (looks_whole) out.Append(".0");
}

void JsonWriter::Text(std::string_view text) {
  JsonStream& out = output_->StartValue(json_library::kStringType);
  out.Put('"');
  AppendEscaped(text, out);
  out.Put('"');
}

void JsonWriter::Wide(int64_t integer) {
  AppendInQuotes(fmt::format_int(integer), output_->StartValue(json_library::kStringType));
}

void JsonWriter::Wide(uint64_t integer) {
  AppendInQuotes(fmt::format_int(integer), output_->StartValue(json_library::kStringType));
}

void JsonWriter::Hex(ByteView bytes) {
  JsonStream& out = output_->StartValue(json_library::kStringType);
  out.Put('"');
  WriteHex(bytes, out.Extend(2 * bytes.size()));
  out.Put('"');
}

void JsonWriter::Write(const Value& value) {
  switch (value.kind()) {
    case Value::Kind::kNull:
      Null();
      return;
    case Value::Kind::kBoolean:
      Boolean(value.flag());
      return;
    case Value::Kind::kInteger:
      Integer(value.integer());
      return;
    case Value::Kind::kReal:
      Real(value.real());
      return;
    case Value::Kind::kString:
      Text(value.text());
      return;
    case Value::Kind::kArray:
      StartArray();
      for (const Value& item : value.items()) Write(item);
      EndArray();
      return;
    case Value::Kind::kObject:
      StartObject();
      for (size_t i = 0; i < value.size(); ++i) Key(value.keys()[i]).Write(value.items()[i]);
      EndObject();
  }
}

void JsonWriter::ReplaceEmptyWithNull() {
  output_->stream.Drop(2);
  output_->stream.Append("null");
}

void JsonWriter::EndLine() { output_->stream.Put('\n'); }

std::string_view JsonWriter::text() const { return output_->stream.text(); }

std::string JsonWriter::TakeText() && { return output_->stream.TakeText(); }

void JsonWriter::Clear() {
  JsonStream& stream = output_->stream;
  stream.Drop(stream.text().size());
  output_->Reset(stream);
}

}  // namespace wiretape
