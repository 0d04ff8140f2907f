// What one end of a link says about an entity of a user's protocol, in the order of saying it.
// Nothing orders two links, or the two delivery classes of one, so each is followed by itself.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "conformance/check/deferred_checks.h"
#include "conformance/check/rule_memory.h"
#include "conformance/loaded/holders.h"
#include "conformance/loaded/nodes.h"
#include "core/loaded/codec.h"

namespace wiretape::loaded {

// An entity in one direction of one link.
struct EntityOnLink {
  EntityId entity;
  uint32_t link_id;
  uint8_t sender;

  bool operator==(const EntityOnLink&) const = default;
};

}  // namespace wiretape::loaded

template <>
struct std::hash<wiretape::loaded::EntityOnLink> {
  size_t operator()(const wiretape::loaded::EntityOnLink& key) const noexcept {
    // Ids and link numbers both count up from 0, and would cancel out unless one is spread.
    constexpr uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
    return key.entity ^ ((uint64_t{key.link_id} << 1 | key.sender) * kGoldenRatio);
  }
};

namespace wiretape::loaded {

// Reports epoch/backwards, epoch/possible-reuse and entity/unknown-id.
class LinkHistories {
 public:
  static constexpr size_t kRemembered = 150'000;

  // All that it is given must outlive it.
  LinkHistories(const LoadedCodec& codec, const Nodes& nodes, const Holders& holders,
                DeferredChecks& deferred, Findings& findings);

  // Takes each mention in each message whose sender is believed, before the holders do.
  void On(const SentMessage& sent, const Mention& mention);

 private:
  // The highest epoch of one delivery class.
  struct Highest {
    uint64_t epoch = 0;
    uint64_t record = 0;   // The latest that has stated it.
    int64_t since_ns = 0;  // When the first did.
  };

  struct History {
    uint32_t connection = 0;
    std::array<Highest, 2> highest;  // By Delivery.
    std::optional<uint64_t> last_spawn;
    uint64_t epoch_of_spawn = 0;
    std::optional<uint64_t> removal;  // If no spawn has followed it.
    std::optional<int64_t> last_removal_ns;
    bool is_reported_unknown = false;
  };

  void FollowEpoch(const SentMessage& sent, const EntityOnLink& key, uint64_t epoch,
                   History& history);
  void ReportFall(const SentMessage& sent, const EntityOnLink& key, uint64_t epoch,
                  const History& history);
  void CheckIsLive(const SentMessage& sent, const EntityOnLink& key, History& history);
  bool IsKnownToReceiver(const SentMessage& sent, const EntityOnLink& key, const History& history);

  // Reports it at once, unless the message may have overtaken a spawn of at most that epoch.
  void ReportUnlessSpawned(const SentMessage& sent, const Rule& rule, const EntityOnLink& key,
                           uint64_t earlier_record, uint64_t epoch, std::string what);

  const LoadedCodec& codec_;
  const Nodes& nodes_;
  const Holders& holders_;
  DeferredChecks& deferred_;
  Findings& findings_;
  RuleMemory<EntityOnLink, History> histories_;
};

}  // namespace wiretape::loaded
