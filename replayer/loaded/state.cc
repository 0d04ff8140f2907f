#include "replayer/loaded/state.h"

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/loaded/codec.h"
#include "core/loaded/mentions.h"
#include "core/value/json.h"

namespace wiretape::loaded {
namespace {

// The latest value of a field. As text it takes far less memory than as a Value.
struct KeptField {
  std::string name;
  std::string json;
};

struct HeldEntity {
  std::string name;
  std::optional<uint64_t> epoch;
  bool has_authority = false;
  std::vector<KeptField> fields;
  size_t field_bytes = 0;
};

class LoadedState : public AuthorityState {
 public:
  LoadedState(const LoadedCodec& codec, const Endpoint& node)
      : codec_(codec),
        name_(node.name),
        is_believed_(codec.IsBelieved(node.role)),
        may_hold_authority_(codec.IsAuthority(node.role) &&
                            codec.facts().Says(schema::kSaysEpoch)) {}

  void Receive(const Exchange& exchange, Decisions& decisions) override {
    const Message& message = exchange.message;
    if (!codec_.IsBelieved(exchange.peer.role) || message.type->mark == MessageMark::kHello) return;
    ForEachMention(codec_, message, [&](const Mention& mention) {
      Decision decision = Apply(message.type->mark, mention, /*is_own=*/false);
      decision.epoch = mention.epoch;
      decision.message = message.name();
      decisions.push_back(decision);
    });
  }

  void Send(const Exchange& exchange) override {
    const Message& message = exchange.message;
    if (!is_believed_ || message.type->mark == MessageMark::kHello) return;
    ForEachMention(codec_, message, [&](const Mention& mention) {
      Apply(message.type->mark, mention, /*is_own=*/true);
    });
  }

  // The entities stay, so that a replay of a whole session shows how it ended.
  void Disconnect(const Endpoint& /*peer*/, Decisions& /*decisions*/) override {}

  Value ReportSome(EntityFilter keeps) const override {
    Value entities = Value::Array();
    for (const auto& [id, entity] : held_) {
      Value report = ReportEntity(id);
      if (keeps(report)) entities.Push(std::move(report));
    }
    return Value::Object({{"entities", entities}});
  }

  Value ReportEntity(EntityId id) const override {
    const auto found = held_.find(id);
    if (found == held_.end()) return {};
    const HeldEntity& entity = found->second;
    Value report = Value::Object({{"id", Value(entity.name, Value::Style::kNumber)}});
    if (entity.epoch) report.Add("epoch", EpochValue(entity.epoch));
    if (may_hold_authority_) report.Add("authority", entity.has_authority);
    Value& fields = report.Add("fields", Value::Object());
    for (const auto& [name, json] : entity.fields) fields.Add(name, ParseJson(json).value_or(json));
    return report;
  }

  EntitySnapshot SnapshotOf(EntityId id) const override {
    const auto found = held_.find(id);
    if (found == held_.end()) return {};
    return {.held = true, .authority = found->second.has_authority, .epoch = found->second.epoch};
  }

  bool HasDroppedAtLimit() const override { return has_dropped_at_limit_; }

 private:
  Decision Apply(MessageMark mark, const Mention& mention, bool is_own) {
    const EntityId id = mention.entity;
    const auto found = held_.find(id);
    const bool is_new = found == held_.end();
    const bool may_create = mark == MessageMark::kSpawn || mark == MessageMark::kTransfer ||
                            (mark != MessageMark::kRemove && !codec_.facts().has_spawn);
    if (is_new && !may_create) return {id, Effect::kDropped, "the entity is unknown"};
    if (!is_new && mention.epoch && mention.epoch < found->second.epoch)
      return {id, Effect::kDropped, "its epoch is stale"};
    if (mark == MessageMark::kRemove) {
      field_bytes_ -= found->second.field_bytes;
      held_.erase(found);
      return {id, Effect::kApplied, "removed"};
    }
    if (is_new && held_.size() == kMaxHeldEntities) {
      has_dropped_at_limit_ = true;
      return {id, Effect::kDropped, "the node is at wiretape's limit of entities"};
    }

    HeldEntity& entity = held_[id];
    if (is_new) entity.name = codec_.EntityName(id);
    entity.has_authority = may_hold_authority_ && HasAuthorityAfter(mark, mention, is_own, entity);
    if (mention.epoch) entity.epoch = mention.epoch;
    KeepFields(mention.PlainFields(), entity);
    return {id, Effect::kApplied, is_new ? "created" : ""};
  }

  bool HasAuthorityAfter(MessageMark mark, const Mention& mention, bool is_own,
                         const HeldEntity& before) const {
    if (mention.owner) return *mention.owner == name_;
    if (mark == MessageMark::kTransfer) return !is_own;
    if (is_own && mention.epoch) return true;
    return before.has_authority && mention.epoch <= before.epoch;
  }

  // A field that a message leaves out keeps its value.
  void KeepFields(const Value& fields, HeldEntity& entity) {
    for (size_t i = 0; i < fields.keys().size(); ++i) {
      if (fields.items()[i].is_null()) continue;
      const std::string& name = fields.keys()[i];
      std::string json = ToJson(fields.items()[i]);
      const auto kept = std::ranges::find(entity.fields, name, &KeptField::name);
      const size_t before = kept != entity.fields.end() ? BytesOf(name, kept->json) : 0;
      const size_t after = BytesOf(name, json);
      if (field_bytes_ - before + after > kMaxFieldBytes) {
        has_dropped_at_limit_ = true;
        return;
      }
      field_bytes_ += after - before;
      entity.field_bytes += after - before;
      if (kept != entity.fields.end()) {
        kept->json = std::move(json);
      } else {
        entity.fields.push_back({name, std::move(json)});
      }
    }
  }

  static size_t BytesOf(const std::string& name, const std::string& json) {
    return sizeof(KeptField) + name.size() + json.size();
  }

  const LoadedCodec& codec_;
  std::string name_;
  bool is_believed_;
  bool may_hold_authority_;
  std::map<EntityId, HeldEntity> held_;
  size_t field_bytes_ = 0;
  bool has_dropped_at_limit_ = false;
};

}  // namespace

std::unique_ptr<AuthorityState> MakeState(const Codec& codec, const Endpoint& node) {
  if (std::ranges::count(codec.traits().roles, node.role) == 0) return nullptr;
  return std::make_unique<LoadedState>(static_cast<const LoadedCodec&>(codec), node);
}

}  // namespace wiretape::loaded
