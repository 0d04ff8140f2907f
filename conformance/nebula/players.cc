// What a handover must carry about a player: whether they are still connected, and who they are.
//
// When a player leaves, the gateway tells the worker with a DespawnPlayer. The worker keeps their
// pawn as an orphan for a time of grace, in case they come back, and then despawns it.

#include <optional>

#include "conformance/nebula/rule_group.h"

namespace wiretape::nebula {
namespace {

// The grace is not on the wire, so we assume the default. A game that sets a longer one may be
// warned of a pawn that it would have despawned in the end.
constexpr int64_t kDefaultGrace = 30 * kSecond;

// By then a player who has left is taken to be gone for good, and so is their pawn.
constexpr int64_t kLongestAbsence = 20 * kDefaultGrace;

// A DespawnPlayer.
struct Departure {
  uint16_t worker;  // The one that was told.
  uint64_t generation;
  uint64_t record;
  int64_t time_ns;
};

// A transfer of a pawn whose player has left.
struct OrphanTransfer {
  uint64_t generation;
  uint32_t epoch;
  float grace_remaining;  // In seconds.
  uint64_t record;
};

struct AnonymousSpawn {
  EntityId entity;
  uint64_t record;
};

// What is known about one client id.
struct Player {
  std::optional<Departure> departure;             // Unless they have come back.
  std::optional<OrphanTransfer> orphan_transfer;  // The latest transfer, if it was one.

  // The latest spawn of an entity of theirs that had an owner identity, and of one that had none.
  std::optional<uint64_t> record_with_identity;
  std::optional<AnonymousSpawn> without_identity;
  bool identity_reported = false;
};

// A pawn whose transfer called its departed player connected.
struct ForgottenPawn {
  uint64_t client_id;
  uint64_t departure_record;
  uint64_t transfer_record;
  int64_t transfer_ns;
};

class PlayerRules : public RuleGroup {
 public:
  using RuleGroup::RuleGroup;

  void On(const SentMessage& sent) override {
    // Either message starts the grace afresh, so earlier transfers no longer bound it.
    if (sent.id == Id::kSpawnPlayer) {
      Player& player = players_[sent.message.As<SpawnPlayer>().client_id];
      player.departure.reset();
      player.orphan_transfer.reset();
    } else if (sent.id == Id::kDespawnPlayer && sent.to.worker) {
      const auto& despawn = sent.message.As<DespawnPlayer>();
      Player& player = players_[despawn.client_id];
      player.departure = {.worker = *sent.to.worker,
                          .generation = despawn.generation,
                          .record = sent.number(),
                          .time_ns = sent.record.time_ns};
      player.orphan_transfer.reset();
    }
    if (sent.from.role != Role::kWorker) return;
    const Spawn* spawn = SpawnIn(sent.message);
    if (spawn != nullptr && spawn->owner_client_id != 0) {
      Player& owner = players_[spawn->owner_client_id];
      CheckIdentity(sent, *spawn, owner);
      if (sent.id == Id::kAuthorityTransfer) {
        WatchIfDepartureIsLeftOut(sent, sent.message.As<Transfer>(), owner);
        CheckGrace(sent, sent.message.As<Transfer>(), owner);
      }
    }
    if (sent.id == Id::kEntityDespawn) forgotten_pawns_.Erase(sent.entity->net_id);
    if (!forgotten_pawns_.empty() && sent.publishes()) {
      sent.ForEachEntityEpoch([&](EntityEpoch stated) { CheckForgottenPawn(sent, stated.net_id); });
    }
  }

 private:
  // A game may use no identities at all, so only a mixture is reported, and once for each player.
  void CheckIdentity(const SentMessage& sent, const Spawn& spawn, Player& player) {
    if (spawn.owner_identity.empty()) {
      player.without_identity = {.entity = spawn.net_id, .record = sent.number()};
    } else {
      player.record_with_identity = sent.number();
    }
    if (!player.record_with_identity || !player.without_identity || player.identity_reported)
      return;
    player.identity_reported = true;
    Report(kIdentityMissing, player.without_identity->entity,
           {*player.record_with_identity, player.without_identity->record},
           "the entity has no owner identity, though another spawn for client {} has one",
           spawn.owner_client_id);
  }

  // This alone is no fault: the DespawnPlayer may have crossed the transfer, and be passed on.
  void WatchIfDepartureIsLeftOut(const SentMessage& sent, const Transfer& transfer,
                                 const Player& player) {
    const std::optional<Departure>& left = player.departure;
    const bool sender_was_told =
        left && left->worker == sent.from.worker && left->generation == transfer.session_generation;
    if (!sender_was_told || transfer.session_orphan != kConnected) return;
    forgotten_pawns_[transfer.entity.net_id] = {.client_id = transfer.entity.owner_client_id,
                                                .departure_record = left->record,
                                                .transfer_record = sent.number(),
                                                .transfer_ns = sent.record.time_ns};
  }

  void CheckGrace(const SentMessage& sent, const Transfer& transfer, Player& player) {
    const std::optional<OrphanTransfer> before = player.orphan_transfer;
    player.orphan_transfer.reset();
    // A lost gateway link can come back and be lost again, so only a release is followed.
    if (transfer.session_orphan != kReleased) return;
    player.orphan_transfer = {.generation = transfer.session_generation,
                              .epoch = transfer.new_epoch,
                              .grace_remaining = transfer.session_reclaim_remaining,
                              .record = sent.number()};
    const bool follows_directly = before && before->generation == transfer.session_generation &&
                                  before->epoch + 1 == transfer.new_epoch &&
                                  before->record >= mesh_.GaplessBetweenServers();
    if (follows_directly && before->grace_remaining < transfer.session_reclaim_remaining) {
      Report(kReclaimGrew, transfer.entity.net_id, {before->record, sent.number()},
             "{} hands the pawn on with {} s of grace, but got it with {} s", sent.sender(),
             transfer.session_reclaim_remaining, before->grace_remaining);
    }
  }

  void CheckForgottenPawn(const SentMessage& sent, EntityId entity) {
    const ForgottenPawn* found = forgotten_pawns_.Find(entity);
    if (found == nullptr) return;
    const ForgottenPawn pawn = *found;
    if (Elapsed(pawn.transfer_ns, sent.record.time_ns) <= kDefaultGrace + mesh_.slack_ns()) return;
    forgotten_pawns_.Erase(entity);
    // The player may have come back, or the new worker may have been told after all.
    const std::optional<Departure>& left = players_[pawn.client_id].departure;
    if (!left || left->record != pawn.departure_record ||
        left->record < mesh_.GaplessBetweenServers())
      return;
    Report(kOrphanForgotten, entity, {left->record, pawn.transfer_record, sent.number()},
           "worker:{} was told that client {} had left, handed the pawn over as connected, and {} "
           "still publishes it after the usual grace of 30 s",
           left->worker, pawn.client_id, sent.sender());
  }

  // By client id.
  RuleMemory<uint64_t, Player> players_{
      findings_, "players", kRememberedEntities, [this](uint64_t /*id*/, const Player& player) {
        return player.departure &&
               Elapsed(player.departure->time_ns, mesh_.now_ns()) > kLongestAbsence;
      }};
  RuleMemory<EntityId, ForgottenPawn> forgotten_pawns_{
      findings_, "live entities", kRememberedEntities,
      [this](EntityId entity, const ForgottenPawn& /*pawn*/) { return lives_.IsOver(entity); }};
};

}  // namespace

std::unique_ptr<RuleGroup> MakePlayerRules(RuleContext context) {
  return std::make_unique<PlayerRules>(context);
}

}  // namespace wiretape::nebula
