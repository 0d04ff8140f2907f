#include "cli/commands/commands.h"
#include "cli/commands/live_replay.h"
#include "cli/commands/testee_replay.h"
#include "cli/flags/lock_step_flags.h"
#include "cli/flags/selection_flags.h"
#include "cli/flags/traffic_flags.h"
#include "cli/program/console.h"
#include "cli/text/node_states.h"
#include "cli/text/story.h"
#include "core/base/text.h"
#include "core/codec/entity_id.h"
#include "core/value/json.h"

namespace wiretape::cli {
namespace {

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
    kind_.Declare(flags, "The same for all the entities of this kind");
    flags.Switch("--changes", "Leave out of the story what only moves an entity, or repeats itself",
                 has_only_changes_);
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
    if (has_only_changes_ && !tells_a_story())
      return Fail("--changes needs --entity, --player or --kind");
    if (live_.is_asked_for()) return RunLive();
    if (lock_step_.has_testee()) return RunTestee();
    if (lock_step_.has_seeds()) return Fail("--seeds needs --testee");
    return RunReference();
  }

  Result<Exit> RunReference() {
    Result<Story::Options> options = StoryOptions();
    if (!options) return Forward(options);
    const auto traffic = LockStepFlags::Open(traffic_, lock_step_.first_seed());
    if (!traffic) return Forward(traffic);
    Replayer replayer(protocols_);
    Story story(replayer, directory_, std::move(*options));
    uint64_t records = 0;
    while (OutputStatus()) {
      const Result<const Record*> next = (*traffic)->Next();
      if (!next) return Forward(next);
      if (*next == nullptr || (*next)->number > until_) break;
      const Record& record = **next;
      const std::span<const NodeDecision> decisions = replayer.Apply(record);
      directory_.Note(record, replayer.message());
      ++records;
      last_record_ = record.number;
      if (tells_a_story()) PrintSteps(record, story.StepsOf(record, decisions));
      // Reading one more could report a loss that lies beyond what the user asked for.
      if (record.number == until_) break;
    }
    if (tells_a_story() && steps_ + story.left_out() == 0)
      Warn(entity_ ? "no record concerns that entity" : "no record concerns such an entity");

    const Omissions omissions = replayer.omissions();
    PrintStates(replayer, story, records, omissions);
    if (omissions.has_reached_limit) return Exit::kIncomplete;
    if (replayer.replayed() > 0 || until_ != UINT64_MAX) return traffic_.exit();
    Warn("no message could be replayed; that needs a known version and known ends");
    return Exit::kIncomplete;
  }

  bool tells_a_story() const { return entity_ || player_.is_given() || kind_.is_given(); }

  Result<Story::Options> StoryOptions() {
    Selection selection;
    if (entity_) selection.entities.push_back(*entity_);
    if (Status found = player_.AddTo(selection, traffic_); !found) return Forward(found);
    Result<std::shared_ptr<Kinds>> kinds = kind_.Find(traffic_);
    if (!kinds) return Forward(kinds);
    return Story::Options{.entities = {selection.entities.begin(), selection.entities.end()},
                          .kinds = std::move(*kinds),
                          .names_each_entity = player_.is_given() || kind_.is_given(),
                          .has_only_changes = has_only_changes_};
  }

  void PrintStates(const Replayer& replayer, const Story& story, uint64_t records,
                   const Omissions& omissions) {
    const auto is_followed = [&](const Link& link, const Value& entity) {
      return story.IsFollowed({.number = last_record_, .link = &link},
                              EntityIdNamed(entity["id"].text()));
    };
    std::optional<NodeEntityFilter> is_shown;
    if (tells_a_story()) is_shown.emplace(is_followed);
    const auto print = [](std::string_view text) { Print(text); };
    if (json_) {
      Print(tells_a_story() ? fmt::format("{}],", steps_ == 0 ? kStoryStart : "") : "{");
      Print(R"("nodes":{)");
      const std::string digest = PrintStatesAsJson(replayer, directory_, is_shown, print);
      Print(fmt::format(R"(}},"digest":"{}","records":{},"partial":{},"not_applied":{}}})"
                        "\n",
                        digest, records, omissions.is_partial,
                        ToJson(Value::ArrayOf(omissions.not_applied))));
      return;
    }
    if (story.left_out() > 0)
      Print(fmt::format("and {} with no change\n", Count(story.left_out(), "step")));
    if (steps_ > 0) Print("\n");
    const std::string digest = PrintStatesAsText(replayer, directory_, is_shown, print);
    for (const std::string& what : omissions.not_applied)
      Print(fmt::format("not applied: {}\n", what));
    Print(fmt::format("digest {} after {}{}\n", digest, Count(records, "record"),
                      omissions.is_partial ? "; the state is partial" : ""));
  }

  Result<Exit> RunTestee() {
    if (kind_.is_given()) return Fail("--testee does not go with --kind; slice the input first");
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
      return Fail("--to and --listen go with none of --entity, --player, --kind and --until");
    return live_.Run(traffic_, lock_step_.timeout_seconds(), json_);
  }

  void PrintSteps(const Record& record, const std::vector<Value>& steps) {
    for (const Value& step : steps) {
      Print(json_ ? fmt::format("{}{}", steps_ == 0 ? kStoryStart : ",", ToJson(step))
                  : StoryLine(record, step, OutputPalette()));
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
  KindFlag kind_{protocols_};
  bool has_only_changes_ = false;
  bool json_ = false;
  Directory directory_{protocols_};
  uint64_t steps_ = 0;
  uint64_t last_record_ = 0;
};

}  // namespace

std::unique_ptr<Command> ReplayCommand(const ProtocolList& protocols) {
  return std::make_unique<Replay>(protocols);
}

}  // namespace wiretape::cli
