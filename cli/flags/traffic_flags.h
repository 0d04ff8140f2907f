// Reading traffic on the user's behalf: the flags, the diagnostics and the exit code.
#pragma once

#include <set>

#include "cli/flags/reported_traffic.h"
#include "cli/flags/threads_flag.h"
#include "cli/program/command.h"
#include "core/io/descriptor.h"
#include "core/protocol/protocol_list.h"
#include "recorder/input/open_traffic.h"

namespace wiretape::cli {

// What to call one input made of these paths. Safe to print.
std::string NameOf(std::span<const std::string> paths);

// The inputs of a command, and the flags that supply what they lack.
class TrafficFlags {
 public:
  explicit TrafficFlags(const ProtocolList& protocols) : protocols_(protocols) {}

  // The inputs, the hints, the keys and --threads.
  void Declare(Flags& flags);
  // Only --protocol, --protocol-version and --server-port.
  void DeclareHints(Flags& flags);
  // --captured-at, which only some commands have a use for.
  void DeclareCapturedAt(Flags& flags);

  // All inputs as one, or some of them.
  Result<std::unique_ptr<ReportedTraffic>> Open() { return Open(paths); }
  Result<std::unique_ptr<ReportedTraffic>> Open(std::span<const std::string> some);

  // The same, with no diagnostics.
  Result<std::unique_ptr<RecordSource>> OpenQuietly(std::span<const std::string> some) const;

  // The same, with no progress line and with these workers. Any thread may call it.
  Result<std::unique_ptr<RecordSource>> OpenAside(std::span<const std::string> some,
                                                  Workers& workers) const;

  const ThreadsFlag& threads() const { return threads_; }
  // For a command that reads many inputs at once, and has not the memory to decompress each ahead.
  void NeverReadAhead() { reads_ahead_ = false; }

  // Every file that these flags name, which no output may replace.
  std::vector<std::string> files() const;

  // Each path by itself, except that the files of one recording are together.
  std::vector<std::vector<std::string>> Groups() const;

  // For a command that reads its input several times: copies any that is a pipe.
  Status MakeRereadable();
  bool is_rereadable() const;

  // Open, with credentials blanked. Only the first pass over an input gives diagnostics.
  Result<std::unique_ptr<RecordSource>> OpenPass(std::span<const std::string> some);

  // kIncomplete if an input that was opened has lost something, or held nothing at all.
  Exit exit() const { return diagnostics_.is_incomplete ? Exit::kIncomplete : Exit::kDone; }

  // "wiretape COMMAND PATH...", with the flags that were needed to read it.
  std::string CommandFor(std::string_view command, std::span<const std::string> some) const;

  std::vector<std::string> paths;
  TrafficOptions options;

 private:
  bool IsRereadable(const std::string& path) const;
  void AddInput(const std::string& path);
  void DeclareReadAs(Flags& flags);
  void DeclareKeys(Flags& flags);

  const ProtocolList& protocols_;
  ThreadsFlag threads_;
  bool reads_ahead_ = true;
  Diagnostics diagnostics_;
  std::string key_path_;
  std::set<std::string> passed_;  // The first path of each input that has given its diagnostics.
  std::map<std::string, Descriptor> copies_;  // Of pipes, by path.
  std::string given_flags_;                   // As the user would type them again.
};

}  // namespace wiretape::cli
