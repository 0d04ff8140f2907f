// Far markers. That a worker's marker claims authority, and in which class it travels, are both
// unconfirmed, so these rules only warn.

#include <optional>
#include <string>

#include "conformance/nebula/rule_group.h"

namespace wiretape::nebula {
namespace {

// What one end of one link has said about one marker.
struct SentMarker {
  uint64_t connection = 0;
  uint32_t epoch = 0;
  uint64_t record = 0;
  Delivery delivery = Delivery::kReliable;
  uint16_t slot = 0;
  bool is_gone = false;
};

// The latest marker of an entity that any worker has sent.
struct PublishedMarker {
  uint32_t epoch = 0;
  uint16_t worker = 0;
  uint64_t record = 0;
  bool was_reported = false;
};

// Whom a slot on a client's link names.
struct Slot {
  uint64_t connection = 0;
  std::optional<EntityId> entity;  // Nothing once that marker is gone.
};

class MarkerRules : public RuleGroup {
 public:
  using RuleGroup::RuleGroup;

  void On(const SentMessage& sent) override {
    if (sent.id == Id::kFarEntities) {
      for (const FarEntry& entry : sent.message.As<FarEntities>().entries) OnEntry(sent, entry);
    } else if (sent.id == Id::kFarPoses) {
      for (const FarPose& pose : sent.message.As<FarPoses>().poses) CheckSlot(sent, pose.slot);
    } else if (!sent_.empty() && (sent.id == Id::kEntitySpawn || sent.id == Id::kEntityDespawn)) {
      // The receiver drops its marker at either, or at least may.
      if (SentMarker* marker = sent_.Find(ViewKey::OnLink(sent, sent.entity->net_id)))
        marker->is_gone = true;
    }
  }

 private:
  void OnEntry(const SentMessage& sent, const FarEntry& entry) {
    SentMarker& last = sent_[ViewKey::OnLink(sent, entry.net_id)];
    if (last.connection != sent.link.connection) last = {.connection = sent.link.connection};
    if (last.slot != 0 && last.slot != entry.slot) FreeSlot(sent, last.slot, entry.net_id);
    last.slot = entry.slot;
    if (entry.kind == FarEntry::kGone) {
      last.is_gone = true;
      return;
    }
    if (entry.slot != 0)
      slots_[ViewKey::OnLink(sent, entry.slot)] = {sent.link.connection, entry.net_id};
    CheckOrder(sent, entry, last);
    if (sent.from.worker) CheckHolder(sent, entry);
    // One that stands in for a replica has that replica's epoch, which the next need not reach.
    last.epoch = entry.from_replica ? 0 : entry.epoch;
    last.record = sent.number();
    last.delivery = sent.record.delivery;
    last.is_gone = false;
  }

  // Whether the id may have had two lives, as far as the recording can tell.
  bool MayBeReused(EntityId entity) const {
    return workers_.RestartsOfCreator(entity) > 0 ||
           workers_.IsSilent(CreatorOf(entity), mesh_.now_ns());
  }

  void CheckOrder(const SentMessage& sent, const FarEntry& entry, const SentMarker& last) {
    const bool follows_directly = !last.is_gone && last.record >= sent.from.gapless_since &&
                                  last.delivery == sent.record.delivery &&
                                  !sent.record.link->is_sliced;
    if (!follows_directly || entry.from_replica || entry.epoch >= last.epoch) return;
    if (sent.from.role == Role::kWorker && MayBeReused(entry.net_id)) return;
    Report(kMarkerConflict, entry.net_id, {last.record, sent.number()},
           "{} sends {} the entity's marker at epoch {}, after epoch {}", sent.sender(),
           sent.receiver(), entry.epoch, last.epoch);
  }

  void CheckHolder(const SentMessage& sent, const FarEntry& entry) {
    PublishedMarker& known = published_[entry.net_id];
    const PublishedMarker before = known;
    if (entry.epoch != known.epoch) known = {entry.epoch, *sent.from.worker, sent.number()};
    if (known.was_reported || MayBeReused(entry.net_id)) return;

    PublishedMarker holder = before;
    Life* life = lives_.Find(entry.net_id);
    if (const AuthorityClaim* claim = life != nullptr ? life->At(entry.epoch) : nullptr)
      holder = {claim->epoch, claim->worker, claim->first_seen.record};
    const bool has_holder = holder.epoch == entry.epoch && holder.epoch != 0;
    if (!has_holder || holder.worker == sent.from.worker) return;
    known.was_reported = true;
    Report(kMarkerConflict, entry.net_id, {holder.record, sent.number()},
           "{} sends the entity's marker at epoch {}, which worker:{} holds", sent.sender(),
           entry.epoch, holder.worker);
  }

  // Another marker may have taken the slot since.
  void FreeSlot(const SentMessage& sent, uint16_t number, EntityId entity) {
    Slot* slot = slots_.Find(ViewKey::OnLink(sent, number));
    if (slot != nullptr && slot->entity == entity) slot->entity.reset();
  }

  void CheckSlot(const SentMessage& sent, uint16_t number) {
    const bool saw_all_of_link = sent.link.client_id && !sent.record.link->is_sliced &&
                                 sent.link.welcome_record >= sent.from.gapless_since;
    if (!saw_all_of_link) return;
    const Slot* slot = slots_.Find(ViewKey::OnLink(sent, number));
    if (slot != nullptr && slot->connection == sent.link.connection && slot->entity) return;
    Report(kUnknownSlot, std::nullopt, {sent.link.welcome_record, sent.number()},
           "{} sends {} a pose for slot {}, which names no marker", sent.sender(), sent.receiver(),
           number);
  }

  RuleMemory<ViewKey, SentMarker> sent_{
      findings_, "pairs of marker and link", kRememberedViews,
      [this](const ViewKey& key, const SentMarker& marker) {
        return marker.is_gone || mesh_.FindConnection(key.link_id(), marker.connection) == nullptr;
      }};
  // By link, with the slot's number in place of an entity.
  RuleMemory<ViewKey, Slot> slots_{
      findings_, "pairs of marker and link", kRememberedViews,
      [this](const ViewKey& key, const Slot& slot) {
        return !slot.entity || mesh_.FindConnection(key.link_id(), slot.connection) == nullptr;
      }};
  RuleMemory<EntityId, PublishedMarker> published_{
      findings_, "live entities", kRememberedEntities,
      [this](EntityId entity, const PublishedMarker& /*marker*/) { return lives_.IsOver(entity); }};
};

}  // namespace

std::unique_ptr<RuleGroup> MakeMarkerRules(RuleContext context) {
  return std::make_unique<MarkerRules>(context);
}

}  // namespace wiretape::nebula
