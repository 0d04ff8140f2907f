// Chooses which steps of one entity's history a page has room for.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <vector>

#include "replayer/authority_state.h"

namespace wiretape {

// A node is given as the index of its label in a table that the caller keeps.
using SnapshotsByNode = std::map<uint32_t, EntitySnapshot>;

// One row of a timeline: a message or an event that concerns the entity.
struct Step {
  // How much it matters to keep the step, from least to most.
  enum Weight : uint8_t {
    kRoutine,   // It changed nothing that a timeline shows.
    kChange,    // It changed the entity's snapshot at some node, or traffic is missing here.
    kHandover,  // A node gained or lost authority.
    kNear,      // It is close to a cited step.
    kCited,     // A finding cites its record.
  };

  uint64_t record = 0;
  int64_t time_ns = 0;
  uint32_t from = 0;
  uint32_t to = 0;
  std::string_view name;         // Of the message or the event.
  std::optional<uint32_t> loss;  // Its index in the LossList, if traffic is missing here.
  uint32_t further_losses = 0;   // Those that follow it before the next step.
  bool sequenced = false;
  bool of_another = false;           // The message names other entities only.
  std::optional<Decision> decision;  // What the receiver did with it.
  Weight weight = kRoutine;
  SnapshotsByNode after;  // The snapshots that it changed.

  // The steps that were left out just before it, and what they changed.
  uint64_t skipped = 0;
  SnapshotsByNode before;
};

// Keeps every cited step and its neighbours, and the first few of each lesser weight. What the
// other steps changed is folded into the next step that is kept, so the snapshots shown are always
// right. For each step in order, call Observe for its nodes and then Add. Call Finish after the
// last.
class Timeline {
 public:
  // How many steps on each side of a cited one are kept.
  static constexpr size_t kNeighbours = 20;

  // It keeps `allowance` steps of each weight below kNear.
  explicit Timeline(size_t allowance) : allowance_(allowance) {}

  // Takes the entity's snapshot at a node after the step. If that has changed, it is put into the
  // step, whose weight rises.
  void Observe(uint32_t node, const EntitySnapshot& snapshot, Step& step);

  // Whether that node, or any, held the entity when it was last observed.
  bool IsHeldAt(uint32_t node) const { return snapshots_.contains(node); }
  bool is_held() const { return !snapshots_.empty(); }

  // Several losses in a row make one step.
  void AddLoss(const Step& step);

  void Add(Step step);
  void Finish();

  // The steps that were kept, and how many were left out after the last. Call Finish first.
  const std::vector<Step>& steps() const { return kept_; }
  uint64_t skipped_at_the_end() const { return skipped_; }

 private:
  void KeepOrSkip(Step step);

  size_t allowance_;
  std::array<size_t, Step::kNear> used_{};  // Of the allowance, by weight.
  SnapshotsByNode snapshots_;
  std::deque<Step> recent_;  // Undecided, since a later step may yet make them neighbours.
  size_t neighbours_due_ = 0;
  std::vector<Step> kept_;
  std::set<uint32_t> shown_;  // The nodes of which some kept step has a snapshot.
  uint64_t skipped_ = 0;
  SnapshotsByNode skipped_changes_;
};

}  // namespace wiretape
