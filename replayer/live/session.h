// One connection to a real program, as a source of records.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "core/io/socket.h"
#include "core/record/record_source.h"
#include "replayer/live/channel.h"
#include "replayer/live/playback.h"

namespace wiretape {

struct SessionOptions {
  int64_t patience_ns = 20 * kSecond;  // For connecting, and again for the whole login.
  int64_t stay_ns = 0;  // How long it stays after the join, or after the end of the playback.
  int64_t longest_silence_ns = 30 * kSecond;  // Of a server, after which the game's client leaves.
  int stop = -1;                              // A descriptor that ends it by becoming readable.
};

// Reading it is what drives the connection. It yields all that both ends send, and ends with a
// close. It fails only if the playback's recording cannot be read; ending() tells of all else.
class Session : public RecordSource {
 public:
  using MakeManners = FunctionRef<std::unique_ptr<Manners>(Channel&)>;

  // The protocol must have a LivePart. `link` gives the version. The playback may be null, and must
  // outlive it.
  Session(const Protocol& protocol, const Link& link, Descriptor socket, bool is_client,
          MakeManners make_manners, Playback* playback, SessionOptions options);

  // Joins the server as a player.
  static Result<std::unique_ptr<Session>> Join(const Protocol& protocol, const Link& link,
                                               const SocketAddress& server, Player player,
                                               Playback* playback, SessionOptions options);

  // Waits for a client that comes to play. Those that only ask for the status are answered.
  static Result<std::unique_ptr<Session>> Host(const Protocol& protocol, const Link& link,
                                               const Descriptor& listener, Playback& playback,
                                               SessionOptions options);

  // Asks the server which version it speaks, on a connection of its own.
  static Result<int> AskVersion(const Protocol& protocol, const SocketAddress& server,
                                SessionOptions options);

  Result<const Record*> Next() override;

  // These are for after the last record.
  const Ending& ending() const { return *channel_.ending(); }
  bool has_joined() const { return joined_ns_.has_value(); }
  int64_t final_silence_ns() const { return final_silence_ns_; }  // The peer's, when we left.
  Manners& manners() { return *manners_; }

 private:
  // Does what is due, and then reads what the peer has sent.
  Status Step(bool may_wait);
  // Returns when it next has something to do.
  Result<int64_t> Act(int64_t now_ns);
  // Ends the session if a server that we have joined has hung.
  void WatchServer(int64_t now_ns);
  void Receive(const Record& record);

  Channel channel_;
  std::unique_ptr<Manners> manners_;
  Playback* playback_;
  SessionOptions options_;
  Arena arena_;
  int64_t began_ns_;
  int64_t next_tick_ns_;
  int64_t last_heard_ns_ = 0;
  int64_t last_in_play_ns_ = 0;
  int64_t final_silence_ns_ = 0;
  std::optional<int64_t> joined_ns_;
  std::optional<int64_t> leaving_ns_;
  bool is_closed_ = false;
  std::optional<OwnedRecord> yielded_;
  Record view_;
};

}  // namespace wiretape
