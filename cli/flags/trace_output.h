// The -o of a command that writes a trace.
#pragma once

#include "cli/flags/threads_flag.h"
#include "cli/flags/traffic_flags.h"
#include "core/io/output.h"
#include "core/json_lines/json_lines_writer.h"
#include "core/protocol/protocol_list.h"
#include "core/protocol/record_decoder.h"
#include "core/record/record_source.h"
#include "core/trace/trace_writer.h"
#include "core/value/value.h"

namespace wiretape::cli {

// A name that ends in .jsonl gets JSON Lines. The file appears only once it is complete.
class TraceOutput {
 public:
  // Without the flag, the caller's thread does all the work. Both arguments must outlive it.
  explicit TraceOutput(const ProtocolList& protocols, const ThreadsFlag* threads = nullptr)
      : protocols_(protocols), threads_(threads) {}

  void Declare(Flags& flags);
  // Only -o, which may then be left out.
  Flag& DeclarePath(Flags& flags, std::string help);

  // Fails if the output is one of the inputs. Call it before any long work.
  Status Open(std::span<const std::string> inputs);

  // These add records, which are numbered afresh. Commit gives the file its name.
  Status Write(const Record& record);
  Status WriteAll(RecordSource& source);

  Status Commit();
  // Reports the file's size, with more facts as JSON or in words.
  void Report(Value more, std::string_view in_words) const;
  // Commit and Report.
  Status Finish(Value more = Value::Object(), std::string_view in_words = "");

  // Open, WriteAll and Finish.
  Status Save(std::span<const std::string> inputs, RecordSource& source);

  const std::string& path() const { return path_; }

 private:
  const ProtocolList& protocols_;
  const ThreadsFlag* threads_;
  std::string path_;
  bool json_ = false;
  TraceOptions options_;
  std::unique_ptr<OutputFile> file_;
  std::optional<TraceWriter> trace_;
  RecordDecoder decoder_{protocols_};
  LineWriter line_;
  std::string lines_;
  uint64_t records_ = 0;
  uint64_t messages_ = 0;
};

// Fails if the path is "-" and standard output is a terminal.
Status RefuseTerminal(std::string_view path);

// For a command that reads its inputs several times and writes a trace: opens the output, and makes
// the inputs rereadable.
Status Prepare(TrafficFlags& traffic, TraceOutput& output);

}  // namespace wiretape::cli
