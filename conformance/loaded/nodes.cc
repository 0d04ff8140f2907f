#include "conformance/loaded/nodes.h"

#include <algorithm>
#include <utility>

#include "core/base/text.h"

namespace wiretape::loaded {
namespace {

// A hook knows its peers by number, and one that never says who it is gets a name such as "3@a".
bool HasVagueName(const Endpoint& end) {
  const std::string_view before_at = Split(end.name, '@').front();
  const bool is_numbered = end.name.contains('@') && ParseNumber<uint64_t>(before_at);
  return end.name.empty() || end.name == end.address || is_numbered;
}

}  // namespace

Nodes::Nodes(Findings& findings)
    : links_(findings, "links", kRemembered,
             [](uint32_t /*id*/, const LinkFacts& link) { return link.is_closed; }) {}

LinkFacts& Nodes::FactsOf(const Record& record) {
  LinkFacts* known = links_.Find(record.link->id);
  if (known != nullptr && (!known->is_closed || record.kind != RecordKind::kOpen)) return *known;
  const uint32_t connection = known != nullptr ? known->connection + 1 : 0;
  LinkFacts& link = links_[record.link->id];
  link = {.connection = connection};
  // JSON Lines need not say that a link opens.
  link.is_seen_from_start = record.kind != RecordKind::kMidConnection && !record.link->is_sliced;
  is_whole_ = is_whole_ && link.is_seen_from_start;
  for (const int side : {0, 1}) {
    const Endpoint& end = record.link->ends[side];
    const std::string* announced = announced_names_.Find(end.Label());
    link.nodes[side] = announced != nullptr ? NodeName{end.role, *announced}
                                            : NodeName{end.role, end.name, HasVagueName(end)};
    Join(link, side);
  }
  return link;
}

void Nodes::Join(LinkFacts& link, int side) {
  link.is_counted[side] = link.nodes[side].role != kClientRole || !link.nodes[side].is_vague;
  if (link.is_counted[side]) ++histories_[link.nodes[side].name].open_links;
}

void Nodes::Leave(LinkFacts& link, int side, std::optional<uint64_t> closing_record) {
  if (!std::exchange(link.is_counted[side], false)) return;
  History& history = histories_[link.nodes[side].name];
  history.open_links = std::max(history.open_links - 1, 0);
  if (history.open_links == 0 && closing_record) history.last_without_links = closing_record;
}

void Nodes::Rename(const Record& record, LinkFacts& link, const std::string& name) {
  NodeName& node = link.nodes[record.sender];
  if (node.name == name && !node.is_vague) return;
  if (!HasVagueName(record.from())) announced_names_[record.from().Label()] = name;
  Leave(link, record.sender, std::nullopt);
  node = {node.role, name};
  Join(link, record.sender);
}

void Nodes::OnEvent(const Record& record) {
  const bool hides_traffic = IsLoss(record.kind) || record.kind == RecordKind::kMidConnection;
  is_whole_ = is_whole_ && !hides_traffic;
  if (record.link->id == NoLink().id) {
    if (hides_traffic) last_loss_of_every_link_ = record.number;
    return;
  }
  LinkFacts& link = FactsOf(record);
  if (IsLoss(record.kind)) {
    link.last_loss[record.sender] = record.number;
    histories_[link.nodes[record.sender].name].last_loss = record.number;
  }
  if (record.kind != RecordKind::kClose) return;
  link.is_closed = true;
  for (const int side : {0, 1}) Leave(link, side, record.number);
}

const LinkFacts& Nodes::OnMessage(const Record& record, const Message& message) {
  LinkFacts& link = FactsOf(record);
  if (!message.decoded()) {
    // It may have been meant to start or to end a life.
    const MessageMark mark = message.type != nullptr ? message.type->mark : MessageMark::kNone;
    if (mark != MessageMark::kNone) link.last_loss[record.sender] = record.number;
    return link;
  }
  if (const std::optional<std::string> name = AnnouncementIn(message).node)
    Rename(record, link, *name);
  if (message.type->mark == MessageMark::kHello && record.delivery == Delivery::kSequenced) {
    link.last_restart = record.number;
    History& history = histories_[link.nodes[record.sender].name];
    if (history.open_links <= 1) history.last_without_links = record.number;
  }
  return link;
}

bool Nodes::MayHaveRestarted(const NodeName& node, uint64_t after_record) const {
  const History* history = histories_.Peek(node.name);
  return history != nullptr && history->last_without_links > after_record;
}

bool Nodes::HasLoss(const NodeName& node, uint64_t after_record) const {
  const History* history = histories_.Peek(node.name);
  return last_loss_of_every_link_ >= after_record ||
         (history != nullptr && history->last_loss > after_record);
}

bool Nodes::HasLoss(const SentMessage& sent, uint64_t after_record) const {
  return last_loss_of_every_link_ >= after_record ||
         sent.link.last_loss[sent.record.sender] > after_record;
}

bool Nodes::IsWhole(const SentMessage& sent) const {
  return sent.link.is_seen_from_start && !last_loss_of_every_link_ &&
         !sent.link.last_loss[sent.record.sender];
}

}  // namespace wiretape::loaded
