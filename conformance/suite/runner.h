// Puts cases to a testee, and judges its replies.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "conformance/suite/case.h"
#include "core/value/difference.h"
#include "replayer/testee/testee.h"

namespace wiretape {

// How one case went. The values are set only if it failed, and are those of its first wrong reply.
struct CaseResult {
  enum Status : uint8_t { kNotRun, kPassed, kFailed, kSkipped };

  Status status = kNotRun;
  std::string why;  // One line, safe to print.
  Value input;      // The requests up to the one that failed.
  Value expected;
  Value actual;
  std::optional<Difference> difference;  // If it failed on a field.
  bool broke_down = false;               // The testee died, hung or broke the protocol.
};

// How all of the cases went.
struct Run {
  std::vector<CaseResult> results;  // One for each case.
  std::string trouble;              // What ended the run early, or came after it.
};

// Asks the cases in order, many at a time, and then ends the testee. One that dies, hangs or breaks
// the protocol fails one case and is started again. If that keeps happening the run ends early, and
// the remaining cases are kNotRun. `on_progress` is called before each group of cases.
Run RunCases(std::span<const Case> cases, Testee& testee,
             FunctionRef<void(size_t done)> on_progress);

}  // namespace wiretape
