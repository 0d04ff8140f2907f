// One flow of a capture: its FlowReader, with the state of TCP in front of it if it is a stream.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "core/protocol/protocol_list.h"
#include "recorder/flows/flow_reader.h"
#include "recorder/flows/memory_budget.h"
#include "recorder/network/packet.h"
#include "recorder/network/tcp_connection.h"

namespace wiretape {

class Conversation final : TcpConnection::Receiver {
 public:
  // `protocols` and `budget` must outlive it.
  Conversation(const ProtocolList& protocols, Transport transport, Flow flow, MemoryBudget& budget);

  // Whether the segment belongs to a later TCP connection between the same ports.
  bool IsSupersededBy(const Segment& segment) const;

  // That connection's SYN, if it has already been added here. Ask before End.
  std::optional<OwnedSegment> SynOfSuccessor() const;

  void Add(const Segment& segment);

  // Passes on all that is held. Calling it again does nothing.
  void End();

  FlowReader& reader() { return reader_; }
  const FlowReader& reader() const { return reader_; }
  bool has_ended() const { return has_ended_; }
  int64_t last_seen_ns() const { return last_seen_ns_; }

  // For its owner: its place among the flows, and that of its last packet among the packets.
  uint64_t number = 0;
  uint64_t last_packet = 0;

 private:
  int SideOf(const Segment& segment) const { return segment.from == first_side_ ? 0 : 1; }
  void FlushTcp();
  void OnBytes(int side, ByteView bytes, int64_t time_ns) override;
  void OnHole(int side, uint64_t size, int64_t time_ns) override;
  void ReceiveAt(int64_t time_ns, const Piece& piece);

  Address first_side_;  // As captured. A proxy's header may change the flow's own.
  FlowReader reader_;
  std::unique_ptr<TcpConnection> tcp_;  // Null for UDP.
  std::optional<MemoryBudget::Account> tcp_account_;
  int64_t last_seen_ns_ = 0;
  bool has_ended_ = false;
};

}  // namespace wiretape
