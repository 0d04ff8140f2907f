#include "conformance/report/timeline.h"

#include <algorithm>
#include <utility>

namespace wiretape {

void Timeline::Observe(uint32_t node, const EntitySnapshot& snapshot, Step& step) {
  const auto known = snapshots_.find(node);
  const EntitySnapshot before = known != snapshots_.end() ? known->second : EntitySnapshot();
  if (snapshot == before) return;
  step.after[node] = snapshot;
  step.weight = std::max(step.weight,
                         snapshot.authority != before.authority ? Step::kHandover : Step::kChange);
  snapshots_[node] = snapshot;
  if (!snapshot.held) snapshots_.erase(node);
}

void Timeline::AddLoss(const Step& step) {
  if (!recent_.empty() && recent_.back().loss) {
    ++recent_.back().further_losses;
  } else {
    Add(step);
  }
}

void Timeline::Add(Step step) {
  if (step.weight == Step::kCited) {
    for (Step& earlier : recent_) earlier.weight = std::max(earlier.weight, Step::kNear);
    neighbours_due_ = kNeighbours;
  } else if (neighbours_due_ > 0) {
    --neighbours_due_;
    step.weight = Step::kNear;
  }
  recent_.push_back(std::move(step));
  if (recent_.size() <= kNeighbours) return;
  KeepOrSkip(std::move(recent_.front()));
  recent_.pop_front();
}

void Timeline::Finish() {
  for (Step& step : recent_) KeepOrSkip(std::move(step));
  recent_.clear();
}

void Timeline::KeepOrSkip(Step step) {
  const bool needs_allowance = step.weight < Step::kNear;
  if (!needs_allowance || used_[step.weight] < allowance_) {
    if (needs_allowance) ++used_[step.weight];
    step.skipped = std::exchange(skipped_, 0);
    step.before = std::exchange(skipped_changes_, {});
    for (const SnapshotsByNode* changes : {&step.before, &step.after}) {
      for (const auto& [node, snapshot] : *changes) shown_.insert(node);
    }
    kept_.push_back(std::move(step));
    return;
  }
  ++skipped_;
  for (const auto& [node, snapshot] : step.after) {
    // A node that came and went unseen needs no mention.
    skipped_changes_[node] = snapshot;
    if (!snapshot.held && !shown_.contains(node)) skipped_changes_.erase(node);
  }
}

}  // namespace wiretape
