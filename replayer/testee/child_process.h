// A shell command on the other end of three pipes. Nothing that it starts outlives this object.
#pragma once

#include <chrono>
#include <memory>
#include <string>

#include "core/base/result.h"
#include "core/io/descriptor.h"

namespace wiretape {

class ChildProcess {
 public:
  static constexpr size_t kMaxLineBytes = size_t{16} << 20;

  struct Reading {
    enum Kind : uint8_t { kLine, kEnded, kSilent, kTooLong };

    Kind kind;
    std::string text;  // The line, or as much as there is of one.
  };

  // One at a time.
  static Result<std::unique_ptr<ChildProcess>> Start(const std::string& command);
  ~ChildProcess();

  // It is written while ReadLine waits, so that neither side can block the other.
  void Queue(std::string_view text) { unsent_ += text; }
  void CloseInput() { input_ = Descriptor(); }

  Reading ReadLine(std::chrono::milliseconds patience);

  // After kEnded: "exited with status 3", "was killed by signal 11" or "closed its output".
  std::string HowItEnded();

  // The last of what it wrote to standard error.
  const std::string& error_output() const { return error_output_; }

 private:
  ChildProcess() = default;

  // Returns whether any output came.
  bool Exchange(int timeout_ms);
  bool HasExited();

  pid_t pid_ = 0;
  Descriptor input_;
  Descriptor output_;
  Descriptor error_;
  std::string unsent_;
  std::string received_;
  size_t searched_ = 0;
  std::string error_output_;
  std::string exit_;
};

}  // namespace wiretape
