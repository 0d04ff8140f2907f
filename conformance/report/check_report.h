// The results of `check`, for people, for scripts and for CI.
#pragma once

#include "conformance/check/checker.h"
#include "conformance/report/junit.h"

namespace wiretape {

struct CheckedInput {
  std::string name;
  std::string dump_command;  // What shows this input's records, given --records.
  CheckResult result;
};

Verdict OverallVerdict(std::span<const CheckedInput> inputs);

std::string CheckText(const CheckedInput& input);
Value CoverageJson(const Coverage& coverage);
Value CheckJson(std::span<const CheckedInput> inputs);

// One case for each rule, and one that fails if the verdict is inconclusive.
JunitSuite CheckJunit(const CheckedInput& input);

}  // namespace wiretape
