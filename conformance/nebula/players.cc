// What a handover must carry about a player: the session's fate, and the identity.

#include "conformance/nebula/rule_group.h"

namespace wiretape::nebula {
namespace {

constexpr int64_t kDefaultGrace = 30 * kSecond;

struct Departure {
  uint16_t worker;  // The one that was told.
  uint64_t generation;
  uint64_t record;
};

struct ReleasedTransfer {
  uint64_t generation;
  uint32_t epoch;
  float remaining;
  uint64_t record;
};

struct Player {
  std::optional<Departure> departure;
  std::optional<ReleasedTransfer> released_transfer;
  std::optional<uint64_t> with_identity;  // The record of such a spawn.
  std::optional<std::pair<uint64_t, EntityId>> without_identity;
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
    if (sent.id == Id::kSpawnPlayer) {
      Player& player = players_[sent.message.As<SpawnPlayer>().client_id];
      player.departure.reset();
      player.released_transfer.reset();
    } else if (sent.id == Id::kDespawnPlayer && sent.to.worker) {
      const auto& despawn = sent.message.As<DespawnPlayer>();
      Player& player = players_[despawn.client_id];
      player.departure = {*sent.to.worker, despawn.generation, sent.number()};
      player.released_transfer.reset();
    }
    if (sent.from.role != Role::kWorker) return;
    if (const Spawn* spawn = SpawnIn(sent.message);
        spawn != nullptr && spawn->owner_client_id != 0) {
      CheckIdentity(sent, *spawn);
      if (sent.id == Id::kAuthorityTransfer) OnTransfer(sent, sent.message.As<Transfer>());
    }
    if (sent.id == Id::kEntityDespawn) forgotten_pawns_.erase(sent.entity->net_id);
    if (!forgotten_pawns_.empty() && sent.publishes())
      sent.ForEachEntityEpoch([&](EntityEpoch stated) { CheckForgottenPawn(sent, stated.net_id); });
  }

 private:
  void CheckIdentity(const SentMessage& sent, const Spawn& spawn) {
    Player& player = players_[spawn.owner_client_id];
    if (spawn.owner_identity.empty()) {
      player.without_identity = {sent.number(), spawn.net_id};
    } else {
      player.with_identity = sent.number();
    }
    if (!player.with_identity || !player.without_identity ||
        std::exchange(player.identity_reported, true))
      return;
    Report(kIdentityMissing, player.without_identity->second,
           {*player.with_identity, player.without_identity->first},
           "the entity has no owner identity, though another spawn for client {} has one",
           spawn.owner_client_id);
  }

  void OnTransfer(const SentMessage& sent, const Transfer& transfer) {
    const EntityId entity = transfer.entity.net_id;
    Player& player = players_[transfer.entity.owner_client_id];
    const std::optional<Departure>& left = player.departure;
    if (transfer.session_orphan == kConnected && left && left->worker == sent.from.worker &&
        left->generation == transfer.session_generation) {
      if (forgotten_pawns_.size() == kMaxForgottenPawns)
        forgotten_pawns_.erase(forgotten_pawns_.begin());
      forgotten_pawns_[entity] = {transfer.entity.owner_client_id, left->record, sent.number(),
                                  sent.record.time_ns};
    }

    // A lost gateway link can come back and be lost again, so only a release is followed.
    const std::optional<ReleasedTransfer> before =
        std::exchange(player.released_transfer, std::nullopt);
    if (transfer.session_orphan != kReleased) return;
    player.released_transfer = {transfer.session_generation, transfer.new_epoch,
                                transfer.session_reclaim_remaining, sent.number()};
    if (before && before->generation == transfer.session_generation &&
        before->epoch + 1 == transfer.new_epoch &&
        before->remaining < transfer.session_reclaim_remaining &&
        before->record >= mesh_.gapless_since()) {
      Report(kReclaimGrew, entity, {before->record, sent.number()},
             "{} hands the pawn on with {} s of grace, but got it with {} s", sent.sender(),
             transfer.session_reclaim_remaining, before->remaining);
    }
  }

  void CheckForgottenPawn(const SentMessage& sent, EntityId entity) {
    const auto found = forgotten_pawns_.find(entity);
    if (found == forgotten_pawns_.end() ||
        Elapsed(found->second.transfer_ns, sent.record.time_ns) <= kDefaultGrace + mesh_.slack_ns())
      return;
    // The player may have come back, or the new worker may have been told after all.
    const ForgottenPawn pawn = forgotten_pawns_.extract(found).mapped();
    const std::optional<Departure>& left = players_[pawn.client_id].departure;
    if (!left || left->record != pawn.departure_record || left->record < mesh_.gapless_since())
      return;
    Report(kOrphanForgotten, entity, {left->record, pawn.transfer_record, sent.number()},
           "worker:{} was told that client {} had left, handed the pawn over as connected, and {} "
           "still publishes it "
           "after the usual grace of 30 s",
           left->worker, pawn.client_id, sent.sender());
  }

  static constexpr size_t kMaxForgottenPawns = 10'000;

  RecentMap<uint64_t, Player> players_{kRememberedEntities};
  std::map<EntityId, ForgottenPawn> forgotten_pawns_;
};

}  // namespace

std::unique_ptr<RuleGroup> MakePlayerRules(RuleContext context) {
  return std::make_unique<PlayerRules>(context);
}

}  // namespace wiretape::nebula
