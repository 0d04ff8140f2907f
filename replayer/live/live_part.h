// One protocol's part in talking to a real program: its framing, and the manners of each end.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/function_ref.h"
#include "core/codec/message.h"
#include "core/protocol/protocol_list.h"
#include "core/record/record.h"

namespace wiretape {

class Channel;

// How one connection's messages lie in its two streams.
class LiveFraming {
 public:
  using Emit = FunctionRef<void(RecordKind, Phase, ByteView)>;

  virtual ~LiveFraming() = default;

  // Emits the records that these bytes complete. It is given both streams, our own too.
  virtual void Split(bool from_client, ByteView bytes, Emit emit) = 0;
  // Whether the stream stands in the middle of a message.
  virtual bool holds_part(bool from_client) const = 0;
  // The stream has ended. Emits what is left of it.
  virtual void Finish(bool from_client, Emit emit) = 0;

  // The bytes that carry a message, as the connection now stands.
  virtual Buffer Frame(ByteView message) const = 0;
  // That of the stream's next message.
  virtual Phase phase(bool /*from_client*/) const { return Phase::kPlay; }
};

// What one end must do to keep a connection alive, whatever else it sends. It logs in, answers
// keep-alives and follows the peer from phase to phase, by calling the Channel that it was made
// with.
class Manners {
 public:
  // What is to become of a recorded message of this end.
  enum class Turn : uint8_t {
    kSend,
    kWait,  // The peer is not ready for it.
    kSkip,  // It belongs to the recorded connection, and this one has its own.
  };

  virtual ~Manners() = default;

  virtual void Begin() {}
  // Gets each message of the peer.
  virtual void Answer(const Record& record, const Message& message) = 0;
  // Is called once a second.
  virtual void Tick() {}

  // Whether the peer has come to play, and not only to ask something.
  virtual bool is_wanted() const { return true; }
  // Whether the login is over, and the player is in the world.
  virtual bool has_joined() const = 0;

  // It is asked again for as long as it says to wait, and may send what makes the peer ready.
  virtual Turn TurnOf(const Record& /*recorded*/, const Message& /*message*/) {
    return Turn::kSkip;
  }
  // Sends a recorded message whose turn it is.
  virtual void Play(const Record& recorded, ByteView bytes);
  // Whether the recorded end's later messages rely on this one of the peer's, as on a teleport.
  virtual bool IsCue(const Message& /*message*/) const { return false; }
  // Whether this message of the peer's ends the connection.
  virtual bool IsKick(const Message& message) const = 0;

 protected:
  explicit Manners(Channel& channel) : channel_(channel) {}

  Channel& channel_;
};

// Who a client is to be.
struct Player {
  std::string name;  // Empty means that of `opening`, or else a default.
  std::string host;  // The server, as the user named it.
  uint16_t port = 0;
  bool is_recorded = false;          // Else it only stands still.
  std::vector<OwnedRecord> opening;  // As in RecordedEnd.
};

// A constant that a Protocol points to. Without `make_framing`, the protocol cannot be spoken live.
struct LivePart {
  std::unique_ptr<LiveFraming> (*make_framing)(const Link& link) = nullptr;
  std::unique_ptr<Manners> (*make_client)(Channel& channel, const Player& player) = nullptr;
  std::unique_ptr<Manners> (*make_server)(Channel& channel) = nullptr;
  // A client that only asks which version the server speaks. Null if the protocol has but one.
  std::unique_ptr<Manners> (*make_enquirer)(Channel& channel, const Player& player) = nullptr;

  // What to do in place of that, as the end of a sentence.
  std::string_view instead = "record it with `record --stdin`";
};

// Fails if the protocol cannot be spoken live, and says what to do instead.
Result<const LivePart*> LivePartOf(const Protocol& protocol);

}  // namespace wiretape
