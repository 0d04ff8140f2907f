// What the three roles have in common: opening batches, checking directions, noticing restarts.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "core/nebula/entity_epoch.h"
#include "replayer/authority_state.h"

namespace wiretape::nebula {

// The reasons for a drop that every role gives.
constexpr std::string_view kUnknownEntity = "the entity is unknown";
constexpr std::string_view kLowerEpoch = "the epoch is lower than the one held";
constexpr std::string_view kTooLarge = "its arguments are over the usual limit of 1024 bytes";

// Of a client's request, unless the game sets another limit.
constexpr size_t kLargestArguments = 1024;

// One received message, never a batch, and the place for what is decided about it. It refers to its
// arguments, and lasts only while the message is handled.
class Arrival {
 public:
  Arrival(const Exchange& exchange, const Message& unit, Decisions& decisions)
      : peer(exchange.peer),
        message(unit),
        version(exchange.context.version),
        time_ns(exchange.time_ns),
        entity_epoch(EntityEpochOf(unit)),
        entity(unit.subject()),
        decisions_(decisions) {}

  // Each appends one decision about `entity`. The text must last for ever.
  void Apply(std::string_view what = {}) const { Decide(Effect::kApplied, what); }
  void Drop(std::string_view why) const { Decide(Effect::kDropped, why); }
  void Forward(std::string_view where) const { Decide(Effect::kForwarded, where); }

  // The same arrival, for deciding about one entry of it or another entity.
  Arrival About(EntityId id, std::optional<uint32_t> epoch = std::nullopt) const {
    Arrival narrowed = *this;
    narrowed.entity = id;
    narrowed.entity_epoch = epoch ? std::optional(EntityEpoch{id, *epoch}) : std::nullopt;
    return narrowed;
  }

  const Endpoint& peer;
  const Message& message;
  int version;
  int64_t time_ns;
  std::optional<EntityEpoch> entity_epoch;  // Nothing if the message has no epoch.
  std::optional<EntityId> entity;           // Nothing if it is about no entity.

 private:
  void Decide(Effect effect, std::string_view reason) const {
    decisions_.push_back({.entity = entity,
                          .effect = effect,
                          .reason = reason,
                          .epoch = entity_epoch ? std::optional(entity_epoch->epoch) : std::nullopt,
                          .message = message.name()});
  }

  Decisions& decisions_;
};

// The base of the worker, the gateway and the client. It hands a role one message at a time, and
// stops at the first malformed part of a batch.
class NodeState : public AuthorityState {
 public:
  explicit NodeState(Role role) : role_(role) {}

  void Receive(const Exchange& exchange, Decisions& decisions) final;
  void Send(const Exchange& exchange) final;
  void Disconnect(const Endpoint& peer, Decisions& decisions) final;

  Value ReportTies(EntityId id) const final;

 protected:
  // Each gets only decoded messages that may travel that way.
  virtual void OnReceive(const Arrival& arrival) = 0;
  virtual void OnSend(const Endpoint& peer, const Message& message, int version) = 0;

  // The link has closed, or the peer has said Hello as a new process.
  virtual void OnDisconnect(const Endpoint& peer, Decisions& decisions) = 0;

  // The node's process has started again.
  virtual void Forget() = 0;

  // The "entities" of a report.
  template <typename Entity>
  Value ReportEntities(const std::map<EntityId, Entity>& entities, EntityFilter keeps) const {
    Value reports = Value::Array();
    for (const auto& [id, entity] : entities) {
      Value report = ReportEntity(id);
      if (keeps(report)) reports.Push(std::move(report));
    }
    return reports;
  }

  // A report of the entities and one more member. An initializer list would copy the entities
  // twice.
  static Value ReportOf(Value entities, std::string_view key, Value more) {
    Value report = Value::Object();
    report.Add("entities", std::move(entities));
    report.Add(key, std::move(more));
    return report;
  }

  // Erases the entities for which `is_gone(entity)` holds, with a decision for each.
  template <typename Entity>
  static void RemoveWhere(std::map<EntityId, Entity>& entities, std::string_view why,
                          Decisions& decisions, auto is_gone) {
    std::erase_if(entities, [&](const auto& entry) {
      if (!is_gone(entry.second)) return false;
      decisions.push_back({entry.first, Effect::kApplied, why});
      return true;
    });
  }

 private:
  Role role_;
  std::optional<uint32_t> incarnation_;  // From its own last Hello. Each process draws a new one.
  std::map<std::string, uint32_t> peer_incarnations_;  // Of the peers linked now, by label.
};

// The value at that key, or null.
template <typename Map>
auto* FindIn(Map& map, const typename Map::key_type& key) {
  const auto found = map.find(key);
  return found != map.end() ? &found->second : nullptr;
}

}  // namespace wiretape::nebula
