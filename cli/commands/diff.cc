#include "conformance/diff/diff.h"

#include "cli/commands/commands.h"
#include "cli/flags/quantity_flags.h"
#include "cli/flags/traffic_flags.h"
#include "cli/flags/verdict_flags.h"
#include "cli/program/console.h"
#include "conformance/report/diff_page.h"
#include "conformance/report/diff_report.h"
#include "conformance/report/page.h"
#include "core/io/output.h"

namespace wiretape::cli {
namespace {

class DiffRecordings : public Command {
 public:
  using Command::Command;

 private:
  Help Declare(Flags& flags) override {
    constexpr size_t kLeastLookAhead = 1000;
    constexpr size_t kMostLookAhead = 1'000'000'000;
    traffic_.Declare(flags);
    flags
        .Parsed("--ignore", "NAME",
                "Leave out a message or a field: map_chunk, yaw, spawn_entity.x, metadata[1]",
                [this](const std::string& text) -> Status {
                  Result<diff::PathPattern> pattern = diff::PathPattern::Parse(text);
                  if (!pattern) return Forward(pattern);
                  options_.ignored.push_back(std::move(*pattern));
                  return {};
                })
        .repeatable = true;
    flags.Text("--from", "ROLE", "Compare only what this role sent, such as server",
               options_.only_sender);
    flags.Number("--tolerance", "How far apart floats, coordinates, speeds and angles may be",
                 options_.tolerance, 0, kLargestTolerance);
    DeclareDuration(flags, "--end-margin",
                    "Let a recording have more than the other this near its end",
                    options_.end_margin_ns);
    flags.Switch("--final", "Compare only what each entity ends as",
                 options_.compares_final_states);
    flags.Number("--look-ahead", "How far apart counterparts may be, in messages (default: 200000)",
                 options_.look_ahead, kLeastLookAhead, kMostLookAhead);
    flags.Text("--junit", "FILE", "Also write JUnit XML", junit_path_);
    flags.Text("--html", "FILE", "Also write a page with the two runs of each entity side by side",
               html_path_);
    flags.Switch("--json", "Print one JSON object", json_);
    return {"diff", "Compare two recordings by meaning, whatever their ids and times",
            "wiretape diff before.wtape after.wtape --ignore map_chunk --tolerance 0.001"};
  }

  Result<Exit> Run() override {
    if (Status usable = CheckUsage(); !usable) return Forward(usable);
    const std::vector<std::vector<std::string>> inputs = Inputs();
    if (inputs.size() != 2) return Fail("give two recordings, not {}", inputs.size());
    if (Status ready = PreparePage(); !ready) return Forward(ready);
    const auto first = traffic_.Open(inputs[0]);
    if (!first) return Forward(first);
    const auto second = traffic_.Open(inputs[1]);
    if (!second) return Forward(second);
    // Both recordings share a codec's memory of names, which keeps those that were decoded last.
    if (!protocols_.HasNamedEntities()) options_.workers = &traffic_.threads().workers();
    Result<diff::Comparison> result = diff::Compare(protocols_, **first, **second, options_);
    if (!result) return Forward(result);

    for (const std::string& pattern : result->unmatched_patterns)
      Warn(fmt::format("--ignore {} matches nothing in these recordings", Quoted(pattern)));
    if (result->compared[0] + result->compared[1] == 0) Warn("there was nothing to compare");
    ComparedInputs compared{.names = {(*first)->name(), (*second)->name()},
                            .dump_commands = {traffic_.CommandFor("dump", inputs[0]),
                                              traffic_.CommandFor("dump", inputs[1])},
                            .are_final_states = options_.compares_final_states,
                            .result = std::move(*result)};
    const auto reopen_first = [&] { return traffic_.OpenPass(inputs[0]); };
    const auto reopen_second = [&] { return traffic_.OpenPass(inputs[1]); };
    const std::array<Reopen, 2> recordings = {reopen_first, reopen_second};
    // Names alone are not worth a copy of a pipe.
    if (traffic_.is_rereadable()) {
      const Reach reach = page_ != nullptr ? Reach::kWholeInput : Reach::kUpToThePlaces;
      if (Status added = AddRuns(protocols_, recordings, reach, compared); !added)
        return Forward(added);
    }
    const Result<Exit> exit = Report(compared);
    if (!exit || page_ == nullptr) return exit;
    if (Status written = WritePage(recordings, compared); !written) return Forward(written);
    return exit;
  }

  Status PreparePage() {
    if (html_path_.empty()) return {};
    if (html_path_ == junit_path_) return Fail("--junit and --html must name different files");
    // The page holds the traffic's bytes, so it is as private as a trace.
    auto output = OutputFile::Create(html_path_, traffic_.files(), OutputFile::Access::kOwner);
    if (!output) return Forward(output);
    page_ = std::move(*output);
    return traffic_.MakeRereadable();
  }

  Status WritePage(std::array<Reopen, 2> recordings, const ComparedInputs& compared) {
    const Result<std::string> json = DescribeDiff(protocols_, recordings, compared);
    if (!json) return Forward(json);
    // The page may go to standard output too, and belongs after what was printed.
    std::ignore = FlushOutput();
    const Status written = page_->Write(AsBytes(RenderPage(Page::kDiff, *json)));
    return written ? page_->Commit() : written;
  }

  Status CheckUsage() const {
    if (std::ranges::count(traffic_.paths, "-") > 1)
      return Fail("only one recording can come from standard input");
    if (options_.compares_final_states && options_.end_margin_ns > 0)
      return Fail("--end-margin does not go with --final");
    const std::string& role = options_.only_sender;
    if (role.empty()) return {};
    if (options_.compares_final_states) return Fail("--from does not go with --final");
    if (protocols_.HasRole(role)) return {};
    return Fail("--from: {} is not a role, such as server, client or worker", Quoted(role));
  }

  // Two paths are two recordings, even if they are parts of one. More are grouped by recording.
  std::vector<std::vector<std::string>> Inputs() const {
    if (traffic_.paths.size() != 2) return traffic_.Groups();
    return {{traffic_.paths[0]}, {traffic_.paths[1]}};
  }

  Result<Exit> Report(const ComparedInputs& compared) const {
    if (json_) {
      PrintJson(DiffJson(compared));
    } else {
      Print(DiffText(compared, OutputPalette()));
    }
    const JunitSuite suite = DiffJunit(compared);
    if (Status written = WriteJunit(junit_path_, traffic_.files(), {&suite, 1}); !written)
      return Forward(written);
    const diff::Verdict verdict = compared.result.verdict();
    if (verdict == diff::Verdict::kDifferent) return Exit::kFailed;
    return verdict == diff::Verdict::kSame ? Exit::kDone : Exit::kIncomplete;
  }

  TrafficFlags traffic_{protocols_};
  diff::Options options_;
  std::string junit_path_;
  std::string html_path_;
  std::unique_ptr<OutputFile> page_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> DiffCommand(const ProtocolList& protocols) {
  return std::make_unique<DiffRecordings>(protocols);
}

}  // namespace wiretape::cli
