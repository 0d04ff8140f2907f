// A player has one pawn. A copy that is restored from a save has a new net id, so no rule about
// epochs can see that the first still lives.
//
// The wire does not say which of a player's entities is the pawn. But only the pawn, and what the
// player drives without owning it, are sent an OwnerState.

#include "conformance/nebula/rule_group.h"

namespace wiretape::nebula {
namespace {

// A, B, A and B again. Fewer turns are what a late message of a former pawn causes.
constexpr int kTurnsOfTwoPawns = 3;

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
  bool was_reported = false;
};

class PawnRules : public RuleGroup {
 public:
  using RuleGroup::RuleGroup;

  void On(const SentMessage& sent) override {
    if (const Spawn* spawn = SpawnIn(sent.message)) {
      if (spawn->owner_client_id == 0) {
        owners_.Erase(spawn->net_id);
      } else {
        owners_[spawn->net_id] = spawn->owner_client_id;
      }
    } else if (sent.id == Id::kOwnerState) {
      const auto& state = sent.message.As<OwnerState>();
      const uint64_t* owner = owners_.Find(state.net_id);
      if (owner != nullptr && *owner == state.owner_client_id) OnPawn(sent, state);
    }
  }

 private:
  void OnPawn(const SentMessage& sent, const OwnerState& state) {
    PawnHistory& history =
        histories_[{state.owner_client_id, static_cast<uint64_t>(sent.from.role)}];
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
    // What a gateway relays of the same two is no second finding.
    PawnHistory& of_workers =
        histories_[{state.owner_client_id, static_cast<uint64_t>(Role::kWorker)}];
    if (of_workers.was_reported) return;
    of_workers.was_reported = true;
    Report(kTwoPawns, state.net_id, {ended.last.record, sent.number()},
           "client {} has two pawns: {} sends the OwnerState of this one, and {} is still sent its "
           "own",
           state.owner_client_id, sent.sender(), ended.entity);
  }

  // The client ids of the entities that have an owner.
  RuleMemory<EntityId, uint64_t> owners_{
      findings_, "live entities", kRememberedEntities,
      [this](EntityId entity, uint64_t /*owner*/) { return lives_.IsOver(entity); }};
  // By client id and the sender's role.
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
