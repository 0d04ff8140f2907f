// The steps of one entity's story that a page has room for.
#pragma once

#include <deque>
#include <map>
#include <set>

#include "replayer/authority_state.h"

namespace wiretape {

// By the place of the node's label among the page's words.
using SnapshotsByNode = std::map<uint32_t, EntitySnapshot>;

struct Step {
  enum Weight : uint8_t { kRoutine, kChange, kHandover, kNear, kCited };

  uint64_t record = 0;
  int64_t time_ns = 0;
  uint32_t from = 0;
  uint32_t to = 0;
  std::string_view name;  // Of the message or the event.
  bool is_loss = false;   // Traffic is missing here.
  bool sequenced = false;
  bool of_another = false;  // The message names other entities only.
  std::optional<Decision> decision;
  Weight weight = kRoutine;
  SnapshotsByNode after;  // Where it changed how the entity stands.

  // The steps that were left out just before it, and what they changed.
  uint64_t skipped = 0;
  SnapshotsByNode before;
};

// Keeps every cited step and its neighbours, and the first few of each lesser weight.
class Timeline {
 public:
  static constexpr size_t kNeighbours = 20;

  // `allowance` is for each of the lesser weights.
  explicit Timeline(size_t allowance) : allowance_(allowance) {}

  // Notes in the step how the entity stands at a node after it.
  void Observe(uint32_t node, const EntitySnapshot& snapshot, Step& step);

  bool IsHeldAt(uint32_t node) const { return snapshots_.contains(node); }
  bool is_held() const { return !snapshots_.empty(); }

  void Add(Step step);
  void Finish();

  const std::vector<Step>& steps() const { return kept_; }
  uint64_t skipped_at_the_end() const { return skipped_; }

 private:
  void KeepOrSkip(Step step);

  size_t allowance_;
  std::array<size_t, Step::kNear> used_{};
  SnapshotsByNode snapshots_;
  std::deque<Step> recent_;  // A later step may yet make them neighbours.
  size_t neighbours_due_ = 0;
  std::vector<Step> kept_;
  std::set<uint32_t> shown_;  // The nodes whose standing a kept step has.
  uint64_t skipped_ = 0;
  SnapshotsByNode skipped_changes_;
};

}  // namespace wiretape
