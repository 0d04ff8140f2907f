// The findings that a known-bad trace should raise, no more and no fewer.
#pragma once

#include "conformance/check/checker.h"
#include "core/io/input.h"

namespace wiretape {

// Each line is a rule's name, and may go on with an entity's id. "#" starts a comment.
class Expectation {
 public:
  static Result<Expectation> Read(const ProtocolList& protocols, Input input);

  // A line for each finding that is missing or was not expected.
  std::vector<std::string> Mismatches(const CheckResult& result) const;

 private:
  std::vector<FindingKey> expected_;
};

}  // namespace wiretape
