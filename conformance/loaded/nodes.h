// Who sends a message of a user's protocol, and what the recording has missed of them.
#pragma once

#include <fmt/core.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "conformance/check/findings.h"
#include "conformance/check/rule_memory.h"
#include "core/base/recent_map.h"
#include "core/loaded/mentions.h"
#include "core/record/record.h"

namespace wiretape::loaded {

// How long a sequenced message may be ahead of or behind those that were sent around it.
constexpr int64_t kLongestOvertaking = 2 * kSecond;

// How long a reliable message may be on its way.
constexpr int64_t kLongestDelay = 10 * kSecond;

// A node, as far as the traffic says which it is.
struct NodeName {
  std::string role;  // Empty if only a field with @owner has named it.
  std::string name;
  bool is_vague = false;  // The name is an address or the like, of which a node may have several.

  bool IsSameAs(const NodeName& other) const {
    return name == other.name && (role.empty() || other.role.empty() || role == other.role);
  }
  std::string ToString() const { return role.empty() ? "node " + name : role + ":" + name; }
};

// What is known of one link. Its members are by end.
struct LinkFacts {
  std::array<NodeName, 2> nodes;

  // The latest record at which something that the end has sent may have been missed.
  std::array<std::optional<uint64_t>, 2> last_loss;

  // The latest sequenced hello. Without connections, that is all that a new session shows.
  std::optional<uint64_t> last_restart;

  std::array<bool, 2> is_counted{};  // Among the open links of its node.
  uint32_t connection = 0;           // In JSON Lines, a link may close and open again.
  bool is_seen_from_start = false;
  bool is_closed = false;
};

// One decoded message, with its link. It lasts for one call.
struct SentMessage {
  const Record& record;
  const Message& message;
  const LinkFacts& link;

  MessageMark mark() const { return message.type->mark; }
  const NodeName& sender() const { return link.nodes[record.sender]; }
  const NodeName& receiver() const { return link.nodes[1 - record.sender]; }
  bool is_reliable() const { return record.delivery == Delivery::kReliable; }

  // Whether the network may have lost or reordered such messages before they were recorded.
  bool may_be_disordered() const {
    return !is_reliable() && record.link->captured_at != record.from().Label();
  }
};

// Follows the links and the nodes of one input. The findings must outlive it.
class Nodes {
 public:
  static constexpr size_t kRemembered = 100'000;

  explicit Nodes(Findings& findings);

  void OnEvent(const Record& record);

  // The result lasts until the next call.
  const LinkFacts& OnMessage(const Record& record, const Message& message);

  // Null for a link that has been forgotten.
  const LinkFacts* Find(uint32_t link_id) const { return links_.Peek(link_id); }

  // Whether, after that record, the node has had no link for a moment, and so may have restarted.
  bool MayHaveRestarted(const NodeName& node, uint64_t after_record) const;

  // Whether the recording lacks something that was sent after that record: by the node, or by the
  // sender of a message on its link.
  bool HasLoss(const NodeName& node, uint64_t after_record) const;
  bool HasLoss(const SentMessage& sent, uint64_t after_record) const;

  // Whether nothing so far is missing on any link, or on this one.
  bool is_whole() const { return is_whole_; }
  bool IsWhole(const SentMessage& sent) const;

 private:
  struct History {
    int open_links = 0;
    std::optional<uint64_t> last_without_links;
    std::optional<uint64_t> last_loss;
  };

  LinkFacts& FactsOf(const Record& record);
  void Rename(const Record& record, LinkFacts& link, const std::string& name);
  void Join(LinkFacts& link, int side);
  void Leave(LinkFacts& link, int side, std::optional<uint64_t> closing_record);

  RuleMemory<uint32_t, LinkFacts> links_;
  RecentMap<std::string, History> histories_{kRemembered};            // By name.
  RecentMap<std::string, std::string> announced_names_{kRemembered};  // By label.
  std::optional<uint64_t> last_loss_of_every_link_;
  bool is_whole_ = true;
};

}  // namespace wiretape::loaded
