// The flags that name an implementation under test.
#pragma once

#include "cli/program/command.h"
#include "replayer/testee/testee.h"

namespace wiretape::cli {

struct TesteeFlags {
  static constexpr double kDefaultTimeoutSeconds = 5;

  void Declare(Flags& flags) {
    flags.Text("--testee", "COMMAND", "The implementation under test, run through sh -c", command);
    flags.Number("--timeout",
                 "Seconds to wait for each of its replies (default: 5; for a live program, 20)",
                 timeout_seconds, 0.01, 3600);
  }

  Result<std::unique_ptr<Testee>> Start(const ProtocolList& protocols) const {
    const double seconds = given_timeout().value_or(kDefaultTimeoutSeconds);
    return StartTestee(protocols, command,
                       std::chrono::milliseconds(static_cast<int64_t>(1000 * seconds)));
  }

  std::optional<double> given_timeout() const {
    return timeout_seconds > 0 ? std::optional(timeout_seconds) : std::nullopt;
  }

  std::string command;
  double timeout_seconds = 0;  // 0 unless it was given.
};

}  // namespace wiretape::cli
