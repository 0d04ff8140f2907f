// What a recording has shown so far about links and workers. Every Nebula rule reads it.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/base/recent_map.h"
#include "core/nebula/entity_epoch.h"
#include "core/record/record.h"

namespace wiretape::nebula {

// The latest Hello that one end of a link has sent.
struct RecordedHello {
  uint64_t record = 0;
  int version = 0;
  std::string id;  // The name by which other workers list the sender in ghost_workers.
};

// One end of a link.
struct LinkEnd {
  Role role = Role::kUnknown;
  std::optional<uint16_t> worker;  // Its index, if it is a worker and the recording names it so.
  uint64_t node = 0;               // A hash of its label, and so the same on all of its links.
  std::optional<RecordedHello> hello;  // On the present connection.

  // The Link of the last record that it sent, which says where that was captured.
  std::shared_ptr<const Link> captured_link;

  // Its messages are captured at the node itself, so their order across links is the order in
  // which it sent them.
  bool captured_at_sender = false;
};

// What is known about one link.
struct LinkState {
  std::shared_ptr<const Link> link;
  std::array<LinkEnd, 2> ends;
  std::optional<uint64_t> opening;  // The record that opened the connection, if it was recorded.

  // It changes whenever the receiver forgets what it was told on this link: at an opening or a
  // close, a second Hello, a restart or a Welcome. A rule stores it with its own state, to see when
  // that is out of date. It is never 0, and never reused.
  uint64_t connection = 0;

  // No reliable message of this link is missing from this record on. Evidence from an earlier
  // record may have been overturned by a message that we never saw.
  uint64_t gapless_since = 0;

  // The latest message, in either direction.
  int64_t last_sent_ns = 0;
  uint64_t last_record = 0;

  // On a client's link: the id that the gateway's Welcome gave it, and the record of that.
  std::optional<uint64_t> client_id;
  uint64_t welcome_record = 0;
};

// Follows connections, gaps and worker restarts. It must be given every record of the input in
// order, before any rule sees that record.
class Mesh {
 public:
  struct LastMessage {
    int64_t time_ns = 0;
    uint64_t record = 0;
  };

  // Takes a message of any outcome, but not a batch. Returns its link, which lasts until the next
  // call.
  const LinkState& OnMessage(const Record& record, const Message& message);
  void OnEvent(const Record& record);

  // Null if the link is forgotten.
  const LinkState* FindLink(uint32_t id) { return links_.Find(id); }

  // How many times the worker has, or may have, started again. A restarted worker has lost its
  // entities, and counts net ids from 1 again, so an id that it made may now mean another entity.
  uint32_t RestartsOf(uint16_t worker) const {
    return worker < workers_.size() ? workers_[worker].restarts : 0;
  }

  // The same, for the worker that made this id.
  uint32_t RestartsOfCreator(EntityId entity) const { return RestartsOf(CreatorOf(entity)); }

  // Whether the worker restarted before a record, or so soon after that clock skew could hide it.
  bool RestartedBy(uint16_t worker, uint64_t record, int64_t time_ns) const;

  // The worker's latest message on any link, or zeros if it has sent none.
  LastMessage LastHeardFrom(uint16_t worker) const;

  // No reliable message of any link is missing from this record on.
  uint64_t gapless_since() const { return gapless_since_; }

  // The latest time seen. It never goes back, though the times of records may.
  int64_t now_ns() const { return now_ns_; }

  // How far apart two links are assumed to show what happened at one moment. Captures from several
  // machines add their clocks' skew. If the true gap is wider, a rule that waits for a message on
  // another link gives up too early, and reports traffic that was legal.
  int64_t slack_ns() const { return has_several_clocks_ ? kSlackAcrossClocks : kSlackOfOneClock; }

 private:
  struct Worker {
    std::optional<uint32_t> incarnation;  // From its latest Hello. It differs for each process.
    bool has_created_entities = false;    // An id that it made has been seen.
    uint32_t restarts = 0;
    uint64_t first_restart_record = 0;
    int64_t first_restart_ns = 0;
    LastMessage last_heard;
  };

  static constexpr int64_t kSlackOfOneClock = kSecond;
  static constexpr int64_t kSlackAcrossClocks = 30 * kSecond;
  static constexpr size_t kRememberedLinks = 20'000;

  LinkState& LinkOf(const Record& record);
  void StartLink(const Link& link, LinkState& state);
  void NoteCapturePoint(const Record& record, LinkState& state);
  void Reconnect(LinkState& link);
  void OnHello(const Record& record, const Hello& hello, LinkState& link);
  Worker& WorkerAt(uint16_t index);

  RecentMap<uint32_t, LinkState> links_{kRememberedLinks};
  std::vector<Worker> workers_;  // By index.
  uint64_t last_connection_ = 0;
  uint64_t gapless_since_ = 0;
  uint64_t last_gap_in_every_link_ = 0;
  int64_t now_ns_ = INT64_MIN;
  std::optional<std::string> capture_point_;  // Of the first record.
  bool has_several_clocks_ = false;
};

}  // namespace wiretape::nebula
