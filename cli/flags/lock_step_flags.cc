#include "cli/flags/lock_step_flags.h"

#include "cli/flags/quantity_flags.h"
#include "core/base/text.h"
#include "replayer/faults.h"

namespace wiretape::cli {

void LockStepFlags::Declare(Flags& flags) {
  testee_.Declare(flags);
  flags.Parsed("--faults", "SEED",
               "Add the delays, losses and reorderings that the transport allows",
               [this](const std::string& text) {
                 faults_ = ParseNumber<uint64_t>(text);
                 return faults_ ? Status() : Fail("{} is not a seed", Quoted(text));
               });
  flags.Number("--seeds", "With --testee: try this many seeds of faults, from --faults or 1 on",
               seeds_, 1, UINT32_MAX);
  flags.Number("--tolerance", "With --testee: how far off a position may be", options_.tolerance, 0,
               kLargestTolerance);
}

void LockStepFlags::DeclareKeepGoing(Flags& flags) {
  flags.Switch("--keep-going", "With --testee: list every divergence, not only the first",
               options_.keeps_going);
}

Status LockStepFlags::RefuseWithoutTestee() const {
  if (has_testee()) return {};
  if (options_.tolerance > 0) return Fail("--tolerance needs --testee");
  if (options_.keeps_going) return Fail("--keep-going needs --testee");
  return {};
}

std::optional<uint64_t> LockStepFlags::first_seed() const {
  return has_seeds() ? faults_.value_or(1) : faults_;
}

Result<std::unique_ptr<RecordSource>> LockStepFlags::Open(TrafficFlags& traffic,
                                                          std::optional<uint64_t> seed) {
  Result<std::unique_ptr<RecordSource>> source = traffic.OpenPass(traffic.paths);
  if (!source || !seed) return source;
  return WithFaults(std::move(*source), *seed);
}

Result<LockStepFlags::Found> LockStepFlags::Search(TrafficFlags& traffic) {
  if (Status copied = traffic.MakeRereadable(); !copied) return Forward(copied);
  Result<std::unique_ptr<Testee>> started = testee_.Start(protocols_);
  if (!started) return Forward(started);
  running_ = std::move(*started);

  Found found{.seed = first_seed()};
  const uint64_t tries = std::max<uint64_t>(seeds_, 1);
  for (uint64_t tried = 0; tried < tries && found.result.divergences.empty(); ++tried) {
    if (tried > 0) ++*found.seed;
    const auto reopen = [&] { return Open(traffic, found.seed); };
    Result<LockStepResult> result = ReplayInLockStep(protocols_, reopen, *running_, options_);
    if (!result) return Forward(result);
    result->compared += found.result.compared;
    found.result = std::move(*result);
  }
  return found;
}

}  // namespace wiretape::cli
