// Replaying into a testee, under the faults that the user asks for.
#pragma once

#include "cli/flags/testee_flags.h"
#include "cli/flags/traffic_flags.h"
#include "core/protocol/protocol_list.h"
#include "replayer/testee/lock_step.h"

namespace wiretape::cli {

class LockStepFlags {
 public:
  explicit LockStepFlags(const ProtocolList& protocols) : protocols_(protocols) {}

  struct Found {
    LockStepResult result;         // Its count is over all seeds tried.
    std::optional<uint64_t> seed;  // The last that was tried.
  };

  void Declare(Flags& flags);
  // --keep-going, which only some commands have a use for.
  void DeclareKeepGoing(Flags& flags);

  bool has_testee() const { return !testee_.command.empty(); }
  // Whether the user asked for several seeds.
  bool has_seeds() const { return seeds_ > 0; }

  const LockStepOptions& options() const { return options_; }
  // Nothing unless the user gave --timeout.
  std::optional<double> timeout_seconds() const { return testee_.given_timeout(); }

  // Fails if a flag was given that means nothing without a testee.
  Status RefuseWithoutTestee() const;

  // The inputs under the faults of one seed, or of none.
  static Result<std::unique_ptr<RecordSource>> Open(TrafficFlags& traffic,
                                                    std::optional<uint64_t> seed);
  // Nothing if the user asked for no faults.
  std::optional<uint64_t> first_seed() const;

  // Tries each seed until the testee diverges.
  Result<Found> Search(TrafficFlags& traffic);

  // After Search.
  Testee& testee() { return *running_; }

 private:
  const ProtocolList& protocols_;
  TesteeFlags testee_;
  LockStepOptions options_;
  std::optional<uint64_t> faults_;
  uint64_t seeds_ = 0;
  std::unique_ptr<Testee> running_;
};

}  // namespace wiretape::cli
