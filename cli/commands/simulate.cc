#include "cli/commands/commands.h"
#include "cli/flags/trace_output.h"
#include "cli/program/progress.h"
#include "cli/text/times.h"
#include "core/base/text.h"
#include "simulator/simulator.h"

namespace wiretape::cli {
namespace {

void DeclareSeconds(Flags& flags, std::string name, std::string help, int64_t& time_ns) {
  flags.Parsed(std::move(name), "SECONDS", std::move(help),
               [&time_ns](const std::string& text) -> Status {
                 const Result<int64_t> parsed = ParseTime(text);
                 if (!parsed) return Forward(parsed);
                 time_ns = *parsed;
                 return {};
               });
}

class SimulateMesh : public Command {
 public:
  using Command::Command;

 private:
  Help Declare(Flags& flags) override {
    output_.Declare(flags);
    threads_.Declare(flags);
    flags.Number("--seed", "The same seed gives the same trace (default: 1)", options_.seed, 0,
                 UINT64_MAX);
    flags.Number("--protocol-version", "From 18 to 33 (default: 25)", options_.version,
                 nebula::kOldestVersion, nebula::kNewestVersion);
    flags.Number("--workers", "Default: 3", options_.workers, 1, 256);
    flags.Number("--gateways", "Default: 2", options_.gateways, 1, 256);
    flags.Number("--clients", "Default: 6", options_.clients, 0, 10'000);
    flags.Number("--entities", "Default: 60", options_.entities, 0, 1'000'000);
    DeclareSeconds(flags, "--duration", "Simulated time (default: 20, or unlimited with --records)",
                   duration_ns_);
    flags.Number("--records", "Stop after this many", options_.most_records, 1, UINT64_MAX - 1);
    std::vector<std::string_view> names;
    for (const nebula::BugInfo& bug : nebula::AllBugs()) names.push_back(bug.name);
    flags.Parsed("--bug", "NAME", "Make one node misbehave: " + Join(names),
                 [this, names](const std::string& name) -> Status {
                   const auto found =
                       std::ranges::find(nebula::AllBugs(), name, &nebula::BugInfo::name);
                   if (found == nebula::AllBugs().end())
                     return Fail("{} is not one of: {}", Quoted(name), Join(names));
                   options_.bug = found->bug;
                   return {};
                 });
    flags.Number("--culprit", "The worker that has the bug; all but the first restart (default: 1)",
                 options_.culprit, 1, 256);
    flags.Text("--captured-at", "ROLE:NAME", "Record only what this node sees, in its order",
               options_.vantage.node);
    DeclareSeconds(flags, "--clock-offset", "Set the recording's clock wrong",
                   options_.vantage.clock_offset_ns);
    DeclareSeconds(flags, "--start", "Begin recording this late", options_.vantage.start_ns);
    flags.Number("--gap-every", "Lose about one message in this many from the recording",
                 options_.vantage.gap_every, 1, UINT32_MAX);
    return {"simulate", "Write the traffic of a simulated Nebula mesh",
            "wiretape simulate --seed 7 --bug split-brain -o simulated.wtape"};
  }

  Result<Exit> Run() override {
    if (duration_ns_ != INT64_MAX || options_.most_records != UINT64_MAX)
      options_.duration_ns = duration_ns_;
    if (options_.duration_ns <= 0) return Fail("--duration must be above 0");
    auto source = nebula::Simulate(options_);
    if (!source) return Forward(source);
    if (Status saved = output_.Save({}, *WithProgress(std::move(*source))); !saved)
      return Forward(saved);
    return Exit::kDone;
  }

  nebula::SimulationOptions options_;
  int64_t duration_ns_ = INT64_MAX;
  ThreadsFlag threads_;
  TraceOutput output_{protocols_, &threads_};
};

}  // namespace

std::unique_ptr<Command> SimulateCommand(const ProtocolList& protocols) {
  return std::make_unique<SimulateMesh>(protocols);
}

}  // namespace wiretape::cli
