// What a protocol supplies to turn one flow's datagrams or stream into records.
#pragma once

#include <memory>
#include <set>
#include <span>
#include <string>

#include "recorder/network/packet.h"
#include "recorder/record_queue.h"

namespace wiretape {

// What the user supplies where the traffic does not say.
struct TrafficHints {
  std::string protocol;
  int version = 0;
  uint16_t server_port = 0;
};

// A datagram, or the next bytes of a stream. `side` is 0 or 1.
struct Piece {
  int side = 0;
  ByteView bytes;
  uint64_t missing = 0;  // How many bytes after these the capture lacks.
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
  LinkDraft& link() { return *link_; }

  void Emit(const Record& record) { queue_.Push(link_, record); }
  void EmitEvent(RecordKind kind, int side, std::string_view detail = "");
  void EmitBytes(RecordKind kind, int side, ByteView bytes);

  // Tells the user something, once.
  void Note(std::string note);

 private:
  std::array<Address, 2> addresses_;
  const TrafficHints& hints_;
  RecordQueue& queue_;
  std::set<std::string>& notes_;
  std::shared_ptr<LinkDraft> link_;
};

// Takes any bytes, keeps bounded state, and never depends on a codec succeeding.
class Deframer {
 public:
  virtual ~Deframer() = default;

  virtual void Receive(const Piece& piece) = 0;

  // No more pieces come: emit what is held. `closed_by` is the side that ended a stream.
  virtual void Finish(std::optional<int> closed_by) = 0;
};

enum class Recognition {
  kNo,     // Not on these pieces. A UDP flow is asked again, starting with its next one.
  kNever,  // Something else, which later pieces must not be mistaken for.
  kMaybe,
  kYes,
};

// One protocol's part in recording.
struct Recorder {
  std::string_view protocol;
  Transport transport;

  // Judges the first pieces of a flow. After kYes, the deframer receives those too.
  Recognition (*recognize)(std::span<const Piece> pieces, Flow& flow);
  std::unique_ptr<Deframer> (*make_deframer)(Flow& flow);

  // If the record holds credentials, writes its payload without them to `blanked` and returns true.
  bool (*blank_credentials)(const Record& record, Buffer& blanked);

  // What to tell a user whose traffic stayed encrypted.
  std::string_view advice_if_encrypted;
};

}  // namespace wiretape
