// The -o of a command that writes a trace.
#pragma once

#include "cli/command.h"
#include "core/io/output.h"
#include "core/trace/record_source.h"
#include "core/trace/trace_writer.h"
#include "core/wire/value.h"

namespace wiretape::cli {

// A name that ends in .jsonl gets JSON Lines. The file appears only once it is complete.
class TraceOutput {
 public:
  void Declare(Flags& flags);

  // Fails if the output is one of the inputs. Call it before any long work.
  Status Open(std::span<const std::string> inputs);

  Status Write(const Record& record);
  Status WriteAll(RecordSource& source);

  // Commits the file and reports its size. With --json, `more` is added to the report.
  Status Finish(Value more = Value::Object());

  // Open, WriteAll and Finish.
  Status Save(std::span<const std::string> inputs, RecordSource& source);

  const std::string& path() const { return path_; }
  bool reports_json() const { return json_; }

 private:
  std::string path_;
  bool json_ = false;
  TraceOptions options_;
  std::unique_ptr<OutputFile> file_;
  std::optional<TraceWriter> trace_;
  std::string lines_;
  uint64_t records_ = 0;
  uint64_t messages_ = 0;
};

}  // namespace wiretape::cli
