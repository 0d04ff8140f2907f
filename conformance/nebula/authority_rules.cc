// Who holds an entity at each epoch. Every handover raises the epoch, so within one life each epoch
// has one worker, in whatever order the links are read.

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

  bool seen_at_giver;
};

struct AuthorityClaim {
  uint32_t epoch;
  uint16_t worker;
  uint32_t worker_restarts;
  uint64_t record;
  std::optional<Handover> handover;
  bool announced = false;  // By the worker itself.
  bool disputed = false;
  bool overstayed = false;
};

struct Despawned {
  uint64_t receiver;
  uint32_t epoch;
  uint64_t record;
};

struct Life {
  std::vector<AuthorityClaim> claims;  // Ascending by epoch.
  std::optional<int64_t>
      ended_ns;  // The holder's despawn, unless it has shown since that this was only a view.
  std::vector<Despawned> despawns;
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
      sent.ForEachEntityEpoch([&](EntityEpoch about) { OnPublish(sent, about); });
    } else if (sent.id == Id::kAuthorityTransfer && sent.about->epoch >= 2) {
      OnTransfer(sent, *sent.about,
                 sent.to.worker.value_or(sent.message.As<Transfer>().entity.owner_worker_index));
    } else if (sent.id == Id::kEntityDespawn || sent.id == Id::kGhostDespawn) {
      OnDespawn(sent, *sent.about);
    }
  }

 private:
  Life& LifeOf(EntityId entity) {
    Life& life = lives_[entity];
    const uint32_t creator_restarts = mesh_.RestartsOf(CreatorOf(entity));
    const bool died_with_holder =
        !life.claims.empty() &&
        life.claims.back().worker_restarts != mesh_.RestartsOf(life.claims.back().worker);
    if (died_with_holder || (life.ended_ns && life.creator_restarts != creator_restarts)) life = {};
    if (life.claims.empty()) life.creator_restarts = creator_restarts;
    return life;
  }

  // Records that the worker holds the epoch, and returns the epoch's claim, whoever's it is.
  AuthorityClaim& Stake(Life& life, uint32_t epoch, uint16_t worker, uint64_t record) {
    AuthorityClaim* claim = life.At(epoch);
    if (claim != nullptr && (claim->worker == worker || claim->disputed || !life.ended_ns))
      return *claim;
    if (claim != nullptr)
      life = {.despawns = std::move(life.despawns), .creator_restarts = life.creator_restarts};
    if (life.claims.size() == kRememberedEpochs) life.claims.erase(life.claims.begin());
    return *life.claims.insert(
        std::ranges::upper_bound(life.claims, epoch, {}, &AuthorityClaim::epoch),
        {epoch, worker, mesh_.RestartsOf(worker), record});
  }

  void OnPublish(const SentMessage& sent, EntityEpoch about) {
    Life& life = LifeOf(about.net_id);
    const uint16_t worker = *sent.from.worker;
    if (SpawnIn(sent.message) != nullptr) CheckLateSpawn(sent, life);
    if (sent.id == Id::kGhostSpawn) CheckAuthorityTaken(sent, life);

    // Only a spawn can begin a new life. Anything else must not pass the epoch to another worker.
    const AuthorityClaim* held =
        life.ended_ns && SpawnIn(sent.message) == nullptr ? life.At(about.epoch) : nullptr;
    if (held != nullptr && held->worker != worker) return;

    AuthorityClaim& claim = Stake(life, about.epoch, worker, sent.number());
    if (claim.worker != worker) {
      if (std::exchange(claim.disputed, true)) return;
      const bool gave_it_away = claim.handover && claim.handover->giver == worker;
      return Conflict(
          kSplitBrain, sent, about.net_id, claim.record,
          fmt::format("{} publishes the entity at epoch {}, {}", sent.sender(), about.epoch,
                      gave_it_away
                          ? fmt::format("which it had itself given to worker:{}", claim.worker)
                          : Whose(claim)));
    }
    claim.announced = true;
    if (&claim != &life.claims.back()) {
      if (sent.from.seen_at_sender) CheckSentAfterTransfer(sent, about, life, claim);
    } else if (life.ended_ns && (sent.is_reliable() ||
                                 Elapsed(*life.ended_ns, sent.record.time_ns) > mesh_.slack_ns())) {
      life.ended_ns.reset();
    }
  }

  void OnTransfer(const SentMessage& sent, EntityEpoch about, uint16_t receiver) {
    Life& life = LifeOf(about.net_id);
    const uint16_t giver = *sent.from.worker;
    const Handover handover{giver, mesh_.RestartsOf(giver), sent.number(), sent.record.time_ns,
                            sent.from.seen_at_sender};
    const AuthorityClaim before = Stake(life, about.epoch - 1, giver, sent.number());
    AuthorityClaim& claim = Stake(life, about.epoch, receiver, sent.number());
    if (claim.handover && !life.ended_ns) {
      const Handover& first = *claim.handover;
      const bool second_copy = first.giver == giver && claim.worker == receiver &&
                               first.seen_at_giver != handover.seen_at_giver;
      if (second_copy) return;
      claim.disputed = true;
      return Conflict(kDuplicateTransfer, sent, about.net_id, first.record,
                      fmt::format("{} transfers the entity to worker:{} at epoch {}, as worker:{} "
                                  "already had to worker:{}",
                                  sent.sender(), receiver, about.epoch, first.giver, claim.worker));
    }
    if (before.worker != giver) {
      Conflict(kTransferWithoutAuthority, sent, about.net_id, before.record,
               fmt::format("{} transfers the entity from epoch {}, {}", sent.sender(), before.epoch,
                           Whose(before)));
    }
    if (claim.worker == receiver) {
      claim.handover = handover;
      if (AuthorityClaim* held = life.At(about.epoch - 1)) held->announced = true;
      life.ended_ns.reset();
      AwaitAnnouncement(about, receiver, sent.number());
    } else if (!std::exchange(claim.disputed, true)) {
      Conflict(kSplitBrain, sent, about.net_id, claim.record,
               fmt::format("{} gives the entity to worker:{} at epoch {}, {}", sent.sender(),
                           receiver, about.epoch, Whose(claim)));
    }
  }

  void OnDespawn(const SentMessage& sent, EntityEpoch about) {
    Life& life = LifeOf(about.net_id);
    if (AuthorityClaim* claim = life.At(about.epoch)) claim->announced = true;
    if (life.claims.empty() || about.epoch >= life.claims.back().epoch)
      life.ended_ns = sent.record.time_ns;
    std::erase_if(life.despawns,
                  [&](const Despawned& despawn) { return despawn.receiver == sent.to.node; });
    if (life.despawns.size() < kRememberedEpochs)
      life.despawns.push_back({sent.to.node, about.epoch, sent.number()});
  }

  static std::string Whose(const AuthorityClaim& claim) {
    if (!claim.handover) return fmt::format("which worker:{} holds", claim.worker);
    return fmt::format("which worker:{} gave to worker:{}", claim.handover->giver, claim.worker);
  }

  // With several clocks, the restart that would explain it can come later in the trace.
  void Conflict(const Rule& rule, const SentMessage& sent, EntityId entity, uint64_t earlier,
                std::string what) {
    After(0, [=, this, &rule, record = sent.number(), time_ns = sent.record.time_ns,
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

  void CheckSentAfterTransfer(const SentMessage& sent, EntityEpoch about, Life& life,
                              AuthorityClaim& claim) {
    const auto gave_away = [&](const AuthorityClaim& later) {
      return later.epoch > about.epoch && later.handover && later.handover->seen_at_giver &&
             later.handover->giver == claim.worker &&
             later.handover->giver_restarts == mesh_.RestartsOf(claim.worker);
    };
    const auto given = std::ranges::find_if(life.claims, gave_away);
    if (given == life.claims.end() || claim.overstayed || (life.ended_ns && sent.is_reliable()))
      return;
    const bool from_packets = !sent.record.from().address.empty();
    const int64_t delay = sent.is_reliable() ? kReliableSendDelay : kSequencedSendDelay;
    if (from_packets && Elapsed(given->handover->time_ns, sent.record.time_ns) <= delay) return;
    claim.overstayed = true;
    Conflict(
        kSentAfterTransfer, sent, about.net_id, given->handover->record,
        fmt::format("{} sends {} {} at epoch {}, after it gave the entity to worker:{} at epoch {}",
                    sent.sender(), sent.receiver(), sent.message.name(), about.epoch, given->worker,
                    given->epoch));
  }

  void CheckLateSpawn(const SentMessage& sent, Life& life) {
    const auto despawn = std::ranges::find(life.despawns, sent.to.node, &Despawned::receiver);
    if (despawn == life.despawns.end()) return;
    const AuthorityClaim* holder = life.At(despawn->epoch);
    if (sent.about->epoch < despawn->epoch &&
        (holder == nullptr || holder->worker != sent.from.worker) &&
        mesh_.RestartsOf(CreatorOf(sent.about->net_id)) == 0) {
      Report(kLateSpawn, sent.about->net_id, {despawn->record, sent.number()},
             "{} from {} at epoch {} reaches {} after the despawn at epoch {}", sent.message.name(),
             sent.sender(), sent.about->epoch, sent.receiver(), despawn->epoch);
    }
    life.despawns.erase(despawn);
  }

  void CheckAuthorityTaken(const SentMessage& sent, Life& life) {
    const EntityEpoch about = *sent.about;
    const auto above =
        std::ranges::lower_bound(life.claims, about.epoch, {}, &AuthorityClaim::epoch);
    if (above == life.claims.begin() || life.ended_ns) return;
    const AuthorityClaim held = *(above - 1);
    if (held.worker != sent.to.worker || held.record < mesh_.whole_since()) return;
    After(0, [=, this, record = sent.number(), sender = sent.sender()](bool /*due*/) {
      const Life* now = lives_.Find(about.net_id);
      const auto explains = [&](const AuthorityClaim& claim) {
        return claim.epoch > held.epoch &&
               (claim.epoch < about.epoch || (claim.epoch == about.epoch && claim.handover));
      };
      if (now == nullptr || now->claims.empty() || now->claims.front().epoch > held.epoch ||
          std::ranges::any_of(now->claims, explains) || held.record < mesh_.whole_since()) {
        return;
      }
      Report(kAuthorityTaken, about.net_id, {held.record, record},
             "worker:{} holds the entity at epoch {}, and gives it up to a GhostSpawn from {} at "
             "epoch {}",
             held.worker, held.epoch, sender, about.epoch);
    });
  }

  void AwaitAnnouncement(EntityEpoch about, uint16_t receiver, uint64_t record) {
    After(kLongestWait, [=, this, since_ns = mesh_.now_ns()](bool due) {
      Life* life = lives_.Find(about.net_id);
      if (!due || life == nullptr || life->claims.empty() || record < mesh_.whole_since()) return;
      const AuthorityClaim& last = life->claims.back();
      const auto [heard_ns, heard_record] = mesh_.LastHeardFrom(receiver);
      if (last.epoch != about.epoch || last.announced ||
          last.worker_restarts != mesh_.RestartsOf(receiver) || heard_record < record ||
          Elapsed(since_ns, heard_ns) < kLongestWait) {
        return;
      }
      Report(kUnannounced, about.net_id, {record, heard_record},
             "worker:{} was given the entity at epoch {}, and has not mentioned it 10 s later",
             receiver, about.epoch);
    });
  }

  RecentMap<EntityId, Life> lives_{kRememberedEntities};
};

}  // namespace

std::unique_ptr<RuleGroup> MakeAuthorityRules(RuleContext context) {
  return std::make_unique<AuthorityRules>(context);
}

}  // namespace wiretape::nebula
