#include "replayer/live/playback.h"

#include <algorithm>

namespace wiretape {
namespace {

// A message waits this long for a teleport or an entity that came before it in the recording. So
// does the end, for what the recorded server had yet to send. The live one may never send them.
constexpr int64_t kCuePatience = 2 * kSecond;

// The connection stays this long after the last message, to see how the peer takes it.
constexpr int64_t kGrace = 500 * kMillisecond;

constexpr int64_t kLongestPause = 24 * (3600 * kSecond);
constexpr size_t kMostUnsentBytes = kMiB;
constexpr size_t kMostSentAtOnce = 1024;
constexpr size_t kLastSentKept = 5;

bool IsKeepAlive(const Codec& codec, const Message& message) {
  if (codec.IsKeepAliveByContent(message)) return true;
  return std::ranges::any_of(codec.traits().meanings, [&](const MeaningRow& row) {
    return row.meaning == Meaning::kKeepAlive && row.pattern == message.name();
  });
}

}  // namespace

Playback::Playback(RecordSource& recording, const RecordedEnd& end, double speed,
                   int64_t patience_ns)
    : recording_(recording),
      end_(end),
      codec_(end.protocol->codec),
      speed_(speed),
      patience_ns_(patience_ns),
      ids_(codec_) {}

Result<int64_t> Playback::Advance(Channel& channel, Manners& manners, int64_t now_ns) {
  // The peer's bytes must be read in between, however much is due.
  for (size_t i = 0; i < kMostSentAtOnce && !channel.ending(); ++i) {
    if (Status read = ReadOn(manners); !read) return Forward(read);
    if (!next_) {
      const int64_t finish_ns = FinishingTime(now_ns);
      if (now_ns >= finish_ns && HasServerStalled(now_ns)) {
        channel.End({Ending::kUnable,
                     fmt::format("the server fell silent for over {:g} s, unlike the recorded one",
                                 static_cast<double>(patience_ns_) / kSecond)});
        return now_ns;
      }
      is_finished_ = now_ns >= finish_ns && channel.unsent_bytes() == 0;
      if (now_ns >= finish_ns + patience_ns_)
        channel.End({Ending::kUnable, fmt::format("{} has stopped reading", channel.peer())});
      return now_ns < finish_ns ? finish_ns : now_ns + kGrace;
    }
    if (IsOfTheLogin(manners)) {
      next_.reset();
      continue;
    }
    const int64_t due_ns = DueTimeOf(next_->view().time_ns, now_ns);
    if (now_ns < due_ns) return due_ns;
    const Manners::Turn turn = manners.TurnOf(next_->view(), next_message_);
    if (Waits(channel, turn, now_ns)) return now_ns + (kCuePatience / 20);
    if (turn == Manners::Turn::kSend) SendNext(manners, now_ns);
    next_.reset();
  }
  return now_ns;
}

Status Playback::ReadOn(const Manners& manners) {
  while (!next_ && !has_read_all_) {
    const Result<const Record*> read = recording_.Next();
    if (!read) return Forward(read);
    has_read_all_ = *read == nullptr;
    if (has_read_all_ || (*read)->link->id != end_.link->id) continue;

    const Record& record = **read;
    if (record.kind == RecordKind::kClose && !end_.Sent(record)) is_closed_by_peer_ = true;
    last_recorded_ns_ = record.time_ns;
    if (!record.is_message() || record.link->protocol != end_.link->protocol) continue;
    arena_.Reset();
    if (end_.Sent(record)) {
      const Record kept = next_.emplace(record).view();
      next_message_ = codec_.Decode(kept.context(), kept.payload, arena_);
      continue;
    }
    const Message message = codec_.Decode(record.context(), record.payload, arena_);
    const bool joins = message.decoded() && codec_.MessageMarkOf(message) == MessageMark::kJoin;
    if (end_.is_client && joins && !recorded_origin_ns_) recorded_origin_ns_ = record.time_ns;
    Note(manners, record, message, recorded_);
    recorded_.last_ns = record.time_ns;
    if (end_.is_client) ids_.Note(IdTranslator::kRecorded, record.context(), message);
  }
  return {};
}

void Playback::NoteReceived(const Manners& manners, const Record& record, const Message& message,
                            int64_t now_ns) {
  if (!end_.is_client) return;
  if (!has_joined_ && manners.has_joined()) {
    has_joined_ = true;
    live_origin_ns_ = now_ns;
    waiting_since_ns_.reset();
  }
  const uint64_t before = live_.messages;
  Note(manners, record, message, live_);
  live_.last_ns = now_ns;
  ids_.Note(IdTranslator::kLive, record.context(), message);
  if (live_.messages == before) return;
  last_heard_ns_ = now_ns;
  if (!has_read_all_ || before < recorded_.messages) caught_up_ns_ = now_ns;
}

void Playback::Note(const Manners& manners, const Record& record, const Message& message,
                    Heard& heard) const {
  if (manners.IsKick(message)) heard.kick.emplace(record);
  if (!IsKeepAlive(codec_, message)) ++heard.messages;
  if (manners.IsCue(message)) ++heard.cues;
}

bool Playback::IsOfTheLogin(Manners& manners) const {
  return end_.is_client && !recorded_origin_ns_ &&
         manners.TurnOf(next_->view(), next_message_) == Manners::Turn::kSkip;
}

// A client's time counts from its join, however long either server took over the login.
int64_t Playback::DueTimeOf(int64_t recorded_ns, int64_t now_ns) {
  const bool awaits_join = end_.is_client && !has_joined_;
  if (!recorded_origin_ns_ || awaits_join) live_origin_ns_ = now_ns;
  if (!recorded_origin_ns_) recorded_origin_ns_ = recorded_ns;
  const double after_ns = static_cast<double>(Elapsed(*recorded_origin_ns_, recorded_ns)) / speed_;
  const auto most_ns = static_cast<double>(now_ns - live_origin_ns_ + kLongestPause);
  return live_origin_ns_ + static_cast<int64_t>(std::clamp(after_ns, 0.0, most_ns));
}

bool Playback::Waits(Channel& channel, Manners::Turn turn, int64_t now_ns) {
  const int64_t waited_ns = now_ns - waiting_since_ns_.value_or(now_ns);
  const bool is_blocked = turn == Manners::Turn::kWait || channel.unsent_bytes() > kMostUnsentBytes;
  const bool lacks_cue = turn == Manners::Turn::kSend &&
                         (live_.cues < recorded_.cues || ids_.LacksEntity(next_message_));
  if (is_blocked || (lacks_cue && waited_ns < kCuePatience)) {
    if (!waiting_since_ns_) waiting_since_ns_ = now_ns;
    if (is_blocked && waited_ns >= patience_ns_) {
      channel.End({Ending::kUnable,
                   fmt::format("timed out: {} did not get ready for record {} within {:g} s",
                               channel.peer(), next_->view().number,
                               static_cast<double>(patience_ns_) / kSecond)});
    }
    return true;
  }
  if (lacks_cue) {
    recorded_.cues = std::min(recorded_.cues, live_.cues);
    ids_.GiveUpOn(next_message_);
  }
  live_origin_ns_ += waited_ns;
  waiting_since_ns_.reset();
  return false;
}

void Playback::SendNext(Manners& manners, int64_t now_ns) {
  const Record record = next_->view();
  if (end_.is_client) {
    manners.Play(record, ids_.Translate(record.context(), next_message_));
  } else {
    manners.Play(record, record.payload);
  }
  ++sent_;
  last_sent_ns_ = now_ns;
  if (last_sent_.size() == kLastSentKept) last_sent_.pop_front();
  last_sent_.push_back(*next_);
}

// A server does not go faster for --speed, so it gets time to send as much as the recorded one did.
int64_t Playback::FinishingTime(int64_t now_ns) {
  const int64_t end_ns = std::max(DueTimeOf(last_recorded_ns_, now_ns), last_sent_ns_);
  if (!end_.is_client) return end_ns + kGrace;
  if (live_.messages >= recorded_.messages)
    return std::max(end_ns, std::max(last_sent_ns_, caught_up_ns_) + kGrace);
  if (live_.last_ns < end_ns && IsServerSuspect())
    return std::max(end_ns, live_.last_ns + patience_ns_);
  const int64_t length_ns = Elapsed(*recorded_origin_ns_, last_recorded_ns_);
  const int64_t unhurried_end_ns =
      std::max(end_ns, live_origin_ns_ + std::min(length_ns, kLongestPause));
  return std::min(std::max(end_ns, last_heard_ns_) + kCuePatience, unhurried_end_ns + patience_ns_);
}

bool Playback::IsServerSuspect() const {
  if (!has_joined_ || 2 * live_.messages >= recorded_.messages) return false;
  const int64_t recorded_talk_ns = Elapsed(*recorded_origin_ns_, recorded_.last_ns);
  const int64_t live_talk_ns = live_.last_ns - live_origin_ns_;
  return recorded_talk_ns > live_talk_ns + patience_ns_;
}

bool Playback::HasServerStalled(int64_t now_ns) {
  if (IsServerSuspect() && now_ns - live_.last_ns >= patience_ns_) return true;
  return has_joined_ && live_.messages < recorded_.messages &&
         DueTimeOf(recorded_.last_ns, now_ns) - live_.last_ns > patience_ns_;
}

bool Playback::AreKicksAlike() const {
  if (!recorded_.kick || !live_.kick) return !recorded_.kick && !live_.kick;
  const Record recorded = recorded_.kick->view();
  return recorded.from().is_pseudonymous() ||
         std::ranges::equal(recorded.payload, live_.kick->view().payload);
}

Result<bool> Playback::EndsByPeerHere(Manners& manners) {
  while (end_.is_client) {
    if (Status read = ReadOn(manners); !read) return Forward(read);
    // What a client sends after its kick was under way when that came.
    if (is_closed_by_peer_ || recorded_.kick) return AreKicksAlike();
    if (!next_) break;
    const bool matters = manners.TurnOf(next_->view(), next_message_) != Manners::Turn::kSkip &&
                         !IsKeepAlive(codec_, next_message_);
    if (matters) break;
    next_.reset();
  }
  return false;
}

}  // namespace wiretape
