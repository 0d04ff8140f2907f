#include "replayer/live/channel.h"

#include <sys/socket.h>

#include <array>
#include <utility>

#include "core/io/clock.h"
#include "core/io/socket.h"

namespace wiretape {
namespace {

constexpr size_t kReadBytes = 16 * kKiB;

// A peer that lets this much pile up has stopped reading.
constexpr size_t kMaxUnsentBytes = 64 * kMiB;

// How long a peer gets to take our last bytes, and close its own end.
constexpr int64_t kClosingPatience = kSecond;

// What it sends meanwhile is held in memory, up to this.
constexpr size_t kMaxClosingBytes = 32 * kMiB;

// How long it gets to finish a message that it has begun.
constexpr int64_t kMessagePatience = 3 * kSecond;

Endpoint EndAt(std::string_view role, const SocketAddress& address) {
  return {.role = std::string(role), .name = address.ToString(), .address = address.ToString()};
}

std::shared_ptr<const Link> WithEnds(Link link, const Codec& codec, const Descriptor& socket,
                                     bool is_client) {
  const SocketAddress own = SocketAddress::LocalOf(socket);
  const SocketAddress peer = SocketAddress::PeerOf(socket);
  link.id = 1;
  link.key = "1";
  link.ends = {EndAt(kClientRole, is_client ? own : peer),
               EndAt(codec.traits().default_sender, is_client ? peer : own)};
  return std::make_shared<Link>(std::move(link));
}

int MillisecondsIn(int64_t duration_ns) {
  return static_cast<int>((std::max<int64_t>(duration_ns, 0) + kMillisecond - 1) / kMillisecond);
}

}  // namespace

Channel::Channel(const Codec& codec, const LivePart& part, Link link, Descriptor socket,
                 bool is_client)
    : codec_(codec),
      link_(WithEnds(std::move(link), codec, socket, is_client)),
      framing_(part.make_framing(*link_)),
      socket_(std::move(socket)),
      is_client_(is_client) {
  AddRecord(/*from_client=*/true, RecordKind::kOpen, Phase::kPlay, {});
}

void Channel::AddRecord(bool from_client, RecordKind kind, Phase phase, ByteView payload) {
  records_.emplace_back(Record{.number = next_number_,
                               .time_ns = WallClockNs(),
                               .link = link_.get(),
                               .kind = kind,
                               .sender = static_cast<uint8_t>(from_client ? 0 : 1),
                               .phase = phase,
                               .payload = payload});
  ++next_number_;
  recorded_bytes_ += sizeof(OwnedRecord) + payload.size();
}

Value Channel::FieldsOf(const Record& record) const {
  return codec_.Inspect(record.context(), record.payload).fields;
}

bool Channel::CanSend(std::string_view message) const {
  return codec_.CatalogFor(own_context())->Find(message) != nullptr;
}

void Channel::Send(std::string_view message, const Value& fields) {
  Value content = Value::Object({{"message", message}});
  Result<Buffer> bytes = codec_.EncodeFields(own_context(), content);
  if (bytes && fields.size() > 0) {
    const Value defaults = codec_.Inspect(own_context(), *bytes).fields;
    Value& known = content.Add("fields", Value::Object());
    for (const std::string& key : fields.keys()) {
      if (defaults.Find(key) != nullptr) known.Add(key, fields[key]);
    }
    bytes = codec_.EncodeFields(own_context(), content);
  }
  if (!bytes) {
    End({Ending::kUnable,
         fmt::format("{} cannot be sent {}: {}", peer(), message, bytes.error().message)});
    return;
  }
  SendBytes(*bytes);
}

void Channel::SendBytes(ByteView message) {
  if (ending_) return;
  const Buffer frame = framing_->Frame(message);
  Append(unsent_, frame);
  framing_->Split(is_client_, frame, RecorderFor(is_client_));
  if (unsent_.size() > kMaxUnsentBytes)
    End({Ending::kUnable, fmt::format("{} has stopped reading", peer())});
}

void Channel::End(Ending ending) {
  if (!ending_) ending_ = std::move(ending);
}

// The records are all made before any is answered, since an answer goes through the framing too.
void Channel::Exchange(int64_t patience_ns, int stop, FunctionRef<void(const Record&)> receive) {
  Write();
  const bool may_go_on = Wait(patience_ns, stop);
  if (!may_go_on) {
    End({Ending::kStopped, "it was stopped by a signal"});
    return;
  }
  const size_t first_new = records_.size();
  const Status read = Read();
  if (!read) framing_->Finish(!is_client_, RecorderFor(!is_client_));
  const size_t end = records_.size();
  for (size_t i = first_new; i < end && !ending_; ++i) receive(records_[i].view());
  if (!read) End({Ending::kDisconnected, read.error().message});
}

bool Channel::Wait(int64_t patience_ns, int stop) const {
  const short events = unsent_.empty() ? POLLIN : POLLIN | POLLOUT;
  std::array<pollfd, 2> waits = {
      {{.fd = socket_.get(), .events = events}, {.fd = stop, .events = POLLIN}}};
  poll(waits.data(), waits.size(), MillisecondsIn(patience_ns));
  return waits[1].revents == 0;
}

// After a failed write there may still be a kick to read, and reading then finds the end.
void Channel::Write() {
  if (unsent_.empty()) return;
  const ssize_t sent = send(socket_.get(), unsent_.data(), unsent_.size(), MSG_NOSIGNAL);
  if (sent >= 0) {
    unsent_.erase(unsent_.begin(), unsent_.begin() + sent);
  } else if (errno != EAGAIN && errno != EINTR) {
    unsent_.clear();
  }
}

Status Channel::Read() {
  std::array<uint8_t, kReadBytes> bytes;
  const ssize_t size = read(socket_.get(), bytes.data(), bytes.size());
  if (size < 0 && (errno == EAGAIN || errno == EINTR)) return {};
  if (size < 0) return Fail("{} closed the connection: {}", peer(), SystemError());
  if (size == 0) return Fail("{} closed the connection", peer());
  framing_->Split(!is_client_, ByteView(bytes).first(size), RecorderFor(!is_client_));
  return {};
}

// To close with unread bytes would reset the connection, and the peer might lose our last ones.
void Channel::Close() {
  const bool is_by_peer = ending_->cause == Ending::kDisconnected;
  most_recorded_bytes_ = recorded_bytes_ + kMaxClosingBytes;
  if (ending_->cause == Ending::kFinished) AwaitMessageEnd();
  const int64_t deadline_ns = SteadyClockNs() + kClosingPatience;
  for (bool is_open = !is_by_peer; is_open;) {
    Write();
    if (unsent_.empty()) shutdown(socket_.get(), SHUT_WR);
    is_open = ReadUnanswered(deadline_ns);
  }
  AddRecord(is_client_ != is_by_peer, RecordKind::kClose, Phase::kPlay, {});
  socket_ = Descriptor();
}

// A length that is too great looks like a message that is still on its way. Once we have closed our
// end, the peer is free to stop in the middle of one, so this is the last chance to tell.
void Channel::AwaitMessageEnd() {
  if (!framing_->holds_part(!is_client_)) return;
  const uint64_t awaited = next_number_;
  const int64_t deadline_ns = SteadyClockNs() + kMessagePatience;
  for (bool is_open = true; is_open && next_number_ == awaited;) {
    Write();
    is_open = ReadUnanswered(deadline_ns);
  }
  if (next_number_ > awaited) return;
  framing_->Finish(!is_client_, RecorderFor(!is_client_));
  ending_ = Ending{Ending::kUnable, fmt::format("{} began a message that it did not finish, so the "
                                                "length of one may be wrong",
                                                peer())};
}

bool Channel::ReadUnanswered(int64_t deadline_ns) {
  const int64_t patience_ns = deadline_ns - SteadyClockNs();
  if (patience_ns <= 0) return false;
  Wait(patience_ns, /*stop=*/-1);
  const Status read = Read();
  return read.has_value() && recorded_bytes_ < most_recorded_bytes_;
}

}  // namespace wiretape
