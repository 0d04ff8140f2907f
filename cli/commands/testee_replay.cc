#include "cli/commands/testee_replay.h"

#include "cli/program/console.h"
#include "cli/text/record_text.h"
#include "core/value/spelling.h"

namespace wiretape::cli {
namespace {

constexpr size_t kMostDivergencesShown = 20;

Value DivergencesJson(const LockStepFlags::Found& found) {
  Value all = Value::Array();
  for (const Divergence& divergence : found.result.divergences) {
    all.Push(Value::Object({{"record", divergence.record.view().number},
                            {"node", divergence.node},
                            {"field", divergence.path},
                            {"expected", divergence.expected},
                            {"actual", divergence.actual},
                            {"message", divergence.message},
                            {"faults", ToValue(found.seed)}}));
  }
  return all;
}

std::string DivergencesText(const ProtocolList& protocols, const LockStepFlags::Found& found) {
  const std::vector<Divergence>& divergences = found.result.divergences;
  const std::string faults = found.seed ? fmt::format(" with --faults {}", *found.seed) : "";
  const size_t shown = std::min(divergences.size(), kMostDivergencesShown);
  std::string text;
  for (const Divergence& divergence : std::span(divergences).first(shown)) {
    const Record record = divergence.record.view();
    text += fmt::format("{} diverges at record {}{}: {}\n  {}", Printable(divergence.node),
                        record.number, faults, divergence.message, RecordText(protocols, record));
  }
  if (shown < divergences.size())
    text += fmt::format("and {} more; --json lists them\n", divergences.size() - shown);
  return text;
}

}  // namespace

Result<Exit> ReplayIntoTestee(const ProtocolList& protocols, TrafficFlags& traffic,
                              LockStepFlags& lock_step, bool json) {
  const Result<LockStepFlags::Found> found = lock_step.Search(traffic);
  if (!found) return Forward(found);
  const auto& [compared, divergences, has_more] = found->result;
  const bool keeps_going = lock_step.options().keeps_going;
  if (json) {
    const Value all = DivergencesJson(*found);
    Value report = Value::Object(
        {{"compared", compared}, {"divergence", divergences.empty() ? Value() : all.items()[0]}});
    if (keeps_going) report.Add("divergences", all);
    PrintJson(report);
  } else if (divergences.empty()) {
    Print(fmt::format("the testee agrees with the reference on {}\n", Count(compared, "message")));
  } else {
    Print(DivergencesText(protocols, *found));
    if (keeps_going) {
      Print(fmt::format("{} in {}\n", Count(divergences.size(), "divergence"),
                        Count(compared, "message")));
    }
  }
  if (has_more)
    Warn(fmt::format("the replay ended at the limit of {} divergences", divergences.size()));
  if (!divergences.empty()) return Exit::kFailed;
  if (compared == 0) Warn("no message goes to a role and version that the testee claims");
  return compared == 0 ? Exit::kIncomplete : traffic.exit();
}

}  // namespace wiretape::cli
