// Feeds records to one state per node. The result is a pure function of the records.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <unordered_map>

#include "core/base/recent_map.h"
#include "core/protocol/record_decoder.h"
#include "replayer/state_model.h"

namespace wiretape {

// A decision, and the node that took it.
struct NodeDecision {
  std::string_view node;
  Decision decision;
};

class Replayer {
 public:
  // The states of this many nodes that have no link left are kept for the report.
  static constexpr size_t kMaxIdleNodes = 1000;

  // Null for a node that needs no state.
  using StateFactory = std::function<std::unique_ptr<AuthorityState>(const Protocol& protocol,
                                                                     const Endpoint& node)>;

  explicit Replayer(const ProtocolList& protocols, StateFactory make_state = MakeReferenceState)
      : protocols_(protocols), make_state_(std::move(make_state)), decoder_(protocols) {}

  // The sender's state sees the message, then the receiver's. The result lasts until the next call.
  std::span<const NodeDecision> Apply(const Record& record);

  // The message of the last record, if it was one.
  const Message* message() const { return message_; }

  // How many messages reached a state.
  uint64_t replayed() const { return replayed_; }

  // Shows each node's report in order of label, and returns 16 hex digits that depend only on them.
  std::string Report(FunctionRef<void(const std::string& label, Value& report)> visit) const;

  EntitySnapshot SnapshotAt(const std::string& label, EntityId entity) const;

 private:
  struct Node {
    std::string protocol;
    std::unique_ptr<AuthorityState> state;
    std::map<std::string, uint32_t> link_to;  // By the peer's label.
    uint64_t idle_since = 0;
  };
  using Nodes = std::map<std::string, Node>;

  struct Connection {
    std::shared_ptr<const Link> link;
    std::array<Nodes::iterator, 2> nodes;
  };

  // Null for a link that has ended.
  const Connection* Connect(const Link& link);
  // If another protocol's node has the label, this one's ends in " (PROTOCOL)".
  Nodes::iterator NodeOf(const Link& link, int side);
  void Disconnect(uint32_t link_id);
  void Collect(Nodes::iterator node);
  void ForgetIdleNodes();

  const ProtocolList& protocols_;
  StateFactory make_state_;
  RecordDecoder decoder_;
  const Message* message_ = nullptr;
  Nodes nodes_;
  std::unordered_map<uint32_t, Connection> connections_;
  RecentMap<uint32_t, bool> ended_{10 * kMaxIdleNodes};
  std::deque<std::pair<std::string, uint64_t>> idle_;
  uint64_t idle_clock_ = 0;
  uint64_t replayed_ = 0;
  Decisions pending_;
  std::vector<NodeDecision> decisions_;
};

}  // namespace wiretape
