// What a protocol supplies to turn one flow's datagrams or stream into records.
#pragma once

#include <memory>
#include <set>
#include <span>
#include <string>

#include "core/base/function_ref.h"
#include "recorder/flows/record_queue.h"
#include "recorder/network/packet.h"

namespace wiretape {

// What the user supplies where the traffic does not say.
struct TrafficHints {
  std::string protocol;
  int version = 0;
  uint16_t server_port = 0;
  int read_as = 0;  // The version whose layouts are lent to one that has none.
};

// A datagram, or the next bytes of a stream. `side` is 0 or 1.
struct Piece {
  int side = 0;
  ByteView bytes;
  uint64_t missing = 0;  // How many bytes after these the capture lacks.
};

enum class Recognition {
  kNo,     // Not on these pieces. A UDP flow is asked again, starting with its next one.
  kNever,  // Something else, which later pieces must not be mistaken for.
  kMaybe,
  kYes,
};

// Two addresses that talk, and where their records go. It outlives its deframer.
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

  // Starts a link, with `how` (kOpen or kMidConnection) as its first record. A flow may carry
  // several links in turn.
  LinkDraft& OpenLink(std::string_view protocol, RecordKind how, int opener);
  LinkDraft& OpenClientLink(std::string_view protocol, RecordKind how, int server);
  LinkDraft& link() { return *link_; }

  void Emit(const Record& record) { queue_.Push(link_, record); }
  void EmitEvent(RecordKind kind, int side, std::string_view detail = "");
  void EmitBytes(RecordKind kind, int side, ByteView bytes);

  void EmitLostSegment(const Piece& piece);

  // For a protocol whose client opens a stream with a greeting that `judge` knows. A stream begun
  // before the capture is taken on the user's word.
  Recognition RecognizeStream(std::string_view protocol, uint16_t usual_port,
                              std::span<const Piece> pieces, Recognition (*judge)(ByteView start));

  // The side whose greeting was recognised.
  std::optional<int> handshake_sender() const { return handshake_sender_; }

  // Without a handshake: the side with the stated port, else the usual one, else the lower.
  int GuessServer(uint16_t usual_port) const;

  // Tells the user something, once.
  void Note(std::string note);

 private:
  std::array<Address, 2> addresses_;
  const TrafficHints& hints_;
  RecordQueue& queue_;
  std::set<std::string>& notes_;
  std::shared_ptr<LinkDraft> link_;
  std::optional<int> handshake_sender_;
};

// Takes any bytes, keeps bounded state, and never depends on a codec succeeding.
class Deframer {
 public:
  virtual ~Deframer() = default;

  virtual void Receive(const Piece& piece) = 0;

  // No more pieces come: emit what is held. `closed_by` is the side that ended a stream.
  virtual void Finish(std::optional<int> closed_by) = 0;
};

}  // namespace wiretape
