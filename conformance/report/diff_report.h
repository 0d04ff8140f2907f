// The result of `diff`, for people, for scripts and for CI.
#pragma once

#include <array>
#include <string>

#include "conformance/diff/diff.h"
#include "conformance/report/junit.h"
#include "core/value/value.h"

namespace wiretape {

// A comparison, with what is needed to tell the user where to look.
struct ComparedInputs {
  std::array<std::string, 2> names;          // They must be safe to print.
  std::array<std::string, 2> dump_commands;  // What shows an input's records, given --records.
  bool are_final_states = false;
  diff::Comparison result;
};

// Each group with its examples, then the verdict, and then what was not compared. It ends in a
// newline.
std::string DiffText(const ComparedInputs& inputs);

Value DiffJson(const ComparedInputs& inputs);

// A case for each group, and one for the verdict.
JunitSuite DiffJunit(const ComparedInputs& inputs);

}  // namespace wiretape
