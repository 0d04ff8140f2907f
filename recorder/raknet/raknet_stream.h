// One direction of a RakNet connection, as its receiver is given it.
#pragma once

#include <map>
#include <optional>
#include <utility>

#include "core/base/bytes.h"
#include "core/base/function_ref.h"
#include "core/record/record.h"
#include "recorder/raknet/datagram_ledger.h"
#include "recorder/raknet/raknet.h"

namespace wiretape::raknet {

// Drops resent frames, joins fragments, and puts each channel's ordered messages in order. Frames
// may come in any order, and their indices may wrap. A missing message is waited for 30 seconds,
// and is then a gap. Its owner bounds the memory, through held_bytes and Flush.
class RakNetStream {
 public:
  // Gets each kMessage in order, and a kGap with its detail where some are missing. A message is
  // never empty, and lasts only for the call. Its time is that of its own last frame, or of the
  // later one that filled a hole before it. A gap's is when the loss first showed.
  using Emit = FunctionRef<void(RecordKind, ByteView, int64_t time_ns)>;

  // Without the start, each channel begins at the first message that it sees.
  explicit RakNetStream(bool from_start) : from_start_(from_start), ledger_(from_start) {}

  // Takes a frame from ForEachFrame, and emits the messages that it completes.
  void Add(const Frame& frame, int64_t now_ns, Emit emit);

  // Stops waiting: emits all that is held, with a gap for whatever is missing.
  void Flush(Emit emit);

  // Takes a range from the other side's ACK.
  void Acknowledge(AcknowledgedRange range, int64_t now_ns) { ledger_.Acknowledge(range, now_ns); }

  // Call it after Flush. It emits a gap if acknowledged datagrams show a loss that Flush could not.
  void ReportLackingDatagrams(Emit emit);

  size_t held_bytes() const { return held_bytes_ + ledger_.held_bytes(); }

 private:
  struct Assembly {
    uint32_t count = 0;
    std::optional<uint32_t> order_index;
    std::map<uint32_t, Buffer> parts;
    int64_t last_part_ns = 0;
  };

  struct Waiting {
    Buffer message;
    int64_t time_ns;
  };

  struct Channel {
    std::optional<int64_t> next;  // Order indices are kept unwrapped.
    std::map<int64_t, Waiting> waiting;
    std::pair<uint32_t, uint32_t> last_sequenced{UINT32_MAX, 0};  // Order and sequence index.
  };

  // Returns the whole message once this fragment completes it.
  std::optional<Buffer> Assemble(const Frame& frame, int64_t now_ns);

  // Emits a whole message, holds it or drops it, as the indices of its frame say.
  void Order(const Frame& frame, ByteView message, int64_t now_ns, Emit emit);

  // Emits the messages that no longer wait for another, none with a time before `earliest_ns`.
  void Release(Channel& channel, int64_t earliest_ns, Emit emit);

  // Gives up on the messages before the first that waits, of which there must be one.
  void SkipHole(Channel& channel, Emit emit);

  void Drop(std::map<uint16_t, Assembly>::iterator assembly);

  bool from_start_;
  DatagramLedger ledger_;
  bool has_emitted_gap_ = false;
  std::map<uint16_t, Assembly> assemblies_;
  std::map<uint8_t, Channel> channels_;
  size_t held_bytes_ = 0;
};

}  // namespace wiretape::raknet
