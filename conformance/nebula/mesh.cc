#include "conformance/nebula/mesh.h"

#include <algorithm>
#include <utility>

#include "core/base/hash.h"

namespace wiretape::nebula {
namespace {

Workers::Route RouteOf(const Record& record, const LinkState& link) {
  return {.link = record.link->id,
          .peer = link.ends[1 - record.sender].node,
          .gapless_since = link.ends[record.sender].gapless_since};
}

template <typename Key>
uint64_t RecordAt(const std::map<Key, uint64_t>& records, Key key) {
  const auto found = records.find(key);
  return found != records.end() ? found->second : 0;
}

}  // namespace

Mesh::Mesh(Findings& findings)
    : links_(findings, "open Nebula links", kRememberedLinks,
             [](uint32_t /*id*/, const LinkState& link) { return link.is_closed; }) {}

void Mesh::Reconnect(LinkState& link) {
  link.connection = ++last_connection_;
  link.client_id.reset();
  link.opening.reset();
  for (LinkEnd& end : link.ends) {
    end.hello.reset();
    end.may_lack_hello = false;
  }
}

void Mesh::StartLink(const Link& link, LinkState& state) {
  state.link = link.shared_from_this();
  Reconnect(state);
  for (int side = 0; side < 2; ++side) {
    LinkEnd& end = state.ends[side];
    end.role = RoleNamed(link.ends[side].role);
    end.worker = end.role == Role::kWorker ? WorkerIndex(link.ends[side].name) : std::nullopt;
    end.node = Hash(AsBytes(link.ends[side].Label()));
  }
}

void Mesh::NoteCapturePoint(const Record& record, LinkState& state) {
  LinkEnd& sender = state.ends[record.sender];
  const std::string& captured_at = record.link->captured_at;
  const auto before = std::exchange(sender.captured_link, record.link->shared_from_this());
  if (before != nullptr && before->captured_at == captured_at) return;
  // Two capture points may show the same messages twice, or miss some between them.
  if (before != nullptr) sender.gapless_since = record.number;
  sender.captured_at_sender = !captured_at.empty() && captured_at == record.from().Label();
  sender.captured_at_receiver = !captured_at.empty() && captured_at == record.to().Label();
  if (!capture_point_) capture_point_ = captured_at;
  has_several_clocks_ = has_several_clocks_ || capture_point_ != captured_at;
}

LinkState& Mesh::LinkOf(const Record& record) {
  now_ns_ = std::max(now_ns_, record.time_ns);
  LinkState& state = links_[record.link->id];
  if (state.link == nullptr) StartLink(*record.link, state);
  if (state.ends[record.sender].captured_link.get() != record.link) NoteCapturePoint(record, state);
  for (LinkEnd& end : state.ends)
    end.gapless_since = std::max(end.gapless_since, gap_in_every_link_);
  return state;
}

const LinkState& Mesh::OnMessage(const Record& record, const Message& message) {
  LinkState& link = LinkOf(record);
  link.is_closed = false;
  link.last_sent_ns = record.time_ns;
  link.last_record = record.number;
  // The messages with unconfirmed layouts say nothing of an entity's life, or of a link.
  const bool is_unconfirmed = message.type != nullptr && message.type->is_unconfirmed;
  if (message.outcome == Outcome::kMalformed && !is_unconfirmed) {
    // What it said is unknown, and it may have been a despawn or the Hello.
    NoteMissing(link, record.sender, record.number + 1);
  } else if (!message.decoded()) {
    if (!is_unconfirmed) NoteUnreadInto(link.ends[1 - record.sender], record.number + 1);
  } else if (IdOf(message) == Id::kHello) {
    OnHello(record, message.As<Hello>(), link);
  } else if (IdOf(message) == Id::kWelcome) {
    link.client_id = message.As<Welcome>().client_id;
    link.welcome_record = record.number;
    link.connection = ++last_connection_;
  }
  if (link.ends[record.sender].worker) OnWorkerMessage(record, message, link);
  return link;
}

void Mesh::OnWorkerMessage(const Record& record, const Message& message, const LinkState& link) {
  const LinkEnd& sender = link.ends[record.sender];
  const bool overtook_hello = link.opening && !sender.hello && !sender.may_lack_hello;
  if (overtook_hello) return;
  workers_.OnMessage(*sender.worker, RouteOf(record, link), {record.time_ns, record.number});
  if (!message.decoded()) return;
  const auto note = [&](EntityId id, uint32_t epoch) {
    if (epoch == kFirstEpoch && CreatorOf(id) == sender.worker) workers_.OnMade(id);
  };
  if (const Spawn* spawn = SpawnIn(message)) note(spawn->net_id, spawn->epoch);
  if (!IsStateBatch(IdOf(message))) return;
  for (const StateEntry& entry : message.As<StateBatch>().entries) note(entry.net_id, entry.epoch);
}

void Mesh::OnHello(const Record& record, const Hello& hello, LinkState& link) {
  LinkEnd& sender = link.ends[record.sender];
  // An end says Hello once, so a second one means a new connection whose opening was not recorded.
  if (sender.hello) Reconnect(link);
  sender.hello = {record.number, hello.version, std::string(hello.id.value_or(""))};
  NoteProcess(record, hello.incarnation, link);
}

void Mesh::NoteProcess(const Record& record, std::optional<uint32_t> incarnation, LinkState& link) {
  const std::optional<uint16_t> worker = link.ends[record.sender].worker;
  if (!worker) return;
  const bool has_restarted = workers_.OnHello(*worker, RouteOf(record, link), incarnation,
                                              {record.time_ns, record.number});
  if (has_restarted) link.connection = ++last_connection_;
}

void Mesh::OnEvent(const Record& record) {
  // Sequenced messages may be lost at any time, so no rule relies on them.
  const bool is_gap = IsLoss(record.kind) && record.delivery == Delivery::kReliable;
  const bool is_late_start = record.kind == RecordKind::kMidConnection;
  if (record.link->id == NoLink().id) {
    if (!is_gap && !is_late_start) return;
    gap_in_every_link_ = record.number;
    gap_anywhere_ = record.number;
    if (is_late_start) workers_.OnLateStart(record.time_ns);
    return;
  }
  LinkState& link = LinkOf(record);
  if (is_gap) {
    OnGap(record, link);
  } else if (is_late_start) {
    for (const int side : {0, 1}) NoteMissing(link, side, record.number);
    if (std::ranges::count(link.ends, Role::kClient, &LinkEnd::role) == 0)
      workers_.OnLateStart(record.time_ns);
  } else if (record.kind == RecordKind::kOpen || record.kind == RecordKind::kClose) {
    OnOpenOrClose(record, link);
  }
}

void Mesh::OnOpenOrClose(const Record& record, LinkState& link) {
  const bool closes = record.kind == RecordKind::kClose;
  const bool replaces_a_connection = !link.is_closed && link.last_record != 0;
  for (const LinkEnd& end : link.ends) {
    if (end.worker && (closes || replaces_a_connection))
      workers_.OnLinkEnded(*end.worker, record.link->id);
  }
  Reconnect(link);
  link.is_closed = closes;
  if (!closes) link.opening = record.number;
}

void Mesh::OnGap(const Record& record, LinkState& link) {
  NoteMissing(link, record.sender, record.number);
  LinkEnd& sender = link.ends[record.sender];
  if (!link.opening || sender.hello || sender.may_lack_hello) return;
  sender.may_lack_hello = true;
  NoteProcess(record, /*incarnation=*/std::nullopt, link);
}

void Mesh::NoteMissing(LinkState& link, int sender, uint64_t record) {
  LinkEnd& from = link.ends[sender];
  const LinkEnd& to = link.ends[1 - sender];
  from.gapless_since = record;
  if (from.role == Role::kClient || to.role == Role::kClient) return;
  gap_between_servers_ = record;
  if (from.role == Role::kGateway) return;
  if (from.worker) {
    gap_from_worker_[*from.worker] = record;
  } else {
    gap_anywhere_ = record;
  }
  NoteUnreadInto(to, record);
}

void Mesh::NoteUnreadInto(const LinkEnd& receiver, uint64_t record) {
  if (receiver.role != Role::kGateway) return;
  if (gap_into_gateway_.size() < kMaxGatewaysWithGaps) {
    gap_into_gateway_[receiver.node] = record;
  } else {
    gap_anywhere_ = record;
  }
}

const LinkState* Mesh::FindConnection(uint32_t link, uint64_t connection) const {
  const LinkState* state = FindLink(link);
  return state != nullptr && state->connection == connection ? state : nullptr;
}

uint64_t Mesh::GaplessFrom(uint16_t worker) const {
  return std::max(RecordAt(gap_from_worker_, worker), gap_anywhere_);
}

uint64_t Mesh::GaplessInto(uint64_t gateway_node) const {
  return std::max(RecordAt(gap_into_gateway_, gateway_node), gap_anywhere_);
}

}  // namespace wiretape::nebula
