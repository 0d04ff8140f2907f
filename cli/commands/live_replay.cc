#include "cli/commands/live_replay.h"

#include <tuple>

#include "cli/flags/quantity_flags.h"
#include "cli/program/console.h"
#include "cli/program/stop_signal.h"
#include "cli/text/record_text.h"

namespace wiretape::cli {

void LiveReplay::Declare(Flags& flags) {
  constexpr double kLeastSpeed = 0.001;
  constexpr double kMostSpeed = 1e6;
  flags.Text("--to", "[HOST:]PORT", "Play the recorded client to this live server", to_);
  flags.Text("--listen", "[HOST:]PORT", "Play the recorded server to a live client that joins here",
             listen_);
  flags.Texts("--link", "LINK", "The link to play: its key, or the ROLE:NAME or address of an end",
              links_);
  flags.Number("--speed", "Play so many times as fast (default: 1)", speed_, kLeastSpeed,
               kMostSpeed);
  DeclareDuration(flags, "--stay", "Keep the connection this long after the recording's end",
                  options_.stay_ns);
  output_.Declare(flags);
}

Status LiveReplay::RefuseUnlessAskedFor() const {
  const bool has_flags =
      !links_.empty() || speed_ != 1 || options_.stay_ns > 0 || output_.is_given();
  if (is_asked_for() || !has_flags) return {};
  return Fail("--link, --speed, --stay, --keep-secrets and -o need --to or --listen");
}

Result<Exit> LiveReplay::Run(TrafficFlags& traffic, std::optional<double> timeout_seconds,
                             bool json) {
  if (!to_.empty() && !listen_.empty()) return Fail("give either --to or --listen");
  if (timeout_seconds) options_.patience_ns = static_cast<int64_t>(*timeout_seconds * kSecond);
  if (Status opened = output_.Open(traffic.files()); !opened) return Forward(opened);
  if (Status copied = traffic.MakeRereadable(); !copied) return Forward(copied);
  const auto first_pass = traffic.Open();
  if (!first_pass) return Forward(first_pass);
  const Result<RecordedEnd> end =
      ChooseRecordedEnd(protocols_, **first_pass, /*is_client=*/!to_.empty(), links_);
  if (!end) return Forward(end, (*first_pass)->name());
  for (const std::string& note : end->notes) Warn(note);

  const auto recording = traffic.OpenQuietly(traffic.paths);
  if (!recording) return Forward(recording);
  Playback playback(**recording, *end, speed_, options_.patience_ns);
  const StopSignal stop;
  options_.stop = stop.descriptor();
  const Result<std::unique_ptr<Session>> session = Connect(*end, playback, json);
  if (!session) return Forward(session);
  const Status played = ForEachRecord(*output_.Keep(**session), [](const Record& /*record*/) {});
  if (!played) return Forward(played);
  if (Status saved = output_.Commit(); !saved) return Forward(saved);

  Result<Exit> exit = Conclude(**session, playback, json);
  return exit == Exit::kDone && end->has_losses ? Exit::kIncomplete : exit;
}

Result<std::unique_ptr<Session>> LiveReplay::Connect(const RecordedEnd& end, Playback& playback,
                                                     bool json) {
  const Result<SocketAddress> address = SocketAddress::Resolve(end.is_client ? to_ : listen_);
  if (!address) return Forward(address, end.is_client ? "--to" : "--listen");
  Link link;
  link.protocol = end.link->protocol;
  link.version = end.link->version;
  link.read_as = end.link->read_as;
  if (end.is_client) {
    return Session::Join(*end.protocol, link, *address,
                         {.is_recorded = true, .opening = end.opening}, &playback, options_);
  }

  const Result<Descriptor> listener = ListenOn(*address);
  if (!listener) return Forward(listener);
  const std::string place = SocketAddress::LocalOf(*listener).ToString();
  if (json) {
    PrintJson(Value::Object({{"listening", place}}));
  } else {
    Print(fmt::format("listening on {}\n", place));
  }
  std::ignore = FlushOutput();
  return Session::Host(*end.protocol, link, *listener, playback, options_);
}

Result<Exit> LiveReplay::Conclude(Session& session, Playback& playback, bool json) const {
  const Ending& ending = session.ending();
  const bool is_disconnected = ending.cause == Ending::kDisconnected;
  if (ending.cause != Ending::kFinished && playback.sent() == 0 && !session.has_joined())
    return Fail("nothing could be played: {}", ending.words);

  // After the recording's end, the peer may leave, and the user may stop it.
  bool is_complete = ending.cause == Ending::kFinished ||
                     (playback.is_finished() && ending.cause != Ending::kUnable);
  if (!is_complete && is_disconnected) {
    const Result<bool> is_as_recorded = playback.EndsByPeerHere(session.manners());
    if (!is_as_recorded) return Forward(is_as_recorded);
    is_complete = *is_as_recorded;
  }

  Value last_sent = Value::Array();
  std::string text = fmt::format("played {}", Count(playback.sent(), "message"));
  text += is_complete ? ", to the end of the recording" : "";
  text += ending.words.empty() ? "\n" : fmt::format("; then {}\n", ending.words);
  if (is_disconnected && !is_complete && playback.recorded_kick()) {
    text += "the recorded server's kick:\n  ";
    text += RecordText(protocols_, playback.recorded_kick()->view());
  }
  if (is_complete && playback.heard_live() < playback.heard_in_recording() &&
      !playback.is_server()) {
    text += fmt::format("the server sent {}, and the recorded one {}\n",
                        Count(playback.heard_live(), "message"), playback.heard_in_recording());
  }
  const bool shows_records = is_disconnected || !is_complete;
  if (shows_records && playback.sent() > 0) text += "the records last sent:\n";
  for (const OwnedRecord& record : playback.last_sent()) {
    last_sent.Push(record.view().number);
    if (shows_records) text += "  " + RecordText(protocols_, record.view());
  }
  if (json) {
    PrintJson(Value::Object({{"sent", playback.sent()},
                             {"complete", is_complete},
                             {"disconnected", is_disconnected},
                             {"reason", ending.words.empty() ? Value() : ending.words},
                             {"last_sent", last_sent}}));
  } else {
    Print(text);
  }
  if (is_complete) return Exit::kDone;
  return ending.cause == Ending::kStopped ? Exit::kIncomplete : Exit::kFailed;
}

}  // namespace wiretape::cli
