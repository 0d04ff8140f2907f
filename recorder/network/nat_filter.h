// Drops the second view of a flow that was captured both before and after address translation, as
// `tcpdump -i any` does on a host with containers.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <span>
#include <vector>

#include "core/base/function_ref.h"
#include "core/base/recent_map.h"
#include "core/record/record.h"
#include "recorder/network/packet.h"

namespace wiretape {

// Two segments are twins if they are close in time, and equal in all but their addresses and ports.
// They are rivals if only their first bytes are equal too, as when two clients are in step but say
// different things.
//
// One pair of twins proves little, since a server may send two clients the same bytes. So a flow
// that starts with the twin of an older flow's segment is only a suspect. Its segments are held
// back, and judged in rounds. If nearly all have twins, those are dropped, and the few others are
// passed on as the older flow's, which lacks them. If not, or if one has only a rival, the round
// and the rest of the flow are passed on as they are. A TCP connection that was a copy for a round
// stays one.
class NatFilter {
 public:
  static constexpr int64_t kMaxTimeBetweenTwins = 100 * kMillisecond;
  static constexpr size_t kSegmentsInARound = 16;

  // Gets each segment that is no copy. The payload lasts only for the call.
  using Pass = FunctionRef<void(const Segment&)>;

  void Add(const Segment& segment, Pass pass);

  // After the last segment: judges what is still held.
  void Flush(Pass pass);

  // How many segments it has dropped.
  uint64_t copies() const { return copies_; }

 private:
  static constexpr size_t kRememberedFlows = 50'000;
  static constexpr size_t kRememberedSegments = 256;
  static constexpr size_t kMaxHeldBytes = 8 * kMiB;

  struct FlowHistory {
    uint64_t number = 0;  // Older flows have lower ones.
    uint64_t segments = 0;
    bool is_cleared = false;
  };

  struct Sighting {
    uint64_t start;  // A hash that twins and rivals share.
    uint64_t whole;  // One that only twins share.
    int64_t time_ns;
    Address from;
    Address to;
    FlowKey flow;
    uint64_t flow_number;
    bool may_raise_suspicion;  // It is in its flow's first round.
  };

  struct Held {
    OwnedSegment segment;
    Sighting sighting;
    bool has_twin = false;
    bool has_rival = false;
  };

  struct Suspect {
    // Notes how a segment of another flow relates to those that are held.
    void Compare(const Sighting& other);

    // How many of these may lack a twin if it is a copy.
    size_t SinglesAllowedIn(std::span<const Held> round) const;

    // Its segment, with the addresses that the older flow has.
    Segment AsOriginal(Segment segment) const;

    Sighting own;  // One pair of twins, which shows how the addresses are translated.
    Sighting original;
    std::vector<Held> held;
    int64_t last_seen_ns = 0;
    bool was_a_copy = false;  // For a whole round.
  };
  using Suspects = std::map<FlowKey, Suspect>;

  Sighting Sight(const Segment& segment);

  // Visits the recent twins and rivals of the sighting.
  void ForEachLookalike(const Sighting& sighting, FunctionRef<void(const Sighting&)> visit) const;

  // If the two are twins, the younger flow may become a suspect.
  void RaiseSuspicion(const Sighting& one, const Sighting& other);

  // Ends a round of the first `count` segments that a suspect holds. It may erase the suspect.
  void Judge(Suspects::iterator entry, size_t count, Pass pass);

  // Judges the suspects that have waited long, or all of them.
  void Sweep(int64_t now_ns, bool judges_all, Pass pass);

  RecentMap<FlowKey, FlowHistory> flows_{kRememberedFlows};
  uint64_t flows_seen_ = 0;
  std::deque<Sighting> recent_;     // The newest is first.
  size_t recent_first_rounds_ = 0;  // How many of those may raise suspicion.
  Suspects suspects_;
  size_t held_bytes_ = 0;
  int64_t swept_ns_ = 0;
  uint64_t copies_ = 0;
};

}  // namespace wiretape
