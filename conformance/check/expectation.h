// The findings that a known-bad trace should raise, no more and no fewer.
#pragma once

#include <string>
#include <vector>

#include "conformance/check/checker.h"
#include "core/io/input.h"

namespace wiretape {

// Read from a file in which each line is a rule's name, and may go on with an entity's id. A line
// without an id stands for any number of that rule's findings, but at least one. "#" starts a
// comment.
class Expectation {
 public:
  // An unknown rule or a bad id is an error that names the line.
  static Result<Expectation> Read(const ProtocolList& protocols, Input input);

  // A line for each finding that is missing or was not expected. Warnings count like errors.
  std::vector<std::string> Mismatches(const CheckResult& result) const;

 private:
  std::vector<FindingKey> expected_;
};

}  // namespace wiretape
