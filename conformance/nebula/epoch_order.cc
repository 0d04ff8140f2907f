// Epochs as one sender puts them on one link. Nothing orders two links, or the two delivery classes
// of one link, so each is followed by itself.

#include "conformance/nebula/rule_group.h"

namespace wiretape::nebula {
namespace {

struct LastSeen {
  uint32_t epoch = 0;
  uint64_t record = 0;
};

struct SentEpochs {
  uint64_t connection = 0;
  LastSeen reliable;
  LastSeen sequenced;
  LastSeen audience;  // Its epoch is a generation.
  uint32_t creator_restarts = 0;
  uint32_t epoch_of_earlier_life = 0;  // Its epoch, at which sequenced messages may still trail in.
  uint16_t view_seq = 0;
  bool removed = false;
  bool first_spawn_had_epoch_one = false;  // The first that this link heard of the id was epoch 1.
};

class EpochOrderRules : public RuleGroup {
 public:
  using RuleGroup::RuleGroup;

  void On(const SentMessage& sent) override {
    if (!sent.has_own_epochs()) return;
    if (sent.from.role == Role::kWorker) {
      sent.ForEachEntityEpoch([&](EntityEpoch stated) { FromWorker(sent, stated); });
    } else if (sent.from.role == Role::kGateway && sent.to.role == Role::kClient &&
               sent.is_reliable()) {
      // A sequenced message can overtake the despawn and spawn that explain it.
      sent.ForEachEntityEpoch([&](EntityEpoch stated) { FromGateway(sent, stated); });
    }
  }

 private:
  SentEpochs& HistoryOf(const SentMessage& sent, EntityId entity) {
    SentEpochs& history = histories_[ViewKey::Of(sent, entity)];
    if (history.connection != sent.link.connection) {
      history = {.connection = sent.link.connection,
                 .creator_restarts = mesh_.RestartsOf(CreatorOf(entity))};
    }
    return history;
  }

  void FromWorker(const SentMessage& sent, EntityEpoch stated) {
    SentEpochs& history = HistoryOf(sent, stated.net_id);
    const bool trails = history.removed || (stated.epoch == history.epoch_of_earlier_life &&
                                            stated.epoch > history.reliable.epoch);
    if (!sent.is_reliable() && !IsRemoval(sent.id) && SpawnIn(sent.message) == nullptr && trails)
      return;

    LastSeen& last = sent.is_reliable() ? history.reliable : history.sequenced;
    const bool starts_life = SpawnIn(sent.message) != nullptr;
    const bool unstamped = IsRemoval(sent.id) && stated.epoch == 0;
    const bool fell = stated.epoch < last.epoch && !unstamped;
    if (fell) CheckFall(sent, stated, last, history);
    if (starts_life && (fell || history.removed || MayBeReused(history, stated))) {
      // The other class may be behind, and has to be heard afresh.
      if (stated.epoch < std::max(last.epoch, history.sequenced.epoch)) {
        history.epoch_of_earlier_life = std::max(last.epoch, history.sequenced.epoch);
      }
      history.sequenced = history.audience = {};
    }
    if (starts_life && history.reliable.epoch == 0)
      history.first_spawn_had_epoch_one = stated.epoch == 1;
    last = {stated.epoch, sent.number()};
    history.removed = IsRemoval(sent.id) || (history.removed && !starts_life);
    if (starts_life) history.creator_restarts = mesh_.RestartsOf(CreatorOf(stated.net_id));
    CheckAudience(sent, history);
  }

  bool MayBeReused(const SentEpochs& history, EntityEpoch stated) const {
    return history.creator_restarts != mesh_.RestartsOf(CreatorOf(stated.net_id));
  }

  void CheckFall(const SentMessage& sent, EntityEpoch stated, const LastSeen& last,
                 const SentEpochs& history) {
    const uint16_t creator = CreatorOf(stated.net_id);
    const bool restarted = mesh_.RestartsOf(creator) > 0;
    const bool may_switch_lives = SpawnIn(sent.message) != nullptr || !sent.is_reliable();
    const bool after_loss = last.record < sent.link.gapless_since;
    if ((may_switch_lives && MayBeReused(history, stated)) ||
        (restarted && (history.removed || after_loss)))
      return;

    // Defer a restart two entities with one id can both be alive, and pass through any worker. The
    // creator too may be handed the old one before it makes the new one.
    const bool is_birth = stated.epoch == 1 && !history.first_spawn_had_epoch_one;
    const bool may_be_twin =
        restarted && may_switch_lives && (sent.from.worker != creator || is_birth);
    const std::string_view doubt =
        history.removed ? "; it had removed the entity, so this may be a new life"
        : after_loss    ? "; the recording has a gap, which may hide a new life"
        : may_be_twin   ? "; the id's creator has restarted, so this may be another entity"
                        : "";
    Report(doubt.empty() ? kBackwards : kPossibleReuse, stated.net_id, {last.record, sent.number()},
           "{} sends {} {} at epoch {}, after epoch {} on the same link and delivery class{}",
           sent.sender(), sent.receiver(), sent.message.name(), stated.epoch, last.epoch, doubt);
  }

  void CheckAudience(const SentMessage& sent, SentEpochs& history) {
    const Spawn* spawn = SpawnIn(sent.message);
    if (spawn == nullptr && sent.id != Id::kSyncAudience) return;
    const uint32_t generation =
        spawn != nullptr ? spawn->audience_generation : sent.message.As<Audience>().generation;
    if (generation < history.audience.epoch && history.audience.record >= sent.link.gapless_since) {
      Report(kAudienceFell, sent.entity->net_id, {history.audience.record, sent.number()},
             "{} sends {} audience generation {} after {}", sent.sender(), sent.receiver(),
             generation, history.audience.epoch);
    }
    history.audience = {generation, sent.number()};
  }

  // Only a spawn or a state entry raises the epoch that a gateway holds.
  void FromGateway(const SentMessage& sent, EntityEpoch stated) {
    if (IsRemoval(sent.id)) return histories_.Erase(ViewKey::Of(sent, stated.net_id));
    SentEpochs& history = HistoryOf(sent, stated.net_id);
    const uint16_t view = sent.id == Id::kEntitySpawn ? sent.message.As<Spawn>().view_seq : 0;
    const bool enters_view = view != 0 && std::exchange(history.view_seq, view) != view;
    if (enters_view || history.reliable.record < sent.link.gapless_since) history.reliable = {};
    const bool fell = stated.epoch < history.reliable.epoch;
    if (fell) {
      Report(kStaleRelayed, stated.net_id, {history.reliable.record, sent.number()},
             "{} sends {} {} at epoch {}, though it already held epoch {}", sent.sender(),
             sent.receiver(), sent.message.name(), stated.epoch, history.reliable.epoch);
    }
    if (fell || sent.id == Id::kEntitySpawn || sent.id == Id::kWorldState)
      history.reliable = {stated.epoch, sent.number()};
  }

  RecentMap<ViewKey, SentEpochs> histories_{kRememberedViews};
};

}  // namespace

std::unique_ptr<RuleGroup> MakeEpochOrderRules(RuleContext context) {
  return std::make_unique<EpochOrderRules>(context);
}

}  // namespace wiretape::nebula
