// What one node believes about entities, and what it does with each message.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "core/codec/message.h"
#include "core/record/record.h"
#include "core/value/value.h"

namespace wiretape {

// A message as one of its two ends sees it. It is decoded, and may be a batch.
struct Exchange {
  const Endpoint& peer;
  const Message& message;
  Context context;
  int64_t time_ns = 0;
};

enum class Effect : uint8_t { kApplied, kDropped, kForwarded };

constexpr std::string_view Name(Effect effect) {
  return effect == Effect::kApplied   ? "applied"
         : effect == Effect::kDropped ? "dropped"
                                      : "forwarded";
}

// What a node did about one entity, or about a message that names none.
struct Decision {
  std::optional<EntityId> entity;
  Effect effect = Effect::kApplied;
  std::string_view reason;        // A string that lasts for ever.
  std::optional<uint32_t> epoch;  // The message's, in protocols that have one.
  std::string_view message;       // Its name; empty if a link's end was the cause.
};

using Decisions = std::vector<Decision>;

inline bool DroppedAll(std::span<const Decision> decisions) {
  return !decisions.empty() && std::ranges::all_of(decisions, [](const Decision& decision) {
    return decision.effect == Effect::kDropped;
  });
}

// How one entity stands at one node, as far as a timeline shows it.
struct EntitySnapshot {
  bool held = false;
  bool authority = false;
  std::optional<uint32_t> epoch;
  std::optional<EntityId> vehicle;
  std::optional<EntityId> rider;  // One of them.
  uint32_t metadata_changes = 0;

  bool operator==(const EntitySnapshot&) const = default;
};

// A pure function of the calls made on it. Each call appends its decisions.
class AuthorityState {
 public:
  virtual ~AuthorityState() = default;

  virtual void Receive(const Exchange& exchange, Decisions& decisions) = 0;

  // What a node sends reveals what it did on its own, such as creating an entity.
  virtual void Send(const Exchange& exchange) = 0;

  virtual void Disconnect(const Endpoint& peer, Decisions& decisions) = 0;

  // An object whose "entities" is a list of objects in order of "id". Each protocol's page in docs/
  // has the rest.
  virtual Value Report() const = 0;

  virtual EntitySnapshot SnapshotOf(EntityId /*id*/) const { return {}; }
};

}  // namespace wiretape
