#include "simulator/far_relay.h"

#include <cmath>

#include "simulator/world.h"

namespace wiretape::nebula {
namespace {

FarPose PoseOf(const FarEntry& now, const FarEntry& held) {
  constexpr uint16_t kAlongZ = 0x7f7f;
  FarPose pose{.slot = held.slot,
               .upright = now.prefab_id % 4 != 0,
               .facing = kAlongZ,
               .rotation_packed = now.rotation_packed,
               .velocity = now.velocity};
  for (size_t axis = 0; axis < pose.offset_cm.size(); ++axis) {
    const double metres = now.position[axis] - held.position[axis];
    pose.offset_cm[axis] = static_cast<int32_t>(std::lrint(100 * metres));
  }
  return pose;
}

}  // namespace

FarEntry FarView::Hold(FarEntry entry) {
  Forget(entry.net_id);
  if (has_slots_ && free_slots_.empty()) {
    ++last_slot_;
    entry.slot = last_slot_;
  } else if (has_slots_) {
    entry.slot = free_slots_.back();
    free_slots_.pop_back();
  }
  held_[entry.net_id] = entry;
  return entry;
}

void FarView::Forget(EntityId entity) {
  const auto forgotten = held_.extract(entity);
  if (forgotten && has_slots_) free_slots_.push_back(forgotten.mapped().slot);
}

void FarRelay::Receive(int worker, const FarEntities& message, uint32_t tick) {
  for (const FarEntry& entry : message.entries) {
    const auto found = markers_.find(entry.net_id);
    const bool is_known = found != markers_.end();
    if (entry.kind == FarEntry::kState) {
      if (!is_known || entry.epoch >= found->second.entry.epoch)
        markers_[entry.net_id] = {entry, worker, tick};
    } else if (is_known &&
               (found->second.worker == worker || entry.epoch > found->second.entry.epoch)) {
      markers_.erase(found);
    }
  }
}

void FarRelay::OnDespawn(int worker, const Despawn& despawn) {
  const auto found = markers_.find(despawn.net_id);
  if (found == markers_.end()) return;
  if (found->second.worker == worker || despawn.epoch >= found->second.entry.epoch)
    markers_.erase(found);
}

void FarRelay::Expire(uint32_t tick) {
  std::erase_if(markers_,
                [&](const auto& entry) { return tick - entry.second.tick > 5 * kTicksPerSecond; });
}

FarRelay::Update FarRelay::UpdateOf(FarView& view,
                                    FunctionRef<bool(const FarEntry&)> is_wanted) const {
  Update update;
  for (const auto& [id, held] : view.held()) {
    const auto found = markers_.find(id);
    // A lower epoch is that of another marker, which came after this one was removed.
    const bool stays = found != markers_.end() && found->second.entry.epoch >= held.epoch &&
                       is_wanted(found->second.entry);
    if (!stays) update.entries.push_back({.net_id = id, .kind = FarEntry::kGone});
  }
  for (const FarEntry& gone : update.entries) view.Forget(gone.net_id);

  for (const auto& [id, marker] : markers_) {
    if (!is_wanted(marker.entry)) continue;
    const auto held = view.held().find(id);
    const bool has_only_moved =
        held != view.held().end() && held->second.epoch == marker.entry.epoch;
    if (has_only_moved && view.has_slots()) {
      update.poses.push_back(PoseOf(marker.entry, held->second));
    } else {
      update.entries.push_back(view.Hold(marker.entry));
    }
  }
  return update;
}

std::optional<FarEntry> FarRelay::StandInFor(FarView& view, EntityId entity, uint32_t epoch) const {
  constexpr uint16_t kAgeMs = 50;
  const auto found = markers_.find(entity);
  if (found == markers_.end() || !view.has_slots()) return std::nullopt;
  FarEntry entry = found->second.entry;
  entry.epoch = epoch;
  entry.age_ms = kAgeMs;
  entry.from_replica = true;
  return view.Hold(entry);
}

}  // namespace wiretape::nebula
