#include "replayer/replayer.h"

#include <algorithm>
#include <utility>

#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/value/json.h"

namespace wiretape {

std::span<const NodeDecision> Replayer::Apply(const Record& record) {
  decisions_.clear();
  ForgetIdleNodes();
  message_ = record.is_message() ? &decoder_.Decode(record) : nullptr;
  if (message_ != nullptr) {
    ledger_.AddMessage(decoder_.CodecOf(record), record, *message_);
  } else {
    ledger_.AddEvent(record);
  }
  if (record.starts_another_trace()) ForgetAllNodes();
  if (record.kind == RecordKind::kClose) Disconnect(record.link->id);
  if (message_ == nullptr || !message_->decoded() || message_->type->is_peripheral)
    return decisions_;
  const Connection* connection = Connect(*record.link);
  if (connection == nullptr) {
    ++after_close_;
    return decisions_;
  }

  const Nodes::iterator sender = connection->nodes[record.sender];
  const Nodes::iterator receiver = connection->nodes[1 - record.sender];
  if (sender->second.state)
    sender->second.state->Send({record.to(), *message_, record.context(), record.time_ns});
  if (receiver->second.state) {
    receiver->second.state->Receive({record.from(), *message_, record.context(), record.time_ns},
                                    pending_);
    Collect(receiver);
  }
  if (sender->second.state || receiver->second.state) ++replayed_;
  return decisions_;
}

const Replayer::Connection* Replayer::Connect(const Link& link) {
  if (const auto found = connections_.find(link.id); found != connections_.end()) {
    // A state must never get another protocol's struct, whatever a trace claims.
    const Link& known = *found->second.link;
    return &known == &link || known.protocol == link.protocol ? &found->second : nullptr;
  }
  if (ended_.Find(link.id) != nullptr) return nullptr;

  Connection connection{link.shared_from_this()};
  for (int side = 0; side < 2; ++side) {
    connection.nodes[side] = NodeOf(link, side);
  }
  // Two nodes have one link at a time, so a new one shows that the old one has ended.
  const std::map<std::string, uint32_t>& links = connection.nodes[0]->second.link_to;
  if (const auto old = links.find(connection.nodes[1]->first); old != links.end())
    Disconnect(old->second);
  for (int side = 0; side < 2; ++side) {
    connection.nodes[side]->second.link_to[connection.nodes[1 - side]->first] = link.id;
    connection.nodes[side]->second.idle_since = 0;
    connection.nodes[side]->second.latest_link = connection.link;
  }
  return &connections_.emplace(link.id, std::move(connection)).first->second;
}

Replayer::Nodes::iterator Replayer::NodeOf(const Link& link, int side) {
  std::string label = link.ends[side].Label();
  auto node = nodes_.find(label);
  while (node != nodes_.end() && node->second.protocol != link.protocol) {
    label += fmt::format(" ({})", link.protocol);
    node = nodes_.find(label);
  }
  if (node != nodes_.end()) return node;
  // A link is connected only by a decoded message, so its protocol is known.
  const Protocol& protocol = *protocols_.Of(link);
  return nodes_.emplace(label, Node{link.protocol, make_state_(protocol, link.ends[side])}).first;
}

void Replayer::Disconnect(uint32_t link_id) {
  const auto entry = connections_.extract(link_id);
  if (!entry) return;
  // Without a key, a line after a close is the same ends connecting again.
  const Connection& connection = entry.mapped();
  if (!connection.link->key.empty()) ended_[link_id] = true;
  for (int side = 0; side < 2; ++side) {
    auto& [label, node] = *connection.nodes[side];
    if (node.state) node.state->Disconnect(connection.link->ends[1 - side], pending_);
    Collect(connection.nodes[side]);
    node.link_to.erase(connection.nodes[1 - side]->first);
    if (!node.link_to.empty()) continue;
    ++idle_clock_;
    node.idle_since = idle_clock_;
    idle_.push_back({label, idle_clock_});
  }
}

void Replayer::Collect(Nodes::iterator node) {
  for (const Decision& decision : pending_) decisions_.push_back({node->first, decision});
  pending_.clear();
}

void Replayer::ForgetIdleNodes() {
  while (idle_.size() > kMaxIdleNodes) {
    const IdleNode& oldest = idle_.front();
    const auto node = nodes_.find(oldest.label);
    if (node != nodes_.end() && node->second.idle_since == oldest.since) {
      nodes_.erase(node);
      ++forgotten_nodes_;
    }
    idle_.pop_front();
  }
}

void Replayer::ForgetAllNodes() {
  connections_.clear();
  idle_.clear();
  nodes_.clear();
  ++earlier_traces_;
}

Omissions Replayer::omissions() const {
  Omissions omissions;
  const auto add = [&](std::string what, bool could_change_entities) {
    omissions.not_applied.push_back(std::move(what));
    if (could_change_entities) omissions.is_partial = true;
  };
  if (const auto& [count, first] = ledger_.malformed(); count > 0) {
    add(fmt::format("{} ({}record {})", Count(count, "malformed message"),
                    count > 1 ? "the first in " : "", first),
        true);
  }
  for (Ledger::Entry& entry : ledger_.Entries()) add(std::move(entry.text), entry.is_loss);
  // These prevent no pass, since the rules allow for them, but a state cannot.
  if (ledger_.messages_without_ends() > 0 || ledger_.count(RecordKind::kMidConnection) > 0 ||
      ledger_.has_sliced_link())
    omissions.is_partial = true;
  if (after_close_ > 0) add(Count(after_close_, "message") + " after the end of their link", false);
  if (earlier_traces_ > 0)
    add(fmt::format("the states of {} in the same file", Count(earlier_traces_, "earlier trace")),
        true);
  if (forgotten_nodes_ > 0) {
    add(fmt::format("the states of {}, over the limit of {}",
                    Count(forgotten_nodes_, "disconnected node"), kMaxIdleNodes),
        true);
  }
  omissions.has_reached_limit = std::ranges::any_of(nodes_, [](const auto& entry) {
    return entry.second.state != nullptr && entry.second.state->HasDroppedAtLimit();
  });
  if (omissions.has_reached_limit) add("what a state could not hold within its limits", true);
  return omissions;
}

std::string ReportWith(const Value& report, std::string entities) {
  constexpr std::string_view kListStart = R"("entities":[)";
  const std::string frame = ToJson(report);
  const size_t list_at = frame.find(kListStart) + kListStart.size();
  entities.insert(0, frame, 0, list_at).append(frame, list_at);
  return entities;
}

std::string Replayer::Report(NodeEntityFilter keeps,
                             FunctionRef<void(const NodeReport&)> visit) const {
  uint64_t digest = 0;
  for (const auto& [label, node] : nodes_) {
    if (!node.state) continue;
    // An entity takes a tenth as much memory as text, so the list is written while it is made.
    std::string entities;
    size_t count = 0;
    Value report = node.state->ReportSome([&](const Value& entity) {
      entities.append(count == 0 ? "" : ",").append(ToJson(entity));
      ++count;
      return keeps(*node.latest_link, entity);
    });
    Value kept = std::exchange(*report.Find("entities"), Value::Array());
    digest = Hash(AsBytes(ReportWith(report, std::move(entities))), Hash(AsBytes(label), digest));
    report.Set("entities", std::move(kept));
    visit({label, report, count});
  }
  return fmt::format("{:016x}", digest);
}

const AuthorityState* Replayer::StateAt(const std::string& label) const {
  const auto node = nodes_.find(label);
  return node != nodes_.end() ? node->second.state.get() : nullptr;
}

Value Replayer::EntityAt(const std::string& label, EntityId entity) const {
  const AuthorityState* state = StateAt(label);
  return state != nullptr ? state->ReportEntity(entity) : Value();
}

Value Replayer::TiesAt(const std::string& label, EntityId entity) const {
  const AuthorityState* state = StateAt(label);
  return state != nullptr ? state->ReportTies(entity) : Value::Object();
}

EntitySnapshot Replayer::SnapshotAt(const std::string& label, EntityId entity) const {
  const AuthorityState* state = StateAt(label);
  return state != nullptr ? state->SnapshotOf(entity) : EntitySnapshot();
}

}  // namespace wiretape
