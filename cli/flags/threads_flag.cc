#include "cli/flags/threads_flag.h"

#include <algorithm>
#include <thread>

namespace wiretape::cli {

ThreadsFlag::ThreadsFlag()
    : workers_(std::make_unique<Workers>(
          std::min(static_cast<int>(std::thread::hardware_concurrency()), kMostThreads))) {}

void ThreadsFlag::Declare(Flags& flags) {
  flags.Parsed("--threads", "N", "Work on at most this many threads (default: one for each core)",
               [this](const std::string& text) -> Status {
                 const Result<int> threads = ParseNumberFromTo(text, 1, kMostThreads);
                 if (!threads) return Forward(threads);
                 workers_ = std::make_unique<Workers>(*threads);
                 return {};
               });
}

}  // namespace wiretape::cli
