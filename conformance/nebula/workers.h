// What a recording shows of each worker's process: when it restarts, and which ids it has used.
//
// A restarted worker has lost its entities, and counts net ids from 1 again. So an id that it made
// before may come to mean another entity, and epochs that conflict may belong to two lives.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/nebula/protocol.h"
#include "core/record/record.h"

namespace wiretape::nebula {

// A place in the recording.
struct Moment {
  int64_t time_ns = 0;
  uint64_t record = 0;
};

// We assume that an entity which has outlived its creator's process shows itself within this time.
// If one stays hidden for longer and then meets its namesake, that is reported as a split brain.
constexpr int64_t kLongestUnseen = 600 * kSecond;

// Workers are known by their index, and their peers by LinkEnd::node.
class Workers {
 public:
  // A link over which a worker speaks.
  struct Route {
    uint32_t link;
    uint64_t peer;
    uint64_t gapless_since;  // A record.
  };

  // The worker has said Hello, or the recording lacks the Hello of a new link and so its
  // incarnation. Returns whether that shows a restart.
  bool OnHello(uint16_t worker, Route route, std::optional<uint32_t> incarnation, Moment now);

  // Not for a message that has overtaken its link's Hello, which may be of a new process.
  void OnMessage(uint16_t worker, Route route, Moment now);

  void OnLinkEnded(uint16_t worker, uint32_t link);

  // The recording, or a part of it, begins here. Any worker may have restarted before.
  void OnLateStart(int64_t now_ns) { late_start_ns_ = now_ns; }
  std::optional<int64_t> late_start_ns() const { return late_start_ns_; }

  // The id's creator publishes it at the first epoch, so its present process has made it.
  void OnMade(EntityId id);

  uint32_t RestartsOf(uint16_t worker) const { return At(worker).restarts; }
  uint32_t RestartsOfCreator(EntityId id) const { return RestartsOf(CreatorOf(id)); }
  std::optional<Moment> LastRestartOf(uint16_t worker) const { return At(worker).last_restart; }

  // Its latest message on any link, or zeros if it has sent none.
  Moment LastHeardFrom(uint16_t worker) const { return At(worker).last_heard; }

  // A number that stays the same for as long as the worker's process is known to run. It is 0 while
  // the recording has no open link on which the worker has spoken.
  uint64_t RunOf(uint16_t worker) const;

  // Whether it has been silent for so long that it may have restarted, and be yet to show it.
  bool IsSilent(uint16_t worker, int64_t now_ns) const;

  // The creator's run if its counter has passed the id, which it then cannot make again. Else 0.
  uint64_t RunThatPassed(EntityId id) const;

 private:
  struct RecentRoute {
    Route route;
    int64_t time_ns;
  };

  struct Worker {
    std::optional<uint32_t> incarnation;  // From its latest Hello. It differs for each process.
    uint32_t restarts = 0;
    std::optional<Moment> last_restart;
    Moment last_heard;

    // The two open links on which it spoke last, the latest first.
    std::array<std::optional<RecentRoute>, 2> recent_routes;
    bool has_lost_a_link = false;  // Since its latest Hello.

    uint64_t run = 0;  // It rises at each restart, and at each silence that could hide one.
    EntityId highest_made = 0;  // In this run.
  };

  // Without two incarnations to compare, only a link that was lost suggests a restart.
  static bool SeemsToHaveRestarted(const Worker& worker, Route route, int64_t now_ns);
  static void StartRun(Worker& worker);

  const Worker& At(uint16_t index) const;
  Worker& Ensure(uint16_t index);

  std::vector<Worker> workers_;  // By index.
  std::optional<int64_t> late_start_ns_;
};

// What a rule has seen of one id, by which it tells whether a second entity may have that id.
class IdSightings {
 public:
  // Call it for each message about the id, after judging that message.
  void Add(const Workers& workers, EntityId id, int64_t now_ns) {
    if (!first_seen_ns_) first_seen_ns_ = now_ns;
    creators_run_ = workers.RunOf(CreatorOf(id));
    passed_in_run_ = workers.RunThatPassed(id);
  }

  // Whether one process of the creator has been in sight ever since the entity was last seen.
  bool HasCreatorKeptRunning(const Workers& workers, EntityId id) const {
    return creators_run_ != 0 && creators_run_ == workers.RunOf(CreatorOf(id));
  }

  // False if the creator had passed the id when the entity was last seen, and has run ever since.
  bool MayBeMadeAgain(const Workers& workers, EntityId id) const {
    return passed_in_run_ == 0 || passed_in_run_ != workers.RunThatPassed(id);
  }

  // Whether the entity may be older than its creator's latest restart, and the id be made again.
  bool MaySpanARestart(const Workers& workers, EntityId id, int64_t now_ns) const;

  // The same, for a restart before the recording began.
  bool MaySpanAnEarlierRestart(const Workers& workers, EntityId id, int64_t now_ns) const;

 private:
  bool MayBeOlderThan(int64_t time_ns, int64_t now_ns) const;

  std::optional<int64_t> first_seen_ns_;
  uint64_t creators_run_ = 0;
  uint64_t passed_in_run_ = 0;
};

}  // namespace wiretape::nebula
