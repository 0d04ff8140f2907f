#include "cli/text/story.h"

#include <algorithm>

#include "cli/text/record_text.h"
#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/names/explanation.h"
#include "core/value/json.h"
#include "core/value/summary.h"

namespace wiretape::cli {
namespace {

constexpr std::string_view kChangesNoState = "it changes no state that is kept";

bool IsMotion(const Protocol* protocol, std::string_view member) {
  if (protocol == nullptr || protocol->states == nullptr) return false;
  return std::ranges::count(protocol->states->motion, member) > 0;
}

}  // namespace

bool Story::IsFollowed(const Record& record, EntityId entity) const {
  return options_.entities.contains(entity) || given_by_alias_.contains(entity) ||
         (options_.kinds != nullptr && options_.kinds->Has(record, entity));
}

std::set<EntityId> Story::FollowedIn(const Record& record, const Message& message) {
  std::set<EntityId> followed;
  for (const Message& unit : message.units()) {
    for (size_t i = 0; i < unit.entities.size(); ++i) {
      const EntityRef ref = directory_.RefIn(*record.link, unit, i);
      const EntityId sent = unit.entities[i];
      // A number that is one entity's own id and another's alias means the first.
      const bool is_anothers_own = ref.is_alias && directory_.Find(*record.link, sent) != nullptr;
      if (ref.id != sent && !is_anothers_own && options_.entities.contains(sent))
        given_by_alias_.insert(ref.id);
      if (directory_.IsMistakable(*record.link, ref)) continue;
      if (IsFollowed(record, ref.id)) followed.insert(ref.id);
    }
  }
  return followed;
}

// A new list of passengers, or a vehicle's removal, unseats entities that it does not name.
void Story::AddUnseated(const Record& record, const Message& message,
                        std::span<const NodeDecision> decisions, std::vector<Draft>& drafts) {
  if (ties_.empty()) return;
  std::set<EntityId> told;
  for (const Draft& draft : drafts) told.insert(draft.entity);
  for (const auto& [label, decision] : decisions) {
    if (!decision.entity) continue;
    const std::string node(label);
    const auto end = ties_.upper_bound({node, *decision.entity, UINT64_MAX});
    for (auto tie = ties_.lower_bound({node, *decision.entity, 0}); tie != end; ++tie) {
      const EntityId entity = std::get<2>(*tie);
      if (told.contains(entity) || !IsFollowed(record, entity)) continue;
      if (SeenAt(node, entity).snapshot == replayer_.SnapshotAt(node, entity)) continue;
      told.insert(entity);
      drafts.push_back({node, entity, {.message = message.name()}});
    }
  }
}

std::vector<Story::Draft> Story::DraftsOf(const Record& record,
                                          std::span<const NodeDecision> decisions) {
  const Message* message = replayer_.message();
  std::set<EntityId> undecided;
  if (message != nullptr) undecided = FollowedIn(record, *message);
  // What a node sends shows what it did on its own, which its next step must not be credited with.
  for (const EntityId entity : undecided) Observe(*record.link, record.from().Label(), entity);

  std::vector<Draft> drafts;
  for (const auto& [node, decision] : decisions) {
    if (!decision.entity || !IsFollowed(record, *decision.entity)) continue;
    // A state that is sent an alias which it does not know takes the number for an id.
    if (decision.effect == Effect::kDropped && message != nullptr &&
        directory_.MeansAnotherBy(*record.link, *message, *decision.entity))
      continue;
    drafts.push_back({std::string(node), *decision.entity, decision});
    undecided.erase(*decision.entity);
  }
  if (message == nullptr) return drafts;
  const std::string_view reason = message->decoded() ? kChangesNoState : "it could not be decoded";
  for (const EntityId entity : undecided) {
    drafts.push_back({record.to().Label(),
                      entity,
                      {.reason = reason, .message = message->name()},
                      /*is_decided=*/false});
  }
  const Codec* codec = directory_.protocols().CodecOf(*record.link);
  if (codec != nullptr && codec->LastingEffectOf(*message) != LastingEffect::kNone)
    AddUnseated(record, *message, decisions, drafts);
  return drafts;
}

std::vector<Value> Story::StepsOf(const Record& record, std::span<const NodeDecision> decisions) {
  const std::vector<Draft> drafts = DraftsOf(record, decisions);
  std::map<std::pair<std::string_view, EntityId>, std::vector<const Draft*>> by_entity;
  for (const Draft& draft : drafts) by_entity[{draft.node, draft.entity}].push_back(&draft);

  std::vector<Value> steps;
  for (const Draft& draft : drafts) {
    // A state is seen only after the whole record, so what changed goes with the entity's last
    // step.
    const std::vector<const Draft*>& fellows = by_entity[{draft.node, draft.entity}];
    const bool is_last = &draft == fellows.back();
    Change change = is_last ? Observe(*record.link, draft.node, draft.entity) : Change();
    if (!change.words.empty() && fellows.front()->decision.message != draft.decision.message)
      change.words.front().insert(0, "after the whole batch, ");
    const bool is_news = IsNews(draft);
    if (options_.has_only_changes && !change.is_any && !is_news) {
      ++left_out_;
    } else {
      steps.push_back(StepOf(record, draft, change));
    }
  }
  return steps;
}

Story::Seen& Story::SeenAt(const std::string& node, EntityId entity) {
  return seen_[{Hash(AsBytes(node)), entity}];
}

bool Story::IsNews(const Draft& draft) {
  const Decision& decision = draft.decision;
  if (decision.reason.empty() || decision.reason == kChangesNoState) return false;
  return SeenAt(draft.node, draft.entity)
      .outcomes.emplace(decision.message, decision.reason)
      .second;
}

Value Story::StepOf(const Record& record, const Draft& draft, const Change& change) {
  const Decision& decision = draft.decision;
  Value step =
      Value::Object({{"record", record.number},
                     {"time_ns", Value::Wide(record.time_ns)},
                     {"from", record.from().Label()},
                     {"to", record.to().Label()},
                     {"message", decision.message.empty() ? Value() : Value(decision.message)},
                     {"node", draft.node},
                     {"epoch", EpochValue(decision.epoch)},
                     {"effect", draft.is_decided ? Value(Name(decision.effect)) : Value()},
                     {"reason", decision.reason},
                     {"changes", Value::ArrayOf(change.words)}});
  const Codec* codec = directory_.protocols().CodecOf(*record.link);
  if (codec == nullptr) return step;
  const Identity* identity = directory_.Find(*record.link, draft.entity);
  const std::string id = codec->EntityName(draft.entity);
  if (options_.names_each_entity) step.Add("entity", id);
  if (options_.names_each_entity || (identity != nullptr && identity->has_named_kind()))
    step.Add("title", TitleOf(identity, id));
  return step;
}

Story::Change Story::Observe(const Link& link, const std::string& node, EntityId entity) {
  if (!replayer_.HasState(node)) return {};
  Seen& seen = SeenAt(node, entity);
  const EntitySnapshot before = std::exchange(seen.snapshot, replayer_.SnapshotAt(node, entity));
  const EntitySnapshot& after = seen.snapshot;
  Change change{.is_any = before != after};
  if (change.is_any) seen.outcomes.clear();
  if (after.held) AddRiding(link, before, after, change.words);
  for (const std::optional<EntityId>& other : {before.vehicle, before.rider}) {
    if (other) ties_.erase({node, *other, entity});
  }
  for (const std::optional<EntityId>& other : {after.vehicle, after.rider}) {
    if (other) ties_.emplace(node, *other, entity);
  }
  if (!after.held) seen.hashes.clear();
  if (!after.held || (!change.is_any && !options_.has_only_changes)) return change;

  const auto has_changed = [&](const std::string& path, const Value& value) {
    const uint64_t hash = Hash(AsBytes(ToJson(value)));
    return std::exchange(seen.hashes[path], hash) != hash;
  };
  const Value report = replayer_.EntityAt(node, entity);
  for (const Gloss& gloss : ExplainState(directory_, link, report).glosses) {
    if (gloss.role == Gloss::Role::kProperty && has_changed(gloss.path, gloss.value))
      change.words.push_back(gloss.InWords());
  }
  const Protocol* protocol = directory_.protocols().Of(link);
  for (size_t i = 0; options_.has_only_changes && i < report.size(); ++i) {
    const std::string& member = report.keys()[i];
    const Value& value = report.items()[i];
    const bool is_in_words = member == "metadata" || member == "vehicle";
    if (is_in_words || IsMotion(protocol, member)) continue;
    if (!has_changed(member, value) || !before.held) continue;
    change.is_any = true;
    if (member != "epoch") change.words.push_back(member + "=" + SummarizeValue(value));
  }
  return change;
}

void Story::AddRiding(const Link& link, const EntitySnapshot& before, const EntitySnapshot& after,
                      std::vector<std::string>& words) {
  const auto add = [&](std::string_view verb, std::optional<EntityId> other) {
    if (other) words.push_back(fmt::format("{} {}", verb, directory_.TitleOf(link, *other)));
  };
  if (before.vehicle != after.vehicle) {
    add("leaves", before.vehicle);
    add("rides", after.vehicle);
  }
  if (before.rider == after.rider) return;
  if (after.rider) {
    add("carries", after.rider);
  } else {
    add("no longer carries", before.rider);
  }
}

std::string StoryLine(const Record& record, const Value& step, Palette palette) {
  std::string what = step["message"].is_null() ? "(link ends), at " + Printable(step["node"].text())
                                               : step["message"].text();
  if (!step["title"].is_null()) what += " of " + step["title"].text();
  if (const Value& epoch = step["epoch"]; !epoch.is_null())
    what += " epoch " + (epoch.is_string() ? epoch.text() : std::to_string(epoch.integer()));

  const std::string& reason = step["reason"].text();
  std::string outcome = step["effect"].is_null() ? reason : step["effect"].text();
  if (!step["effect"].is_null() && !reason.empty()) outcome += " (" + reason + ")";
  if (step["effect"].text() == Name(Effect::kDropped))
    outcome = palette.Paint(Tone::kDoubt, outcome);
  std::string_view separator = "; ";
  for (const Value& words : step["changes"].items()) {
    outcome.append(separator).append(words.text());
    separator = ", ";
  }
  return fmt::format("{} {}: {}\n", palette.Paint(Tone::kFaint, RecordHeading(record)), what,
                     outcome);
}

}  // namespace wiretape::cli
