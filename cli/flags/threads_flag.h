// --threads, and the workers that it gives a command.
#pragma once

#include <memory>

#include "cli/program/command.h"
#include "core/base/workers.h"

namespace wiretape::cli {

class ThreadsFlag {
 public:
  static constexpr int kMostThreads = 256;

  // Without the flag there is a thread for each core that the program may use.
  ThreadsFlag();

  void Declare(Flags& flags);

  // Ask only once the flags are parsed.
  Workers& workers() const { return *workers_; }

 private:
  std::unique_ptr<Workers> workers_;
};

}  // namespace wiretape::cli
