// Nebula's rules come in groups, each with the state that it alone needs.
//
// To add a rule, define it in rule_book.h, report it from the group that has the state for it, and
// give it a scenario that breaks it and one that does not in rule_book_test.cc.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "conformance/check/deferred_checks.h"
#include "conformance/nebula/lives.h"
#include "conformance/nebula/mesh.h"
#include "conformance/nebula/rule_book.h"
#include "core/nebula/codec.h"
#include "core/nebula/delivery.h"

namespace wiretape::nebula {

// How many pairs of entity and link each group remembers at least.
constexpr size_t kRememberedViews = 150'000;

// How long a gateway or a worker may put a message aside, waiting for a container.
constexpr int64_t kLongestWait = 10 * kSecond;

// One decoded message, never a batch, with what is known about its link. It lasts for one call.
struct SentMessage {
  const Record& record;
  const Message& message;
  Id id;
  const LinkState& link;
  const LinkEnd& from;
  const LinkEnd& to;

  // The entity that it names, and the epoch that it states. It is unset for a message that has no
  // epoch, and for a state batch, which has one in each entry.
  std::optional<EntityEpoch> entity;

  uint64_t number() const { return record.number; }
  Moment moment() const { return {record.time_ns, record.number}; }
  bool is_reliable() const {
    if (record.delivery != Delivery::kReliable) return false;
    if (!has_doubtful_class()) return true;
    // Only for a hook at the receiver is it known that "reliable" may mean "cannot tell".
    const bool was_sequenced =
        from.captured_at_receiver && UsualDeliveryOf(message.bytes) == Delivery::kSequenced;
    return !was_sequenced && !MayTravelInEitherClass(id, record.link->version);
  }
  bool is_despawn() const { return id == Id::kEntityDespawn || id == Id::kGhostDespawn; }

  // A hook at the receiver calls a message reliable whenever its transport cannot tell.
  bool has_doubtful_class() const {
    const bool is_in_a_batch = message.bytes.size() != record.payload.size();
    const bool is_from_packets = !record.from().address.empty();
    return record.delivery == Delivery::kReliable && !is_in_a_batch && !is_from_packets &&
           !from.captured_at_sender;
  }

  bool may_be_in_either_class() const {
    return has_doubtful_class() && MayTravelInEitherClass(id, record.link->version);
  }

  // The labels of the ends, for a finding's message.
  std::string sender() const { return record.from().Label(); }
  std::string receiver() const { return record.to().Label(); }

  // Whether its epochs are the sender's own. Calls and client RPCs quote someone else's view.
  bool has_own_epochs() const {
    return IsStateBatch(id) || (entity && id != Id::kServerRpc && id != Id::kAuthorityRpc);
  }

  // Whether it says that the sender has authority over what it names.
  bool publishes() const {
    return from.role == Role::kWorker && has_own_epochs() && !IsRemoval(id) &&
           id != Id::kAuthorityTransfer && id != Id::kEntityRpc;
  }

  // Visits `entity`, or each entry of a state batch. The message must have one or the other.
  template <typename Visit>
  void ForEachEntityEpoch(Visit visit) const {
    if (entity) {
      visit(*entity);
      return;
    }
    for (const StateEntry& entry : message.As<StateBatch>().entries) {
      visit(EntityEpoch{entry.net_id, entry.epoch});
    }
  }
};

// What the groups of one input share. All of it outlives them.
struct RuleContext {
  const Mesh& mesh;
  Lives& lives;
  DeferredChecks& deferred;
  Findings& findings;
};

// Some related rules, at work on one input.
class RuleGroup {
 public:
  explicit RuleGroup(RuleContext context)
      : mesh_(context.mesh),
        workers_(context.mesh.workers()),
        lives_(context.lives),
        findings_(context.findings),
        deferred_(context.deferred) {}
  virtual ~RuleGroup() = default;

  // Called for each message that decodes, in order, after the mesh has taken it in.
  virtual void On(const SentMessage& sent) = 0;

  // Called in its place for a message that does not fit an unconfirmed layout. Only its id is
  // known.
  virtual void OnMisfit(const SentMessage& /*sent*/) {}

 protected:
  // As Findings::Report.
  template <typename... Args>
  void Report(const Rule& rule, std::optional<EntityId> entity,
              std::initializer_list<uint64_t> records, fmt::format_string<Args...> format,
              Args&&... args) {
    findings_.Report(GetCodec(), rule, entity, records, format, std::forward<Args>(args)...);
  }

  // Runs the check once `delay_ns`, and the slack between links, have passed. A delay of 0 waits
  // for what other links show of the same moment. The check must copy what it needs of the message.
  void Defer(int64_t delay_ns, DeferredChecks::Check check) {
    deferred_.Add(Shifted(mesh_.now_ns(), delay_ns + mesh_.slack_ns()), std::move(check));
  }

  const Mesh& mesh_;
  const Workers& workers_;
  Lives& lives_;
  Findings& findings_;

 private:
  DeferredChecks& deferred_;
};

// An entity as it is seen in one place: in one direction of a link, or at one node.
struct ViewKey {
  EntityId entity;
  uint64_t place;

  // The direction of the link in which the message goes.
  static ViewKey OnLink(const SentMessage& sent, EntityId entity) {
    return {entity, uint64_t{sent.record.link->id} << 1 | sent.record.sender};
  }

  // Of a key from OnLink.
  uint32_t link_id() const { return place >> 1; }

  // A map must hold keys of only one of the two kinds.
  static ViewKey AtNode(const LinkEnd& end, EntityId entity) { return {entity, end.node}; }

  bool operator==(const ViewKey&) const = default;
};

// Each group has a file of its own, whose first lines say what it follows.
std::unique_ptr<RuleGroup> MakeMessageRules(RuleContext context);     // message_rules.cc
std::unique_ptr<RuleGroup> MakeEpochOrderRules(RuleContext context);  // epoch_order.cc
std::unique_ptr<RuleGroup> MakeAuthorityRules(RuleContext context);   // authority_rules.cc
std::unique_ptr<RuleGroup> MakeSuccessionRules(RuleContext context);  // succession.cc
std::unique_ptr<RuleGroup> MakeRelayRules(RuleContext context);       // relayed_epochs.cc
std::unique_ptr<RuleGroup> MakePrivacyRules(RuleContext context);     // privacy.cc
std::unique_ptr<RuleGroup> MakeAddresseeRules(RuleContext context);   // addressees.cc
std::unique_ptr<RuleGroup> MakePlayerRules(RuleContext context);      // players.cc
std::unique_ptr<RuleGroup> MakePlacementRules(RuleContext context);   // placement.cc
std::unique_ptr<RuleGroup> MakeClientViewRules(RuleContext context);  // client_views.cc
std::unique_ptr<RuleGroup> MakeMarkerRules(RuleContext context);      // marker_rules.cc
std::unique_ptr<RuleGroup> MakePawnRules(RuleContext context);        // pawns.cc

}  // namespace wiretape::nebula

template <>
struct std::hash<wiretape::nebula::ViewKey> {
  size_t operator()(const wiretape::nebula::ViewKey& key) const noexcept {
    // Ids and link numbers both count up from 0, and would cancel out unless one is spread.
    constexpr uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
    return key.entity ^ (key.place * kGoldenRatio);
  }
};
