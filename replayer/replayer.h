// Feeds records to one state per node. The result is a pure function of the records.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "core/base/function_ref.h"
#include "core/base/recent_map.h"
#include "core/protocol/ledger.h"
#include "core/protocol/record_decoder.h"
#include "replayer/state_model.h"

namespace wiretape {

// A decision, and the node that took it.
struct NodeDecision {
  std::string_view node;
  Decision decision;
};

// What a node holds. It lasts for the call that it is passed to.
struct NodeReport {
  const std::string& label;
  const Value& kept;    // The state's report, with only the entities that were to be kept.
  size_t entity_count;  // Kept or not.
};

// Judges one of the entities of a node, whose latest link is given.
using NodeEntityFilter = FunctionRef<bool(const Link& link, const Value& entity)>;

// A state's report as JSON, with `entities` in place of the items of its list, which must be empty.
std::string ReportWith(const Value& report, std::string entities);

// How a replay's states may differ from those that the real nodes had.
struct Omissions {
  std::vector<std::string> not_applied;  // Phrases such as "2 gaps in the recording".
  bool is_partial = false;               // Some of that could have changed an entity.
  bool has_reached_limit = false;        // A state could not hold all that it was given.
};

// A node is an end of a link, known by its label, such as "worker:1". Its state is made at its
// first message, and sees every link that it is an end of.
//
//   Replayer replayer(protocols);
//   for (const Record& record : records) Show(replayer.Apply(record));
//   const std::string digest = replayer.Report(IsOfInterest, ShowNode);
class Replayer {
 public:
  // The states of this many nodes that have no link left are kept for the report.
  static constexpr size_t kMaxIdleNodes = 1000;

  // Makes the state of a node, or gives null if it needs none.
  using StateFactory = std::function<std::unique_ptr<AuthorityState>(const Protocol& protocol,
                                                                     const Endpoint& node)>;

  // `protocols` must outlive it.
  explicit Replayer(const ProtocolList& protocols, StateFactory make_state = MakeReferenceState)
      : protocols_(protocols), make_state_(std::move(make_state)), decoder_(protocols) {}

  // The sender's state sees the message, then the receiver's. A close reaches both ends. Other
  // events are skipped, as are messages that do not decode or have no bearing on entities. The
  // result lasts until the next call.
  std::span<const NodeDecision> Apply(const Record& record);

  // The message of the last record, or null if that was an event. It lasts until the next Apply.
  const Message* message() const { return message_; }

  // How many messages reached a state.
  uint64_t replayed() const { return replayed_; }

  // What has not been applied so far.
  Omissions omissions() const;

  // Calls `visit` with each node's report in order of label, and returns 16 hex digits that depend
  // only on the whole reports. `keeps` is asked about a node's entities just before that node's
  // visit.
  std::string Report(NodeEntityFilter keeps, FunctionRef<void(const NodeReport&)> visit) const;

  // How the entity stands at that node. An unknown node holds nothing.
  EntitySnapshot SnapshotAt(const std::string& label, EntityId entity) const;

  // Whether the node has a state. A Minecraft server has none.
  bool HasState(const std::string& label) const { return StateAt(label) != nullptr; }

  // As AuthorityState::ReportEntity and ReportTies, at that node.
  Value EntityAt(const std::string& label, EntityId entity) const;
  Value TiesAt(const std::string& label, EntityId entity) const;

 private:
  // A message that trails the close of one of these links must not connect its nodes again.
  static constexpr size_t kRememberedEndedLinks = 10'000;
  struct Node {
    std::string protocol;
    std::unique_ptr<AuthorityState> state;
    std::shared_ptr<const Link> latest_link;
    std::map<std::string, uint32_t> link_to;  // By the peer's label.
    uint64_t idle_since = 0;                  // By `idle_clock_`; 0 while it has a link.
  };
  using Nodes = std::map<std::string, Node>;

  // A node that lost its last link. The entry is out of date if the node has had one since.
  struct IdleNode {
    std::string label;
    uint64_t since;
  };

  struct Connection {
    std::shared_ptr<const Link> link;
    std::array<Nodes::iterator, 2> nodes;
  };

  const AuthorityState* StateAt(const std::string& label) const;
  // Null for a link that has ended.
  const Connection* Connect(const Link& link);
  // If another protocol's node has the label, this one's ends in " (PROTOCOL)".
  Nodes::iterator NodeOf(const Link& link, int side);
  void Disconnect(uint32_t link_id);
  // Moves the pending decisions to the result, as those of this node.
  void Collect(Nodes::iterator node);
  void ForgetIdleNodes();
  void ForgetAllNodes();

  const ProtocolList& protocols_;
  StateFactory make_state_;
  RecordDecoder decoder_;
  const Message* message_ = nullptr;
  Nodes nodes_;
  std::unordered_map<uint32_t, Connection> connections_;
  RecentMap<uint32_t, bool> ended_{kRememberedEndedLinks};  // By link id.
  std::deque<IdleNode> idle_;                               // The oldest comes first.
  uint64_t idle_clock_ = 0;  // Counts the times that a node has become idle.
  uint64_t replayed_ = 0;
  Ledger ledger_;
  uint64_t after_close_ = 0;  // Messages that came after their link had ended.
  uint64_t forgotten_nodes_ = 0;
  uint64_t earlier_traces_ = 0;
  Decisions pending_;
  std::vector<NodeDecision> decisions_;
};

}  // namespace wiretape
