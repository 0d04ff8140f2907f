// The results of `check`, for people, for scripts and for CI.
#pragma once

#include <span>
#include <string>

#include "conformance/check/checker.h"
#include "conformance/report/junit.h"
#include "core/base/palette.h"
#include "core/value/value.h"

namespace wiretape {

// One input's result, with what is needed to tell the user where to look.
struct CheckedInput {
  std::string name;          // It must be safe to print.
  std::string dump_command;  // What shows this input's records, given --records.
  CheckResult result;
};

// The worst of the inputs' verdicts.
Verdict OverallVerdict(std::span<const CheckedInput> inputs);

// Each group of findings with its examples and the commands that show their records, then the
// verdict, and then what was not checked. It ends in a newline.
std::string CheckText(const CheckedInput& input, Palette palette = {});

// A line for each neighbouring version that misreads some messages, where it promises nothing else.
std::string NeighboursText(const CheckResult& result);

// An object with the count of each outcome.
Value CoverageJson(const Coverage& coverage);

// What `check --json` prints for all the inputs together.
Value CheckJson(std::span<const CheckedInput> inputs);

// One case for each rule, and one that fails if the verdict is inconclusive. If findings were
// expected, no rule's case fails, and one more says whether they were as expected.
JunitSuite CheckJunit(const CheckedInput& input);

}  // namespace wiretape
