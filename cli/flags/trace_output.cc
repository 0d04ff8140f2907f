#include "cli/flags/trace_output.h"

#include "cli/program/console.h"
#include "core/base/text.h"

namespace wiretape::cli {

Flag& TraceOutput::DeclarePath(Flags& flags, std::string help) {
  return flags.Text("-o,--output", "TRACE", std::move(help), path_);
}

void TraceOutput::Declare(Flags& flags) {
  DeclarePath(flags, "Where to write; a name that ends in .jsonl gets JSON Lines").required = true;
  flags.Number("--chunk-size",
               "Payload bytes in each chunk, which is what damage can cost (default: 1 MiB)",
               options_.chunk_bytes, 1, kMaxRecordBytes);
  flags.Switch("--json", "Report as JSON", json_);
}

Status TraceOutput::Open(std::span<const std::string> inputs) {
  if (Status allowed = RefuseTerminal(path_); !allowed) return allowed;
  auto file = OutputFile::Create(path_, inputs, OutputFile::Access::kOwner);
  if (!file) return Forward(file);
  file_ = std::move(*file);
  if (threads_ != nullptr) options_.workers = &threads_->workers();
  if (!path_.ends_with(".jsonl")) trace_.emplace(*file_, options_);
  return {};
}

Status TraceOutput::Write(const Record& record) {
  const uint64_t number = records_;
  ++records_;
  if (record.is_message()) ++messages_;
  if (trace_) return trace_->Write(record);

  Record renumbered = record;
  renumbered.number = number;
  line_.Start(renumbered);
  if (record.is_message()) line_.AddMessage(protocols_, record, decoder_.Decode(record));
  lines_ += line_.Finish();
  if (lines_.size() < kMiB) return {};
  Status written = file_->Write(AsBytes(lines_));
  lines_.clear();
  return written;
}

Status TraceOutput::WriteAll(RecordSource& source) {
  return ForEachRecord(source, [&](const Record& record) { return Write(record); });
}

Status TraceOutput::Save(std::span<const std::string> inputs, RecordSource& source) {
  if (Status opened = Open(inputs); !opened) return opened;
  if (Status written = WriteAll(source); !written) return written;
  return Finish();
}

Status TraceOutput::Commit() {
  const Status written = trace_ ? trace_->Finish() : file_->Write(AsBytes(lines_));
  return written ? file_->Commit() : written;
}

Status TraceOutput::Finish(Value more, std::string_view in_words) {
  Status committed = Commit();
  if (committed && !file_->is_standard_output()) Report(std::move(more), in_words);
  return committed;
}

void TraceOutput::Report(Value more, std::string_view in_words) const {
  if (json_) {
    more.Add("output", path_);
    more.Add("records", records_);
    more.Add("messages", messages_);
    PrintJson(more);
  } else {
    Print(fmt::format("{}: {}, {} of them messages{}{}\n", Printable(path_),
                      Count(records_, "record"), messages_, in_words.empty() ? "" : "; ",
                      Trim(in_words)));
  }
}

Status RefuseTerminal(std::string_view path) {
  if (path == "-" && isatty(STDOUT_FILENO) != 0) {
    return Fail("will not write a trace to a terminal");
  }
  return {};
}

Status Prepare(TrafficFlags& traffic, TraceOutput& output) {
  if (Status opened = output.Open(traffic.files()); !opened) return opened;
  return traffic.MakeRereadable();
}

}  // namespace wiretape::cli
