// One flow: holds its first pieces until a protocol recognises them, then feeds that deframer.
#pragma once

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "core/base/bytes.h"
#include "core/protocol/protocol_list.h"
#include "recorder/flows/deframer.h"
#include "recorder/flows/skipped_pieces.h"

namespace wiretape {

// It holds at most 64 pieces or 256 KiB while the protocols are undecided. A TCP flow that none
// recognises is skipped, and a UDP flow is tried again from its next datagram.
//
// A flow to a server that other links have shown is game traffic, even if those come later. It is
// then read from its first piece as that server's protocol. What cannot be read of it is a gap.
class FlowReader {
 public:
  // `skipped_bytes_kept` is for SkippedPieces.
  FlowReader(const ProtocolList& protocols, Transport transport, Flow flow,
             size_t& skipped_bytes_kept)
      : protocols_(protocols),
        transport_(transport),
        flow_(std::move(flow)),
        skipped_(skipped_bytes_kept) {}
  FlowReader(const FlowReader&) = delete;

  // Takes the flow's next piece, at the time that the queue was last given.
  void Receive(const Piece& piece);

  // Call it once, after the last piece. `closed_by` is the side that ended a stream.
  void Finish(std::optional<int> closed_by);

  // Call it once, after Finish and as late as may be. It is the last chance to read the flow.
  void Conclude();

  Flow& flow() { return flow_; }
  bool recognized() const { return deframer_ != nullptr; }

  // How many pieces were passed over without a gap to say so. It is complete after Conclude.
  uint64_t skipped() const { return has_emitted_gap_ ? 0 : skipped_.count(); }

 private:
  // Receive, while there is no deframer.
  void Judge(const Piece& piece);

  // Asks each protocol about the held pieces. The first to say kYes gets them.
  Recognition Recognize();
  void SkipHeld(bool may_hold_messages);

  // The side at which there is a known server.
  struct ServerSide {
    int side;
    const KnownServers::Server* server;
  };
  std::optional<ServerSide> FindServer();

  // If the flow's server has become known, judges the pieces again with that knowledge.
  void ReadAsItsNeighbours(bool is_last_chance);

  const ProtocolList& protocols_;
  Transport transport_;
  Flow flow_;
  std::unique_ptr<Deframer> deframer_;
  std::vector<HeldPiece> held_;
  size_t held_bytes_ = 0;
  std::optional<Recognition> final_answer_;  // Once there is one, every piece is skipped.
  SkippedPieces skipped_;
  uint64_t servers_revision_ = 0;  // When the flow last looked for its server.
  bool knows_its_server_ = false;
  std::optional<int> closed_by_;
  bool has_emitted_gap_ = false;
};

}  // namespace wiretape
