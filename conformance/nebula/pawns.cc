// A player has one pawn. A copy that is restored from a save has a new net id, so no rule about
// epochs can see that the first still lives.
//
// The wire does not say which of a player's entities is the pawn. But only the pawn, and what the
// player drives without owning it, are sent an OwnerState.

#include "conformance/nebula/rule_group.h"
#include "core/base/hash.h"

namespace wiretape::nebula {
namespace {

// A, B, A and B again. Fewer turns are what a late message of a former pawn causes.
constexpr int kTurnsOfTwoPawns = 3;

// Whose an entity is. A player who has come back may have another client id, and an entity that
// was made after a handover may lack the identity, so a player is followed by each.
struct Owner {
  uint64_t client_id = 0;
  uint64_t identity = 0;  // A hash of it, or 0.
  bool was_reported = false;
};

// OwnerStates in a row that were all about one entity.
struct Run {
  EntityId entity = 0;
  Moment first;
  Moment last;
};

// The OwnerStates of one player, from workers or else from gateways.
struct PawnHistory {
  Run current;
  EntityId previous_entity = 0;

  // How often the two entities have taken turns, with no long run between, and since when.
  int turns = 0;
  Moment first_turn;
};

class PawnRules : public RuleGroup {
 public:
  using RuleGroup::RuleGroup;

  void On(const SentMessage& sent) override {
    if (const Spawn* spawn = SpawnIn(sent.message)) {
      if (spawn->owner_client_id == 0) {
        owners_.Erase(spawn->net_id);
      } else {
        Owner& owner = owners_[spawn->net_id];
        owner.client_id = spawn->owner_client_id;
        owner.identity = spawn->owner_identity.empty() ? 0 : Hash(AsBytes(spawn->owner_identity));
      }
    } else if (sent.id == Id::kOwnerState) {
      const auto& state = sent.message.As<OwnerState>();
      const Owner* owner = owners_.Find(state.net_id);
      if (owner == nullptr || owner->client_id != state.owner_client_id) return;
      for (const uint64_t player : {owner->client_id, owner->identity}) {
        if (player != 0) OnPawn(sent, state, player);
      }
    }
  }

 private:
  void OnPawn(const SentMessage& sent, const OwnerState& state, uint64_t player) {
    PawnHistory& history = histories_[{player, static_cast<uint64_t>(sent.from.role)}];
    const Run ended = history.current;
    if (ended.entity == state.net_id) {
      history.current.last = sent.moment();
      return;
    }
    // A player may well move from one entity to another and back, but then stays a while.
    const bool was_brief = Elapsed(ended.first.time_ns, ended.last.time_ns) <= mesh_.slack_ns();
    if (history.previous_entity != state.net_id || !was_brief) {
      history.turns = 0;
      history.first_turn = sent.moment();
    }
    ++history.turns;
    history.previous_entity = ended.entity;
    history.current = {.entity = state.net_id, .first = sent.moment(), .last = sent.moment()};

    const bool has_lasted =
        Elapsed(history.first_turn.time_ns, sent.record.time_ns) > mesh_.slack_ns();
    const bool are_both_live = Elapsed(ended.last.time_ns, sent.record.time_ns) <= mesh_.slack_ns();
    if (history.turns < kTurnsOfTwoPawns || !has_lasted || !are_both_live) return;
    Owner* one = owners_.Find(state.net_id);
    Owner* other = owners_.Find(ended.entity);
    if (other == nullptr || (one->was_reported && other->was_reported)) return;
    one->was_reported = true;
    other->was_reported = true;
    Report(kTwoPawns, state.net_id, {ended.last.record, sent.number()},
           "client {} has two pawns: {} sends the OwnerState of this one, and {} is still sent its "
           "own",
           state.owner_client_id, sent.sender(), ended.entity);
  }

  // Only of the entities that have one.
  RuleMemory<EntityId, Owner> owners_{
      findings_, "live entities", kRememberedEntities,
      [this](EntityId entity, const Owner& /*owner*/) { return lives_.IsOver(entity); }};
  // By client id or identity, and the sender's role.
  RuleMemory<ViewKey, PawnHistory> histories_{
      findings_, "players", kRememberedEntities,
      [this](const ViewKey& /*key*/, const PawnHistory& history) {
        return Elapsed(history.current.last.time_ns, mesh_.now_ns()) >
               kLongestWait + mesh_.slack_ns();
      }};
};

}  // namespace

std::unique_ptr<RuleGroup> MakePawnRules(RuleContext context) {
  return std::make_unique<PawnRules>(context);
}

}  // namespace wiretape::nebula
