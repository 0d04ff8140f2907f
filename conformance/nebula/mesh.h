// What a recording has shown so far about links and workers. Every Nebula rule reads it.
#pragma once

#include <array>
#include <vector>

#include "core/base/recent_map.h"
#include "core/nebula/entity_epoch.h"
#include "core/record/record.h"

namespace wiretape::nebula {

// How many entities, and how many pairs of entity and link, each rule remembers at least.
constexpr size_t kRememberedEntities = 50'000;
constexpr size_t kRememberedViews = 150'000;

struct RecordedHello {
  uint64_t record = 0;
  int version = 0;
  std::string id;
};

struct LinkEnd {
  Role role = Role::kUnknown;
  std::optional<uint16_t> worker;
  uint64_t node = 0;  // The same wherever this node appears.
  std::optional<RecordedHello> hello;
  // Where what this end sends is captured.
  std::shared_ptr<const Link> captured_link;
  bool captured_at_sender = false;
};

struct LinkState {
  std::shared_ptr<const Link> link;
  std::array<LinkEnd, 2> ends;
  std::optional<uint64_t> opening;  // Its record, if it was recorded.
  uint64_t connection = 0;          // Changes when the ends connect anew.
  uint64_t gapless_since = 0;       // No message is missing from this record on.
  int64_t last_sent_ns = 0;
  uint64_t last_record = 0;
  std::optional<uint64_t> client_id;
  uint64_t welcome_record = 0;
};

// One decoded message, never a batch.
struct SentMessage {
  const Record& record;
  const Message& message;
  Id id;
  const LinkState& link;
  const LinkEnd& from;
  const LinkEnd& to;
  std::optional<EntityEpoch> about;

  uint64_t number() const { return record.number; }
  bool is_reliable() const { return record.delivery == Delivery::kReliable; }
  std::string sender() const { return record.from().Label(); }
  std::string receiver() const { return record.to().Label(); }

  // Whether its epochs are the sender's own. Calls and client RPCs quote someone else's view.
  bool has_own_epochs() const {
    return IsStateBatch(id) || (about && id != Id::kServerRpc && id != Id::kAuthorityRpc);
  }

  // Whether it says that the sender holds what it names.
  bool publishes() const {
    return from.role == Role::kWorker && has_own_epochs() && !IsRemoval(id) &&
           id != Id::kAuthorityTransfer && id != Id::kEntityRpc;
  }

  template <typename Visit>
  void ForEachEntityEpoch(Visit visit) const {
    if (stated) return visit(*entity);
    for (const StateEntry& entry : message.As<StateBatch>().entries)
      visit(EntityEpoch{entry.net_id, entry.epoch});
  }
};

class Mesh {
 public:
  // Each takes in the record first. The link lasts until the next call.
  const LinkState& OnMessage(const Record& record, const Message& message);
  void OnEvent(const Record& record);

  // Null if the link is forgotten.
  const LinkState* FindLink(uint32_t id) { return links_.Find(id); }

  // How many times the worker has, or may have, started again.
  uint32_t RestartsOf(uint16_t worker) const {
    return worker < workers_.size() ? workers_[worker].restarts : 0;
  }

  // Whether the worker restarted before a record, or so soon after that clock skew could hide it.
  bool RestartedBy(uint16_t worker, uint64_t record, int64_t time_ns) const;

  // When the worker last sent anything, and in which record.
  std::pair<int64_t, uint64_t> LastHeardFrom(uint16_t worker) const;

  // No message of any link is missing from this record on.
  uint64_t gapless_since() const { return gapless_since_; }

  // The latest time seen.
  int64_t now_ns() const { return now_ns_; }

  // How far apart two links may show what happened at one moment. Captures from several machines
  // add their clocks' skew.
  int64_t slack_ns() const { return has_several_clocks_ ? 30 * kSecond : kSecond; }

 private:
  struct Worker {
    std::optional<uint32_t> incarnation;
    bool has_created_entities = false;
    uint32_t restarts = 0;
    uint64_t first_restart_record = 0;
    int64_t first_restart_ns = 0;
    std::pair<int64_t, uint64_t> last_heard;
  };

  LinkState& LinkOf(const Record& record);
  void StartLink(const Link& link, LinkState& state);
  void NoteCapturePoint(const Record& record, LinkState& state);
  void Reconnect(LinkState& link);
  void OnHello(const Record& record, const Hello& hello, LinkState& link);
  Worker& WorkerAt(uint16_t index);

  static constexpr size_t kRememberedLinks = 20'000;

  RecentMap<uint32_t, LinkState> links_{kRememberedLinks};
  std::vector<Worker> workers_;
  uint64_t last_connection_ = 0;
  uint64_t gapless_since_ = 0;
  uint64_t last_gap_in_every_link_ = 0;
  int64_t now_ns_ = INT64_MIN;
  std::optional<std::string> capture_point_;
  bool has_several_clocks_ = false;
};

}  // namespace wiretape::nebula
