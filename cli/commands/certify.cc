#include "cli/commands/certify.h"

#include "cli/flags/schema_flag.h"
#include "cli/flags/testee_flags.h"
#include "cli/program/console.h"
#include "cli/program/progress.h"
#include "conformance/report/page.h"
#include "conformance/suite/certificate.h"
#include "conformance/suite/suite.h"
#include "core/io/line_reader.h"
#include "core/io/output.h"
#include "core/value/json.h"

namespace wiretape::cli {
namespace {

class Certify : public Command {
 public:
  Certify(const ProtocolList& protocols, ImplementationFactory linked)
      : Command(protocols), linked_(std::move(linked)) {}

 private:
  Help Declare(Flags& flags) override {
    testee_.Declare(flags);
    flags.Number("--seed", "For the generated cases (default: 1)", seed_, 0, UINT64_MAX);
    flags.Texts("--filter", "PATTERN",
                "Only cases whose name has this in it; * stands for anything", filters_);
    flags.Switch("--list", "List the cases, and run none", list_);
    flags.Text("--known-failures", "FILE",
               "Patterns of cases that may fail; one that no longer does is an error",
               known_failures_path_);
    flags.Number("--shards", "Split the cases into this many parts", shards_, 1, 10'000);
    flags.Number("--shard", "Run this part, counted from 0", shard_, 0, 10'000);
    flags.Text("--junit", "FILE", "Also write JUnit XML", junit_path_);
    flags.Text("--html", "FILE", "Also write the certificate as one HTML page", html_path_);
    flags.Switch("--json", "Print the certificate as JSON", json_);
    return {"certify", "Run the conformance suite on an implementation",
            "wiretape certify --testee 'python3 testee.py' --json"};
  }

  Result<Exit> Run() override {
    const Result<std::vector<std::string>> known_failures = ReadKnownFailures();
    if (!known_failures) return Forward(known_failures);
    if (shard_ >= shards_) return Fail("--shard must be below --shards");
    if (!html_path_.empty() && html_path_ == junit_path_)
      return Fail("--junit and --html must name different files");
    if (testee_.command.empty() && linked_ == nullptr && !list_)
      return Fail("--testee is required");
    const auto testee = OpenTestee();
    if (!testee) return Forward(testee);

    Result<std::vector<Case>> suite = BuildSuite(protocols_, (*testee)->scope(), seed_);
    if (!suite) return Forward(suite);
    std::vector<Case>& cases = *suite;
    const std::string digest = DigestOf(cases);
    std::erase_if(cases, [&](const Case& test) { return !MatchesFilters(test); });
    const bool has_evidence_elsewhere = HasEvidenceElsewhere(cases);
    KeepThoseOfShard(cases);
    if (list_) return List(cases);

    const std::string command = fmt::format(
        "{}{} --seed {}",
        linked_ != nullptr ? "certify" : "wiretape certify --testee " + ShellWord(testee_.command),
        SchemaFlagsOf(protocols_), seed_);
    ProgressLine progress;
    const auto show = [&](size_t done) {
      progress.Update(done, "case", static_cast<double>(done) / static_cast<double>(cases.size()));
    };
    const Certificate certificate(protocols_,
                                  {(*testee)->scope(), seed_, !filters_.empty() || shards_ > 1,
                                   *known_failures, command, digest, has_evidence_elsewhere},
                                  cases, RunCases(cases, **testee, show));
    if (json_) {
      PrintJson(certificate.Json());
    } else {
      Print(certificate.Text(OutputPalette()));
    }
    // A report may go to standard output too, and belongs after what was printed.
    std::ignore = FlushOutput();
    std::vector<std::string> inputs = protocols_.schema_paths();
    inputs.push_back(known_failures_path_);
    if (!junit_path_.empty()) {
      const Status written =
          WriteTextFile(junit_path_, inputs, ToJunitXml(std::array{certificate.Junit()}));
      if (!written) return Forward(written);
    }
    if (!html_path_.empty()) {
      const Status written = WriteTextFile(
          html_path_, inputs, RenderPage(Page::kCertificate, ToJson(certificate.PageJson())));
      if (!written) return Forward(written);
    }
    return certificate.passed() ? Exit::kDone : Exit::kFailed;
  }

  Result<std::unique_ptr<Testee>> OpenTestee() const {
    if (!testee_.command.empty()) return testee_.Start(protocols_);
    if (linked_ != nullptr) return InProcessTestee(protocols_, linked_());
    return InProcessTestee(protocols_, BuiltInImplementation(protocols_));
  }

  Result<std::vector<std::string>> ReadKnownFailures() const {
    std::vector<std::string> patterns;
    if (known_failures_path_.empty()) return patterns;
    Result<Input> input = Input::Open(known_failures_path_);
    if (!input) return Forward(input);
    const Status read =
        LineReader(std::move(*input)).ForEachUncommented([&](std::string_view pattern) {
          patterns.emplace_back(pattern);
          return Status();
        });
    if (!read) return Forward(read);
    return patterns;
  }

  // Whether this shard may pass though none of its cases does. The shard of the first required case
  // never may, so some shard always has to show something.
  bool HasEvidenceElsewhere(std::span<const Case> selected) const {
    const auto is_required = [](const Case& test) { return test.grade.level == Level::kRequired; };
    const auto required = std::ranges::find_if(selected, is_required);
    if (required != selected.end()) return (required - selected.begin()) % shards_ != shard_;
    return !selected.empty() && std::cmp_greater_equal(shard_, selected.size());
  }

  void KeepThoseOfShard(std::vector<Case>& cases) const {
    std::vector<Case> of_shard;
    for (size_t i = shard_; i < cases.size(); i += shards_) of_shard.push_back(std::move(cases[i]));
    cases = std::move(of_shard);
  }

  bool MatchesFilters(const Case& test) const {
    const auto matches = [&](const std::string& filter) {
      return MatchesPattern(test.name, "*" + filter + "*");
    };
    return filters_.empty() || std::ranges::any_of(filters_, matches);
  }

  Exit List(std::span<const Case> cases) const {
    Value listed = Value::Array();
    for (const Case& test : cases) {
      listed.Push(CaseJson(test));
      if (!json_) Print(test.name + "\n");
    }
    if (json_) PrintJson(Value::Object({{"cases", listed}}));
    return Exit::kDone;
  }

  ImplementationFactory linked_;
  TesteeFlags testee_;
  uint64_t seed_ = 1;
  std::vector<std::string> filters_;
  bool list_ = false;
  std::string known_failures_path_;
  int shards_ = 1;
  int shard_ = 0;
  std::string junit_path_;
  std::string html_path_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> CertifyCommand(const ProtocolList& protocols) {
  return std::make_unique<Certify>(protocols, nullptr);
}
std::unique_ptr<Command> CertifyLinkedCommand(const ProtocolList& protocols,
                                              ImplementationFactory linked) {
  return std::make_unique<Certify>(protocols, std::move(linked));
}

}  // namespace wiretape::cli
