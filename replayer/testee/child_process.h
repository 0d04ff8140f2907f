// A shell command on the other end of three pipes. Nothing that it starts outlives this object.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "core/base/result.h"
#include "core/io/descriptor.h"

namespace wiretape {

// Only one may exist at a time. From Start on, SIGPIPE is ignored. SIGINT, SIGTERM and SIGHUP,
// where they would end the program, first wait for the command to be killed.
class ChildProcess {
 public:
  static constexpr size_t kMaxLineBytes = size_t{16} << 20;

  // What came of waiting for a line.
  struct Reading {
    enum Kind : uint8_t {
      kLine,
      kEnded,    // The command has exited, or closed its output.
      kSilent,   // The time ran out.
      kTooLong,  // Over kMaxLineBytes have come without the end of a line.
    };

    Kind kind;
    std::string text;  // The line, or as much as there is of one.
  };

  // Runs `sh -c command`. A command that does not exist is no error here: the shell exits with 127.
  static Result<std::unique_ptr<ChildProcess>> Start(const std::string& command);
  ~ChildProcess();

  // Adds to the command's input. What the pipe cannot take at once is written while ReadLine waits,
  // so that neither side can block the other.
  void Queue(std::string_view text);

  // Ends the command's input. What is still queued is never written.
  void CloseInput() { input_ = Descriptor(); }

  // Waits up to `patience` for the next line of output, which comes without its newline.
  Reading ReadLine(std::chrono::milliseconds patience);

  // After kEnded: "exited with status 3", "was killed by signal 11" or "closed its output".
  std::string HowItEnded();

  // The last of what it wrote to standard error.
  const std::string& error_output() const { return error_output_; }

 private:
  ChildProcess() = default;

  // Waits for any of the three pipes, and serves those that are ready. Returns whether any output
  // came.
  bool ServePipes(int timeout_ms);
  void WriteQueued();
  bool HasExited();

  Descriptor lifeline_;  // To the keeper; see keeper.h.
  Descriptor input_;
  Descriptor output_;
  Descriptor error_;
  std::string unsent_;
  std::string received_;
  size_t searched_ = 0;  // So many bytes of `received_` are known to hold no newline.
  std::string error_output_;
  std::string exit_;  // How it ended, in words. Empty while it runs.
};

}  // namespace wiretape
