#include "conformance/report/timelines.h"

#include "conformance/check/rule_catalog.h"
#include "core/base/text.h"

namespace wiretape {
namespace {

constexpr uint64_t kRecordsAround = 5;
constexpr size_t kLongestTitle = 200;

// What a spawn calls its entity, if anything.
std::string TitleIn(const Codec& codec, const Record& record) {
  const Value fields = codec.Inspect(record.context(), record.payload).fields;
  for (const std::string_view name : codec.traits().title_fields) {
    const Value& field = fields[name];
    if (field.is_number()) return fmt::format("{} {}", name, field.integer());
    if (!field.text().empty()) return Printable(field.text().substr(0, kLongestTitle));
  }
  return "";
}

}  // namespace

size_t Timelines::Follow(EntityId entity, size_t allowance) {
  const auto [entry, added] = subject_of_.emplace(entity, subjects_.size());
  if (added) subjects_.push_back({Timeline(allowance), entity});
  return entry->second;
}

size_t Timelines::Follow(const Finding& finding, size_t allowance) {
  const size_t place = finding.entity ? Follow(*finding.entity, allowance) : subjects_.size();
  if (!finding.entity) subjects_.push_back({Timeline(0)});
  for (const uint64_t cited : finding.records) {
    wanted_.emplace(cited, std::pair(place, Step::kCited));
    if (finding.entity) continue;
    for (uint64_t near = cited - std::min(cited, kRecordsAround); near <= cited + kRecordsAround;
         ++near)
      wanted_.emplace(near, std::pair(place, Step::kNear));
  }
  return place;
}

const Message* Timelines::Add(const Record& record) {
  const std::span<const NodeDecision> decisions = replayer_.Apply(record);
  const Message* message = replayer_.message();
  if (IsLoss(record.kind) && !HoldsWireBytes(record.kind) && record.kind != RecordKind::kInvalid)
    TellOfLoss(record);
  if (record.is_stand_in() || subjects_.empty()) return message;

  const auto tell_about = [&](EntityId entity) {
    if (const auto found = subject_of_.find(entity); found != subject_of_.end())
      Tell(found->second, record, decisions);
  };
  const Codec* codec = protocols_.FindCodec(record.link->protocol);
  LastingEffect effect = LastingEffect::kNone;
  if (message != nullptr && codec != nullptr) {
    effect = codec->LastingEffectOf(*message);
    const std::optional<EntityAlias> ids =
        message->decoded() ? codec->AliasIn(*message) : std::nullopt;
    if (ids) LearnAlias(*ids);
    for (const Message& unit : message->units()) std::ranges::for_each(unit.entities, tell_about);
  }
  for (const auto& [node, decision] : decisions) {
    if (decision.entity) tell_about(*decision.entity);
  }
  for (auto [wanted, end] = wanted_.equal_range(record.number); wanted != end; ++wanted)
    Tell(wanted->second.first, record, decisions);

  // A restart, a dismount or a removal may change entities that it does not name.
  if (effect != LastingEffect::kNone) {
    const bool is_wide = effect == LastingEffect::kOnLink;
    for (size_t place = 0; place < subjects_.size(); ++place) {
      if (is_wide || subjects_[place].is_seated) Tell(place, record, decisions, false);
    }
  }
  return message;
}

void Timelines::TellOfLoss(const Record& record) {
  const bool concerns_all = record.link->id == NoLink().id;
  const Step step{.record = record.number,
                  .time_ns = record.time_ns,
                  .from = Word(record.from().Label()),
                  .to = Word(record.to().Label()),
                  .name = Name(RecordKind::kGap),
                  .is_loss = true,
                  .weight = Step::kChange};
  for (Subject& subject : subjects_) {
    Timeline& timeline = subject.timeline;
    const bool may_concern = concerns_all
                                 ? timeline.is_held()
                                 : timeline.IsHeldAt(step.from) || timeline.IsHeldAt(step.to);
    if (may_concern && !std::exchange(subject.ends_in_loss, true)) timeline.Add(step);
  }
}

void Timelines::LearnAlias(EntityAlias ids) {
  const auto [own, other] = ids;
  if (own == other) return;
  const auto by_other = subject_of_.find(other);
  if (by_other != subject_of_.end() && !subject_of_.contains(own) &&
      !subjects_[by_other->second].alias)
    subject_of_.emplace(own, by_other->second);
  if (const auto found = subject_of_.find(own); found != subject_of_.end()) {
    subjects_[found->second].entity = own;
    subjects_[found->second].alias = other;
  }
}

void Timelines::Tell(size_t place, const Record& record, std::span<const NodeDecision> decisions,
                     bool even_if_unchanged) {
  Subject& subject = subjects_[place];
  if (subject.last_record == record.number) return;
  const Message* message = replayer_.message();
  const std::array labels = {record.from().Label(), record.to().Label()};
  Step step{.record = record.number,
            .time_ns = record.time_ns,
            .from = Word(labels[0]),
            .to = Word(labels[1]),
            .name = message != nullptr ? message->name() : Name(record.kind),
            .is_loss = record.kind == RecordKind::kGap,
            .sequenced = record.delivery == Delivery::kSequenced};
  for (auto [wanted, end] = wanted_.equal_range(record.number); wanted != end; ++wanted) {
    if (wanted->second.first == place) step.weight = std::max(step.weight, wanted->second.second);
  }
  for (int side = 0; subject.entity && side < 2; ++side) {
    const EntitySnapshot snapshot = replayer_.SnapshotAt(labels[side], *subject.entity);
    subject.timeline.Observe(side == 0 ? step.from : step.to, snapshot, step);
    // With epochs, each change of carrier has a message of the entity's own.
    subject.is_seated =
        subject.is_seated || (!snapshot.epoch && (snapshot.vehicle || snapshot.rider));
  }
  if (!even_if_unchanged && step.after.empty()) return;
  subject.last_record = record.number;
  subject.ends_in_loss = false;
  if (subject.codec == nullptr) subject.codec = protocols_.FindCodec(record.link->protocol);
  if (subject.title.empty() && subject.titles_tried < 3 && !step.after.empty()) {
    ++subject.titles_tried;
    if (message != nullptr && message->Names(*subject.entity))
      subject.title = TitleIn(*protocols_.FindCodec(record.link->protocol), record);
  }

  step.of_another = step.weight == Step::kCited && subject.entity && message != nullptr &&
                    !message->entities.empty() && !message->Names(*subject.entity) &&
                    !message->Names(subject.alias.value_or(*subject.entity));
  AddDecisions(subject, std::move(step), decisions);
}

// A batch may hold several messages about the entity. Each is a step, and the last that was applied
// has the changes.
void Timelines::AddDecisions(Subject& subject, Step step, std::span<const NodeDecision> decisions) {
  std::vector<Decision> own;
  for (const auto& [node, decision] : decisions) {
    if (subject.entity ? decision.entity == subject.entity : own.empty()) own.push_back(decision);
    if (own.size() == Timeline::kNeighbours) break;
  }
  if (own.empty()) return subject.timeline.Add(std::move(step));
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

uint64_t Timelines::Finish() {
  uint64_t skipped = 0;
  for (Subject& subject : subjects_) {
    subject.timeline.Finish();
    skipped += subject.timeline.skipped_at_the_end();
    for (const Step& step : subject.timeline.steps()) skipped += step.skipped;
  }
  return skipped;
}

std::map<uint64_t, Step::Weight> Timelines::Records() const {
  std::map<uint64_t, Step::Weight> records;
  for (const Subject& subject : subjects_) {
    for (const Step& step : subject.timeline.steps())
      records[step.record] = std::max(records[step.record], step.weight);
  }
  return records;
}

uint32_t Timelines::Word(const std::string& text) {
  return words_.try_emplace(text, words_.size()).first->second;
}

std::vector<std::string> Timelines::TakeWords() {
  std::vector<std::string> words(words_.size());
  for (const auto& [text, place] : std::exchange(words_, {})) words[place] = Printable(text);
  return words;
}

// Lists, since there are many. page/timeline.js names their items.
Value Timelines::StepJson(const Subject& subject, const Step& step,
                          std::span<const std::string> labels, int64_t origin_ns) {
  const auto name_of = [&](std::optional<EntityId> id) {
    return id ? Value(subject.codec->EntityName(*id)) : Value();
  };
  const auto snapshots = [&](const SnapshotsByNode& changes) {
    Value list = Value::Array();
    for (const auto& [node, now] : changes) {
      list.Push(!now.held ? Value::Array({Word(labels[node])})
                          : Value::Array({Word(labels[node]), now.authority, now.epoch,
                                          name_of(now.vehicle), name_of(now.rider),
                                          now.metadata_changes}));
    }
    return list;
  };
  const Decision decision = step.decision.value_or(Decision());
  return Value::Array({step.record, Elapsed(origin_ns, step.time_ns) / 1000,
                       Word(labels[step.from]), Word(labels[step.to]),
                       Word(std::string(step.name) + (step.of_another ? " of another entity" : "")),
                       step.is_loss ? 1 : 0, step.sequenced ? 1 : 0, decision.epoch,
                       Word(std::string(step.decision ? Name(decision.effect) : "")),
                       Word(std::string(decision.reason)), step.skipped, snapshots(step.before),
                       snapshots(step.after)});
}

void Timelines::AddTo(Value& page, int64_t origin_ns) {
  // From here on, only what is shown becomes a word.
  std::vector<std::string> labels = TakeWords();
  Value timelines = Value::Array();
  for (const Subject& subject : subjects_) {
    const auto name_of = [&](std::optional<EntityId> id) {
      if (!id) return Value();
      return Value(subject.codec != nullptr ? subject.codec->EntityName(*id) : std::to_string(*id));
    };
    Value steps = Value::Array();
    for (const Step& step : subject.timeline.steps())
      steps.Push(StepJson(subject, step, labels, origin_ns));
    Value& timeline =
        timelines.Push(Value::Object({{"entity", name_of(subject.entity)},
                                      {"alias", name_of(subject.alias)},
                                      {"title", subject.title},
                                      {"skipped", subject.timeline.skipped_at_the_end()}}));
    timeline.Add("steps", std::move(steps));
  }
  page.Add("timelines", std::move(timelines));
  page.Add("words", Value::ArrayOf(TakeWords()));
}

}  // namespace wiretape
