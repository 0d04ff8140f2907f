#include "replayer/marked_state.h"

#include <set>

namespace wiretape {
namespace {

constexpr std::string_view kUnknownEntity = "the entity is unknown";

class MarkedState : public AuthorityState {
 public:
  MarkedState(const Codec& codec, size_t max_entities)
      : codec_(codec), max_entities_(max_entities) {}

  void Receive(const Exchange& exchange, Decisions& decisions) override {
    for (const Message& unit : exchange.message.units()) {
      if (!unit.decoded()) continue;
      const size_t first_new = decisions.size();
      Apply(unit, decisions);
      for (Decision& decision : std::span(decisions).subspan(first_new)) {
        decision.message = unit.name();
      }
    }
  }

  void Send(const Exchange& /*exchange*/) override {}

  // The entities stay, so that a replay of a whole session shows how it ended.
  void Disconnect(const Endpoint& /*peer*/, Decisions& /*decisions*/) override {}

  Value ReportSome(EntityFilter keeps) const override {
    Value entities = Value::Array();
    for (const EntityId id : held_) {
      Value report = ReportEntity(id);
      if (keeps(report)) entities.Push(std::move(report));
    }
    return Value::Object({{"entities", entities}});
  }

  Value ReportEntity(EntityId id) const override {
    if (!held_.contains(id)) return {};
    return Value::Object({{"id", Value(codec_.EntityName(id), Value::Style::kNumber)}});
  }

  EntitySnapshot SnapshotOf(EntityId id) const override { return {.held = held_.contains(id)}; }

  bool HasDroppedAtLimit() const override { return has_dropped_at_limit_; }

 private:
  void Apply(const Message& unit, Decisions& decisions) {
    const MessageMark mark = codec_.MessageMarkOf(unit);
    const std::optional<EntityId> subject = unit.subject();
    if (mark == MessageMark::kJoin) {
      for (const EntityId id : held_) decisions.push_back({id, Effect::kApplied, "removed"});
      held_.clear();
    } else if (mark == MessageMark::kRemove) {
      for (const EntityId id : unit.entities) decisions.push_back(Remove(id));
    } else if (subject) {
      const bool brings_entity = mark == MessageMark::kSpawn || mark == MessageMark::kTransfer;
      decisions.push_back(brings_entity ? Add(*subject) : Update(*subject));
    }
  }

  Decision Add(EntityId id) {
    if (held_.size() >= max_entities_ && !held_.contains(id)) {
      has_dropped_at_limit_ = true;
      return {id, Effect::kDropped, "the node is at wiretape's limit of entities"};
    }
    held_.insert(id);
    return {id, Effect::kApplied, "created"};
  }

  Decision Update(EntityId id) const {
    if (!held_.contains(id)) return {id, Effect::kDropped, kUnknownEntity};
    return {id, Effect::kApplied};
  }

  Decision Remove(EntityId id) {
    if (!held_.contains(id)) return {id, Effect::kDropped, kUnknownEntity};
    held_.erase(id);
    return {id, Effect::kApplied, "removed"};
  }

  const Codec& codec_;
  size_t max_entities_;
  std::set<EntityId> held_;
  bool has_dropped_at_limit_ = false;
};

}  // namespace

std::unique_ptr<AuthorityState> MakeMarkedState(const Codec& codec, size_t max_entities) {
  return std::make_unique<MarkedState>(codec, max_entities);
}

}  // namespace wiretape
