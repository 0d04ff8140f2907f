// What a recording has shown so far about links and workers. Every Nebula rule reads it.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "conformance/check/rule_memory.h"
#include "conformance/nebula/workers.h"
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
  bool may_lack_hello = false;         // The recording has a gap where that should be.

  // No reliable message from this end is missing from this record on. Evidence from an earlier
  // record may have been overturned by a message that we never saw.
  uint64_t gapless_since = 0;

  // The Link of the last record that it sent, which says where that was captured.
  std::shared_ptr<const Link> captured_link;

  // Its messages are captured at the node itself, so their order across links is the order in
  // which it sent them.
  bool captured_at_sender = false;
  bool captured_at_receiver = false;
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

  bool is_closed = false;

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
  static constexpr size_t kRememberedLinks = 20'000;  // Of those that are open.

  explicit Mesh(Findings& findings);

  // Takes a message of any outcome, but not a batch. Returns its link, which lasts until the next
  // call.
  const LinkState& OnMessage(const Record& record, const Message& message);
  void OnEvent(const Record& record);

  // Null if the link is forgotten.
  const LinkState* FindLink(uint32_t link) const { return links_.Peek(link); }

  // Null unless that connection is still the link's present one.
  const LinkState* FindConnection(uint32_t link, uint64_t connection) const;

  const Workers& workers() const { return workers_; }

  // Each gives the record from which on no reliable message is missing: of those that the worker
  // has sent, that workers have sent the gateway, and that any server has sent another.
  uint64_t GaplessFrom(uint16_t worker) const;
  uint64_t GaplessInto(uint64_t gateway_node) const;
  uint64_t GaplessBetweenServers() const { return std::max(gap_between_servers_, gap_anywhere_); }

  // Whether a link between servers began before the recording, so that a restart may have too.
  bool began_late() const { return workers_.late_start_ns().has_value(); }
  bool has_several_clocks() const { return has_several_clocks_; }

  // The latest time seen. It never goes back, though the times of records may.
  int64_t now_ns() const { return now_ns_; }

  // How far apart two links are assumed to show what happened at one moment. Captures from several
  // machines add their clocks' skew. If the true gap is wider, a rule that waits for a message on
  // another link gives up too early, and reports traffic that was legal.
  int64_t slack_ns() const { return has_several_clocks_ ? kSlackAcrossClocks : kSlackOfOneClock; }

 private:
  static constexpr int64_t kSlackOfOneClock = kSecond;
  static constexpr int64_t kSlackAcrossClocks = 30 * kSecond;
  static constexpr size_t kMaxGatewaysWithGaps = 10'000;

  LinkState& LinkOf(const Record& record);
  void StartLink(const Link& link, LinkState& state);
  void NoteCapturePoint(const Record& record, LinkState& state);
  void Reconnect(LinkState& link);
  void OnHello(const Record& record, const Hello& hello, LinkState& link);
  void NoteProcess(const Record& record, std::optional<uint32_t> incarnation, LinkState& link);
  void OnWorkerMessage(const Record& record, const Message& message, const LinkState& link);
  void OnOpenOrClose(const Record& record, LinkState& link);
  void OnGap(const Record& record, LinkState& link);
  void NoteMissing(LinkState& link, int sender, uint64_t record);
  void NoteUnreadInto(const LinkEnd& receiver, uint64_t record);

  RuleMemory<uint32_t, LinkState> links_;
  Workers workers_;
  uint64_t last_connection_ = 0;

  // The records of the latest gaps. One that may be any server's counts as `gap_anywhere_`.
  uint64_t gap_in_every_link_ = 0;
  uint64_t gap_anywhere_ = 0;
  uint64_t gap_between_servers_ = 0;
  std::map<uint16_t, uint64_t> gap_from_worker_;
  std::map<uint64_t, uint64_t> gap_into_gateway_;

  int64_t now_ns_ = INT64_MIN;
  std::optional<std::string> capture_point_;  // Of the first record.
  bool has_several_clocks_ = false;
};

}  // namespace wiretape::nebula
