#include "conformance/report/timelines.h"

#include <algorithm>
#include <array>
#include <utility>

#include "conformance/report/page.h"
#include "core/base/text.h"
#include "core/value/json.h"

namespace wiretape {
namespace {

// A finding about no entity is shown with this many records on each side of those that it cites.
constexpr uint64_t kRecordsAround = 5;

constexpr int64_t kMicrosecond = 1000;

}  // namespace

size_t Timelines::Follow(EntityId entity, size_t allowance) {
  const auto [entry, added] = index_of_entity_.emplace(entity, followed_.size());
  if (added) followed_.push_back({Timeline(allowance), entity});
  return entry->second;
}

size_t Timelines::Follow(const Finding& finding, size_t allowance) {
  size_t index = followed_.size();
  if (finding.entity) {
    index = Follow(*finding.entity, allowance);
  } else {
    followed_.push_back({Timeline(0)});
  }
  for (const uint64_t cited : finding.records) {
    wanted_records_.emplace(cited, WantedRecord{index, Step::kCited});
    if (finding.entity) continue;
    const uint64_t first = cited - std::min(cited, kRecordsAround);
    for (uint64_t near = first; near <= cited + kRecordsAround; ++near) {
      wanted_records_.emplace(near, WantedRecord{index, Step::kNear});
    }
  }
  return index;
}

void Timelines::FollowIfRoom(EntityId entity, size_t allowance) {
  if (index_of_entity_.contains(entity)) return;
  const size_t index = Follow(entity, allowance);
  followed_[index].is_optional = true;
}

const Message* Timelines::Add(const Record& record, std::optional<LossList::Found> loss) {
  const std::span<const NodeDecision> decisions = replayer_.Apply(record);
  const Message* message = replayer_.message();
  directory_.Note(record, message);
  if (loss && (loss->is_new || !HoldsWireBytes(record.kind))) AddLossStep(record, loss->index);
  if (record.is_stand_in() || followed_.empty()) return message;

  const auto add_step_for = [&](EntityId entity) {
    const auto found = index_of_entity_.find(entity);
    if (found != index_of_entity_.end()) AddStep(found->second, record, decisions, When::kAlways);
  };
  const Codec* codec = protocols_.CodecOf(*record.link);
  LastingEffect effect = LastingEffect::kNone;
  if (message != nullptr && codec != nullptr) {
    effect = codec->LastingEffectOf(*message);
    const std::optional<EntityAlias> ids =
        message->decoded() ? codec->AliasIn(*message) : std::nullopt;
    if (ids) LearnAlias(*ids);
    for (const Message& unit : message->units()) {
      for (size_t i = 0; i < unit.entities.size(); ++i) {
        const EntityRef ref = directory_.RefIn(*record.link, unit, i);
        if (!directory_.IsMistakable(*record.link, ref)) add_step_for(ref.id);
      }
    }
  }
  for (const auto& [node, decision] : decisions) {
    if (!decision.entity || !index_of_entity_.contains(*decision.entity)) continue;
    const bool is_of_another = decision.effect == Effect::kDropped && message != nullptr &&
                               directory_.MeansAnotherBy(*record.link, *message, *decision.entity);
    if (!is_of_another) add_step_for(*decision.entity);
  }
  const auto [first, end] = wanted_records_.equal_range(record.number);
  for (auto wanted = first; wanted != end; ++wanted) {
    AddStep(wanted->second.timeline, record, decisions, When::kAlways);
  }

  // A restart, a dismount or a removal may change entities that it does not name.
  if (effect != LastingEffect::kNone) {
    const bool is_wide = effect == LastingEffect::kOnLink;
    for (size_t index = 0; index < followed_.size(); ++index) {
      if (is_wide || followed_[index].has_ridden_or_carried)
        AddStep(index, record, decisions, When::kIfChanged);
    }
  }
  return message;
}

void Timelines::AddLossStep(const Record& record, size_t loss) {
  const bool concerns_all = record.link->id == NoLink().id;
  const Step step{.record = record.number,
                  .time_ns = record.time_ns,
                  .from = Intern(record.from().Label()),
                  .to = Intern(record.to().Label()),
                  .name = Name(record.kind),
                  .loss = loss,
                  .weight = Step::kChange};
  for (Followed& subject : followed_) {
    Timeline& timeline = subject.timeline;
    const bool may_concern = concerns_all
                                 ? timeline.is_held()
                                 : timeline.IsHeldAt(step.from) || timeline.IsHeldAt(step.to);
    if (!may_concern) continue;
    timeline.AddLoss(step);
    subject.last_loss_record = step.record;
  }
  last_loss_to_.insert_or_assign(step.to, step);
}

// A node is told of an entity that it does not hold, so the spawn may lie in its last loss.
void Timelines::AddLossThatMayExplain(Followed& subject, uint32_t receiver) {
  const auto loss = last_loss_to_.find(receiver);
  if (loss == last_loss_to_.end() || subject.last_loss_record >= loss->second.record) return;
  if (subject.last_record != UINT64_MAX && subject.last_record > loss->second.record) return;
  subject.timeline.AddLoss(loss->second);
  subject.last_loss_record = loss->second.record;
}

void Timelines::LearnAlias(EntityAlias ids) {
  const auto [own, other] = ids;
  if (own == other) return;
  // The user may have asked for the entity by its other id, which the states do not know it by.
  const auto by_other = index_of_entity_.find(other);
  if (by_other != index_of_entity_.end() && !index_of_entity_.contains(own) &&
      !followed_[by_other->second].alias)
    index_of_entity_.emplace(own, by_other->second);
  if (const auto found = index_of_entity_.find(own); found != index_of_entity_.end()) {
    followed_[found->second].entity = own;
    followed_[found->second].alias = other;
  }
}

void Timelines::AddStep(size_t index, const Record& record, std::span<const NodeDecision> decisions,
                        When when) {
  Followed& subject = followed_[index];
  if (subject.last_record == record.number) return;
  const Message* message = replayer_.message();
  const std::array labels = {record.from().Label(), record.to().Label()};
  Step step{.record = record.number,
            .time_ns = record.time_ns,
            .from = Intern(labels[0]),
            .to = Intern(labels[1]),
            .name = message != nullptr ? message->name() : Name(record.kind),
            .sequenced = record.delivery == Delivery::kSequenced};
  const auto [first, end] = wanted_records_.equal_range(record.number);
  for (auto wanted = first; wanted != end; ++wanted) {
    if (wanted->second.timeline == index)
      step.weight = std::max(step.weight, wanted->second.weight);
  }
  for (int side = 0; subject.entity && side < 2; ++side) {
    const EntitySnapshot snapshot = replayer_.SnapshotAt(labels[side], *subject.entity);
    subject.timeline.Observe(side == 0 ? step.from : step.to, snapshot, step);
    if (!replayer_.HasState(labels[side]) && !decisions.empty())
      stateless_nodes_.insert(labels[side]);
    // With epochs, each change of carrier has a message of the entity's own.
    if (!snapshot.epoch && (snapshot.vehicle || snapshot.rider))
      subject.has_ridden_or_carried = true;
  }
  if (when == When::kIfChanged && step.after.empty()) return;
  if (subject.entity && step.after.empty() && !subject.timeline.IsHeldAt(step.to))
    AddLossThatMayExplain(subject, step.to);
  subject.last_record = record.number;
  if (subject.codec == nullptr) subject.codec = protocols_.CodecOf(*record.link);

  if (step.weight == Step::kCited && subject.entity && message != nullptr) {
    const bool names_it =
        message->Names(*subject.entity) || message->Names(subject.alias.value_or(*subject.entity));
    step.of_another = !message->entities.empty() && !names_it;
    if (directory_.MeansAnotherBy(*record.link, *message, *subject.entity)) {
      step.of_another = true;
      decisions = {};
    }
  }
  AddDecisions(subject, std::move(step), decisions);
}

// A batch may hold several messages about the entity. Each is a step, and the last that was applied
// has the changes.
void Timelines::AddDecisions(Followed& subject, Step step,
                             std::span<const NodeDecision> decisions) {
  std::vector<Decision> own;
  for (const auto& [node, decision] : decisions) {
    // A timeline about no entity shows only the first decision.
    const bool is_own = subject.entity ? decision.entity == subject.entity : own.empty();
    if (is_own) own.push_back(decision);
    if (own.size() == Timeline::kNeighbours) break;
  }
  if (own.empty()) {
    subject.timeline.Add(std::move(step));
    return;
  }
  const auto applied =
      std::ranges::find(own.rbegin(), own.rend(), Effect::kApplied, &Decision::effect);
  const Decision* changer = applied != own.rend() ? &*applied : &own.back();
  SnapshotsByNode changes = std::exchange(step.after, {});
  for (const Decision& decision : own) {
    Step one = step;
    one.decision = decision;
    one.of_another = false;
    if (subject.entity && !decision.message.empty()) one.name = decision.message;
    if (&decision == changer) one.after.swap(changes);
    subject.timeline.Add(std::move(one));
  }
}

uint64_t Timelines::skipped() const {
  uint64_t skipped = 0;
  for (const Followed& subject : followed_) {
    skipped += subject.timeline.skipped_at_the_end();
    for (const Step& step : subject.timeline.steps()) skipped += step.skipped;
  }
  return skipped;
}

std::vector<EntityId> Timelines::Entities() const {
  std::vector<EntityId> entities;
  for (const Followed& subject : followed_) {
    if (subject.entity && !subject.timeline.steps().empty()) entities.push_back(*subject.entity);
  }
  return entities;
}

std::map<uint64_t, int> Timelines::Records() const {
  std::map<uint64_t, int> records;
  for (const Followed& subject : followed_) {
    for (const Step& step : subject.timeline.steps()) {
      if (step.loss) continue;
      // What nobody asked for ranks below all else.
      const int rank = subject.is_optional ? std::min(step.weight, Step::kChange)
                                           : Step::kChange + 1 + step.weight;
      records[step.record] = std::max(records[step.record], rank);
    }
  }
  return records;
}

uint32_t Timelines::Intern(const std::string& text) {
  return strings_.try_emplace(text, strings_.size()).first->second;
}

std::vector<std::string> Timelines::TakeStrings() {
  std::vector<std::string> words(strings_.size());
  for (const auto& [text, index] : strings_) words[index] = Printable(text);
  strings_.clear();
  return words;
}

// A step is a list and not an object, to keep the page small. readSteps in page/steps.js names
// the items, and must be changed with this.
Value Timelines::StepJson(const Followed& subject, const Step& step,
                          std::span<const std::string> labels, int64_t origin_ns) {
  const auto name_of = [&](std::optional<EntityId> id) {
    return id ? Value(subject.codec->EntityName(*id)) : Value();
  };
  const auto snapshots = [&](const SnapshotsByNode& changes) {
    Value list = Value::Array();
    for (const auto& [node, now] : changes) {
      const uint32_t label = Intern(labels[node]);
      if (now.held) {
        list.Push(Value::Array({label, now.authority, EpochValue(now.epoch), name_of(now.vehicle),
                                name_of(now.rider), now.metadata_changes}));
      } else {
        list.Push(Value::Array({label}));
      }
    }
    return list;
  };
  const Decision decision = step.decision.value_or(Decision());
  return Value::Array(
      {step.record, Elapsed(origin_ns, step.time_ns) / kMicrosecond, Intern(labels[step.from]),
       Intern(labels[step.to]),
       Intern(std::string(step.name) + (step.of_another ? " of another entity" : "")),
       step.loss ? Value::Array({*step.loss, step.further_losses}) : Value(0),
       step.sequenced ? 1 : 0, EpochValue(decision.epoch),
       Intern(std::string(step.decision ? Name(decision.effect) : "")),
       Intern(std::string(decision.reason)), step.skipped, snapshots(step.before),
       snapshots(step.after)});
}

Value Timelines::TimelineJson(const Followed& subject, std::span<const std::string> labels,
                              int64_t origin_ns) {
  const auto name_of = [&](std::optional<EntityId> id) {
    if (!id) return Value();
    return Value(subject.codec != nullptr ? subject.codec->EntityName(*id) : std::to_string(*id));
  };
  Value timeline = Value::Object({{"entity", name_of(subject.entity)},
                                  {"alias", name_of(subject.alias)},
                                  {"skipped", subject.timeline.skipped_at_the_end()}});
  Value& steps = timeline.Add("steps", Value::Array());
  for (const Step& step : subject.timeline.steps())
    steps.Push(StepJson(subject, step, labels, origin_ns));
  return timeline;
}

void Timelines::FinishInto(Value& page, int64_t origin_ns, size_t spare_bytes) {
  // The table holds the label of every node seen. It starts afresh, so that the page gets only the
  // strings of steps that were kept.
  const std::vector<std::string> labels = TakeStrings();
  Value timelines = Value::Array();
  size_t optional_bytes = 0;
  for (Followed& subject : followed_) {
    subject.timeline.Finish();
    if (subject.is_optional && optional_bytes > spare_bytes) subject.timeline = Timeline(0);
    const Value& added = timelines.Push(TimelineJson(subject, labels, origin_ns));
    if (subject.is_optional) optional_bytes += SizeOnPage(ToJson(added));
  }
  Value& stateless = page.Add("stateless_nodes", Value::Array());
  for (const std::string& label : stateless_nodes_) {
    if (strings_.contains(label)) stateless.Push(Printable(label));
  }
  page.Add("timelines", std::move(timelines));
  page.Add("words", Value::ArrayOf(TakeStrings()));
}

}  // namespace wiretape
