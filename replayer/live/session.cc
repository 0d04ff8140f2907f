#include "replayer/live/session.h"

#include <algorithm>
#include <utility>

#include "core/base/text.h"
#include "core/io/clock.h"

namespace wiretape {
namespace {

// A peer that has sent this many records without logging in is not going to.
constexpr size_t kMostRecordsOfAnEnquiry = 64;

// How many connections may be open at once before one of them logs in.
constexpr size_t kMostCallers = 64;

Result<Descriptor> Dial(const SocketAddress& server, const SessionOptions& options) {
  return ConnectTo(server, std::chrono::milliseconds(options.patience_ns / kMillisecond),
                   options.stop);
}

Ending TimedOut(const Channel& channel, int64_t patience_ns) {
  return {Ending::kUnable, fmt::format("it timed out after {:g} s in the phase {}, waiting for {}",
                                       static_cast<double>(patience_ns) / kSecond,
                                       Name(channel.peer_phase()), channel.peer())};
}

}  // namespace

Session::Session(const Protocol& protocol, const Link& link, Descriptor socket, bool is_client,
                 MakeManners make_manners, Playback* playback, SessionOptions options)
    : channel_(protocol.codec, *protocol.live, link, std::move(socket), is_client),
      manners_(make_manners(channel_)),
      playback_(playback),
      options_(options),
      began_ns_(SteadyClockNs()),
      next_tick_ns_(began_ns_ + kSecond) {
  manners_->Begin();
}

Result<std::unique_ptr<Session>> Session::Join(const Protocol& protocol, const Link& link,
                                               const SocketAddress& server, Player player,
                                               Playback* playback, SessionOptions options) {
  Result<Descriptor> socket = Dial(server, options);
  if (!socket) return Forward(socket);
  player.host = server.host;
  player.port = server.port();
  const auto make = [&](Channel& channel) { return protocol.live->make_client(channel, player); };
  return std::make_unique<Session>(protocol, link, std::move(*socket), /*is_client=*/true, make,
                                   playback, options);
}

Result<std::unique_ptr<Session>> Session::Host(const Protocol& protocol, const Link& link,
                                               const Descriptor& listener, Playback& playback,
                                               SessionOptions options) {
  const auto make = [&](Channel& channel) { return protocol.live->make_server(channel); };
  // A client may connect, and ask for the status on a second connection before it uses the first.
  std::vector<std::unique_ptr<Session>> callers;
  while (true) {
    const std::chrono::milliseconds patience(callers.empty() ? 1000 : 5);
    Result<Descriptor> socket = AcceptOn(listener, patience, options.stop);
    if (!socket) return Forward(socket, "no client joined");
    if (*socket && callers.size() < kMostCallers) {
      callers.push_back(std::make_unique<Session>(protocol, link, std::move(*socket),
                                                  /*is_client=*/false, make, &playback, options));
    }
    for (std::unique_ptr<Session>& caller : callers) {
      if (Status stepped = caller->Step(/*may_wait=*/false); !stepped) return Forward(stepped);
      if (caller->manners_->is_wanted()) return std::move(caller);
    }
    std::erase_if(callers, [](const std::unique_ptr<Session>& caller) {
      return caller->is_closed_ || caller->channel_.records().size() > kMostRecordsOfAnEnquiry;
    });
  }
}

Result<int> Session::AskVersion(const Protocol& protocol, const SocketAddress& server,
                                SessionOptions options) {
  const std::vector<int>& versions = protocol.codec.traits().versions;
  if (protocol.live->make_enquirer == nullptr) return versions.back();
  Result<Descriptor> socket = Dial(server, options);
  if (!socket) return Forward(socket);

  // A server that speaks many versions answers with the one that it is asked in, if it can.
  Link link;
  link.protocol = protocol.name();
  link.version = versions.back();
  const Player player{.host = server.host, .port = server.port()};
  const auto make = [&](Channel& channel) { return protocol.live->make_enquirer(channel, player); };
  Session session(protocol, link, std::move(*socket), /*is_client=*/true, make, nullptr, options);
  if (Status read = ForEachRecord(session, [](const Record& /*record*/) {}); !read)
    return Forward(read);
  if (session.ending().cause == Ending::kAnswered) return session.ending().version;
  return Fail(
      "{} gave no status: {}; --protocol-version does without one, and --protocol names "
      "another edition",
      server.ToString(), session.ending().words);
}

Result<const Record*> Session::Next() {
  std::deque<OwnedRecord>& records = channel_.records();
  while (records.empty() && !is_closed_) {
    if (Status stepped = Step(/*may_wait=*/true); !stepped) return Forward(stepped);
  }
  if (records.empty()) return nullptr;
  view_ = yielded_.emplace(std::move(records.front())).view();
  records.pop_front();
  return &view_;
}

Status Session::Step(bool may_wait) {
  const Result<int64_t> wake_ns = channel_.ending() ? 0 : Act(SteadyClockNs());
  if (!wake_ns) return Forward(wake_ns);
  if (channel_.ending()) {
    channel_.Close();
    is_closed_ = true;
    return {};
  }
  channel_.Exchange(may_wait ? *wake_ns - SteadyClockNs() : 0, options_.stop,
                    [this](const Record& record) { Receive(record); });
  return {};
}

Result<int64_t> Session::Act(int64_t now_ns) {
  if (now_ns >= next_tick_ns_) {
    manners_->Tick();
    next_tick_ns_ = now_ns + kSecond;
  }
  int64_t wake_ns = next_tick_ns_;
  if (playback_ != nullptr && manners_->is_wanted() && !leaving_ns_) {
    const Result<int64_t> due_ns = playback_->Advance(channel_, *manners_, now_ns);
    if (!due_ns) return due_ns;
    wake_ns = std::min(wake_ns, *due_ns);
  }
  if (!joined_ns_ && manners_->has_joined()) joined_ns_ = now_ns;

  // A recorded server sets the pace of its own login, and its playback bounds each wait.
  const bool is_hosting = playback_ != nullptr && playback_->is_server() && manners_->is_wanted();
  if (!joined_ns_ && !is_hosting) {
    const int64_t deadline_ns = began_ns_ + options_.patience_ns;
    if (now_ns >= deadline_ns) channel_.End(TimedOut(channel_, options_.patience_ns));
    return std::min(wake_ns, deadline_ns);
  }
  if (!is_hosting) WatchServer(now_ns);

  if (!leaving_ns_ && (playback_ == nullptr || playback_->is_finished()))
    leaving_ns_ = now_ns + options_.stay_ns;
  if (!leaving_ns_) return wake_ns;
  if (now_ns >= *leaving_ns_) {
    final_silence_ns_ = now_ns - last_heard_ns_;
    channel_.End({Ending::kFinished});
  }
  return std::min(wake_ns, *leaving_ns_);
}

// With a playback, the recording says how long the server may be silent.
void Session::WatchServer(int64_t now_ns) {
  if (channel_.peer_phase() == Phase::kPlay) last_in_play_ns_ = now_ns;
  if (now_ns - std::max(last_in_play_ns_, *joined_ns_) >= options_.patience_ns)
    channel_.End(TimedOut(channel_, options_.patience_ns));
  if (playback_ == nullptr && now_ns - last_heard_ns_ >= options_.longest_silence_ns)
    channel_.End(TimedOut(channel_, options_.longest_silence_ns));
}

void Session::Receive(const Record& record) {
  last_heard_ns_ = SteadyClockNs();
  if (record.kind == RecordKind::kRaw || record.kind == RecordKind::kEncrypted) {
    channel_.End({Ending::kUnable, fmt::format("{} sent bytes that are no {} packets",
                                               channel_.peer(), channel_.codec().name())});
  }
  if (!record.is_message()) return;
  arena_.Reset();
  const Message message = channel_.codec().Decode(record.context(), record.payload, arena_);
  manners_->Answer(record, message);
  if (!joined_ns_ && manners_->has_joined()) joined_ns_ = SteadyClockNs();
  if (playback_ != nullptr) playback_->NoteReceived(*manners_, record, message, SteadyClockNs());
}

}  // namespace wiretape
