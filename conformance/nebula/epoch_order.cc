// Epochs as one sender puts them on one link. Nothing orders two links, or the two delivery classes
// of one link, so each is followed by itself.

#include "conformance/nebula/rule_group.h"

namespace wiretape::nebula {
namespace {

struct Floor {
  uint32_t epoch = 0;
  uint64_t record = 0;
};

struct Track {
  uint64_t connection = 0;
  Floor reliable;
  Floor sequenced;
  Floor audience;  // Its epoch is a generation.
  uint32_t creator_restarts = 0;
  uint32_t earlier_life = 0;  // Its epoch, at which sequenced messages may still trail in.
  uint16_t view_seq = 0;
  bool removed = false;
  bool saw_birth = false;  // The first that this link heard of the id was epoch 1.
};

class EpochOrderRules : public RuleGroup {
 public:
  using RuleGroup::RuleGroup;

  void On(const SentMessage& sent) override {
    if (!sent.has_own_epochs()) return;
    if (sent.from.role == Role::kWorker) {
      sent.ForEachEntityEpoch([&](EntityEpoch about) { FromWorker(sent, about); });
    } else if (sent.from.role == Role::kGateway && sent.to.role == Role::kClient &&
               sent.is_reliable()) {
      // A sequenced message can overtake the despawn and spawn that explain it.
      sent.ForEachEntityEpoch([&](EntityEpoch about) { FromGateway(sent, about); });
    }
  }

 private:
  Track& TrackOf(const SentMessage& sent, EntityId entity) {
    Track& track = tracks_[ViewKey::Of(sent, entity)];
    if (track.connection != sent.link.connection) {
      track = {.connection = sent.link.connection,
               .creator_restarts = mesh_.RestartsOf(CreatorOf(entity))};
    }
    return track;
  }

  void FromWorker(const SentMessage& sent, EntityEpoch about) {
    Track& track = TrackOf(sent, about.net_id);
    const bool trails =
        track.removed || (about.epoch == track.earlier_life && about.epoch > track.reliable.epoch);
    if (!sent.is_reliable() && !IsRemoval(sent.id) && SpawnIn(sent.message) == nullptr && trails)
      return;

    Floor& floor = sent.is_reliable() ? track.reliable : track.sequenced;
    const bool starts_life = SpawnIn(sent.message) != nullptr;
    const bool unstamped = IsRemoval(sent.id) && about.epoch == 0;
    const bool fell = about.epoch < floor.epoch && !unstamped;
    if (fell) JudgeFall(sent, about, floor, track);
    if (starts_life && (fell || track.removed || MayBeReused(track, about))) {
      // The other class may be behind, and has to be heard afresh.
      if (about.epoch < std::max(floor.epoch, track.sequenced.epoch)) {
        track.earlier_life = std::max(floor.epoch, track.sequenced.epoch);
      }
      track.sequenced = track.audience = {};
    }
    if (starts_life && track.reliable.epoch == 0) track.saw_birth = about.epoch == 1;
    floor = {about.epoch, sent.number()};
    track.removed = IsRemoval(sent.id) || (track.removed && !starts_life);
    if (starts_life) track.creator_restarts = mesh_.RestartsOf(CreatorOf(about.net_id));
    CheckAudience(sent, track);
  }

  bool MayBeReused(const Track& track, EntityEpoch about) const {
    return track.creator_restarts != mesh_.RestartsOf(CreatorOf(about.net_id));
  }

  void JudgeFall(const SentMessage& sent, EntityEpoch about, const Floor& floor,
                 const Track& track) {
    const uint16_t creator = CreatorOf(about.net_id);
    const bool restarted = mesh_.RestartsOf(creator) > 0;
    const bool may_switch_lives = SpawnIn(sent.message) != nullptr || !sent.is_reliable();
    const bool after_loss = floor.record < sent.link.whole_since;
    if ((may_switch_lives && MayBeReused(track, about)) ||
        (restarted && (track.removed || after_loss)))
      return;

    // After a restart two entities with one id can both be alive, and pass through any worker. The
    // creator too may be handed the old one before it makes the new one.
    const bool is_birth = about.epoch == 1 && !track.saw_birth;
    const bool may_be_twin =
        restarted && may_switch_lives && (sent.from.worker != creator || is_birth);
    const std::string_view doubt =
        track.removed ? "; it had removed the entity, so this may be a new life"
        : after_loss  ? "; the recording has a gap, which may hide a new life"
        : may_be_twin ? "; the id's creator has restarted, so this may be another entity"
                      : "";
    Report(doubt.empty() ? kBackwards : kPossibleReuse, about.net_id, {floor.record, sent.number()},
           "{} sends {} {} at epoch {}, after epoch {} on the same link and delivery class{}",
           sent.sender(), sent.receiver(), sent.message.name(), about.epoch, floor.epoch, doubt);
  }

  void CheckAudience(const SentMessage& sent, Track& track) {
    const Spawn* spawn = SpawnIn(sent.message);
    if (spawn == nullptr && sent.id != Id::kSyncAudience) return;
    const uint32_t generation =
        spawn != nullptr ? spawn->audience_generation : sent.message.As<Audience>().generation;
    if (generation < track.audience.epoch && track.audience.record >= sent.link.whole_since) {
      Report(kAudienceFell, sent.about->net_id, {track.audience.record, sent.number()},
             "{} sends {} audience generation {} after {}", sent.sender(), sent.receiver(),
             generation, track.audience.epoch);
    }
    track.audience = {generation, sent.number()};
  }

  // Only a spawn or a state entry raises the epoch that a gateway holds.
  void FromGateway(const SentMessage& sent, EntityEpoch about) {
    if (IsRemoval(sent.id)) return tracks_.Erase(ViewKey::Of(sent, about.net_id));
    Track& track = TrackOf(sent, about.net_id);
    const uint16_t view = sent.id == Id::kEntitySpawn ? sent.message.As<Spawn>().view_seq : 0;
    const bool enters_view = view != 0 && std::exchange(track.view_seq, view) != view;
    if (enters_view || track.reliable.record < sent.link.whole_since) track.reliable = {};
    const bool fell = about.epoch < track.reliable.epoch;
    if (fell) {
      Report(kStaleRelayed, about.net_id, {track.reliable.record, sent.number()},
             "{} sends {} {} at epoch {}, though it already held epoch {}", sent.sender(),
             sent.receiver(), sent.message.name(), about.epoch, track.reliable.epoch);
    }
    if (fell || sent.id == Id::kEntitySpawn || sent.id == Id::kWorldState)
      track.reliable = {about.epoch, sent.number()};
  }

  RecentMap<ViewKey, Track> tracks_{kRememberedViews};
};

}  // namespace

std::unique_ptr<RuleGroup> MakeEpochOrderRules(RuleContext context) {
  return std::make_unique<EpochOrderRules>(context);
}

}  // namespace wiretape::nebula
