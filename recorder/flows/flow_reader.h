// One flow: holds its first pieces until a protocol recognises them, then feeds that deframer.
#pragma once

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "core/base/bytes.h"
#include "core/protocol/protocol_list.h"
#include "recorder/flows/deframer.h"

namespace wiretape {

// It holds at most 64 pieces or 256 KiB while the protocols are undecided. A TCP flow that none
// recognises is skipped for good. A UDP flow is tried again from its next datagram.
class FlowReader {
 public:
  FlowReader(const ProtocolList& protocols, Transport transport, Flow flow)
      : protocols_(protocols), transport_(transport), flow_(std::move(flow)) {}
  FlowReader(const FlowReader&) = delete;

  // Takes the flow's next piece, at the time that the queue was last given.
  void Receive(const Piece& piece);

  // Call it once, after the last piece. `closed_by` is the side that ended a stream.
  void Finish(std::optional<int> closed_by);

  Flow& flow() { return flow_; }
  bool recognized() const { return deframer_ != nullptr; }

  // How many pieces no protocol recognised. It is complete after Finish.
  uint64_t skipped() const { return skipped_; }

 private:
  struct HeldPiece {
    int side;
    Buffer bytes;
    uint64_t missing;
    int64_t time_ns;
  };

  // Asks each protocol about the held pieces. The first to say kYes gets them.
  Recognition Recognize();
  void Discard();

  const ProtocolList& protocols_;
  Transport transport_;
  Flow flow_;
  std::unique_ptr<Deframer> deframer_;
  std::vector<HeldPiece> held_;
  size_t held_bytes_ = 0;
  bool ignored_ = false;
  uint64_t skipped_ = 0;
};

}  // namespace wiretape
