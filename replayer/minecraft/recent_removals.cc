#include "replayer/minecraft/recent_removals.h"

#include <algorithm>

namespace wiretape::minecraft {

void RecentRemovals::Add(EntityId id, int64_t time_ns) {
  in_order_.push_back({id, time_ns});
  latest_ns_[id] = time_ns;
  if (in_order_.size() <= limit_) return;

  const Removal oldest = in_order_.front();
  in_order_.pop_front();
  // If the id came back and was removed again later, that removal still counts.
  const auto latest = latest_ns_.find(oldest.id);
  if (latest == latest_ns_.end() || latest->second != oldest.time_ns) return;
  latest_ns_.erase(latest);
  last_forgotten_ns_ = std::max(oldest.time_ns, last_forgotten_ns_.value_or(oldest.time_ns));
}

RecentRemovals::Answer RecentRemovals::Find(EntityId id, int64_t now_ns) const {
  const auto is_recent = [&](std::optional<int64_t> time_ns) {
    return time_ns && Elapsed(*time_ns, now_ns) < kGracePeriod;
  };
  const auto latest = latest_ns_.find(id);
  if (latest != latest_ns_.end() && is_recent(latest->second)) return Answer::kRecent;
  if (is_recent(all_removed_ns_)) return Answer::kRecent;
  return is_recent(last_forgotten_ns_) ? Answer::kForgotten : Answer::kNotRecent;
}

}  // namespace wiretape::minecraft
