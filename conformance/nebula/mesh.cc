#include "conformance/nebula/mesh.h"

#include <algorithm>
#include <utility>

#include "core/base/hash.h"

namespace wiretape::nebula {

Mesh::Worker& Mesh::WorkerAt(uint16_t index) {
  if (index >= workers_.size()) workers_.resize(index + 1);
  return workers_[index];
}

void Mesh::Reconnect(LinkState& link) {
  link.connection = ++last_connection_;
  link.client_id.reset();
  link.opening.reset();
  for (LinkEnd& end : link.ends) end.hello.reset();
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
  if (before != nullptr) state.gapless_since = record.number;
  sender.captured_at_sender = !captured_at.empty() && captured_at == record.from().Label();
  if (!capture_point_) capture_point_ = captured_at;
  has_several_clocks_ = has_several_clocks_ || capture_point_ != captured_at;
}

LinkState& Mesh::LinkOf(const Record& record) {
  now_ns_ = std::max(now_ns_, record.time_ns);
  LinkState& state = links_[record.link->id];
  if (state.link == nullptr) StartLink(*record.link, state);
  if (state.ends[record.sender].captured_link.get() != record.link) NoteCapturePoint(record, state);
  state.gapless_since = std::max(state.gapless_since, last_gap_in_every_link_);
  return state;
}

const LinkState& Mesh::OnMessage(const Record& record, const Message& message) {
  LinkState& link = LinkOf(record);
  LinkEnd& sender = link.ends[record.sender];
  link.last_sent_ns = record.time_ns;
  link.last_record = record.number;
  if (sender.worker) WorkerAt(*sender.worker).last_heard = {record.time_ns, record.number};
  if (!message.decoded()) {
    // What it said is unknown, and it may have been a despawn or the Hello.
    if (message.outcome == Outcome::kMalformed) link.gapless_since = record.number + 1;
    return link;
  }
  if (IdOf(message) == Id::kHello) {
    OnHello(record, message.As<Hello>(), link);
  } else if (IdOf(message) == Id::kWelcome) {
    link.client_id = message.As<Welcome>().client_id;
    link.welcome_record = record.number;
    link.connection = ++last_connection_;
  } else if (const Spawn* spawn = SpawnIn(message)) {
    WorkerAt(CreatorOf(spawn->net_id)).has_created_entities = true;
  } else if (IsStateBatch(IdOf(message)) && sender.role == Role::kWorker) {
    for (const StateEntry& entry : message.As<StateBatch>().entries) {
      WorkerAt(CreatorOf(entry.net_id)).has_created_entities = true;
    }
  }
  return link;
}

void Mesh::OnHello(const Record& record, const Hello& hello, LinkState& link) {
  LinkEnd& sender = link.ends[record.sender];
  // An end says Hello once, so a second one means a new connection whose opening was not recorded.
  if (sender.hello) Reconnect(link);
  sender.hello = {record.number, hello.version, std::string(hello.id.value_or(""))};
  if (!sender.worker) return;

  // A worker says Hello before it sends anything. So if ids that it made were seen before its first
  // recorded Hello, we assume that an earlier process made them. If it was in fact the same process
  // opening another link, conflicts over its ids are only warned of, where they should have failed.
  Worker& worker = WorkerAt(*sender.worker);
  const bool restarted =
      worker.incarnation ? *worker.incarnation != hello.incarnation : worker.has_created_entities;
  worker.incarnation = hello.incarnation;
  if (!restarted) return;
  link.connection = ++last_connection_;
  ++worker.restarts;
  if (worker.restarts > 1) return;
  worker.first_restart_record = record.number;
  worker.first_restart_ns = record.time_ns;
}

void Mesh::OnEvent(const Record& record) {
  // Sequenced messages may be lost at any time, so no rule relies on them.
  const bool missing = (IsLoss(record.kind) && record.delivery == Delivery::kReliable) ||
                       record.kind == RecordKind::kMidConnection;
  if (missing) gapless_since_ = record.number;
  if (record.link->id == NoLink().id) {
    if (missing) last_gap_in_every_link_ = record.number;
    return;
  }
  LinkState& link = LinkOf(record);
  if (missing) link.gapless_since = record.number;
  if (record.kind == RecordKind::kOpen || record.kind == RecordKind::kClose) Reconnect(link);
  if (record.kind == RecordKind::kOpen) link.opening = record.number;
}

bool Mesh::RestartedBy(uint16_t worker, uint64_t record, int64_t time_ns) const {
  if (RestartsOf(worker) == 0) return false;
  const Worker& known = workers_[worker];
  return known.first_restart_record < record ||
         (has_several_clocks_ && Elapsed(time_ns, known.first_restart_ns) < slack_ns());
}

Mesh::LastMessage Mesh::LastHeardFrom(uint16_t worker) const {
  return worker < workers_.size() ? workers_[worker].last_heard : LastMessage();
}

}  // namespace wiretape::nebula
