// Which worker holds an entity at each epoch, as all links together show it.
//
// Every handover raises the epoch, so within one life each epoch belongs to one worker. That holds
// in whatever order the links are read, so these rules need no order between links.

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "conformance/nebula/rule_group.h"

namespace wiretape::nebula {
namespace {

// For each entity. A conflict over an epoch that is older than these goes unnoticed.
constexpr size_t kRememberedEpochs = 8;
constexpr size_t kRememberedDespawns = 8;

// A packet capture shows when a message left, and not when the worker queued it. We assume that it
// leaves within this time. One that waited longer would be taken for one sent after a transfer.
constexpr int64_t kSequencedSendDelay = 250 * kMillisecond;
constexpr int64_t kReliableSendDelay = 10 * kSecond;

// How long a gateway or a worker may put a spawn aside, waiting for its container.
constexpr int64_t kLongestWait = 10 * kSecond;

// The transfer that gave a worker an epoch.
struct Handover {
  uint16_t giver;
  uint32_t giver_restarts;
  uint64_t record;
  int64_t time_ns;
  bool captured_at_giver;
};

// The first evidence that a worker holds an entity at an epoch.
struct AuthorityClaim {
  uint32_t epoch;
  uint16_t worker;
  uint32_t worker_restarts;
  uint64_t record;
  std::optional<Handover> handover;
  bool announced = false;  // The worker has shown that it knows, and was not just sent a transfer.

  // Each is reported once for an epoch, and not for every message that follows.
  bool disputed = false;
  bool reported_sending_late = false;
};

// The latest despawn that one node was sent.
struct SentDespawn {
  uint64_t receiver;
  uint32_t epoch;
  uint64_t record;
};

// What is known about the present life of one entity.
struct EntityHistory {
  std::vector<AuthorityClaim> claims;  // Ascending by epoch.

  // When its holder despawned it. A despawn may also mean only "out of view" or "ghost no longer
  // needed", so this is cleared if the holder goes on. While it is set, a conflict is taken for a
  // new life and is not reported.
  std::optional<int64_t> ended_ns;

  std::vector<SentDespawn> despawns;
  uint32_t creator_restarts = 0;  // When this life began.

  AuthorityClaim* At(uint32_t epoch) {
    // From the back, since nearly all traffic is of the newest epoch.
    const auto found =
        std::find_if(claims.rbegin(), claims.rend(),
                     [&](const AuthorityClaim& claim) { return claim.epoch == epoch; });
    return found != claims.rend() ? &*found : nullptr;
  }
};

std::string DescribeHolder(const AuthorityClaim& claim) {
  if (!claim.handover) return fmt::format("which worker:{} holds", claim.worker);
  return fmt::format("which worker:{} gave to worker:{}", claim.handover->giver, claim.worker);
}

class AuthorityRules : public RuleGroup {
 public:
  using RuleGroup::RuleGroup;

  void On(const SentMessage& sent) override {
    if (!sent.from.worker) return;
    if (sent.publishes()) {
      sent.ForEachEntityEpoch([&](EntityEpoch stated) { OnPublish(sent, stated); });
    } else if (sent.id == Id::kAuthorityTransfer && sent.entity->epoch > kFirstEpoch) {
      const uint16_t named_owner = sent.message.As<Transfer>().entity.owner_worker_index;
      OnTransfer(sent, *sent.entity, sent.to.worker.value_or(named_owner));
    } else if (sent.is_despawn()) {
      OnDespawn(sent, *sent.entity);
    }
  }

 private:
  // Starts afresh if a restart has ended the entity's life, or may have given its id to another.
  EntityHistory& HistoryOf(EntityId entity) {
    EntityHistory& history = histories_[entity];
    const uint32_t creator_restarts = mesh_.RestartsOfCreator(entity);
    const bool died_with_holder =
        !history.claims.empty() &&
        history.claims.back().worker_restarts != mesh_.RestartsOf(history.claims.back().worker);
    const bool id_is_free = history.ended_ns && history.creator_restarts != creator_restarts;
    if (died_with_holder || id_is_free) history = {};
    if (history.claims.empty()) history.creator_restarts = creator_restarts;
    return history;
  }

  // Returns the epoch's claim, which is another worker's if there is a conflict. It lasts until the
  // next call.
  AuthorityClaim& FindOrAddClaim(EntityHistory& history, uint32_t epoch, uint16_t worker,
                                 uint64_t record) {
    if (AuthorityClaim* claim = history.At(epoch)) {
      const bool starts_new_life = history.ended_ns && claim->worker != worker && !claim->disputed;
      if (!starts_new_life) return *claim;
      history = {.despawns = std::move(history.despawns),
                 .creator_restarts = history.creator_restarts};
    }
    std::vector<AuthorityClaim>& claims = history.claims;
    if (claims.size() == kRememberedEpochs) claims.erase(claims.begin());
    const auto place = std::ranges::upper_bound(claims, epoch, {}, &AuthorityClaim::epoch);
    return *claims.insert(place, {.epoch = epoch,
                                  .worker = worker,
                                  .worker_restarts = mesh_.RestartsOf(worker),
                                  .record = record});
  }

  void OnPublish(const SentMessage& sent, EntityEpoch stated) {
    EntityHistory& history = HistoryOf(stated.net_id);
    const uint16_t worker = *sent.from.worker;
    const bool is_spawn = SpawnIn(sent.message) != nullptr;
    if (is_spawn) CheckLateSpawn(sent, history);
    if (sent.id == Id::kGhostSpawn) CheckAuthorityTaken(sent, history);

    // Only a spawn can begin a new life. Anything else must not pass the epoch to another worker.
    if (history.ended_ns && !is_spawn) {
      const AuthorityClaim* held = history.At(stated.epoch);
      if (held != nullptr && held->worker != worker) return;
    }

    AuthorityClaim& claim = FindOrAddClaim(history, stated.epoch, worker, sent.number());
    if (claim.worker != worker) {
      ReportSecondPublisher(sent, stated, claim);
      return;
    }
    claim.announced = true;
    if (&claim != &history.claims.back()) {
      // Traffic of an old epoch is normal, unless we can see that it was sent after the transfer.
      if (sent.from.captured_at_sender) CheckSentAfterTransfer(sent, stated, history, claim);
    } else if (history.ended_ns) {
      // The holder goes on, so the entity lives. But a sequenced message may just trail the
      // despawn.
      const bool may_trail = !sent.is_reliable() &&
                             Elapsed(*history.ended_ns, sent.record.time_ns) <= mesh_.slack_ns();
      if (!may_trail) history.ended_ns.reset();
    }
  }

  void ReportSecondPublisher(const SentMessage& sent, EntityEpoch stated, AuthorityClaim& claim) {
    if (claim.disputed) return;
    claim.disputed = true;
    const bool gave_it_away = claim.handover && claim.handover->giver == sent.from.worker;
    const std::string holder =
        gave_it_away ? fmt::format("which it had itself given to worker:{}", claim.worker)
                     : DescribeHolder(claim);
    ReportConflict(kSplitBrain, sent, stated.net_id, claim.record,
                   fmt::format("{} publishes the entity at epoch {}, {}", sent.sender(),
                               stated.epoch, holder));
  }

  // A transfer makes two claims: the giver held the epoch before, and the receiver holds the new
  // one.
  void OnTransfer(const SentMessage& sent, EntityEpoch stated, uint16_t receiver) {
    EntityHistory& history = HistoryOf(stated.net_id);
    const uint16_t giver = *sent.from.worker;
    const Handover handover{.giver = giver,
                            .giver_restarts = mesh_.RestartsOf(giver),
                            .record = sent.number(),
                            .time_ns = sent.record.time_ns,
                            .captured_at_giver = sent.from.captured_at_sender};
    const AuthorityClaim before = FindOrAddClaim(history, stated.epoch - 1, giver, sent.number());
    AuthorityClaim& claim = FindOrAddClaim(history, stated.epoch, receiver, sent.number());
    if (claim.handover && !history.ended_ns) {
      // Merged captures show one transfer twice, once from each end.
      const Handover& first = *claim.handover;
      const bool second_copy = first.giver == giver && claim.worker == receiver &&
                               first.captured_at_giver != handover.captured_at_giver;
      if (second_copy) return;
      claim.disputed = true;
      ReportConflict(kDuplicateTransfer, sent, stated.net_id, first.record,
                     fmt::format("{} transfers the entity to worker:{} at epoch {}, as worker:{} "
                                 "already had to worker:{}",
                                 sent.sender(), receiver, stated.epoch, first.giver, claim.worker));
      return;
    }
    if (before.worker != giver) {
      ReportConflict(kTransferWithoutAuthority, sent, stated.net_id, before.record,
                     fmt::format("{} transfers the entity from epoch {}, {}", sent.sender(),
                                 before.epoch, DescribeHolder(before)));
    }
    if (claim.worker == receiver) {
      claim.handover = handover;
      if (AuthorityClaim* held = history.At(stated.epoch - 1)) held->announced = true;
      history.ended_ns.reset();
      AwaitAnnouncement(stated, receiver, sent.number());
    } else if (!claim.disputed) {
      claim.disputed = true;
      ReportConflict(kSplitBrain, sent, stated.net_id, claim.record,
                     fmt::format("{} gives the entity to worker:{} at epoch {}, {}", sent.sender(),
                                 receiver, stated.epoch, DescribeHolder(claim)));
    }
  }

  void OnDespawn(const SentMessage& sent, EntityEpoch stated) {
    EntityHistory& history = HistoryOf(stated.net_id);
    if (AuthorityClaim* claim = history.At(stated.epoch)) claim->announced = true;
    // A former owner's despawn ends nothing, since receivers drop it.
    if (history.claims.empty() || stated.epoch >= history.claims.back().epoch) {
      history.ended_ns = sent.record.time_ns;
    }
    std::erase_if(history.despawns,
                  [&](const SentDespawn& despawn) { return despawn.receiver == sent.to.node; });
    if (history.despawns.size() < kRememberedDespawns) {
      history.despawns.push_back(
          {.receiver = sent.to.node, .epoch = stated.epoch, .record = sent.number()});
    }
  }

  // Reports `rule`, or only a possible reuse of the id if its creator has restarted. That waits,
  // because with several clocks the restart can come later in the trace than the conflict.
  void ReportConflict(const Rule& rule, const SentMessage& sent, EntityId entity, uint64_t earlier,
                      std::string what) {
    Defer(0, [=, this, &rule, record = sent.number(), time_ns = sent.record.time_ns,
              what = std::move(what)](bool /*due*/) {
      if (mesh_.RestartedBy(CreatorOf(entity), record, time_ns)) {
        Report(kPossibleReuse, entity, {earlier, record},
               "{}; worker:{} has restarted, so two entities may share the id", what,
               CreatorOf(entity));
      } else {
        Report(rule, entity, {earlier, record}, "{}", what);
      }
    });
  }

  // `claim` is the sender's own, for an epoch that is no longer the newest.
  void CheckSentAfterTransfer(const SentMessage& sent, EntityEpoch stated,
                              const EntityHistory& history, AuthorityClaim& claim) {
    const auto gave_away = [&](const AuthorityClaim& later) {
      return later.epoch > stated.epoch && later.handover && later.handover->captured_at_giver &&
             later.handover->giver == claim.worker &&
             later.handover->giver_restarts == mesh_.RestartsOf(claim.worker);
    };
    const auto given = std::ranges::find_if(history.claims, gave_away);
    if (given == history.claims.end() || claim.reported_sending_late) return;
    const bool may_be_new_life = history.ended_ns && sent.is_reliable();
    if (may_be_new_life) return;
    // A hook in the worker records a message as it is queued, so only packets get this allowance.
    const bool from_packets = !sent.record.from().address.empty();
    const int64_t delay = sent.is_reliable() ? kReliableSendDelay : kSequencedSendDelay;
    if (from_packets && Elapsed(given->handover->time_ns, sent.record.time_ns) <= delay) return;
    claim.reported_sending_late = true;
    ReportConflict(
        kSentAfterTransfer, sent, stated.net_id, given->handover->record,
        fmt::format("{} sends {} {} at epoch {}, after it gave the entity to worker:{} at epoch {}",
                    sent.sender(), sent.receiver(), sent.message.name(), stated.epoch,
                    given->worker, given->epoch));
  }

  void CheckLateSpawn(const SentMessage& sent, EntityHistory& history) {
    const auto despawn = std::ranges::find(history.despawns, sent.to.node, &SentDespawn::receiver);
    if (despawn == history.despawns.end()) return;
    const EntityEpoch stated = *sent.entity;
    // If the same worker sent both, its epoch fell on one link, which epoch_order.cc reports.
    const AuthorityClaim* holder = history.At(despawn->epoch);
    const bool from_same_worker = holder != nullptr && holder->worker == sent.from.worker;
    if (stated.epoch < despawn->epoch && !from_same_worker &&
        mesh_.RestartsOfCreator(stated.net_id) == 0) {
      Report(kLateSpawn, stated.net_id, {despawn->record, sent.number()},
             "{} from {} at epoch {} reaches {} after the despawn at epoch {}", sent.message.name(),
             sent.sender(), stated.epoch, sent.receiver(), despawn->epoch);
    }
    history.despawns.erase(despawn);
  }

  // A GhostSpawn goes to the worker that held the entity at the last known epoch below its own.
  // That is normal after a transfer, which another link may be yet to show.
  void CheckAuthorityTaken(const SentMessage& sent, const EntityHistory& history) {
    const EntityEpoch stated = *sent.entity;
    const auto above =
        std::ranges::lower_bound(history.claims, stated.epoch, {}, &AuthorityClaim::epoch);
    if (above == history.claims.begin() || history.ended_ns) return;
    const AuthorityClaim held = *(above - 1);
    if (held.worker != sent.to.worker || held.record < mesh_.gapless_since()) return;
    Defer(0, [=, this, record = sent.number(), sender = sent.sender()](bool /*due*/) {
      const EntityHistory* now = histories_.Find(stated.net_id);
      const bool is_forgotten =
          now == nullptr || now->claims.empty() || now->claims.front().epoch > held.epoch;
      if (is_forgotten || held.record < mesh_.gapless_since()) return;
      const auto shows_handover = [&](const AuthorityClaim& claim) {
        return claim.epoch > held.epoch &&
               (claim.epoch < stated.epoch || (claim.epoch == stated.epoch && claim.handover));
      };
      if (std::ranges::any_of(now->claims, shows_handover)) return;
      Report(kAuthorityTaken, stated.net_id, {held.record, record},
             "worker:{} holds the entity at epoch {}, and gives it up to a GhostSpawn from {} at "
             "epoch {}",
             held.worker, held.epoch, sender, stated.epoch);
    });
  }

  void AwaitAnnouncement(EntityEpoch given, uint16_t receiver, uint64_t record) {
    Defer(kLongestWait, [=, this, since_ns = mesh_.now_ns()](bool due) {
      const EntityHistory* history = histories_.Find(given.net_id);
      if (!due || history == nullptr || history->claims.empty() || record < mesh_.gapless_since())
        return;
      const AuthorityClaim& last = history->claims.back();
      if (last.epoch != given.epoch || last.announced) return;
      if (last.worker_restarts != mesh_.RestartsOf(receiver)) return;
      // Its silence proves nothing unless the recording shows it sending other things by then.
      const Mesh::LastMessage heard = mesh_.LastHeardFrom(receiver);
      if (heard.record < record || Elapsed(since_ns, heard.time_ns) < kLongestWait) return;
      Report(kUnannounced, given.net_id, {record, heard.record},
             "worker:{} was given the entity at epoch {}, and has not mentioned it 10 s later",
             receiver, given.epoch);
    });
  }

  RecentMap<EntityId, EntityHistory> histories_{kRememberedEntities};
};

}  // namespace

std::unique_ptr<RuleGroup> MakeAuthorityRules(RuleContext context) {
  return std::make_unique<AuthorityRules>(context);
}

}  // namespace wiretape::nebula
