#include "replayer/nebula/markers.h"

#include <algorithm>
#include <string_view>

namespace wiretape::nebula {
namespace {

constexpr std::string_view kUnknownMarker = "the marker is unknown";
constexpr std::string_view kLowerThanMarker = "the epoch is lower than the marker's";

// Three updates may be missed, and a marker lasts at least 5 s.
int64_t LifetimeNs(float update_rate) {
  constexpr double kShortest = 5;
  constexpr double kLongest = 1e9;  // So that the nanoseconds fit.
  const double seconds =
      update_rate > 0 ? std::clamp(3.0 / update_rate, kShortest, kLongest) : kShortest;
  return static_cast<int64_t>(seconds * kSecond);
}

Value ReportOfMarker(EntityId id, uint32_t epoch, const Vec3d& position) {
  return Value::Object(
      {{"id", Value::Wide(id)}, {"epoch", epoch}, {"position", ToValue(position)}});
}

}  // namespace

void GatewayMarkers::Expire(int64_t now_ns) {
  if (now_ns <= next_expiry_ns_) return;
  // Looking once a second is exact enough, and keeps the cost in proportion.
  next_expiry_ns_ = Shifted(now_ns, kSecond);
  std::erase_if(markers_, [&](const auto& entry) { return now_ns > entry.second.expires_ns; });
}

void GatewayMarkers::Receive(const Arrival& arrival, const FarEntities& message) {
  for (const FarEntry& entry : message.entries) {
    const Arrival about = arrival.About(entry.net_id, entry.epoch);
    if (entry.kind == FarEntry::kGone) {
      OnGone(about, entry);
    } else {
      OnState(about, entry);
    }
  }
}

// There is no check of the sender.
void GatewayMarkers::OnState(const Arrival& arrival, const FarEntry& entry) {
  const auto [found, created] = markers_.try_emplace(entry.net_id);
  Marker& marker = found->second;
  if (entry.epoch < marker.epoch) {
    arrival.Drop(kLowerThanMarker);
    return;
  }
  marker = {.epoch = entry.epoch,
            .worker = WorkerIndex(arrival.peer.name),
            .position = entry.position,
            .expires_ns = Shifted(arrival.time_ns, LifetimeNs(entry.update_rate))};
  next_expiry_ns_ = std::min(next_expiry_ns_, marker.expires_ns);
  arrival.Apply(created ? "marker created" : "marker updated");
}

void GatewayMarkers::OnGone(const Arrival& arrival, const FarEntry& entry) {
  const Marker* marker = FindIn(markers_, entry.net_id);
  if (marker == nullptr) {
    arrival.Drop(kUnknownMarker);
  } else if (marker->worker != WorkerIndex(arrival.peer.name) && entry.epoch <= marker->epoch) {
    arrival.Drop("the marker is another worker's, and the epoch is not higher");
  } else {
    markers_.erase(entry.net_id);
    arrival.Apply("marker removed");
  }
}

void GatewayMarkers::OnDespawn(const Arrival& arrival, const Despawn& despawn) {
  const Marker* marker = FindIn(markers_, despawn.net_id);
  if (marker == nullptr) return;
  if (marker->worker != WorkerIndex(arrival.peer.name) && despawn.epoch < marker->epoch) return;
  markers_.erase(despawn.net_id);
  arrival.Apply("marker removed");
}

void GatewayMarkers::AddTo(Value& report) const {
  if (markers_.empty()) return;
  Value& list = report.Add("markers", Value::Array());
  for (const auto& [id, marker] : markers_)
    list.Push(ReportOfMarker(id, marker.epoch, marker.position)).Add("worker_index", marker.worker);
}

void ClientMarkers::Receive(const Arrival& arrival, const FarEntities& message,
                            FunctionRef<bool(EntityId)> has_replica) {
  for (const FarEntry& entry : message.entries) {
    const Arrival about = arrival.About(entry.net_id, entry.epoch);
    if (entry.kind == FarEntry::kState) {
      OnState(about, entry, has_replica(entry.net_id));
      continue;
    }
    // The epoch is not looked at, since the gateway may no longer know it.
    const bool was_put_aside = put_aside_.erase(entry.net_id) > 0;
    const bool was_held = Erase(entry.net_id);
    if (was_held || was_put_aside) {
      about.Apply("marker removed");
    } else {
      about.Drop(kUnknownMarker);
    }
  }
}

void ClientMarkers::OnState(const Arrival& arrival, const FarEntry& entry, bool has_replica) {
  const Marker* held = FindIn(markers_, entry.net_id);
  if (has_replica && entry.from_replica) {
    put_aside_[entry.net_id] = entry;
    arrival.Apply("marker put aside until the despawn");
  } else if (has_replica) {
    arrival.Drop("the client has a replica");
  } else if (held != nullptr && entry.epoch < held->epoch) {
    arrival.Drop(kLowerThanMarker);
  } else {
    arrival.Apply(held == nullptr ? "marker created" : "marker updated");
    Set(entry);
  }
}

void ClientMarkers::Receive(const Arrival& arrival, const FarPoses& message) {
  constexpr double kMetresInACentimetre = 0.01;
  for (const FarPose& pose : message.poses) {
    const EntityId* entity = FindIn(slots_, pose.slot);
    if (entity == nullptr) {
      arrival.Drop("the slot names no marker");
      continue;
    }
    Marker& marker = markers_.at(*entity);
    for (size_t axis = 0; axis < marker.position.size(); ++axis)
      marker.position[axis] = marker.origin[axis] + pose.offset_cm[axis] * kMetresInACentimetre;
    arrival.About(*entity).Apply("marker moved");
  }
}

void ClientMarkers::OnSpawn(EntityId entity) {
  put_aside_.erase(entity);
  Erase(entity);
}

void ClientMarkers::OnDespawn(const Arrival& arrival) {
  const auto waiting = put_aside_.extract(*arrival.entity);
  if (!waiting) return;
  Set(waiting.mapped());
  arrival.Apply("marker created");
}

void ClientMarkers::Set(const FarEntry& entry) {
  Erase(entry.net_id);
  markers_[entry.net_id] = {.epoch = entry.epoch,
                            .slot = entry.slot,
                            .origin = entry.position,
                            .position = entry.position};
  if (entry.slot != 0) slots_[entry.slot] = entry.net_id;
}

bool ClientMarkers::Erase(EntityId entity) {
  const auto marker = markers_.extract(entity);
  if (!marker) return false;
  // Another marker may have taken the slot since.
  const EntityId* user = FindIn(slots_, marker.mapped().slot);
  if (user != nullptr && *user == entity) slots_.erase(marker.mapped().slot);
  return true;
}

void ClientMarkers::AddTo(Value& report) const {
  if (markers_.empty()) return;
  Value& list = report.Add("markers", Value::Array());
  for (const auto& [id, marker] : markers_)
    list.Push(ReportOfMarker(id, marker.epoch, marker.position)).Add("slot", marker.slot);
}

}  // namespace wiretape::nebula
