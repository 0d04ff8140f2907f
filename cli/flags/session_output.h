// The -o of a command that talks to a live program.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "cli/flags/trace_output.h"
#include "cli/program/command.h"

namespace wiretape::cli {

// Keeps the session as a trace, if the user names one.
class SessionOutput {
 public:
  explicit SessionOutput(const ProtocolList& protocols)
      : protocols_(protocols), trace_(protocols) {}

  void Declare(Flags& flags);
  bool is_given() const { return !trace_.path().empty() || keeps_secrets_; }
  const std::string& path() const { return trace_.path(); }

  // Fails if the trace cannot be written, or is one of the inputs. Call it before connecting.
  Status Open(std::span<const std::string> inputs);

  // The session's records, with credentials blanked. Each is written as it is read. The session
  // must outlive the result.
  std::unique_ptr<RecordSource> Keep(RecordSource& session);

  // Gives the file its name.
  Status Commit();

 private:
  const ProtocolList& protocols_;
  TraceOutput trace_;
  bool keeps_secrets_ = false;
};

}  // namespace wiretape::cli
