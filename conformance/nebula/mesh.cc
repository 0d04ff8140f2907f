#include "conformance/nebula/mesh.h"

#include "core/base/hash.h"

namespace wiretape::nebula {

Mesh::Worker& Mesh::WorkerAt(uint16_t index) {
  if (index >= workers_.size()) workers_.resize(index + 1);
  return workers_[index];
}

void Mesh::Reconnect(LinkState& link) {
  link.connection = ++serial_;
  link.client_id.reset();
  link.opening.reset();
  for (End& end : link.ends) end.hello.reset();
}

void Mesh::Describe(const Link& link, LinkState& state) {
  state.link = link.shared_from_this();
  Reconnect(state);
  for (int side = 0; side < 2; ++side) {
    End& end = state.ends[side];
    end.role = RoleNamed(link.ends[side].role);
    end.worker = end.role == Role::kWorker ? WorkerIndex(link.ends[side].name) : std::nullopt;
    end.node = Hash(AsBytes(link.ends[side].Label()));
  }
}

void Mesh::NoteVantage(const Record& record, LinkState& state) {
  End& sender = state.ends[record.sender];
  const std::string& captured_at = record.link->captured_at;
  const auto before = std::exchange(sender.vantage, record.link->shared_from_this());
  if (before != nullptr && before->captured_at == captured_at) return;
  // Two vantage points may show the same messages twice, or miss some between them.
  if (before != nullptr) state.whole_since = record.number;
  sender.seen_at_sender = !captured_at.empty() && captured_at == record.from().Label();
  if (!capture_point_) capture_point_ = captured_at;
  has_several_clocks_ = has_several_clocks_ || capture_point_ != captured_at;
}

LinkState& Mesh::LinkOf(const Record& record) {
  now_ns_ = std::max(now_ns_, record.time_ns);
  LinkState& state = links_[record.link->id];
  if (state.link == nullptr) Describe(*record.link, state);
  if (state.ends[record.sender].vantage.get() != record.link) NoteVantage(record, state);
  state.whole_since = std::max(state.whole_since, all_links_whole_since_);
  return state;
}

const LinkState& Mesh::OnMessage(const Record& record, const Message& message) {
  LinkState& link = LinkOf(record);
  End& sender = link.ends[record.sender];
  link.last_sent_ns = record.time_ns;
  link.last_record = record.number;
  if (sender.worker) WorkerAt(*sender.worker).last_heard = {record.time_ns, record.number};
  if (!message.decoded()) {
    // What it said is unknown, and it may have been a despawn or the Hello.
    if (message.outcome == Outcome::kMalformed) link.whole_since = record.number + 1;
    return link;
  }
  if (IdOf(message) == Id::kHello) {
    OnHello(record, message.As<Hello>(), link);
  } else if (IdOf(message) == Id::kWelcome) {
    link.client_id = message.As<Welcome>().client_id;
    link.welcome_record = record.number;
    link.connection = ++serial_;
  } else if (const Spawn* spawn = SpawnIn(message)) {
    WorkerAt(CreatorOf(spawn->net_id)).seen_before_hello = true;
  } else if (IsStateBatch(IdOf(message)) && sender.role == Role::kWorker) {
    for (const StateEntry& entry : message.As<StateBatch>().entries) {
      WorkerAt(CreatorOf(entry.net_id)).seen_before_hello = true;
    }
  }
  return link;
}

void Mesh::OnHello(const Record& record, const Hello& hello, LinkState& link) {
  End& sender = link.ends[record.sender];
  if (sender.hello) Reconnect(link);
  sender.hello = {record.number, hello.version, std::string(hello.id.value_or(""))};
  if (!sender.worker) return;

  // If its entities were about before its first recorded Hello, this may be a second process.
  Worker& worker = WorkerAt(*sender.worker);
  const bool restarted =
      worker.incarnation ? *worker.incarnation != hello.incarnation : worker.seen_before_hello;
  worker.incarnation = hello.incarnation;
  if (!restarted) return;
  link.connection = ++serial_;
  if (worker.restarts++ > 0) return;
  worker.first_restart_record = record.number;
  worker.first_restart_ns = record.time_ns;
}

void Mesh::OnEvent(const Record& record) {
  // Sequenced messages may be lost at any time, so no rule relies on them.
  const bool missing = (IsLoss(record.kind) && record.delivery == Delivery::kReliable) ||
                       record.kind == RecordKind::kMidConnection;
  if (missing) whole_since_ = record.number;
  if (record.link->id == NoLink().id) {
    if (missing) all_links_whole_since_ = record.number;
    return;
  }
  LinkState& link = LinkOf(record);
  if (missing) link.whole_since = record.number;
  if (record.kind == RecordKind::kOpen || record.kind == RecordKind::kClose) Reconnect(link);
  if (record.kind == RecordKind::kOpen) link.opening = record.number;
}

bool Mesh::RestartedBy(uint16_t worker, uint64_t record, int64_t time_ns) const {
  if (RestartsOf(worker) == 0) return false;
  const Worker& known = workers_[worker];
  return known.first_restart_record < record ||
         (has_several_clocks_ && Elapsed(time_ns, known.first_restart_ns) < slack_ns());
}

std::pair<int64_t, uint64_t> Mesh::LastHeardFrom(uint16_t worker) const {
  return worker < workers_.size() ? workers_[worker].last_heard : std::pair<int64_t, uint64_t>();
}

}  // namespace wiretape::nebula
