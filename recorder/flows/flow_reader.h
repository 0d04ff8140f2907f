// One flow: holds its first pieces until a protocol recognises them, then feeds that deframer.
#pragma once

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "core/base/bytes.h"
#include "core/protocol/protocol_list.h"
#include "recorder/flows/deframer.h"
#include "recorder/flows/memory_budget.h"
#include "recorder/flows/proxy_headers.h"
#include "recorder/flows/skipped_pieces.h"
#include "recorder/network/traffic_names.h"

namespace wiretape {

// It takes off the headers that proxies add. It holds at most 64 pieces or 256 KiB while the
// protocols are undecided. A TCP flow that none recognises is skipped, and a UDP flow is tried
// again from its next datagram.
//
// A flow to a server that other links have shown is game traffic, even if those come later. It is
// then read from its first piece as that server's protocol. What cannot be read of it is a gap.
class FlowReader {
 public:
  // `protocols` and `budget` must outlive it.
  FlowReader(const ProtocolList& protocols, Transport transport, Flow flow, MemoryBudget& budget)
      : protocols_(protocols),
        transport_(transport),
        flow_(std::move(flow)),
        skipped_(budget.skipped_bytes()),
        account_(budget, [this] { StopHolding(); }) {}
  FlowReader(const FlowReader&) = delete;

  // Takes the flow's next piece, at the time that the queue was last given.
  void Receive(const Piece& piece);

  // Call it once, after the last piece. `closed_by` is the side that ended a stream.
  void Finish(std::optional<int> closed_by);

  // Call it once, after Finish and as late as may be. It is the last chance to read the flow.
  void Conclude();

  Flow& flow() { return flow_; }
  bool recognized() const { return deframer_ != nullptr; }

  // Whether pieces were passed over without a gap to say so. It is complete after Conclude.
  bool has_skipped() const { return !has_emitted_gap_ && skipped_.count() > 0; }

  // Counts what was passed over, under its name. Call it after Conclude.
  void CountSkipped(SkipCounts& counts) const;

 private:
  // Receive, for a piece without proxy headers.
  void Read(const Piece& piece);

  // Frees what it holds, when memory is short.
  void StopHolding();
  void UpdateAccount();

  // Read, while there is no deframer.
  void Judge(const Piece& piece);

  // Asks each protocol about the held pieces. The first to say kYes gets them.
  Recognition Recognize();
  void SkipHeld(bool may_hold_messages);
  bool can_hold_more() const;

  // These hold or skip the pieces, after any answer but kYes.
  void FollowAnswerOnStream(Recognition answer);
  void FollowAnswerOnDatagram(Recognition answer, const Piece& last);

  // Whether it is a stream of which the client's first bytes were seen, if it sent any.
  bool has_shown_its_start() const { return flow_.start_seen && flow_.was_heard(0); }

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
  ProxyHeaders proxy_headers_;
  std::unique_ptr<Deframer> deframer_;
  std::vector<HeldPiece> held_;
  size_t held_bytes_ = 0;
  std::optional<Recognition> final_answer_;  // Once there is one, every piece is skipped.
  SkippedPieces skipped_;
  uint64_t queries_ = 0;  // Datagrams that only asked about the server.
  MemoryBudget::Account account_;
  uint64_t servers_revision_ = 0;  // When the flow last looked for its server.
  bool lacks_first_bytes_ = false;
  bool knows_its_server_ = false;
  std::optional<int> closed_by_;
  bool has_emitted_gap_ = false;
};

}  // namespace wiretape
