// The flags that name an implementation under test.
#pragma once

#include "cli/program/command.h"
#include "replayer/testee/testee.h"

namespace wiretape::cli {

struct TesteeFlags {
  void Declare(Flags& flags) {
    flags.Text("--testee", "COMMAND", "The implementation under test, run through sh -c", command);
    flags.Number("--timeout", "Seconds to wait for each of its replies (default: 5)",
                 timeout_seconds, 0.01, 3600);
  }

  Result<std::unique_ptr<Testee>> Start(const ProtocolList& protocols) const {
    return StartTestee(protocols, command,
                       std::chrono::milliseconds(static_cast<int64_t>(1000 * timeout_seconds)));
  }

  std::string command;
  double timeout_seconds = 5;
};

}  // namespace wiretape::cli
