// Conflicts over who holds an entity.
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

constexpr size_t kRememberedDespawns = 256;  // For each entity: one for each node that was told.

// A packet capture shows when a message left, and not when the worker queued it. We assume that it
// leaves within this time. One that waited longer would be taken for one sent after a transfer.
constexpr int64_t kSequencedSendDelay = 250 * kMillisecond;
constexpr int64_t kReliableSendDelay = 10 * kSecond;

std::string DescribeHolder(const AuthorityClaim& claim) {
  if (!claim.handover) return fmt::format("which worker:{} holds", claim.worker);
  return fmt::format("which worker:{} gave to worker:{}", claim.handover->giver, claim.worker);
}

// One message's word about one entity, beside what was known before it.
struct Statement {
  const SentMessage& sent;
  Evidence evidence;
  Life& life;
  bool looks_like_another_entity;

  EntityId entity() const { return evidence.stated.net_id; }
};

class AuthorityRules : public RuleGroup {
 public:
  using RuleGroup::RuleGroup;

  void On(const SentMessage& sent) override {
    if (!sent.from.worker) {
      if (sent.from.role == Role::kWorker && sent.has_own_epochs())
        findings_.NoteUnchecked("who holds the entities of a worker whose index is not known");
      return;
    }
    if (sent.publishes()) {
      sent.ForEachEntityEpoch([&](EntityEpoch stated) {
        const Statement statement = StatementOf(sent, stated);
        OnPublish(statement);
        lives_.NoteSeen(statement.life, statement.evidence);
      });
    } else if (sent.id == Id::kAuthorityTransfer && sent.entity->epoch > kFirstEpoch) {
      // A transfer says that the giver held the epoch before.
      const Statement statement = StatementOf(sent, {sent.entity->net_id, sent.entity->epoch - 1});
      const uint16_t named_owner = sent.message.As<Transfer>().entity.owner_worker_index;
      OnTransfer(statement, sent.to.worker.value_or(named_owner));
      lives_.NoteSeen(statement.life, statement.evidence);
    } else if (sent.is_despawn()) {
      OnDespawn(sent, *sent.entity);
    }
  }

 private:
  Statement StatementOf(const SentMessage& sent, EntityEpoch stated) {
    const Evidence evidence{.stated = stated,
                            .worker = *sent.from.worker,
                            .moment = sent.moment(),
                            .is_spawn = SpawnIn(sent.message) != nullptr};
    if (evidence.is_spawn && sent.publishes()) CheckLateSpawn(sent);
    Life& life = lives_.Of(evidence);
    return {sent, evidence, life,
            !life.claims.empty() && lives_.LooksLikeAnotherEntity(life, evidence)};
  }

  void OnPublish(const Statement& statement) {
    const SentMessage& sent = statement.sent;
    const Evidence& evidence = statement.evidence;
    Life& life = statement.life;
    // Only a spawn can begin a new life. Anything else must not pass the epoch to another worker.
    if (!evidence.is_spawn && MayBeOfANewLife(statement)) {
      const AuthorityClaim* held = life.At(evidence.stated.epoch);
      if (held != nullptr && held->worker != evidence.worker) return;
    }

    AuthorityClaim& claim = lives_.Claim(life, evidence.stated, evidence.worker, evidence.moment);
    if (claim.worker != evidence.worker) {
      ReportSecondPublisher(statement, claim);
      return;
    }
    claim.announced = true;
    claim.last_record = sent.number();
    if (&claim != &life.claims.back()) {
      // Traffic of an old epoch is normal, unless we can see that it was sent too late.
      if (sent.from.captured_at_sender) CheckSentAfterTransfer(statement, claim);
      CheckFormerHolder(statement, claim);
    } else if (life.ended_ns) {
      // The holder goes on, so the entity lives. But a sequenced message may just trail the
      // despawn.
      const bool may_trail =
          !sent.is_reliable() && Elapsed(*life.ended_ns, sent.record.time_ns) <= mesh_.slack_ns();
      if (!may_trail) life.ended_ns.reset();
    }
  }

  void ReportSecondPublisher(const Statement& statement, AuthorityClaim& claim) {
    if (claim.disputed) return;
    claim.disputed = true;
    const bool gave_it_away = claim.handover && claim.handover->giver == statement.evidence.worker;
    const std::string holder =
        gave_it_away ? fmt::format("which it had itself given to worker:{}", claim.worker)
                     : DescribeHolder(claim);
    ReportConflict(kSplitBrain, statement, claim.first_seen.record,
                   fmt::format("{} publishes the entity at epoch {}, {}", statement.sent.sender(),
                               claim.epoch, holder));
  }

  // A transfer makes two claims: the giver's, and the receiver's of the new epoch.
  void OnTransfer(const Statement& statement, uint16_t receiver) {
    const SentMessage& sent = statement.sent;
    const Evidence& evidence = statement.evidence;
    Life& life = statement.life;
    const uint16_t giver = evidence.worker;
    const Handover handover{.giver = giver,
                            .giver_restarts = workers_.RestartsOf(giver),
                            .sent = evidence.moment,
                            .captured_at_giver = sent.from.captured_at_sender};
    const AuthorityClaim before = lives_.Claim(life, evidence.stated, giver, evidence.moment);
    AuthorityClaim& claim = lives_.Claim(life, *sent.entity, receiver, evidence.moment);
    if (claim.handover && !MayBeOfANewLife(statement)) {
      // Merged captures show one transfer twice, once from each end.
      const Handover& first = *claim.handover;
      const bool second_copy = first.giver == giver && claim.worker == receiver &&
                               first.captured_at_giver != handover.captured_at_giver;
      if (second_copy) return;
      claim.disputed = true;
      ReportSecondTransfer(statement, claim, receiver);
      return;
    }
    if (before.worker != giver) {
      ReportConflict(kTransferWithoutAuthority, statement, before.first_seen.record,
                     fmt::format("{} transfers the entity from epoch {}, {}", sent.sender(),
                                 before.epoch, DescribeHolder(before)));
    }
    if (claim.worker == receiver) {
      claim.handover = handover;
      if (AuthorityClaim* held = life.At(before.epoch)) held->announced = true;
      life.ended_ns.reset();
    } else if (!claim.disputed) {
      claim.disputed = true;
      ReportConflict(kSplitBrain, statement, claim.first_seen.record,
                     fmt::format("{} gives the entity to worker:{} at epoch {}, {}", sent.sender(),
                                 receiver, claim.epoch, DescribeHolder(claim)));
    }
  }

  // `claim` is what the first one made.
  void ReportSecondTransfer(const Statement& statement, const AuthorityClaim& claim,
                            uint16_t receiver) {
    const SentMessage& sent = statement.sent;
    const Handover& first = *claim.handover;
    std::string what = fmt::format(
        "{} transfers the entity to worker:{} at epoch {}, as worker:{} already had to worker:{}",
        sent.sender(), receiver, claim.epoch, first.giver, claim.worker);
    // One process cannot hold two entities with one id at once.
    const bool is_of_one_entity =
        first.giver == statement.evidence.worker &&
        first.giver_restarts == workers_.RestartsOf(first.giver) &&
        first.captured_at_giver == sent.from.captured_at_sender && !mesh_.has_several_clocks() &&
        first.sent.record >= mesh_.GaplessFrom(first.giver) &&
        Elapsed(first.sent.time_ns, sent.record.time_ns) < kShortestRebirth;
    if (is_of_one_entity) {
      Report(kDuplicateTransfer, statement.entity(), {first.sent.record, sent.number()}, "{}",
             what);
    } else {
      ReportConflict(kDuplicateTransfer, statement, first.sent.record, std::move(what));
    }
  }

  // A gateway is told of a despawn only by a worker that has sent it the entity.
  bool DespawnsWhatItNeverSent(const SentMessage& sent, const Life& life) const {
    const bool has_every_claim = !life.claims.empty() && life.forgotten_epoch == 0 &&
                                 sent.from.gapless_since == 0 && !sent.record.link->is_sliced;
    const bool may_have_namesake = workers_.RestartsOfCreator(sent.entity->net_id) > 0;
    return sent.id == Id::kEntityDespawn && has_every_claim && !may_have_namesake &&
           !mesh_.began_late() && !lives_.HasHeld(life, *sent.from.worker);
  }

  void OnDespawn(const SentMessage& sent, EntityEpoch stated) {
    Life& life = lives_.Of(stated.net_id, sent.number());
    AuthorityClaim* claim = life.At(stated.epoch);
    if (claim != nullptr && claim->worker != sent.from.worker && !life.may_be_shared) {
      Report(kDespawnByStranger, stated.net_id, {claim->first_seen.record, sent.number()},
             "{} sends {} {} at epoch {}, {}", sent.sender(), sent.receiver(), sent.message.name(),
             stated.epoch, DescribeHolder(*claim));
      return;
    }
    if (claim == nullptr && DespawnsWhatItNeverSent(sent, life)) {
      Report(kDespawnByStranger, stated.net_id,
             {life.claims.back().first_seen.record, sent.number()},
             "{} sends {} {} at epoch {}, though it has never shown that it holds the entity",
             sent.sender(), sent.receiver(), sent.message.name(), stated.epoch);
      return;
    }
    if (claim != nullptr) claim->announced = true;
    // A former owner's despawn ends nothing, since receivers drop it.
    if (life.claims.empty() || stated.epoch >= life.claims.back().epoch)
      life.ended_ns = sent.record.time_ns;
    std::erase_if(life.despawns,
                  [&](const SentDespawn& despawn) { return despawn.receiver == sent.to.node; });
    if (life.despawns.size() == kRememberedDespawns) {
      findings_.NoteForgotten(
          fmt::format("nodes told of one despawn, over the limit of {}", kRememberedDespawns));
      return;
    }
    life.despawns.push_back(
        {.receiver = sent.to.node, .epoch = stated.epoch, .record = sent.number()});
  }

  // Reports `rule`, or only a possible reuse of the id if the two records may be of two entities.
  void ReportConflict(const Rule& rule, const Statement& statement, uint64_t earlier,
                      std::string what) {
    const EntityId entity = statement.entity();
    const uint16_t creator = CreatorOf(entity);
    Life& life = statement.life;
    if (life.sightings.MaySpanARestart(workers_, entity, mesh_.now_ns())) {
      const bool restarted_in_between = earlier < workers_.LastRestartOf(creator)->record;
      if (restarted_in_between || statement.looks_like_another_entity)
        life.NoteSecondEntity(mesh_.now_ns());
    }

    // The restart may be yet to show: on another clock, behind a message that overtook its Hello,
    // or after its old links have timed out.
    const SentMessage& sent = statement.sent;
    const bool may_precede_hello =
        sent.from.worker == creator && !sent.from.hello && !sent.is_reliable();
    const bool may_be_down =
        statement.looks_like_another_entity && workers_.IsSilent(creator, mesh_.now_ns());
    const bool may_await_restart =
        may_precede_hello || may_be_down ||
        (mesh_.has_several_clocks() && (statement.looks_like_another_entity || life.ended_ns));
    if (!may_await_restart && !life.may_be_shared) {
      Report(rule, entity, {earlier, sent.number()}, "{}", what);
      return;
    }
    const int64_t wait_ns = may_be_down ? kLongestWait : 0;
    Defer(wait_ns, [=, this, &rule, record = sent.number(), may_be_shared = life.may_be_shared,
                    restarts = workers_.RestartsOf(creator), what = std::move(what)](bool /*due*/) {
      const uint32_t restarts_now = workers_.RestartsOf(creator);
      if (!may_be_shared && restarts_now == restarts) {
        Report(rule, entity, {earlier, record}, "{}", what);
        return;
      }
      Report(kPossibleReuse, entity, {earlier, record},
             "{}; worker:{} {}, so two entities may share the id", what, creator,
             restarts_now > 0 ? "has restarted" : "may have restarted before the recording began");
    });
  }

  bool MayBeOfANewLife(const Statement& statement) const {
    return lives_.MayBeSucceeded(statement.life, statement.entity());
  }

  // `claim` is the sender's own, for an epoch that is no longer the newest.
  void CheckSentAfterTransfer(const Statement& statement, AuthorityClaim& claim) {
    const SentMessage& sent = statement.sent;
    const Life& life = statement.life;
    const auto gave_away = [&](const AuthorityClaim& later) {
      return later.epoch > claim.epoch && later.handover && later.handover->captured_at_giver &&
             later.handover->giver == claim.worker &&
             later.handover->giver_restarts == workers_.RestartsOf(claim.worker);
    };
    const auto given = std::ranges::find_if(life.claims, gave_away);
    if (given == life.claims.end() || claim.reported_sending_late) return;
    if (sent.is_reliable() && MayBeOfANewLife(statement)) return;
    // A hook in the worker records a message as it is queued, so only packets get this allowance.
    const bool from_packets = !sent.record.from().address.empty();
    const int64_t delay = sent.is_reliable() ? kReliableSendDelay : kSequencedSendDelay;
    if (from_packets && Elapsed(given->handover->sent.time_ns, sent.record.time_ns) <= delay)
      return;
    claim.reported_sending_late = true;
    ReportConflict(
        kSentAfterTransfer, statement, given->handover->sent.record,
        fmt::format("{} sends {} {} at epoch {}, after it gave the entity to worker:{} at epoch {}",
                    sent.sender(), sent.receiver(), sent.message.name(), claim.epoch, given->worker,
                    given->epoch));
  }

  // The same, from any point of capture: no message is on its way for this long.
  void CheckFormerHolder(const Statement& statement, AuthorityClaim& claim) {
    const SentMessage& sent = statement.sent;
    const AuthorityClaim& successor = *(&claim + 1);
    if (claim.reported_sending_late || successor.worker == claim.worker) return;
    if (MayBeOfANewLife(statement)) return;
    const int64_t since_taken_ns = Elapsed(successor.first_seen.time_ns, sent.record.time_ns);
    if (since_taken_ns <= kReliableSendDelay + mesh_.slack_ns()) return;
    claim.reported_sending_late = true;
    ReportConflict(
        kFormerHolder, statement, successor.first_seen.record,
        fmt::format("{} sends {} {} at epoch {}, {} s after worker:{} had the entity at epoch {}",
                    sent.sender(), sent.receiver(), sent.message.name(), claim.epoch,
                    since_taken_ns / kSecond, successor.worker, successor.epoch));
  }

  void CheckLateSpawn(const SentMessage& sent) {
    const EntityEpoch stated = *sent.entity;
    Life& life = lives_.Of(stated.net_id, sent.number());
    const auto despawn = std::ranges::find(life.despawns, sent.to.node, &SentDespawn::receiver);
    if (despawn == life.despawns.end()) return;
    // If the same worker sent both, its epoch fell on one link, which epoch_order.cc reports.
    const AuthorityClaim* holder = life.At(despawn->epoch);
    const bool from_same_worker = holder != nullptr && holder->worker == sent.from.worker;
    const bool may_be_new_life =
        life.first_record > despawn->record ||
        life.sightings.MaySpanARestart(workers_, stated.net_id, mesh_.now_ns());
    if (stated.epoch < despawn->epoch && !from_same_worker && !may_be_new_life) {
      Report(kLateSpawn, stated.net_id, {despawn->record, sent.number()},
             "{} from {} at epoch {} reaches {} after the despawn at epoch {}", sent.message.name(),
             sent.sender(), stated.epoch, sent.receiver(), despawn->epoch);
    }
    life.despawns.erase(despawn);
  }
};

}  // namespace

std::unique_ptr<RuleGroup> MakeAuthorityRules(RuleContext context) {
  return std::make_unique<AuthorityRules>(context);
}

}  // namespace wiretape::nebula
