// Sends what one end of a recording sent, at its pace, and as far as the live peer is ready.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>

#include "core/base/arena.h"
#include "core/record/record_source.h"
#include "replayer/live/channel.h"
#include "replayer/live/id_translator.h"
#include "replayer/live/recorded_end.h"

namespace wiretape {

// Time that is spent waiting for the peer is not made up for: the rest of the recording comes that
// much later. All times are those of the steady clock.
class Playback {
 public:
  // The recording and the end must outlive it. `patience_ns` bounds each wait for the peer.
  Playback(RecordSource& recording, const RecordedEnd& end, double speed, int64_t patience_ns);

  // Sends what is due. Returns when to call it again, unless the peer sends something first. It
  // fails only if the recording cannot be read.
  Result<int64_t> Advance(Channel& channel, Manners& manners, int64_t now_ns);

  // Gets each message of the live peer.
  void NoteReceived(const Manners& manners, const Record& record, const Message& message,
                    int64_t now_ns);

  // Whether all is sent, and the peer has had time to do what the recorded one did.
  bool is_finished() const { return is_finished_; }

  // For a connection that has ended: reads the rest of the recording, and returns whether it ends
  // in the same way, with nothing more sent and the same kick, or a close without one.
  Result<bool> EndsByPeerHere(Manners& manners);

  bool is_server() const { return !end_.is_client; }
  uint64_t sent() const { return sent_; }
  // How many messages each server has sent so far, other than keep-alives.
  uint64_t heard_live() const { return live_.messages; }
  uint64_t heard_in_recording() const { return recorded_.messages; }
  // The recorded server's kick, once it has been read.
  const std::optional<OwnedRecord>& recorded_kick() const { return recorded_.kick; }
  // The last few recorded messages that were sent, in order.
  const std::deque<OwnedRecord>& last_sent() const { return last_sent_; }

 private:
  // What the peer has sent, in the recording or live.
  struct Heard {
    uint64_t messages = 0;  // Other than keep-alives.
    uint64_t cues = 0;
    // The time of its last message, by the recording's clock or the steady one.
    int64_t last_ns = 0;
    std::optional<OwnedRecord> kick;
  };

  // Reads up to the next message of our end, which becomes `next_`, or to the end.
  Status ReadOn(const Manners& manners);
  void Note(const Manners& manners, const Record& record, const Message& message,
            Heard& heard) const;
  // Whether `next_` is part of a recorded client's login, which takes no time.
  bool IsOfTheLogin(Manners& manners) const;
  int64_t DueTimeOf(int64_t recorded_ns, int64_t now_ns);
  // Whether `next_` must wait for the peer, which it does only so long.
  bool Waits(Channel& channel, Manners::Turn turn, int64_t now_ns);
  void SendNext(Manners& manners, int64_t now_ns);
  int64_t FinishingTime(int64_t now_ns);
  // Whether the live server has sent far less than the recorded one, and stopped far sooner. A fast
  // replay must then wait to tell a slow server from one that hangs.
  bool IsServerSuspect() const;
  // Whether the live server has been silent for too much of the time in which the recorded one
  // sent.
  bool HasServerStalled(int64_t now_ns);
  bool AreKicksAlike() const;

  RecordSource& recording_;
  const RecordedEnd& end_;
  const Codec& codec_;
  double speed_;
  int64_t patience_ns_;
  IdTranslator ids_;

  std::optional<OwnedRecord> next_;
  Arena arena_;
  Message next_message_;
  bool has_read_all_ = false;
  bool is_closed_by_peer_ = false;  // In the recording.
  int64_t last_recorded_ns_ = 0;

  // A time of the recording, and the time that corresponds to it.
  std::optional<int64_t> recorded_origin_ns_;
  int64_t live_origin_ns_ = 0;
  std::optional<int64_t> waiting_since_ns_;
  bool has_joined_ = false;  // Whether a live server has let the recorded client in.

  Heard recorded_;
  Heard live_;
  int64_t last_heard_ns_ = 0;
  int64_t caught_up_ns_ = 0;  // When the live peer last sent something that the recorded one had.
  int64_t last_sent_ns_ = 0;
  uint64_t sent_ = 0;
  std::deque<OwnedRecord> last_sent_;
  bool is_finished_ = false;
};

}  // namespace wiretape
