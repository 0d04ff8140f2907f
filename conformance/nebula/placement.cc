// Entities that are tied to something: to a cohesion group, a scene object or a carrier.

#include <algorithm>
#include <map>

#include "conformance/nebula/rule_group.h"

namespace wiretape::nebula {
namespace {

constexpr size_t kMaxGroupSize = 4096;

// By then, riders that have not been heard of are taken to have gone with their carrier.
constexpr int64_t kLongestUnloading = 60 * kSecond;

// Where one entity of a cohesion group is, at the highest epoch seen.
struct GroupMember {
  uint32_t epoch;
  uint16_t worker;
  uint32_t worker_restarts;
  uint64_t record;
};

// Entities that the game wants simulated by one worker, such as the parts of a ragdoll.
struct CohesionGroup {
  std::map<EntityId, GroupMember> members;
  uint64_t last_transfer = 0;  // Its record.
};

// The entity that stands for an object which was placed in the scene, and the spawn that said so.
struct SceneObjectUser {
  EntityId entity;  // It is 0 until there is one.
  uint64_t record;
  uint32_t creator_restarts;
};

// Another entity has been spawned for this one's scene object, so this one should soon be gone.
struct Displacement {
  SceneObjectUser former;
  EntityId successor;
  uint64_t record;  // Of the successor's spawn.
  int64_t time_ns;
};

// The despawn that took a carrier away with its riders, which should soon be gone too.
struct Unloading {
  uint64_t record;
  int64_t time_ns;
};

// If the entity is watched already, the earlier event stands.
template <typename Event>
void Watch(RuleMemory<EntityId, Event>& watched, EntityId entity, const Event& event) {
  if (watched.Find(entity) == nullptr) watched[entity] = event;
}

class PlacementRules : public RuleGroup {
 public:
  using RuleGroup::RuleGroup;

  void On(const SentMessage& sent) override {
    if (!sent.from.worker) return;
    if (const Spawn* spawn = SpawnIn(sent.message)) {
      unloaded_.Erase(spawn->net_id);
      NoteMember(sent, *spawn);
      if (spawn->scene_id != 0) NoteSceneObject(sent, *spawn);
    } else if (sent.is_despawn()) {
      OnDespawn(sent, sent.message.As<Despawn>());
    }
    if (!displaced_.empty() && sent.publishes()) {
      sent.ForEachEntityEpoch([&](EntityEpoch stated) { CheckDisplaced(sent, stated.net_id); });
    }
    if (!unloaded_.empty() && IsStateBatch(sent.id)) {
      for (const StateEntry& entry : sent.message.As<StateBatch>().entries) CheckRider(sent, entry);
    }
  }

 private:
  // Whether the message comes too long after a moment to have been on its way then.
  bool IsWellAfter(int64_t time_ns, const SentMessage& sent) const {
    return Elapsed(time_ns, sent.record.time_ns) > mesh_.slack_ns();
  }

  void OnDespawn(const SentMessage& sent, const Despawn& despawn) {
    LeaveGroup(despawn.net_id);
    displaced_.Erase(despawn.net_id);
    if (despawn.takes_riders) {
      Watch(unloaded_, despawn.net_id, {.record = sent.number(), .time_ns = sent.record.time_ns});
    }
  }

  void LeaveGroup(EntityId entity) {
    const uint32_t* number = group_of_.Find(entity);
    if (number == nullptr) return;
    if (CohesionGroup* group = groups_.Find(*number)) group->members.erase(entity);
    group_of_.Erase(entity);
  }

  void NoteMember(const SentMessage& sent, const Spawn& spawn) {
    const uint32_t number = spawn.cohesion_group;  // It is 0 for none.
    const uint32_t* old_number = group_of_.Find(spawn.net_id);
    if (old_number != nullptr && *old_number != number) LeaveGroup(spawn.net_id);
    if (number == 0) return;
    CohesionGroup& group = groups_[number];
    if (group.members.size() == kMaxGroupSize && !group.members.contains(spawn.net_id)) {
      findings_.NoteForgotten(
          fmt::format("members of a cohesion group, over the limit of {}", kMaxGroupSize));
      return;
    }
    group_of_[spawn.net_id] = number;

    const bool is_transfer = sent.id == Id::kAuthorityTransfer;
    const uint16_t worker =
        is_transfer ? sent.to.worker.value_or(spawn.owner_worker_index) : *sent.from.worker;
    GroupMember& member = group.members[spawn.net_id];
    if (sent.entity->epoch > member.epoch) {
      member = {.epoch = sent.entity->epoch,
                .worker = worker,
                .worker_restarts = workers_.RestartsOf(worker),
                .record = sent.number()};
    }
    if (!is_transfer) return;
    // The other members follow in the same tick, each in a transfer of its own.
    group.last_transfer = sent.number();
    Defer(0, [=, this, moved = spawn.net_id, record = sent.number()](bool /*due*/) {
      CheckGroup(number, moved, record);
    });
  }

  // Looks only after the group's last transfer, and reports the first member that stayed behind.
  void CheckGroup(uint32_t number, EntityId moved, uint64_t transfer_record) {
    const CohesionGroup* group = groups_.Find(number);
    if (group == nullptr || group->last_transfer != transfer_record) return;
    if (!group->members.contains(moved)) return;
    const uint16_t worker = group->members.at(moved).worker;
    for (const auto& [entity, member] : group->members) {
      const bool may_be_gone = member.record < mesh_.GaplessFrom(member.worker) ||
                               member.worker_restarts != workers_.RestartsOf(member.worker);
      if (member.worker == worker || may_be_gone) continue;
      Report(kCohesionSplit, entity, {member.record, transfer_record},
             "the entity stays on worker:{}, while {} of its cohesion group {} goes to worker:{}",
             member.worker, moved, number, worker);
      return;
    }
  }

  void NoteSceneObject(const SentMessage& sent, const Spawn& spawn) {
    SceneObjectUser& user = scene_objects_[spawn.scene_id];
    // A late spawn of the displaced entity does not take the object back.
    if (user.entity == spawn.net_id || displaced_.Find(spawn.net_id) != nullptr) return;
    if (user.entity != 0 && user.record >= mesh_.GaplessBetweenServers()) {
      Watch(displaced_, user.entity,
            {.former = user,
             .successor = spawn.net_id,
             .record = sent.number(),
             .time_ns = sent.record.time_ns});
    }
    user = {.entity = spawn.net_id,
            .record = sent.number(),
            .creator_restarts = workers_.RestartsOfCreator(spawn.net_id)};
  }

  void CheckDisplaced(const SentMessage& sent, EntityId entity) {
    const Displacement* found = displaced_.Find(entity);
    if (found == nullptr || !IsWellAfter(found->time_ns, sent)) return;
    const Displacement displacement = *found;
    displaced_.Erase(entity);
    // After a restart the id may be that of another entity, which never had the object.
    if (displacement.former.creator_restarts != workers_.RestartsOfCreator(entity)) return;
    Report(kSceneObjectTwice, entity,
           {displacement.former.record, displacement.record, sent.number()},
           "{} still publishes the entity, though {} has been bound to the same scene object",
           sent.sender(), displacement.successor);
  }

  // Reports one rider for each carrier.
  void CheckRider(const SentMessage& sent, const StateEntry& entry) {
    if (entry.container.index != Container::kDynamic) return;
    const Unloading* found = unloaded_.Find(entry.container.id);
    if (found == nullptr || !IsWellAfter(found->time_ns, sent)) return;
    Report(kRidersOutlive, entry.net_id, {found->record, sent.number()},
           "{} still publishes the entity inside carrier {}, which was unloaded with its riders",
           sent.sender(), entry.container.id);
    unloaded_.Erase(entry.container.id);
  }

  RuleMemory<uint32_t, CohesionGroup> groups_{
      findings_, "cohesion groups", kRememberedEntities,
      [this](uint32_t /*number*/, const CohesionGroup& group) {
        return std::ranges::all_of(group.members,
                                   [&](const auto& member) { return lives_.IsOver(member.first); });
      }};
  RuleMemory<EntityId, uint32_t> group_of_{
      findings_, "live entities", kRememberedEntities,
      [this](EntityId entity, uint32_t /*group*/) { return lives_.IsOver(entity); }};
  // By scene_id.
  RuleMemory<uint32_t, SceneObjectUser> scene_objects_{
      findings_, "live entities", kRememberedEntities,
      [this](uint32_t /*scene_id*/, const SceneObjectUser& user) {
        return lives_.IsOver(user.entity);
      }};
  RuleMemory<EntityId, Displacement> displaced_{
      findings_, "live entities", kRememberedEntities,
      [this](EntityId entity, const Displacement& /*how*/) { return lives_.IsOver(entity); }};
  // By carrier.
  RuleMemory<EntityId, Unloading> unloaded_{
      findings_, "unloaded carriers", kRememberedEntities,
      [this](EntityId /*carrier*/, const Unloading& unloading) {
        return Elapsed(unloading.time_ns, mesh_.now_ns()) > kLongestUnloading;
      }};
};

}  // namespace

std::unique_ptr<RuleGroup> MakePlacementRules(RuleContext context) {
  return std::make_unique<PlacementRules>(context);
}

}  // namespace wiretape::nebula
