// Checks several inputs at once, ahead of their turn to be reported.
#pragma once

#include <atomic>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cli/flags/traffic_flags.h"
#include "cli/flags/verdict_flags.h"
#include "core/base/workers.h"

namespace wiretape::cli {

// What is printed does not depend on the number of threads. The arguments must outlive it.
class SideBySide {
 public:
  // Each of `inputs` is one of TrafficFlags::Groups.
  SideBySide(const ProtocolList& protocols, const TrafficFlags& traffic,
             const VerdictFlags& verdict, std::span<const std::vector<std::string>> inputs);
  SideBySide(const SideBySide&) = delete;
  SideBySide& operator=(const SideBySide&) = delete;
  // Gives up on the inputs whose results have not been taken.
  ~SideBySide() { is_abandoned_ = true; }

  // Waits for the check of one input, and prints its warnings. It gives nothing if that input has
  // to be checked in its turn, by the caller.
  std::optional<Result<CheckResult>> Take(size_t index);

 private:
  struct Check {
    Diagnostics diagnostics;
    std::optional<Result<CheckResult>> result;
    Job job;
  };

  void Run(std::span<const std::string> input, Check& check) const;

  const ProtocolList& protocols_;
  const TrafficFlags& traffic_;
  const VerdictFlags& verdict_;
  std::atomic<bool> is_abandoned_ = false;
  Workers lanes_;  // Each of its threads checks one input, with its share of the other threads.
  std::vector<Check> checks_;
};

}  // namespace wiretape::cli
