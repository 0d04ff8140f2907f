// Writes JSON as it goes, without building a Value.
//
//   json.StartObject();
//   json.Key("epoch").Integer(7);
//   json.EndObject();
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "core/base/bytes.h"
#include "core/value/value.h"

namespace wiretape {

// It writes one value, as ToJson would. The calls must make well-formed JSON.
class JsonWriter {
 public:
  JsonWriter();
  JsonWriter(const JsonWriter&) = delete;
  JsonWriter& operator=(const JsonWriter&) = delete;
  ~JsonWriter();

  void StartObject();
  void EndObject();
  void StartArray();
  void EndArray();
  JsonWriter& Key(std::string_view key);

  void Null();
  void Boolean(bool flag);
  void Integer(int64_t integer);
  void Real(double real);  // It must be finite.
  void Text(std::string_view text);
  void Write(const Value& value);

  // These give what Value::Wide and Value::Hex do.
  void Wide(int64_t integer);
  void Wide(uint64_t integer);
  void Hex(ByteView bytes);

  // The last value must be an empty string, array or object.
  void ReplaceEmptyWithNull();

  // Follows the whole value with a line feed.
  void EndLine();

  // The view lasts until the next call of any other function.
  std::string_view text() const;
  std::string TakeText() &&;

  // Starts on another value, and keeps the memory.
  void Clear();

 private:
  class Output;

  std::unique_ptr<Output> output_;
};

}  // namespace wiretape
