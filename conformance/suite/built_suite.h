// For the tests of a protocol's SuitePart.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "conformance/suite/runner.h"
#include "conformance/suite/suite.h"

namespace wiretape {

// The cases of one capability, with seed 1.
class BuiltSuite {
 public:
  BuiltSuite(const Protocol& protocol, const Capability& capability)
      : protocols_({protocol}), cases_(BuildSuite(protocols_, {"test", {capability}}, 1).value()) {}

  const std::vector<Case>& cases() const { return cases_; }

  // Null if there is no such case.
  const Case* Find(std::string_view name) const {
    const auto found = std::ranges::find(cases_, name, &Case::name);
    return found != cases_.end() ? &*found : nullptr;
  }

  // "required", "recommended" or "absent".
  std::string_view LevelOf(std::string_view name) const {
    const Case* test = Find(name);
    return test != nullptr ? Name(test->grade.level) : "absent";
  }

  // A line for each case that wiretape's own implementation does not pass.
  std::vector<std::string> OurOwnFailures() const {
    const auto testee = InProcessTestee(protocols_, BuiltInImplementation(protocols_)).value();
    const Run run = RunCases(cases_, *testee, [](size_t /*done*/) {});
    std::vector<std::string> failures;
    for (size_t i = 0; i < cases_.size(); ++i) {
      if (run.results[i].status != CaseResult::kPassed)
        failures.push_back(cases_[i].name + ": " + run.results[i].why);
    }
    return failures;
  }

 private:
  ProtocolList protocols_;
  std::vector<Case> cases_;
};

}  // namespace wiretape
