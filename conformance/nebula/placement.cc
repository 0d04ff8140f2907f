// Entities that are tied to something: to a cohesion group, a scene object or a carrier.

#include "conformance/nebula/rule_group.h"

namespace wiretape::nebula {
namespace {

constexpr size_t kMaxGroupSize = 4096;
constexpr size_t kMaxWatched = 10'000;

struct Member {
  uint32_t epoch;
  uint16_t worker;
  uint32_t worker_restarts;
  uint64_t record;
};

struct Group {
  std::map<EntityId, Member> members;
  uint64_t last_transfer = 0;
};

struct SceneObjectUser {
  EntityId entity;
  uint64_t record;
  uint32_t creator_restarts;
};

// Something after which an entity, or a carrier's riders, should fall silent.
struct Notice {
  uint64_t record;
  int64_t time_ns;
  EntityId successor = 0;  // The entity that took its scene object,
  SceneObjectUser lost{};  // and how it had been bound to that.
};

class PlacementRules : public RuleGroup {
 public:
  using RuleGroup::RuleGroup;

  void On(const SentMessage& sent) override {
    if (!sent.from.worker) return;
    if (const Spawn* spawn = SpawnIn(sent.message)) {
      unloaded_.erase(spawn->net_id);
      NoteMember(sent, *spawn);
      if (spawn->scene_id != 0) NoteSceneObject(sent, *spawn);
    } else if (sent.id == Id::kEntityDespawn || sent.id == Id::kGhostDespawn) {
      OnDespawn(sent, sent.message.As<Despawn>());
    }
    if (!displaced_.empty() && sent.publishes())
      sent.ForEachEntityEpoch([&](EntityEpoch stated) { CheckDisplaced(sent, stated.net_id); });
    if (!unloaded_.empty() && IsStateBatch(sent.id)) {
      for (const StateEntry& entry : sent.message.As<StateBatch>().entries) CheckRider(sent, entry);
    }
  }

 private:
  static void Watch(std::map<EntityId, Notice>& notices, EntityId entity, Notice notice) {
    if (notices.size() == kMaxWatched) notices.erase(notices.begin());
    notices.try_emplace(entity, notice);
  }

  bool IsOverdue(const Notice& notice, const SentMessage& sent) const {
    return Elapsed(notice.time_ns, sent.record.time_ns) > mesh_.slack_ns();
  }

  void OnDespawn(const SentMessage& sent, const Despawn& despawn) {
    LeaveGroup(despawn.net_id);
    displaced_.erase(despawn.net_id);
    if (despawn.takes_riders)
      Watch(unloaded_, despawn.net_id, {sent.number(), sent.record.time_ns});
  }

  void LeaveGroup(EntityId entity) {
    const uint32_t* number = group_of_.Find(entity);
    if (number == nullptr) return;
    if (Group* group = groups_.Find(*number)) group->members.erase(entity);
    group_of_.Erase(entity);
  }

  void NoteMember(const SentMessage& sent, const Spawn& spawn) {
    const uint32_t number = spawn.cohesion_group;
    if (const uint32_t* old = group_of_.Find(spawn.net_id); old != nullptr && *old != number)
      LeaveGroup(spawn.net_id);
    if (number == 0) return;
    Group& group = groups_[number];
    if (group.members.size() == kMaxGroupSize) return;
    group_of_[spawn.net_id] = number;

    const bool transfer = sent.id == Id::kAuthorityTransfer;
    const uint16_t worker =
        transfer ? sent.to.worker.value_or(spawn.owner_worker_index) : *sent.from.worker;
    Member& member = group.members[spawn.net_id];
    if (sent.entity->epoch > member.epoch)
      member = {sent.entity->epoch, worker, mesh_.RestartsOf(worker), sent.number()};
    if (!transfer) return;
    group.last_transfer = sent.number();
    Defer(0, [=, this, moved = spawn.net_id, record = sent.number()](bool /*due*/) {
      CheckGroup(number, moved, record);
    });
  }

  void CheckGroup(uint32_t number, EntityId moved, uint64_t transfer_record) {
    const Group* group = groups_.Find(number);
    if (group == nullptr || group->last_transfer != transfer_record ||
        !group->members.contains(moved))
      return;
    const uint16_t worker = group->members.at(moved).worker;
    for (const auto& [entity, member] : group->members) {
      if (member.worker == worker || member.record < mesh_.gapless_since() ||
          member.worker_restarts != mesh_.RestartsOf(member.worker)) {
        continue;
      }
      return Report(
          kCohesionSplit, entity, {member.record, transfer_record},
          "the entity stays on worker:{}, while {} of its cohesion group {} goes to worker:{}",
          member.worker, moved, number, worker);
    }
  }

  void NoteSceneObject(const SentMessage& sent, const Spawn& spawn) {
    SceneObjectUser& user = scene_objects_[spawn.scene_id];
    if (user.entity == spawn.net_id || displaced_.contains(spawn.net_id)) return;
    if (user.entity != 0 && user.record >= mesh_.gapless_since()) {
      Watch(displaced_, user.entity, {sent.number(), sent.record.time_ns, spawn.net_id, user});
    }
    user = {spawn.net_id, sent.number(), mesh_.RestartsOf(CreatorOf(spawn.net_id))};
  }

  void CheckDisplaced(const SentMessage& sent, EntityId entity) {
    const auto found = displaced_.find(entity);
    if (found == displaced_.end() || !IsOverdue(found->second, sent)) return;
    const Notice notice = displaced_.extract(found).mapped();
    if (notice.lost.creator_restarts != mesh_.RestartsOf(CreatorOf(entity))) return;
    Report(kSceneObjectTwice, entity, {notice.lost.record, notice.record, sent.number()},
           "{} still publishes the entity, though {} has been bound to the same scene object",
           sent.sender(), notice.successor);
  }

  void CheckRider(const SentMessage& sent, const StateEntry& entry) {
    if (entry.container.index != Container::kDynamic) return;
    const auto found = unloaded_.find(entry.container.id);
    if (found == unloaded_.end() || !IsOverdue(found->second, sent)) return;
    Report(kRidersOutlive, entry.net_id, {found->second.record, sent.number()},
           "{} still publishes the entity inside carrier {}, which was unloaded with its riders",
           sent.sender(), entry.container.id);
    unloaded_.erase(found);
  }

  RecentMap<uint32_t, Group> groups_{kRememberedEntities};
  RecentMap<EntityId, uint32_t> group_of_{kRememberedEntities};
  RecentMap<uint32_t, SceneObjectUser> scene_objects_{kRememberedEntities};
  std::map<EntityId, Notice> displaced_;
  std::map<EntityId, Notice> unloaded_;
};

}  // namespace

std::unique_ptr<RuleGroup> MakePlacementRules(RuleContext context) {
  return std::make_unique<PlacementRules>(context);
}

}  // namespace wiretape::nebula
