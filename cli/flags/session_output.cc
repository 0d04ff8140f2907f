#include "cli/flags/session_output.h"

#include "recorder/redact/credentials.h"

namespace wiretape::cli {
namespace {

class KeptSession : public RecordSource {
 public:
  // `blanked_by` and `trace` may each be null.
  KeptSession(RecordSource& session, const ProtocolList* blanked_by, TraceOutput* trace)
      : session_(session), blanked_by_(blanked_by), trace_(trace) {}

  Result<const Record*> Next() override {
    Result<const Record*> next = session_.Next();
    if (!next || *next == nullptr) return next;
    record_ = blanked_by_ != nullptr ? WithoutCredentials(*blanked_by_, **next, blanked_) : **next;
    if (trace_ == nullptr) return &record_;
    if (Status written = trace_->Write(record_); !written) return Forward(written);
    return &record_;
  }

 private:
  RecordSource& session_;
  const ProtocolList* blanked_by_;
  TraceOutput* trace_;
  Record record_;
  Buffer blanked_;
};

}  // namespace

void SessionOutput::Declare(Flags& flags) {
  trace_.DeclarePath(flags,
                     "Keep the live session as a trace, or as JSON Lines if it ends in .jsonl");
  flags.Switch("--keep-secrets", "Do not blank credentials in it", keeps_secrets_);
}

Status SessionOutput::Open(std::span<const std::string> inputs) {
  if (path().empty()) return {};
  if (IsStandardOutput(path())) return Fail("-o: standard output is for the result; name a file");
  return trace_.Open(inputs);
}

std::unique_ptr<RecordSource> SessionOutput::Keep(RecordSource& session) {
  return std::make_unique<KeptSession>(session, keeps_secrets_ ? nullptr : &protocols_,
                                       path().empty() ? nullptr : &trace_);
}

Status SessionOutput::Commit() { return path().empty() ? Status() : trace_.Commit(); }

}  // namespace wiretape::cli
