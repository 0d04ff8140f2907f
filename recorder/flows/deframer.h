// What a protocol supplies to turn one flow's datagrams or stream into records.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include "core/base/bytes.h"
#include "core/base/function_ref.h"
#include "core/record/record.h"
#include "recorder/flows/record_queue.h"
#include "recorder/network/packet.h"

namespace wiretape {

// What the user supplies where the traffic does not say.
struct TrafficHints {
  std::string protocol;      // If not empty, no other protocol is looked for.
  int version = 0;           // For a link whose handshake was not captured; 0 if not given.
  uint16_t server_port = 0;  // Shows which end of such a link is the server; 0 if not given.
  int read_as = 0;           // The version whose layouts are lent to one that has none.
  bool is_all_game = false;  // Every flow goes to the game's server, as a proxy's do.
};

// A datagram, or the next bytes of a stream. `side` is its sender, 0 or 1. It does not own its
// bytes.
struct Piece {
  int side = 0;
  ByteView bytes;
  uint64_t missing = 0;  // How many bytes after these the capture lacks.
};

// Whether some traffic is a protocol's. Of several protocols' answers, the greatest counts.
enum class Recognition {
  kNo,     // Not on these pieces. A UDP flow is asked again, starting with its next one.
  kNever,  // Something else, which later pieces must not be mistaken for.
  kQuery,  // The stream, or the last datagram, only asks about the server, as for a server list.
  kMaybe,  // Ask again, with these pieces and the next.
  kYes,
};

// Two addresses that talk, and where their records go. It outlives its deframer. The hints, the
// queue and the notes are shared by all flows, and must outlive them.
class Flow {
 public:
  Flow(std::array<Address, 2> addresses, const TrafficHints& hints, RecordQueue& queue,
       std::set<std::string>& notes)
      : addresses_(addresses), hints_(hints), queue_(queue), notes_(notes) {}

  const Address& address(int side) const { return addresses_[side]; }
  const TrafficHints& hints() const { return hints_; }
  RecordQueue& queue() { return queue_; }
  int64_t now_ns() const { return queue_.now_ns(); }

  // Whether a stream's start was seen. If so, side 0 opened it.
  bool start_seen = false;

  // That of the protocol which is being asked about the flow, or has recognised it.
  const Codec* codec = nullptr;
  size_t declared_line = 0;  // Which of the links that a schema declares it was recognised as.

  // What the flow is, if a protocol knows it for something else. It is a constant that completes
  // "3 UDP datagrams of ...".
  std::string_view known_as;

  // Replaces a side's address with the one that a proxy's header gives, for links opened later.
  void SetAddress(int side, const Address& address) { addresses_[side] = address; }

  // These say that the capture has a packet from this side, and that this side has answered one of
  // the other's. If it has and the other is never heard, the links get a gap that says so.
  void NoteHeard(int side);
  void NoteAnswer(int side);
  bool was_heard(int side) const { return was_heard_[side]; }

  // Whether it is a stream of which the capture has the server's side from the start, and no more.
  bool has_only_servers_side() const { return start_seen && !was_heard_[0]; }

  // The protocol that the user or the server's other links have named, or empty. Less proof is
  // needed that the flow speaks it, and no other is looked for.
  std::string_view expected_protocol() const;

  // The version that they have named, or 0. It helps to frame a link that states none.
  int expected_version() const;

  bool has_expected_server() const { return expected_.has_value(); }

  // Says that other links have shown a server at this side.
  void ExpectServer(int side, const KnownServers::Server& server);

  // Says that this side of the present link is certainly a server, so that its other flows can be
  // read like this one. `version` is the link's, or 0 if that is not yet known.
  void NoteServer(int side, int version);

  // Starts a link, with `how` (kOpen or kMidConnection) as its first record, sent by the side
  // `opener`. A flow may carry several links in turn.
  LinkDraft& OpenLink(std::string_view protocol, RecordKind how, int opener);

  // The same, for a link between a "client" and a "server". `server` is a side.
  LinkDraft& OpenClientLink(std::string_view protocol, RecordKind how, int server);

  // The link that was opened last. There must be one, here and for the Emit functions.
  LinkDraft& link() { return *link_; }

  // Each queues a copy of a record on the present link, at the present time.
  void Emit(const Record& record) { queue_.Push(link_, record); }
  void EmitEvent(RecordKind kind, int side, std::string_view detail = "");
  void EmitBytes(RecordKind kind, int side, ByteView bytes);

  // The same, for a record that was held back and keeps its own time.
  void EmitAt(int64_t time_ns, const Record& record) { queue_.PushAt(time_ns, link_, record); }

  // Emits the messages that the payload unpacks to. See RecordQueue::PushPacked.
  void EmitPacked(const Record& record, RecordQueue::Unpack unpack) {
    queue_.PushPacked(link_, record, unpack);
  }

  // Call it when the flow ends. If a direction is missing and no gap has said so, one does now.
  void ReportMissingDirection();

  // Emits a link that has only a gap, for game traffic that cannot be read. `why` is a sentence.
  void EmitUnreadLink(std::string_view protocol, std::string_view why);

  // Emits the gap for a piece of a stream that has `missing` bytes.
  void EmitLostSegment(const Piece& piece);

  // For a protocol whose client opens a stream with a handshake. `judge` gets all that the client
  // has sent, which is never empty. A stream whose handshake was not captured is accepted only if
  // the protocol is expected.
  Recognition RecognizeStream(std::string_view protocol, uint16_t usual_port,
                              std::span<const Piece> pieces, Recognition (*judge)(ByteView start));

  // The side whose handshake RecognizeStream accepted, if it saw one.
  std::optional<int> handshake_sender() const { return handshake_sender_; }

  // Which side is the server, without a handshake: the one that accepted the stream, else the
  // expected one, else the one with the port in the hints, else with the usual port, else with the
  // lower.
  int GuessServer(uint16_t usual_port) const;

  // Tells the user something, once. Only the first 20 different notes of an input are kept.
  void Note(std::string note);

 private:
  struct ExpectedServer {
    int side;
    std::string_view protocol;
    int version;
  };

  // The side that the other has answered, if the capture has nothing from it.
  std::optional<int> MissingSide() const;

  std::array<Address, 2> addresses_;
  std::array<bool, 2> was_heard_{};
  std::array<bool, 2> has_answered_{};
  const TrafficHints& hints_;
  RecordQueue& queue_;
  std::set<std::string>& notes_;
  std::shared_ptr<LinkDraft> link_;
  std::optional<int> handshake_sender_;
  std::optional<ExpectedServer> expected_;
};

// Finds the messages in one flow, and emits them to it. It takes any bytes, keeps bounded state,
// and emits a message whether or not a codec can read it.
class Deframer {
 public:
  virtual ~Deframer() = default;

  // A stream's pieces come in order, and datagrams as they were captured. The bytes last only for
  // the call.
  virtual void Receive(const Piece& piece) = 0;

  // Emits all that is held, with a gap for what it was waiting for. It is called when the flow
  // ends, and earlier if memory runs short; then more pieces may follow.
  virtual void Flush() = 0;

  // About how much memory Flush would free.
  virtual size_t held_bytes() const = 0;
};

}  // namespace wiretape
