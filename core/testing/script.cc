#include "core/testing/script.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <string>

#include "core/base/result.h"
#include "core/value/json.h"

namespace wiretape {

Value QuotedJson(std::string_view text) {
  std::string json(text);
  std::ranges::replace(json, '\'', '"');
  const Result<Value> value = ParseJson(json);
  if (!value) ADD_FAILURE() << value.error().message << " in " << json;
  return value.value_or(Value::Object());
}

uint64_t Script::Send(std::string_view from, std::string_view to, std::string_view message,
                      std::string_view fields, std::string_view more) {
  Value line = QuotedJson(more);
  line.Add("from", from);
  line.Add("to", to);
  line.Add("message", message);
  line.Add("fields", QuotedJson(fields));
  return Add(std::move(line));
}

uint64_t Script::Event(std::string_view from, std::string_view to, std::string_view event) {
  return Add(Value::Object({{"from", from}, {"to", to}, {"event", event}}));
}

uint64_t Script::Add(Value line) {
  if (line["time_ns"].is_null()) line.Set("time_ns", now_ns_);
  const std::string text = ToJson(line);
  wiretape::Line read;
  EXPECT_TRUE(read.Read(text));
  const Result<const Record*> record = parser_.Parse(read);
  if (!record) {
    ADD_FAILURE() << record.error().message << " in " << text;
    return 0;
  }
  records_.emplace_back(**record);
  return (*record)->number;
}

}  // namespace wiretape
