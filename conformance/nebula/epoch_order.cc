// Epochs as one worker puts them on one link. Nothing orders two links, or the two delivery classes
// of one link, so each is followed by itself.

#include <algorithm>
#include <string_view>

#include "conformance/nebula/rule_group.h"

namespace wiretape::nebula {
namespace {

// A number that must not fall, and the record that last gave it.
struct LastSeen {
  uint32_t value = 0;
  uint64_t record = 0;
};

// What one end of one link has said about one entity.
struct SentEpochs {
  uint64_t connection = 0;
  LastSeen reliable;
  LastSeen sequenced;
  LastSeen audience_generation;
  uint32_t creator_restarts = 0;  // At the latest spawn.

  // Sequenced messages of the life before this one may still trail in, at this epoch.
  uint32_t epoch_of_earlier_life = 0;

  // One class may show a new life while the other's last word is still of the old one.
  IdSightings reliable_sightings;
  IdSightings sequenced_sightings;
  bool removed = false;  // A despawn or a forget has come, and no spawn since.
  bool first_spawn_had_epoch_one = false;
};

class EpochOrderRules : public RuleGroup {
 public:
  using RuleGroup::RuleGroup;

  void On(const SentMessage& sent) override {
    if (!sent.has_own_epochs() || sent.from.role != Role::kWorker) return;
    sent.ForEachEntityEpoch([&](EntityEpoch stated) { OnEpoch(sent, stated); });
  }

 private:
  SentEpochs& HistoryOf(const SentMessage& sent, EntityId entity) {
    SentEpochs& history = histories_[ViewKey::OnLink(sent, entity)];
    if (history.connection != sent.link.connection) {
      history = {.connection = sent.link.connection,
                 .creator_restarts = workers_.RestartsOfCreator(entity)};
    }
    return history;
  }

  // Whether a sequenced update at this epoch may have been sent in a life that is now over.
  static bool MayBeOfEndedLife(const SentEpochs& history, uint32_t epoch) {
    return history.removed ||
           (epoch == history.epoch_of_earlier_life && epoch > history.reliable.value);
  }

  bool CreatorRestartedSinceSpawn(const SentEpochs& history, EntityId entity) const {
    return history.creator_restarts != workers_.RestartsOfCreator(entity);
  }

  void OnEpoch(const SentMessage& sent, EntityEpoch stated) {
    SentEpochs& history = HistoryOf(sent, stated.net_id);
    const bool is_spawn = SpawnIn(sent.message) != nullptr;
    const bool is_removal = IsRemoval(sent.id);
    const bool is_sequenced_update = !sent.is_reliable() && !is_spawn && !is_removal;
    if (is_sequenced_update && MayBeOfEndedLife(history, stated.epoch)) return;
    // It must be below both classes to have fallen, and says nothing of where either stands.
    const uint32_t lower = std::min(history.reliable.value, history.sequenced.value);
    if (sent.may_be_in_either_class() && stated.epoch >= lower) return;

    // A removal at epoch 0 states no epoch, and has a rule of its own.
    LastSeen& last = sent.is_reliable() ? history.reliable : history.sequenced;
    const bool states_no_epoch = is_removal && stated.epoch == 0;
    const bool fell = stated.epoch < last.value && !states_no_epoch;
    IdSightings& sightings =
        sent.is_reliable() ? history.reliable_sightings : history.sequenced_sightings;
    if (fell) CheckFall(sent, stated, last, sightings, history);

    if (is_spawn) {
      if (fell || history.removed || CreatorRestartedSinceSpawn(history, stated.net_id)) {
        // This may be a new life. The sequenced class may be behind, so it is followed afresh.
        const uint32_t highest = std::max(last.value, history.sequenced.value);
        if (stated.epoch < highest) history.epoch_of_earlier_life = highest;
        history.sequenced = {};
        history.audience_generation = {};
      }
      if (history.reliable.value == 0)
        history.first_spawn_had_epoch_one = stated.epoch == kFirstEpoch;
      history.creator_restarts = workers_.RestartsOfCreator(stated.net_id);
      history.removed = false;
    }
    if (is_removal) history.removed = true;
    last = {.value = stated.epoch, .record = sent.number()};
    sightings.Add(workers_, stated.net_id, mesh_.now_ns());
    CheckAudience(sent, history);
  }

  // An epoch may fall only when the id has a new life. If that is all but certain nothing is
  // reported, if it is possible there is a warning, and otherwise an error.
  void CheckFall(const SentMessage& sent, EntityEpoch stated, const LastSeen& last,
                 const IdSightings& sightings, const SentEpochs& history) {
    const EntityId entity = stated.net_id;
    const bool may_be_made_again = sightings.MayBeMadeAgain(workers_, entity) ||
                                   workers_.IsSilent(CreatorOf(entity), mesh_.now_ns());
    const bool spans_a_restart = sightings.MaySpanARestart(workers_, entity, mesh_.now_ns());
    const bool spans_an_earlier_restart =
        sightings.MaySpanAnEarlierRestart(workers_, entity, mesh_.now_ns());
    const bool after_gap = last.record < sent.from.gapless_since;
    // A new life shows first in its spawn, or in a sequenced message that overtakes the spawn.
    const bool may_start_life = SpawnIn(sent.message) != nullptr || !sent.is_reliable();
    if (spans_a_restart && may_start_life && CreatorRestartedSinceSpawn(history, entity)) return;
    if (spans_a_restart && (history.removed || after_gap)) return;

    // After a restart two entities with one id can both be alive, and pass through any worker. The
    // creator too may be handed the old one before it makes the new one, whose epoch may rise
    // unseen.
    const bool from_creator = sent.from.worker == CreatorOf(entity);
    const bool is_newly_made =
        (stated.epoch == kFirstEpoch && !history.first_spawn_had_epoch_one) ||
        lives_.HasLeft(entity, CreatorOf(entity));
    std::string_view doubt;
    if (history.removed) {
      doubt = "; it had removed the entity, so this may be a new life";
    } else if (after_gap && may_be_made_again) {
      doubt = "; the recording has a gap, which may hide a new life";
    } else if (spans_a_restart && may_start_life && (!from_creator || is_newly_made)) {
      doubt = "; the id's creator has restarted, so this may be another entity";
    } else if ((spans_a_restart || spans_an_earlier_restart) && may_start_life &&
               (lives_.MayBeYoungerThan(entity, last.record) || lives_.IsOver(entity))) {
      doubt = "; the entity seems to have ended elsewhere, so this may be a new life";
    }
    Report(doubt.empty() ? kBackwards : kPossibleReuse, stated.net_id, {last.record, sent.number()},
           "{} sends {} {} at epoch {}, after epoch {} on the same link and delivery class{}",
           sent.sender(), sent.receiver(), sent.message.name(), stated.epoch, last.value, doubt);
  }

  void CheckAudience(const SentMessage& sent, SentEpochs& history) {
    const Spawn* spawn = SpawnIn(sent.message);
    if (spawn == nullptr && sent.id != Id::kSyncAudience) return;
    const uint32_t generation =
        spawn != nullptr ? spawn->audience_generation : sent.message.As<Audience>().generation;
    LastSeen& last = history.audience_generation;
    if (generation < last.value && last.record >= sent.from.gapless_since) {
      Report(kAudienceFell, sent.entity->net_id, {last.record, sent.number()},
             "{} sends {} audience generation {} after {}", sent.sender(), sent.receiver(),
             generation, last.value);
    }
    last = {.value = generation, .record = sent.number()};
  }

  RuleMemory<ViewKey, SentEpochs> histories_{
      findings_, "pairs of entity and link", kRememberedViews,
      [this](const ViewKey& key, const SentEpochs& history) {
        return history.removed || lives_.IsOver(key.entity) ||
               mesh_.FindConnection(key.link_id(), history.connection) == nullptr;
      }};
};

}  // namespace

std::unique_ptr<RuleGroup> MakeEpochOrderRules(RuleContext context) {
  return std::make_unique<EpochOrderRules>(context);
}

}  // namespace wiretape::nebula
