#include "conformance/diff/diff.h"

#include <algorithm>
#include <bit>
#include <memory>
#include <utility>

#include "conformance/diff/agreement.h"
#include "conformance/diff/alignment.h"
#include "conformance/diff/field_changes.h"
#include "conformance/diff/final_states.h"
#include "conformance/diff/forgetting.h"
#include "conformance/diff/pairing.h"
#include "conformance/diff/side.h"
#include "conformance/diff/witness.h"
#include "core/base/text.h"

namespace wiretape::diff {
namespace {

// How many statements of a lane may be left out to get it back into step. The long reach is tried
// ever more rarely while a lane stays out of step, since it may simply be all different.
constexpr size_t kShortReach = 16;
constexpr size_t kLongReach = 4096;

class Comparer {
 public:
  Comparer(Both<Side*> sides, FieldTree& tree, const Options& options, Differences& differences)
      : sides_(sides),
        tree_(tree),
        options_(options),
        agreement_(sides, options.tolerance),
        witness_(sides, differences) {}

  Status Run() {
    for (uint64_t turn = 1;; ++turn) {
      if (Status filled = Fill(); !filled) return filled;
      if (sides_[0]->oldest() == nullptr && sides_[1]->oldest() == nullptr) return {};
      if (turn % options_.sweep_interval == 0)
        forgotten_ += ForgetIdle(sides_, options_.max_entities);
      SettleOldest(SideToAdvance(turn));
    }
  }

  // How many links and entities were forgotten while they were live.
  uint64_t forgotten() const { return forgotten_; }
  uint64_t in_margin(int side) const { return in_margin_[side]; }

 private:
  // When one side needs more, the other takes a batch a little early, so that both work at once.
  Status Fill() {
    constexpr size_t kFull = 100;
    constexpr size_t kOverfull = 110;
    for (Side* side : sides_) side->DropSettled();
    while (sides_[0]->HasRoom(kFull) || sides_[1]->HasRoom(kFull)) {
      const Both<bool> takes = {sides_[0]->HasRoom(kOverfull), sides_[1]->HasRoom(kOverfull)};
      AddBatches(takes);
      for (const int side : {0, 1}) {
        if (!takes[side]) continue;
        if (Status read = sides_[side]->ReadBatch(); !read) return read;
      }
    }
    return {};
  }

  void AddBatches(Both<bool> takes) {
    const bool is_worth_a_thread = takes[0] && sides_[1]->has_large_batch();
    Workers& workers = is_worth_a_thread ? *options_.workers : Workers::OneThread();
    Job second;
    if (takes[1]) second = workers.Start([this] { sides_[1]->AddBatch(); });
    if (takes[0]) sides_[0]->AddBatch();
    second.Wait();
  }

  // That which lags more behind its furthest counterpart, so that both look ahead from about the
  // same place even if one has many more messages. They take turns if neither lags.
  int SideToAdvance(uint64_t turn) {
    Both<uint64_t> lags{};
    for (const int side : {0, 1}) {
      const Statement* oldest = sides_[side]->oldest();
      if (oldest == nullptr) return 1 - side;
      lags[side] = furthest_[side] - std::min(furthest_[side], oldest->ordinal);
    }
    if (lags[0] != lags[1]) return lags[0] > lags[1] ? 0 : 1;
    return turn % 2 == 1 ? 0 : 1;
  }

  void SettleOldest(int side) {
    Statement& statement = *sides_[side]->oldest();
    Lane* other = CounterpartOf(side, statement);
    if (other == nullptr) {
      Side::Settle(statement);
      return;
    }
    if (other->first == nullptr) {
      if (!ExcuseAtEnd(side, statement)) witness_.NoteLoneMessage(side, statement, *other);
      Side::Settle(statement);
      return;
    }
    const Both<Statement*> firsts = InOrder(side, &statement, other->first);
    if (agreement_.Accept(firsts)) {
      SettleCounterparts(firsts, /*agree=*/true);
      return;
    }
    Realign(side, firsts);
  }

  // The lane of the other recording. Null if that lacks the link or the entity.
  Lane* CounterpartOf(int side, const Statement& statement) {
    const Lane& lane = *statement.lane;
    Connection& connection = *lane.connection;
    if (connection.is_open()) PairLink(side, statement);
    if (connection.is_alone) return nullptr;
    if (lane.entity == nullptr) {
      const Lane empty{.connection = connection.partner, .key = lane.key};
      return &connection.partner->lanes.try_emplace(lane.key, empty).first->second;
    }
    Entity& entity = *lane.entity;
    if (entity.is_open()) FindPartner(agreement_, side, entity);
    if (!entity.is_alone) {
      if (!entity.are_joins_compared) CompareJoins(side, statement);
      return &entity.partner->lanes[lane.key];
    }
    if (!entity.is_reported && !statement.is_context && !ExcuseAtEnd(side, statement)) {
      witness_.NoteLoneEntity(side, statement);
      // A topic is no entity to people, so each of its messages is reported.
      entity.is_reported = !entity.ids[kTopics];
    }
    return nullptr;
  }

  // A join may wipe out all entities, so the side of it on which one is spawned counts.
  void CompareJoins(int side, const Statement& statement) {
    Entity& entity = *statement.lane->entity;
    entity.are_joins_compared = true;
    entity.partner->are_joins_compared = true;
    const bool is_spawned = entity.kind != 0 && !entity.ids[kTopics] && !statement.is_context;
    if (!is_spawned || entity.joins == entity.partner->joins) return;
    sides_[0]->AwaitSplitter();
    FieldNode& message = tree_.Message(statement.message->codec, statement.message->path[0].name);
    if (!tree_.Child(message, "joins_before").is_ignored) witness_.NoteJoins(side, statement);
  }

  void PairLink(int side, const Statement& statement) {
    Connection& connection = *statement.lane->connection;
    FindPartner(sides_, side, connection);
    if (connection.is_alone) {
      if (!ExcuseAtEnd(side, statement)) witness_.NoteLoneLink(side, statement);
      return;
    }
    const auto [least, most] =
        std::minmax(connection.link->version, connection.partner->link->version);
    if (least == most || least == 0) return;
    sides_[0]->AwaitSplitter();
    if (!tree_.IgnoresVersions()) witness_.NoteVersions(side, statement);
  }

  void Realign(int side, Both<Statement*> firsts) {
    // The count is kept in the first recording's lane.
    uint32_t& disagreements = firsts[0]->lane->disagreements;
    ++disagreements;
    const size_t reach = std::has_single_bit(disagreements) ? kLongReach : kShortReach;
    const Alignment alignment = Align(agreement_, firsts, side, reach);
    if (alignment.surplus == 0) {
      const std::vector<FieldChange> changes = ChangesBetween(sides_, agreement_, firsts);
      for (const FieldChange& change : changes) witness_.NoteChange(firsts, change);
      SettleCounterparts(firsts, changes.empty());
      return;
    }
    const Lane& longer = *firsts[alignment.side]->lane;
    const Lane& shorter = *firsts[1 - alignment.side]->lane;
    for (size_t i = 0; i < alignment.surplus; ++i) {
      witness_.NoteLoneMessage(alignment.side, *longer.first, shorter);
      Side::Settle(*longer.first);
    }
  }

  // For a statement that is left over. Returns whether it is within the margin, and counts it if
  // so.
  bool ExcuseAtEnd(int side, const Statement& statement) {
    if (!sides_[side]->EndsWithin(options_.end_margin_ns, statement)) return false;
    // A run that went on with nothing to say was not cut off.
    if (sides_[1 - side]->EndsIdleFor(options_.end_margin_ns)) return false;
    if (!statement.is_context) ++in_margin_[side];
    return true;
  }

  void SettleCounterparts(Both<Statement*> statements, bool agree) {
    witness_.NoteCounterparts(statements);
    for (const int side : {0, 1}) {
      Statement& statement = *statements[side];
      furthest_[side] = std::max(furthest_[side], statement.ordinal);
      if (agree) {
        statement.lane->after_agreement = statement.record_number() + 1;
        statement.lane->disagreements = 0;
      }
      Side::Settle(statement);
    }
  }

  Both<Side*> sides_;
  FieldTree& tree_;
  const Options& options_;
  Agreement agreement_;
  Witness witness_;
  Both<uint64_t> furthest_{};  // The ordinal of the furthest statement that has a counterpart.
  uint64_t forgotten_ = 0;
  Both<uint64_t> in_margin_{};
};

using MakeSplitter = std::unique_ptr<Splitter> (*)(const ProtocolList&, FieldTree&, bool);

Result<Comparison> CompareRecords(const ProtocolList& protocols, Both<RecordSource*> sources,
                                  const Options& options, MakeSplitter make_splitter) {
  const bool has_tolerance = options.tolerance > 0;
  Both<FieldTree> trees = {FieldTree(options.ignored, has_tolerance),
                           FieldTree(options.ignored, has_tolerance)};
  const Both<std::unique_ptr<Splitter>> splitters = {
      make_splitter(protocols, trees[0], has_tolerance),
      make_splitter(protocols, trees[1], has_tolerance)};
  const Side::LookAhead look_ahead{options.look_ahead,
                                   options.look_ahead * options.bytes_per_statement};
  Side first(*sources[0], *splitters[0], look_ahead, options.only_sender, *options.workers);
  Side second(*sources[1], *splitters[1], look_ahead, options.only_sender, *options.workers);
  const Both<Side*> sides = {&first, &second};
  Comparison comparison;
  Comparer comparer(sides, trees[0], options, comparison.differences);
  if (Status compared = comparer.Run(); !compared) return Forward(compared);

  for (const int side : {0, 1}) {
    sides[side]->AwaitSplitter();
    comparison.compared[side] = sides[side]->messages();
    std::vector<std::string>& not_compared = comparison.not_compared[side];
    for (Ledger::Entry& entry : sides[side]->events().Entries()) {
      not_compared.push_back(std::move(entry.text));
      if (entry.is_loss) comparison.is_complete = false;
    }
    if (const uint64_t secrets = splitters[side]->messages_with_secrets(); secrets > 0)
      not_compared.push_back("what may be credentials, in " + Count(secrets, "message"));
    if (const uint64_t left_over = comparer.in_margin(side); left_over > 0)
      not_compared.push_back(Count(left_over, "message") + " left over within the end margin");
  }
  if (comparer.forgotten() > 0) {
    comparison.is_complete = false;
    comparison.not_compared[0].push_back(fmt::format(
        "which entity is which, beyond the limit of {} live ones", options.max_entities));
  }
  for (const PathPattern& pattern : options.ignored) {
    if (!trees[0].HasMet(pattern) && !trees[1].HasMet(pattern))
      comparison.unmatched_patterns.push_back(pattern.text());
  }
  return comparison;
}

Result<Comparison> CompareFinalStates(const ProtocolList& protocols, Both<RecordSource*> sources,
                                      Options options) {
  Both<FinalStates> states;
  for (const int side : {0, 1}) {
    Result<FinalStates> replayed = ReplayToEnd(protocols, *sources[side]);
    if (!replayed) return Forward(replayed);
    states[side] = std::move(*replayed);
  }
  // The states are in memory anyway, and their nodes may come in any order.
  options.look_ahead = states[0].records.size() + states[1].records.size() + 1;
  options.max_entities = SIZE_MAX;
  options.bytes_per_statement = kMaxRecordBytes;
  VectorSource first(states[0].records);
  VectorSource second(states[1].records);
  Result<Comparison> comparison =
      CompareRecords(protocols, {&first, &second}, options, MakeStateSplitter);
  if (!comparison) return comparison;
  for (const int side : {0, 1})
    comparison->not_compared[side] = std::move(states[side].not_applied);
  return comparison;
}

}  // namespace

std::string_view Name(Verdict verdict) {
  if (verdict == Verdict::kSame) return "same";
  return verdict == Verdict::kDifferent ? "different" : "inconclusive";
}

Verdict Comparison::verdict() const {
  if (differences.certain() > 0) return Verdict::kDifferent;
  const bool has_compared = compared[0] + compared[1] > 0;
  return is_complete && has_compared && differences.doubtful() == 0 ? Verdict::kSame
                                                                    : Verdict::kInconclusive;
}

Result<Comparison> Compare(const ProtocolList& protocols, RecordSource& first, RecordSource& second,
                           const Options& options) {
  if (options.compares_final_states)
    return CompareFinalStates(protocols, {&first, &second}, options);
  return CompareRecords(protocols, {&first, &second}, options, MakeMessageSplitter);
}

}  // namespace wiretape::diff
