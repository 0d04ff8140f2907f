// What one node believes about entities, and what it does with each message.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/base/function_ref.h"
#include "core/codec/message.h"
#include "core/record/record.h"
#include "core/value/value.h"

namespace wiretape {

// A message as one of its two ends sees it. It is decoded, and may be a batch. What it refers to
// lasts only for the call that it is passed to.
struct Exchange {
  const Endpoint& peer;  // The other end.
  const Message& message;
  Context context;
  int64_t time_ns = 0;
};

// What a node does with a message. To forward it is to pass it on without applying it.
enum class Effect : uint8_t { kApplied, kDropped, kForwarded };

// The word that reports use.
constexpr std::string_view Name(Effect effect) {
  if (effect == Effect::kApplied) return "applied";
  if (effect == Effect::kDropped) return "dropped";
  return "forwarded";
}

// What a node did about one entity, or about a message that names none.
struct Decision {
  std::optional<EntityId> entity;
  Effect effect = Effect::kApplied;
  std::string_view reason;        // A string that lasts for ever.
  std::optional<uint64_t> epoch;  // The message's, in protocols that have one.
  std::string_view message;       // Its name; empty if a link's end was the cause.
};

using Decisions = std::vector<Decision>;

// An epoch in JSON: a number, or a string if JavaScript would round it.
inline Value EpochValue(std::optional<uint64_t> epoch) {
  constexpr uint64_t kLargestExact = uint64_t{1} << 53;
  return epoch > kLargestExact ? Value::Wide(*epoch) : Value(epoch);
}

// Whether the node ignored the whole message. It is false if nothing was decided.
inline bool DroppedAll(std::span<const Decision> decisions) {
  return !decisions.empty() && std::ranges::all_of(decisions, [](const Decision& decision) {
    return decision.effect == Effect::kDropped;
  });
}

// How one entity stands at one node, as far as a timeline shows it.
struct EntitySnapshot {
  bool held = false;       // If it is false, the other members have their defaults.
  bool authority = false;  // This node simulates the entity, and the others follow it.
  std::optional<uint64_t> epoch;
  std::optional<EntityId> vehicle;  // What it rides, or is carried in.
  std::optional<EntityId> rider;    // One of those that ride it.
  uint32_t metadata_changes = 0;    // How often a metadata value has changed since the spawn.

  bool operator==(const EntitySnapshot&) const = default;
};

// Judges one item of a report's "entities".
using EntityFilter = FunctionRef<bool(const Value& entity)>;

// The model of one node, such as a client or a worker. It is a pure function of the calls made on
// it. It takes any decoded message of its protocol, in any order: what a real node would ignore is
// a decision to drop, never an error.
class AuthorityState {
 public:
  virtual ~AuthorityState() = default;

  // Applies a message, and appends what it decided about each entity.
  virtual void Receive(const Exchange& exchange, Decisions& decisions) = 0;

  // What a node sends reveals what it did on its own, such as creating an entity.
  virtual void Send(const Exchange& exchange) = 0;

  // The link to `peer` has ended. Appends a decision for each entity that goes with it.
  virtual void Disconnect(const Endpoint& peer, Decisions& decisions) = 0;

  // An object whose "entities" is a list of objects in order of "id". Each protocol's page in docs/
  // has the rest.
  Value Report() const {
    return ReportSome([](const Value& /*entity*/) { return true; });
  }

  // The same, but each entity is shown to `keeps`, and listed only if that holds. A large state can
  // so be reported without all of its entities' values in memory at once.
  virtual Value ReportSome(EntityFilter keeps) const = 0;

  // What Report lists for one entity, or null if it is not held.
  virtual Value ReportEntity(EntityId id) const = 0;

  // An object of how it is tied to other entities, as far as ReportEntity does not say that
  // plainly.
  virtual Value ReportTies(EntityId /*id*/) const { return Value::Object(); }

  // Far cheaper than Report, so that a timeline can ask after every record.
  virtual EntitySnapshot SnapshotOf(EntityId /*id*/) const { return {}; }

  // Whether it has dropped something that a real node would hold, because of one of wiretape's
  // limits. It is then no longer a measure for a testee.
  virtual bool HasDroppedAtLimit() const { return false; }
};

}  // namespace wiretape
