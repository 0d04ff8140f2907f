// JUnit XML, as CI systems and `bazel test` read it.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace wiretape {

struct JunitCase {
  enum class Status { kPassed, kFailed, kError, kSkipped };

  std::string name;
  Status status = Status::kPassed;
  std::string message;
  std::string details;  // Lines.
};

struct JunitSuite {
  std::string name;
  std::vector<JunitCase> cases;
};

// Well-formed whatever the strings hold.
std::string ToJunitXml(std::span<const JunitSuite> suites);

}  // namespace wiretape
