// Conflicts over who holds an entity of a user's protocol.
//
// Within one life of an entity, each epoch belongs to one node. That holds in whatever order the
// links are read, so these rules need no order between links.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "conformance/check/rule_memory.h"
#include "conformance/loaded/nodes.h"
#include "core/loaded/codec.h"

namespace wiretape::loaded {

// Reports the rules that compare what several links say: all that are about epochs, but for a fall
// on one link.
class Holders {
 public:
  static constexpr size_t kRememberedEntities = 50'000;
  static constexpr size_t kRememberedEpochs = 16;  // The newest of each entity.

  // All three must outlive it.
  Holders(const LoadedCodec& codec, const Nodes& nodes, Findings& findings);

  // Takes each mention in each message whose sender is believed.
  void On(const SentMessage& sent, const Mention& mention);

  // The latest spawn or transfer of the entity on any link, if there has been one.
  std::optional<uint64_t> LastCreationOf(EntityId entity) const;

  bool HasChangedHands(EntityId entity) const;

  // Whether the id may now mean another entity than it did at that record.
  bool MayHaveEndedSince(EntityId entity, uint64_t record) const;

  bool MayHaveForgotten(EntityId entity) const { return lives_.MayHaveDropped(entity); }

 private:
  // The first evidence that a node holds an entity at an epoch.
  struct Claim {
    uint64_t epoch = 0;
    NodeName holder;
    uint64_t record = 0;
    int64_t time_ns = 0;
    uint64_t capture_point = 0;     // A hash. Only the order within one capture can be trusted.
    std::optional<NodeName> giver;  // If a transfer has made it.
    bool is_inferred = false;       // Only from the holder's transfer at the next epoch.
    bool is_reported = false;       // So that each is the cause of one finding at most.
  };

  struct Life {
    std::vector<Claim> claims;  // Ascending by epoch.
    uint64_t first_record = 0;
    uint64_t last_record = 0;
    std::optional<uint64_t> last_creation;

    // A removal may also mean only "out of view", so this is cleared if the holder goes on.
    std::optional<int64_t> ended_ns;
    bool has_changed_hands = false;

    // The last claim of the life before this one, whose messages may trail in for a while.
    std::optional<Claim> predecessor;
    int64_t began_ns = 0;
  };

  // What one mention says, beside what was known before it.
  struct Statement {
    const SentMessage& sent;
    EntityId entity;
    Life& life;
  };

  // Nothing if the mention names no holder.
  std::optional<NodeName> HolderIn(const SentMessage& sent, const Mention& mention) const;

  // Why the statement may be about another entity with the same id, or empty.
  std::string_view DoubtAbout(const Statement& statement) const;

  void OnClaim(const Statement& statement, const Claim& claim);

  // Whether it is the last word of the life before this one.
  bool TrailsPredecessor(const Statement& statement, const Claim& claim);
  void BeginAnotherLifeIfDue(const Statement& statement, const Claim& claim);
  void CheckIsNoFormerHolder(const Statement& statement, const Claim& claim);
  void CheckTransferRises(const Statement& statement, const Claim& claim);
  void AddTransfer(const Statement& statement, Claim claim);
  void AddClaim(const Statement& statement, const Claim& claim);
  void ReportConflict(const Statement& statement, Claim& known, const Claim& claim);

  const LoadedCodec& codec_;
  const Nodes& nodes_;
  Findings& findings_;
  RuleMemory<EntityId, Life> lives_;
};

}  // namespace wiretape::loaded
