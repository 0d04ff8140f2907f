// Who holds an entity at each epoch. Every handover raises the epoch, so within one history each
// epoch has one worker, in whatever order the links are read.

#include "conformance/nebula/rule_group.h"

namespace wiretape::nebula {
namespace {

constexpr size_t kRememberedEpochs = 8;

// A packet capture shows when a message left, which can be this long after it was queued.
constexpr int64_t kSequencedSendDelay = 250 * kMillisecond;
constexpr int64_t kReliableSendDelay = 10 * kSecond;

// How long a gateway or a worker may put a spawn aside.
constexpr int64_t kLongestWait = 10 * kSecond;

// The transfer that gave a worker an epoch.
struct Handover {
  uint16_t giver;
  uint32_t giver_restarts;
  uint64_t record;
  int64_t time_ns;

  bool captured_at_giver;
};

struct AuthorityClaim {
  uint32_t epoch;
  uint16_t worker;
  uint32_t worker_restarts;
  uint64_t record;
  std::optional<Handover> handover;
  bool announced = false;  // By the worker itself.
  bool disputed = false;
  bool reported_sending_late = false;
};

struct SentDespawn {
  uint64_t receiver;
  uint32_t epoch;
  uint64_t record;
};

struct EntityHistory {
  std::vector<AuthorityClaim> claims;  // Ascending by epoch.
  std::optional<int64_t>
      ended_ns;  // The holder's despawn, unless it has shown since that this was only a view.
  std::vector<SentDespawn> despawns;
  uint32_t creator_restarts = 0;

  AuthorityClaim* At(uint32_t epoch) {
    const auto found =
        std::find_if(claims.rbegin(), claims.rend(),
                     [&](const AuthorityClaim& claim) { return claim.epoch == epoch; });
    return found != claims.rend() ? &*found : nullptr;
  }
};

class AuthorityRules : public RuleGroup {
 public:
  using RuleGroup::RuleGroup;

  void On(const SentMessage& sent) override {
    if (!sent.from.worker) return;
    if (sent.publishes()) {
      sent.ForEachEntityEpoch([&](EntityEpoch stated) { OnPublish(sent, stated); });
    } else if (sent.id == Id::kAuthorityTransfer && sent.entity->epoch >= 2) {
      OnTransfer(sent, *sent.entity,
                 sent.to.worker.value_or(sent.message.As<Transfer>().entity.owner_worker_index));
    } else if (sent.id == Id::kEntityDespawn || sent.id == Id::kGhostDespawn) {
      OnDespawn(sent, *sent.entity);
    }
  }

 private:
  EntityHistory& HistoryOf(EntityId entity) {
    EntityHistory& history = histories_[entity];
    const uint32_t creator_restarts = mesh_.RestartsOf(CreatorOf(entity));
    const bool died_with_holder =
        !history.claims.empty() &&
        history.claims.back().worker_restarts != mesh_.RestartsOf(history.claims.back().worker);
    if (died_with_holder || (history.ended_ns && history.creator_restarts != creator_restarts))
      history = {};
    if (history.claims.empty()) history.creator_restarts = creator_restarts;
    return history;
  }

  // Records that the worker holds the epoch, and returns the epoch's claim, whoever's it is.
  AuthorityClaim& FindOrAddClaim(EntityHistory& history, uint32_t epoch, uint16_t worker,
                                 uint64_t record) {
    AuthorityClaim* claim = history.At(epoch);
    if (claim != nullptr && (claim->worker == worker || claim->disputed || !history.ended_ns))
      return *claim;
    if (claim != nullptr)
      history = {.despawns = std::move(history.despawns),
                 .creator_restarts = history.creator_restarts};
    if (history.claims.size() == kRememberedEpochs) history.claims.erase(history.claims.begin());
    return *history.claims.insert(
        std::ranges::upper_bound(history.claims, epoch, {}, &AuthorityClaim::epoch),
        {epoch, worker, mesh_.RestartsOf(worker), record});
  }

  void OnPublish(const SentMessage& sent, EntityEpoch stated) {
    EntityHistory& history = HistoryOf(stated.net_id);
    const uint16_t worker = *sent.from.worker;
    if (SpawnIn(sent.message) != nullptr) CheckLateSpawn(sent, history);
    if (sent.id == Id::kGhostSpawn) CheckAuthorityTaken(sent, history);

    // Only a spawn can begin a new history. Anything else must not pass the epoch to another
    // worker.
    const AuthorityClaim* held =
        history.ended_ns && SpawnIn(sent.message) == nullptr ? history.At(stated.epoch) : nullptr;
    if (held != nullptr && held->worker != worker) return;

    AuthorityClaim& claim = FindOrAddClaim(history, stated.epoch, worker, sent.number());
    if (claim.worker != worker) {
      if (std::exchange(claim.disputed, true)) return;
      const bool gave_it_away = claim.handover && claim.handover->giver == worker;
      return ReportConflict(
          kSplitBrain, sent, stated.net_id, claim.record,
          fmt::format("{} publishes the entity at epoch {}, {}", sent.sender(), stated.epoch,
                      gave_it_away
                          ? fmt::format("which it had itself given to worker:{}", claim.worker)
                          : DescribeHolder(claim)));
    }
    claim.announced = true;
    if (&claim != &history.claims.back()) {
      if (sent.from.captured_at_sender) CheckSentAfterTransfer(sent, stated, history, claim);
    } else if (history.ended_ns &&
               (sent.is_reliable() ||
                Elapsed(*history.ended_ns, sent.record.time_ns) > mesh_.slack_ns())) {
      history.ended_ns.reset();
    }
  }

  void OnTransfer(const SentMessage& sent, EntityEpoch stated, uint16_t receiver) {
    EntityHistory& history = HistoryOf(stated.net_id);
    const uint16_t giver = *sent.from.worker;
    const Handover handover{giver, mesh_.RestartsOf(giver), sent.number(), sent.record.time_ns,
                            sent.from.captured_at_sender};
    const AuthorityClaim before = FindOrAddClaim(history, stated.epoch - 1, giver, sent.number());
    AuthorityClaim& claim = FindOrAddClaim(history, stated.epoch, receiver, sent.number());
    if (claim.handover && !history.ended_ns) {
      const Handover& first = *claim.handover;
      const bool second_copy = first.giver == giver && claim.worker == receiver &&
                               first.captured_at_giver != handover.captured_at_giver;
      if (second_copy) return;
      claim.disputed = true;
      return ReportConflict(
          kDuplicateTransfer, sent, stated.net_id, first.record,
          fmt::format("{} transfers the entity to worker:{} at epoch {}, as worker:{} "
                      "already had to worker:{}",
                      sent.sender(), receiver, stated.epoch, first.giver, claim.worker));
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
    } else if (!std::exchange(claim.disputed, true)) {
      ReportConflict(kSplitBrain, sent, stated.net_id, claim.record,
                     fmt::format("{} gives the entity to worker:{} at epoch {}, {}", sent.sender(),
                                 receiver, stated.epoch, DescribeHolder(claim)));
    }
  }

  void OnDespawn(const SentMessage& sent, EntityEpoch stated) {
    EntityHistory& history = HistoryOf(stated.net_id);
    if (AuthorityClaim* claim = history.At(stated.epoch)) claim->announced = true;
    if (history.claims.empty() || stated.epoch >= history.claims.back().epoch)
      history.ended_ns = sent.record.time_ns;
    std::erase_if(history.despawns,
                  [&](const SentDespawn& despawn) { return despawn.receiver == sent.to.node; });
    if (history.despawns.size() < kRememberedEpochs)
      history.despawns.push_back({sent.to.node, stated.epoch, sent.number()});
  }

  static std::string DescribeHolder(const AuthorityClaim& claim) {
    if (!claim.handover) return fmt::format("which worker:{} holds", claim.worker);
    return fmt::format("which worker:{} gave to worker:{}", claim.handover->giver, claim.worker);
  }

  // With several clocks, the restart that would explain it can come later in the trace.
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

  void CheckSentAfterTransfer(const SentMessage& sent, EntityEpoch stated, EntityHistory& history,
                              AuthorityClaim& claim) {
    const auto gave_away = [&](const AuthorityClaim& later) {
      return later.epoch > stated.epoch && later.handover && later.handover->captured_at_giver &&
             later.handover->giver == claim.worker &&
             later.handover->giver_restarts == mesh_.RestartsOf(claim.worker);
    };
    const auto given = std::ranges::find_if(history.claims, gave_away);
    if (given == history.claims.end() || claim.reported_sending_late ||
        (history.ended_ns && sent.is_reliable()))
      return;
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
    const AuthorityClaim* holder = history.At(despawn->epoch);
    if (sent.entity->epoch < despawn->epoch &&
        (holder == nullptr || holder->worker != sent.from.worker) &&
        mesh_.RestartsOf(CreatorOf(sent.entity->net_id)) == 0) {
      Report(kLateSpawn, sent.entity->net_id, {despawn->record, sent.number()},
             "{} from {} at epoch {} reaches {} after the despawn at epoch {}", sent.message.name(),
             sent.sender(), sent.entity->epoch, sent.receiver(), despawn->epoch);
    }
    history.despawns.erase(despawn);
  }

  void CheckAuthorityTaken(const SentMessage& sent, EntityHistory& history) {
    const EntityEpoch stated = *sent.entity;
    const auto above =
        std::ranges::lower_bound(history.claims, stated.epoch, {}, &AuthorityClaim::epoch);
    if (above == history.claims.begin() || history.ended_ns) return;
    const AuthorityClaim held = *(above - 1);
    if (held.worker != sent.to.worker || held.record < mesh_.gapless_since()) return;
    Defer(0, [=, this, record = sent.number(), sender = sent.sender()](bool /*due*/) {
      const EntityHistory* now = histories_.Find(stated.net_id);
      const auto explains = [&](const AuthorityClaim& claim) {
        return claim.epoch > held.epoch &&
               (claim.epoch < stated.epoch || (claim.epoch == stated.epoch && claim.handover));
      };
      if (now == nullptr || now->claims.empty() || now->claims.front().epoch > held.epoch ||
          std::ranges::any_of(now->claims, explains) || held.record < mesh_.gapless_since()) {
        return;
      }
      Report(kAuthorityTaken, stated.net_id, {held.record, record},
             "worker:{} holds the entity at epoch {}, and gives it up to a GhostSpawn from {} at "
             "epoch {}",
             held.worker, held.epoch, sender, stated.epoch);
    });
  }

  void AwaitAnnouncement(EntityEpoch stated, uint16_t receiver, uint64_t record) {
    Defer(kLongestWait, [=, this, since_ns = mesh_.now_ns()](bool due) {
      EntityHistory* history = histories_.Find(stated.net_id);
      if (!due || history == nullptr || history->claims.empty() || record < mesh_.gapless_since())
        return;
      const AuthorityClaim& last = history->claims.back();
      const auto [heard_ns, heard_record] = mesh_.LastHeardFrom(receiver);
      if (last.epoch != stated.epoch || last.announced ||
          last.worker_restarts != mesh_.RestartsOf(receiver) || heard_record < record ||
          Elapsed(since_ns, heard_ns) < kLongestWait) {
        return;
      }
      Report(kUnannounced, stated.net_id, {record, heard_record},
             "worker:{} was given the entity at epoch {}, and has not mentioned it 10 s later",
             receiver, stated.epoch);
    });
  }

  RecentMap<EntityId, EntityHistory> histories_{kRememberedEntities};
};

}  // namespace

std::unique_ptr<RuleGroup> MakeAuthorityRules(RuleContext context) {
  return std::make_unique<AuthorityRules>(context);
}

}  // namespace wiretape::nebula
