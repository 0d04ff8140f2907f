// Puts cases to a testee, and judges its replies.
#pragma once

#include "conformance/suite/case.h"
#include "core/value/difference.h"
#include "replayer/testee/testee.h"

namespace wiretape {

struct CaseResult {
  enum Status : uint8_t { kNotRun, kPassed, kFailed, kSkipped };

  Status status = kNotRun;
  std::string why;  // One line, safe to print.
  Value input;      // The requests up to the one that failed.
  Value expected;
  Value actual;
  std::optional<Difference> difference;  // If it failed on a field.
};

struct Run {
  std::vector<CaseResult> results;  // One for each case.
  std::string trouble;              // What ended the run early, or came after it.
};

// A testee that dies or breaks the protocol fails one case and is started again.
Run RunCases(std::span<const Case> cases, Testee& testee,
             FunctionRef<void(size_t done)> on_progress);

}  // namespace wiretape
