// The flags of a command that runs the rules, and the verdict that it then gives.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cli/flags/policy_flags.h"
#include "cli/program/command.h"
#include "conformance/check/expectation.h"
#include "conformance/report/check_report.h"

namespace wiretape::cli {

// Writes the suites after all that has been printed, unless the path is empty or one of `inputs`.
Status WriteJunit(const std::string& path, std::span<const std::string> inputs,
                  std::span<const JunitSuite> suites);

// Call Prepare, then Check and Add for each input, and then Conclude.
class VerdictFlags {
 public:
  explicit VerdictFlags(const ProtocolList& protocols) : protocols_(protocols), flags_(protocols) {}

  void Declare(Flags& flags);

  // Fails if a rule's name or the file of expected findings is wrong.
  Status Prepare();

  Result<CheckResult> Check(RecordSource& source, Workers& workers = Workers::OneThread()) const;
  // Prints the result, unless JSON was asked for.
  void Add(CheckedInput input);
  // `inputs` are the files that the JUnit report must not replace.
  Result<Exit> Conclude(std::vector<std::string> inputs) const;

  const std::string& expect_path() const { return expect_path_; }

 private:
  const ProtocolList& protocols_;
  PolicyFlags flags_;
  std::string expect_path_;
  std::string junit_path_;
  bool json_ = false;
  bool shows_neighbours_ = false;
  RulePolicy policy_;
  std::optional<Expectation> expectation_;
  std::vector<CheckedInput> checked_;
};

}  // namespace wiretape::cli
