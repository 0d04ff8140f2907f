#include "conformance/nebula/workers.h"

#include <algorithm>
#include <utility>

namespace wiretape::nebula {
namespace {

// We assume that a process cannot end and come back in less.
constexpr int64_t kShortestRestart = kSecond;

}  // namespace

const Workers::Worker& Workers::At(uint16_t index) const {
  static const Worker kUnheardOf;
  return index < workers_.size() ? workers_[index] : kUnheardOf;
}

Workers::Worker& Workers::Ensure(uint16_t index) {
  if (index >= workers_.size()) workers_.resize(index + 1);
  return workers_[index];
}

void Workers::StartRun(Worker& worker) {
  ++worker.run;
  worker.highest_made = 0;
}

bool Workers::SeemsToHaveRestarted(const Worker& worker, Route route, int64_t now_ns) {
  bool has_lost_a_link = worker.has_lost_a_link;
  for (const std::optional<RecentRoute>& recent : worker.recent_routes) {
    if (!recent) continue;
    if (recent->route.peer != route.peer) {
      // It is still speaking to another peer, so it is the same process.
      if (Elapsed(recent->time_ns, now_ns) < kShortestRestart) return false;
    } else if (recent->route.link != route.link) {
      has_lost_a_link = true;
    }
  }
  return has_lost_a_link;
}

bool Workers::OnHello(uint16_t worker, Route route, std::optional<uint32_t> incarnation,
                      Moment now) {
  Worker& known = Ensure(worker);
  const bool has_restarted = known.incarnation && incarnation
                                 ? known.incarnation != incarnation
                                 : SeemsToHaveRestarted(known, route, now.time_ns);
  if (incarnation || has_restarted) {
    known.incarnation = incarnation;
    known.has_lost_a_link = false;
  }
  if (!has_restarted) return false;
  ++known.restarts;
  known.last_restart = now;
  known.recent_routes = {};
  StartRun(known);
  return true;
}

void Workers::OnMessage(uint16_t worker, Route route, Moment now) {
  Worker& known = Ensure(worker);
  // No connection outlives its process, so a silence on one that goes on hides no restart.
  const auto is_this_link = [&](const std::optional<RecentRoute>& recent) {
    return recent && recent->route.link == route.link;
  };
  const bool goes_on = std::ranges::any_of(known.recent_routes, is_this_link) &&
                       known.last_heard.record >= route.gapless_since;
  if (known.run == 0 || (IsSilent(worker, now.time_ns) && !goes_on)) StartRun(known);
  known.last_heard = now;
  auto& [latest, before] = known.recent_routes;
  if (latest && latest->route.link != route.link) before = latest;
  latest = {route, now.time_ns};
}

void Workers::OnLinkEnded(uint16_t worker, uint32_t link) {
  Worker& known = Ensure(worker);
  known.has_lost_a_link = true;
  for (std::optional<RecentRoute>& recent : known.recent_routes) {
    if (recent && recent->route.link == link) recent.reset();
  }
}

void Workers::OnMade(EntityId id) {
  Worker& creator = Ensure(CreatorOf(id));
  creator.highest_made = std::max(creator.highest_made, id);
}

uint64_t Workers::RunOf(uint16_t worker) const {
  const auto& [latest, before] = At(worker).recent_routes;
  return latest || before ? At(worker).run : 0;
}

bool Workers::IsSilent(uint16_t worker, int64_t now_ns) const {
  return Elapsed(At(worker).last_heard.time_ns, now_ns) >= kShortestRestart;
}

uint64_t Workers::RunThatPassed(EntityId id) const {
  return id <= At(CreatorOf(id)).highest_made ? RunOf(CreatorOf(id)) : 0;
}

bool IdSightings::MayBeOlderThan(int64_t time_ns, int64_t now_ns) const {
  return Elapsed(time_ns, first_seen_ns_.value_or(now_ns)) < kLongestUnseen;
}

bool IdSightings::MaySpanARestart(const Workers& workers, EntityId id, int64_t now_ns) const {
  const std::optional<Moment> restart = workers.LastRestartOf(CreatorOf(id));
  return restart && MayBeOlderThan(restart->time_ns, now_ns) && MayBeMadeAgain(workers, id);
}

bool IdSightings::MaySpanAnEarlierRestart(const Workers& workers, EntityId id,
                                          int64_t now_ns) const {
  const std::optional<int64_t> start_ns = workers.late_start_ns();
  return start_ns && MayBeOlderThan(*start_ns, now_ns) && MayBeMadeAgain(workers, id);
}

}  // namespace wiretape::nebula
