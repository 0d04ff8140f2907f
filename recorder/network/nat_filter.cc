#include "recorder/network/nat_filter.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <span>
#include <vector>

#include "core/base/hash.h"
#include "core/record/record.h"

namespace wiretape {
namespace {

constexpr int64_t kLongestRound = kSecond;
constexpr int64_t kIdleLimit = 600 * kSecond;

// A hash of what NAT leaves of the headers. A datagram's first bytes stand for TCP's numbers.
uint64_t HashOfStart(const Segment& segment) {
  constexpr size_t kBytesOfAGamesHeader = 4;
  const bool is_tcp = segment.transport == Transport::kTcp;
  const std::array<uint64_t, 6> header = {static_cast<uint64_t>(segment.transport),
                                          segment.ip_id,
                                          segment.sequence,
                                          segment.acknowledgement,
                                          segment.flags,
                                          is_tcp ? segment.size() : 0};
  const size_t size = is_tcp ? 0 : std::min(kBytesOfAGamesHeader, segment.payload.size());
  return Hash(segment.payload.first(size),
              Hash({reinterpret_cast<const uint8_t*>(&header), sizeof header}));
}

// In either order, since a capture's clock may step back.
bool AreWithin(int64_t limit_ns, int64_t one_ns, int64_t other_ns) {
  const int64_t elapsed = Elapsed(one_ns, other_ns);
  return elapsed >= -limit_ns && elapsed <= limit_ns;
}

}  // namespace

void NatFilter::Add(const Segment& segment, Pass pass) {
  const bool holds_too_much = held_bytes_ > kMaxHeldBytes;
  if (holds_too_much || !AreWithin(kLongestRound, swept_ns_, segment.time_ns))
    Sweep(segment.time_ns, /*judges_all=*/holds_too_much, pass);

  const Sighting sighting = Sight(segment);
  if (sighting.may_raise_suspicion || recent_first_rounds_ > 0)
    ForEachLookalike(sighting, [&](const Sighting& other) { RaiseSuspicion(sighting, other); });
  recent_.push_front(sighting);
  if (sighting.may_raise_suspicion) ++recent_first_rounds_;
  if (recent_.size() > kRememberedSegments) {
    if (recent_.back().may_raise_suspicion) --recent_first_rounds_;
    recent_.pop_back();
  }

  const auto suspect = suspects_.find(sighting.flow);
  if (suspect == suspects_.end()) {
    if (!suspects_.empty()) {
      ForEachLookalike(sighting, [&](const Sighting& other) {
        const auto of_other = suspects_.find(other.flow);
        if (of_other != suspects_.end()) of_other->second.Compare(sighting);
      });
    }
    pass(segment);
    return;
  }
  std::vector<Held>& held = suspect->second.held;
  held.push_back({OwnedSegment(segment), sighting});
  held_bytes_ += held.back().segment.cost();
  suspect->second.last_seen_ns = segment.time_ns;
  // Suspects must not vouch for each other, or all views of a segment could be dropped.
  ForEachLookalike(sighting, [&](const Sighting& other) {
    if (!suspects_.contains(other.flow)) suspect->second.Compare(other);
  });
  // The newest may have a twin that is still on its way, so it waits for the next round.
  if (held.size() > kSegmentsInARound) Judge(suspect, kSegmentsInARound, pass);
}

void NatFilter::Flush(Pass pass) { Sweep(swept_ns_, /*judges_all=*/true, pass); }

NatFilter::Sighting NatFilter::Sight(const Segment& segment) {
  const FlowKey flow = FlowKey::Of(segment);
  FlowHistory& history = flows_[flow];
  if (history.segments == 0) history.number = ++flows_seen_;
  ++history.segments;
  const uint64_t start = HashOfStart(segment);
  return {.start = start,
          .whole = Hash(segment.payload, start + segment.size()),
          .time_ns = segment.time_ns,
          .from = segment.from,
          .to = segment.to,
          .flow = flow,
          .flow_number = history.number,
          .may_raise_suspicion = history.segments <= kSegmentsInARound};
}

void NatFilter::ForEachLookalike(const Sighting& sighting,
                                 FunctionRef<void(const Sighting&)> visit) const {
  for (const Sighting& other : recent_) {
    if (!AreWithin(kMaxTimeBetweenTwins, other.time_ns, sighting.time_ns)) return;
    if (other.start == sighting.start && other.flow != sighting.flow) visit(other);
  }
}

void NatFilter::RaiseSuspicion(const Sighting& one, const Sighting& other) {
  const Sighting& older = one.flow_number < other.flow_number ? one : other;
  const Sighting& younger = one.flow_number < other.flow_number ? other : one;
  if (one.whole != other.whole || !younger.may_raise_suspicion) return;
  if (flows_[younger.flow].is_cleared || suspects_.contains(older.flow)) return;
  suspects_.try_emplace(younger.flow,
                        Suspect{.own = younger, .original = older, .last_seen_ns = one.time_ns});
}

void NatFilter::Suspect::Compare(const Sighting& other) {
  for (Held& each : held) {
    if (each.sighting.start != other.start) continue;
    if (each.sighting.whole == other.whole) {
      each.has_twin = true;
      own = each.sighting;
      original = other;
    } else if (other.flow == original.flow) {
      each.has_rival = true;
    }
  }
}

size_t NatFilter::Suspect::SinglesAllowedIn(std::span<const Held> round) const {
  if (!was_a_copy) return round.size() / 4;
  // Offload may cut the two views of a stream at different places, and a TcpStream drops repeats.
  const auto is_of_same_stream = [](const Held& each) {
    const Segment segment = each.segment.view();
    return segment.transport == Transport::kTcp && (each.has_twin || !segment.has(Segment::kSyn));
  };
  return std::ranges::all_of(round, is_of_same_stream) ? round.size() : kSegmentsInARound / 2;
}

Segment NatFilter::Suspect::AsOriginal(Segment segment) const {
  const bool is_same_way = segment.from == own.from;
  segment.from = is_same_way ? original.from : original.to;
  segment.to = is_same_way ? original.to : original.from;
  return segment;
}

void NatFilter::Judge(Suspects::iterator entry, size_t count, Pass pass) {
  Suspect& suspect = entry->second;
  const std::span<const Held> round = std::span(suspect.held).first(count);
  // The capture or a firewall may drop one of two twins.
  const size_t singles = std::ranges::count(round, false, &Held::has_twin);
  const auto differs = [](const Held& held) { return held.has_rival && !held.has_twin; };
  if (singles > suspect.SinglesAllowedIn(round) || std::ranges::any_of(round, differs)) {
    for (const Held& held : suspect.held) {
      held_bytes_ -= held.segment.cost();
      pass(held.segment.view());
    }
    flows_[entry->first].is_cleared = true;
    suspects_.erase(entry);
    return;
  }
  for (const Held& held : round) {
    held_bytes_ -= held.segment.cost();
    if (!held.has_twin) pass(suspect.AsOriginal(held.segment.view()));
  }
  copies_ += count - singles;
  if (count == kSegmentsInARound) suspect.was_a_copy = true;
  suspect.held.erase(suspect.held.begin(), suspect.held.begin() + std::ssize(round));
}

void NatFilter::Sweep(int64_t now_ns, bool judges_all, Pass pass) {
  swept_ns_ = now_ns;
  for (auto next = suspects_.begin(); next != suspects_.end();) {
    const auto entry = next;
    ++next;
    const Suspect& suspect = entry->second;
    if (suspect.held.empty()) {
      const bool is_idle = !AreWithin(kIdleLimit, suspect.last_seen_ns, now_ns);
      if (!is_idle && suspects_.size() <= kRememberedFlows) continue;
      flows_.Erase(entry->first);
      suspects_.erase(entry);
      continue;
    }
    // A slow flow that seems a copy so far may as well complete its round.
    const bool seems_a_copy =
        suspect.was_a_copy || std::ranges::all_of(suspect.held, &Held::has_twin);
    const bool is_quiet = !AreWithin(kIdleLimit, suspect.last_seen_ns, now_ns);
    const int64_t started_ns = suspect.held.front().segment.view().time_ns;
    const bool is_overdue = !seems_a_copy && !AreWithin(kLongestRound, started_ns, now_ns);
    if (judges_all || is_quiet || is_overdue) Judge(entry, suspect.held.size(), pass);
  }
}

}  // namespace wiretape
