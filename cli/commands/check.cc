#include "cli/commands/commands.h"
#include "cli/flags/policy_flags.h"
#include "cli/flags/traffic_flags.h"
#include "cli/program/console.h"
#include "conformance/check/expectation.h"
#include "conformance/report/check_report.h"
#include "core/io/output.h"

namespace wiretape::cli {
namespace {

class CheckTraffic : public Command {
 public:
  using Command::Command;

 private:
  Help Declare(Flags& flags) override {
    traffic_.Declare(flags);
    traffic_.DeclareCapturedAt(flags);
    policy_.Declare(flags);
    flags.Text("--expect", "FILE",
               "Pass only with the findings listed there: RULE [ENTITY] on each line",
               expect_path_);
    flags.Text("--junit", "FILE", "Also write JUnit XML", junit_path_);
    flags.Switch("--json", "Print one JSON object", json_);
    return {"check", "Run the rules on each input, and give a verdict",
            "wiretape check worker1.pcap --deny warnings --junit report.xml"};
  }

  Result<Exit> Run() override {
    const Result<RulePolicy> policy = policy_.Policy();
    if (!policy) return Forward(policy);
    const Result<std::optional<Expectation>> expectation = ReadExpectation();
    if (!expectation) return Forward(expectation);
    std::vector<CheckedInput> checked;
    for (const std::vector<std::string>& one : traffic_.Groups()) {
      const auto traffic = traffic_.Open(one);
      if (!traffic) return Forward(traffic);
      Result<CheckResult> result = Check(protocols_, **traffic, *policy);
      if (!result) return Forward(result);
      if (*expectation) result->mismatches = (*expectation)->Mismatches(*result);
      checked.push_back({(*traffic)->name(), traffic_.CommandFor("dump", one), std::move(*result)});
      if (!json_) Print(CheckText(checked.back()));
    }
    if (json_) PrintJson(CheckJson(checked));
    if (Status written = WriteJunit(checked); !written) return Forward(written);
    const Verdict verdict = OverallVerdict(checked);
    if (verdict == Verdict::kFail) return Exit::kFailed;
    return verdict == Verdict::kPass ? Exit::kDone : Exit::kIncomplete;
  }

  Result<std::optional<Expectation>> ReadExpectation() const {
    if (expect_path_.empty()) return std::nullopt;
    Result<Input> input = Input::Open(expect_path_);
    if (!input) return Forward(input);
    return Expectation::Read(protocols_, std::move(*input));
  }

  Status WriteJunit(std::span<const CheckedInput> checked) const {
    if (junit_path_.empty()) return {};
    std::vector<JunitSuite> suites;
    for (const CheckedInput& input : checked) suites.push_back(CheckJunit(input));
    std::vector<std::string> inputs = traffic_.files();
    inputs.push_back(expect_path_);
    // The report may go to standard output too, and belongs after what was printed.
    std::ignore = FlushOutput();
    return WriteTextFile(junit_path_, inputs, ToJunitXml(suites));
  }

  TrafficFlags traffic_{protocols_};
  PolicyFlags policy_{protocols_};
  std::string expect_path_;
  std::string junit_path_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> CheckCommand(const ProtocolList& protocols) {
  return std::make_unique<CheckTraffic>(protocols);
}

}  // namespace wiretape::cli
