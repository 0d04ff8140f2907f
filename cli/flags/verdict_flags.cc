#include "cli/flags/verdict_flags.h"

#include <tuple>
#include <utility>

#include "cli/program/console.h"
#include "core/io/output.h"

namespace wiretape::cli {

Status WriteJunit(const std::string& path, std::span<const std::string> inputs,
                  std::span<const JunitSuite> suites) {
  if (path.empty()) return {};
  // The report may go to standard output too, and belongs after what was printed.
  std::ignore = FlushOutput();
  return WriteTextFile(path, inputs, ToJunitXml(suites));
}

void VerdictFlags::Declare(Flags& flags) {
  flags_.Declare(flags);
  flags.Text("--expect", "FILE",
             "Pass only with the findings listed there: RULE [ENTITY] on each line", expect_path_);
  flags.Switch("--neighbours",
               "Also say which messages the versions before and after would misread",
               shows_neighbours_);
  flags.Text("--junit", "FILE", "Also write JUnit XML", junit_path_);
  flags.Switch("--json", "Print one JSON object", json_);
}

Status VerdictFlags::Prepare() {
  Result<RulePolicy> policy = flags_.Policy();
  if (!policy) return Forward(policy);
  policy_ = std::move(*policy);
  if (expect_path_.empty()) return {};
  Result<Input> input = Input::Open(expect_path_);
  if (!input) return Forward(input);
  Result<Expectation> expectation = Expectation::Read(protocols_, std::move(*input));
  if (!expectation) return Forward(expectation);
  expectation_ = std::move(*expectation);
  return {};
}

Result<CheckResult> VerdictFlags::Check(RecordSource& source, Workers& workers) const {
  Result<CheckResult> result = wiretape::Check(protocols_, source, policy_, workers);
  if (result && expectation_) result->mismatches = expectation_->Mismatches(*result);
  return result;
}

void VerdictFlags::Add(CheckedInput input) {
  if (!json_) Print(CheckText(input, OutputPalette()));
  if (!json_ && shows_neighbours_) Print(NeighboursText(input.result));
  checked_.push_back(std::move(input));
}

Result<Exit> VerdictFlags::Conclude(std::vector<std::string> inputs) const {
  if (json_) PrintJson(CheckJson(checked_));
  std::vector<JunitSuite> suites;
  suites.reserve(checked_.size());
  for (const CheckedInput& input : checked_) suites.push_back(CheckJunit(input));
  inputs.push_back(expect_path_);
  if (Status written = WriteJunit(junit_path_, inputs, suites); !written) return Forward(written);
  const Verdict verdict = OverallVerdict(checked_);
  if (verdict == Verdict::kFail) return Exit::kFailed;
  return verdict == Verdict::kPass ? Exit::kDone : Exit::kIncomplete;
}

}  // namespace wiretape::cli
