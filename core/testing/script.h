// Traffic for tests, written as the lines of docs/json-lines.md.
//
//   Script script(toy::Protocols(), {.protocol = "toy", .version = 1});
//   script.Send("server:s", "client:c", "Spawn", "{'id':7,'name':'ant'}");
//   script.Event("server:s", "client:c", "gap");
//   Check(toy::Protocols(), *script.Open());
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "core/json_lines/json_lines_reader.h"
#include "core/record/record_source.h"
#include "core/value/value.h"

namespace wiretape {

// Parses JSON in which single quotes stand for double ones. A mistake fails the test.
Value QuotedJson(std::string_view text);

// Each adder returns the number of its record. A line that cannot be read fails the test.
class Script {
 public:
  Script(const ProtocolList& protocols, LineDefaults defaults)
      : parser_(protocols, std::move(defaults)) {}

  // `fields` and `more` are objects for QuotedJson. `more` has further keys of the line.
  uint64_t Send(std::string_view from, std::string_view to, std::string_view message,
                std::string_view fields = "{}", std::string_view more = "{}");
  uint64_t Event(std::string_view from, std::string_view to, std::string_view event);

  // A whole line, for QuotedJson.
  uint64_t Line(std::string_view line) { return Add(QuotedJson(line)); }

  // The records that follow come this much later.
  void Wait(int64_t duration_ns) { now_ns_ += duration_ns; }

  const std::vector<OwnedRecord>& records() const { return records_; }

  // Yields the records so far. Add none while it is in use.
  std::unique_ptr<RecordSource> Open() const { return std::make_unique<VectorSource>(records_); }

 private:
  uint64_t Add(Value line);

  LineParser parser_;
  std::vector<OwnedRecord> records_;
  int64_t now_ns_ = 0;
};

}  // namespace wiretape
