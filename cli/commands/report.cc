#include <map>

#include "cli/commands/commands.h"
#include "cli/flags/policy_flags.h"
#include "cli/flags/selection_flags.h"
#include "cli/flags/traffic_flags.h"
#include "cli/program/console.h"
#include "conformance/report/incident.h"
#include "conformance/report/page.h"
#include "core/base/text.h"
#include "core/codec/entity_id.h"
#include "core/io/output.h"
#include "core/protocol/record_decoder.h"
#include "recorder/flows/recorder.h"

namespace wiretape::cli {
namespace {

constexpr size_t kMostEntities = 100;

class Report : public Command {
 public:
  using Command::Command;

 private:
  Help Declare(Flags& flags) override {
    traffic_.Declare(flags);
    traffic_.DeclareCapturedAt(flags);
    flags.Text("-o,--output", "FILE", "Where to write the page", path_).required = true;
    flags
        .Parsed("--entity", "ID", "Also hold this entity's timeline; may be repeated",
                [this](const std::string& text) -> Status {
                  const Result<EntityId> entity = protocols_.EntityNamed(text);
                  if (!entity) return Forward(entity);
                  if (entities_.size() == kMostEntities)
                    return Fail("a page holds at most {} entities", kMostEntities);
                  entities_.push_back(*entity);
                  if (!ParseEntity(text)) names_[*entity] = text;
                  return {};
                })
        .repeatable = true;
    player_.Declare(flags, "The same for each entity of this player");
    kind_.Declare(flags, "The same for each entity of this kind");
    policy_.Declare(flags);
    flags.Switch("--json", "Report as JSON", json_);
    return {"report", "Write one HTML page with the verdict, the findings and their timelines",
            "wiretape report incident.wtape --entity 281474976710663 -o incident.html"};
  }

  Result<Exit> Run() override {
    const Result<RulePolicy> policy = policy_.Policy();
    if (!policy) return Forward(policy);
    if (Status ready = traffic_.MakeRereadable(); !ready) return Forward(ready);
    if (Status found = AddEntitiesOfFlags(); !found) return Forward(found);
    SuggestMergeIfInputsOverlap();

    // The page holds the traffic's bytes, so it is as private as a trace.
    const auto output = OutputFile::Create(path_, traffic_.files(), OutputFile::Access::kOwner);
    if (!output) return Forward(output);

    const Result<Incident> incident =
        DescribeIncident(protocols_, [&] { return traffic_.OpenPass(traffic_.paths); },
                         {.name = NameOf(traffic_.paths),
                          .dump_command = traffic_.CommandFor("dump", traffic_.paths),
                          .report_command = traffic_.CommandFor("report", traffic_.paths),
                          .policy = *policy,
                          .entities = entities_,
                          .advice_if_encrypted = [this](const Link& link) {
                            return RecorderOf(protocols_.Find(link.protocol)).advice_if_encrypted;
                          }});
    if (!incident) return Forward(incident);
    const std::string page = RenderPage(Page::kIncident, incident->json);
    if (Status written = (*output)->Write(AsBytes(page)); !written) return Forward(written);
    if (Status committed = (*output)->Commit(); !committed) return Forward(committed);

    for (const EntityId entity : incident->unknown_entities)
      Warn(fmt::format("no record concerns entity {}", NameOfEntity(entity)));
    if (!(*output)->is_standard_output()) Summarize(*incident);
    return incident->verdict == Verdict::kInconclusive ? Exit::kIncomplete : traffic_.exit();
  }

  Status AddEntitiesOfFlags() {
    const Result<std::vector<EntityId>> found = EntitiesOf(player_, kind_, traffic_);
    if (!found) return Forward(found);
    for (const EntityId entity : *found) {
      if (std::ranges::count(entities_, entity) > 0) continue;
      if (entities_.size() == kMostEntities) {
        Warn(
            fmt::format("a page has room for {} entities that are asked for, so those are the "
                        "first of {}",
                        kMostEntities, found->size()));
        break;
      }
      entities_.push_back(entity);
    }
    return {};
  }

  // What cannot be read has no times here. Reading it for the page says why.
  Totals TotalsOf(std::span<const std::string> input) const {
    const auto source = traffic_.OpenQuietly(input);
    if (!source) return {};
    if (std::optional<Totals> stored = (*source)->StoredTotals()) return std::move(*stored);
    Totals totals;
    std::ignore =
        ForEachRecord(**source, [&](const Record& record) { totals.AddKindAndTime(record); });
    return totals;
  }

  void SuggestMergeIfInputsOverlap() const {
    const std::vector<std::vector<std::string>> inputs = traffic_.Groups();
    if (inputs.size() < 2) return;
    std::vector<Totals> earlier;
    for (const std::vector<std::string>& input : inputs) {
      const Totals totals = TotalsOf(input);
      const auto overlapped = std::ranges::find_if(earlier, [&](const Totals& other) {
        return totals.earliest_ns < other.latest_ns && other.earliest_ns < totals.latest_ns;
      });
      if (overlapped != earlier.end()) {
        Warn(
            fmt::format("{} and {} overlap in time, but are read one after the other, which can "
                        "raise false findings; join them first: {} -o merged.wtape",
                        NameOf(inputs[overlapped - earlier.begin()]), NameOf(input),
                        traffic_.CommandFor("merge", traffic_.paths)));
        return;
      }
      earlier.push_back(totals);
    }
  }

  std::string NameOfEntity(EntityId entity) const {
    const auto name = names_.find(entity);
    return name != names_.end() ? Quoted(name->second) : std::to_string(entity);
  }

  void Summarize(const Incident& incident) const {
    if (json_) {
      PrintJson(Value::Object({{"output", path_},
                               {"verdict", Name(incident.verdict)},
                               {"left_out", Value::ArrayOf(incident.left_out)}}));
      return;
    }
    Print(fmt::format("{}: the verdict is {}\n", Printable(path_), Name(incident.verdict)));
    for (const std::string& what : incident.left_out) Print(fmt::format("  left out: {}\n", what));
  }

  TrafficFlags traffic_{protocols_};
  PlayerFlag player_{protocols_};
  KindFlag kind_{protocols_};
  PolicyFlags policy_{protocols_};
  std::string path_;
  std::vector<EntityId> entities_;
  std::map<EntityId, std::string> names_;  // Of those that are no numbers.
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> ReportCommand(const ProtocolList& protocols) {
  return std::make_unique<Report>(protocols);
}

}  // namespace wiretape::cli
