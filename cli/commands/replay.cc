#include <set>

#include "cli/commands/commands.h"
#include "cli/commands/live_replay.h"
#include "cli/commands/testee_replay.h"
#include "cli/flags/lock_step_flags.h"
#include "cli/flags/selection_flags.h"
#include "cli/flags/traffic_flags.h"
#include "cli/program/console.h"
#include "cli/text/story.h"
#include "core/base/text.h"
#include "core/codec/entity_id.h"
#include "core/value/json.h"
#include "core/value/summary.h"

namespace wiretape::cli {
namespace {

constexpr size_t kMostEntitiesShown = 20;

// `count` is how many entities it holds, of which the report has the first.
void PrintNode(const NodeReport& node, size_t count) {
  Print(fmt::format("{} holds {} {}\n", Printable(node.label), count,
                    count == 1 ? "entity" : "entities"));
  for (const Value& entity : node.kept["entities"].items()) Print("  " + Summarize(entity) + "\n");
  if (count > node.kept["entities"].size()) Print("  and more; --json has them all\n");
}

class Replay : public Command {
 public:
  using Command::Command;

 private:
  Help Declare(Flags& flags) override {
    traffic_.Declare(flags);
    flags.Number("--until", "Stop after this record", until_, 0, UINT64_MAX);
    DeclareEntity(protocols_, flags,
                  "Tell this entity's story: each message, and what its receiver did", entity_);
    player_.Declare(flags, "The same for all the entities of this player");
    lock_step_.Declare(flags);
    lock_step_.DeclareKeepGoing(flags);
    live_.Declare(flags);
    flags.Switch("--json", "Print one JSON object", json_);
    return {"replay",
            "Feed traffic to each node's reference state, to a testee, or to a live program",
            "wiretape replay incident.wtape --entity 281474976710657 --until 5000"};
  }

  Result<Exit> Run() override {
    if (Status refused = lock_step_.RefuseWithoutTestee(); !refused) return Forward(refused);
    if (Status refused = live_.RefuseUnlessAskedFor(); !refused) return Forward(refused);
    if (live_.is_asked_for()) return RunLive();
    if (lock_step_.has_testee()) return RunTestee();
    if (lock_step_.has_seeds()) return Fail("--seeds needs --testee");
    if (Status chosen = ChooseEntities(); !chosen) return Forward(chosen);
    const auto traffic = LockStepFlags::Open(traffic_, lock_step_.first_seed());
    if (!traffic) return Forward(traffic);
    Replayer replayer(protocols_);
    uint64_t records = 0;
    while (OutputStatus()) {
      const Result<const Record*> next = (*traffic)->Next();
      if (!next) return Forward(next);
      if (*next == nullptr || (*next)->number > until_) break;
      const Record& record = **next;
      const std::span<const NodeDecision> decisions = replayer.Apply(record);
      ++records;
      for (const EntityId entity : followed_)
        PrintSteps(record, entity, StorySteps(entity, record, replayer.message(), decisions));
      // Reading one more could report a loss that lies beyond what the user asked for.
      if (record.number == until_) break;
    }
    if (tells_a_story() && steps_ == 0)
      Warn(entity_ ? "no record concerns that entity"
                   : "no record concerns an entity of that player");

    const Omissions omissions = replayer.omissions();
    PrintStates(replayer, records, omissions);
    if (omissions.has_reached_limit) return Exit::kIncomplete;
    if (replayer.replayed() > 0 || until_ != UINT64_MAX) return traffic_.exit();
    Warn("no message could be replayed; that needs a known version and known ends");
    return Exit::kIncomplete;
  }

  bool tells_a_story() const { return entity_ || player_.is_given(); }

  Status ChooseEntities() {
    Selection selection;
    if (Status found = player_.AddTo(selection, traffic_); !found) return found;
    followed_.insert(selection.entities.begin(), selection.entities.end());
    if (entity_) followed_.insert(*entity_);
    return {};
  }

  // The story and the states can be of any size, so they are printed piece by piece.
  void PrintStates(const Replayer& replayer, uint64_t records, const Omissions& omissions) const {
    if (json_) {
      Print(tells_a_story() ? fmt::format("{}],", steps_ == 0 ? kStoryStart : "") : "{");
      Print(R"("nodes":{)");
    } else if (steps_ > 0) {
      Print("\n");
    }
    std::string_view separator;
    size_t seen = 0;
    const auto is_shown = [&](const Value& entity) {
      ++seen;
      if (!tells_a_story()) return !json_ && seen <= kMostEntitiesShown;
      return followed_.contains(EntityIdNamed(entity["id"].text()));
    };
    const std::string digest = replayer.Report(is_shown, [&](const NodeReport& node) {
      seen = 0;
      const size_t count = tells_a_story() ? node.kept["entities"].size() : node.entity_count;
      if (json_) {
        Print(fmt::format("{}{}:", separator, ToJson(node.label)));
        Print(tells_a_story() ? std::string_view(ToJson(node.kept)) : node.json);
        separator = ",";
      } else if (count > 0 || !tells_a_story()) {
        PrintNode(node, count);
      }
    });
    if (json_) {
      Print(fmt::format(R"(}},"digest":"{}","records":{},"partial":{},"not_applied":{}}})"
                        "\n",
                        digest, records, omissions.is_partial,
                        ToJson(Value::ArrayOf(omissions.not_applied))));
      return;
    }
    for (const std::string& what : omissions.not_applied)
      Print(fmt::format("not applied: {}\n", what));
    Print(fmt::format("digest {} after {}{}\n", digest, Count(records, "record"),
                      omissions.is_partial ? "; the state is partial" : ""));
  }

  Result<Exit> RunTestee() {
    if (player_.is_given())
      return Fail("--testee does not go with --player; slice the input first");
    if (entity_ || until_ != UINT64_MAX)
      return Fail("--testee goes with neither --entity nor --until; slice the input first");
    return ReplayIntoTestee(protocols_, traffic_, lock_step_, json_);
  }

  Result<Exit> RunLive() {
    if (lock_step_.has_testee() || lock_step_.first_seed())
      return Fail("--to and --listen go with neither --testee nor --faults");
    if (tells_a_story() || until_ != UINT64_MAX)
      return Fail("--to and --listen go with none of --entity, --player and --until");
    return live_.Run(traffic_, lock_step_.timeout_seconds(), json_);
  }

  void PrintSteps(const Record& record, EntityId entity, std::vector<Value> steps) {
    for (Value& step : steps) {
      // A player's story is of several entities.
      const Codec* codec = protocols_.CodecOf(*record.link);
      if (player_.is_given() && codec != nullptr) step.Add("entity", codec->EntityName(entity));
      Print(json_ ? fmt::format("{}{}", steps_ == 0 ? kStoryStart : ",", ToJson(step))
                  : StoryLine(record, step));
      ++steps_;
    }
  }

  static constexpr std::string_view kStoryStart = R"({"story":[)";

  TrafficFlags traffic_{protocols_};
  LockStepFlags lock_step_{protocols_};
  LiveReplay live_{protocols_};
  uint64_t until_ = UINT64_MAX;
  std::optional<EntityId> entity_;
  PlayerFlag player_{protocols_};
  std::set<EntityId> followed_;  // Of both flags.
  bool json_ = false;
  uint64_t steps_ = 0;
};

}  // namespace

std::unique_ptr<Command> ReplayCommand(const ProtocolList& protocols) {
  return std::make_unique<Replay>(protocols);
}

}  // namespace wiretape::cli
