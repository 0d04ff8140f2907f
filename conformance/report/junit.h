// JUnit XML, as CI systems and `bazel test` read it.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace wiretape {

// One line of a CI system's list of tests.
struct JunitCase {
  // kError means that the test could not tell whether it passed.
  enum class Status { kPassed, kFailed, kError, kSkipped };

  std::string name;
  Status status = Status::kPassed;
  std::string message;  // One line, which is shown only if the case did not pass.
  std::string details;  // Any number of lines.
};

struct JunitSuite {
  std::string name;
  std::vector<JunitCase> cases;
};

// A whole document. It is well-formed whatever the strings hold: markup is escaped, and control
// characters and invalid UTF-8 are spelt out.
std::string ToJunitXml(std::span<const JunitSuite> suites);

}  // namespace wiretape
