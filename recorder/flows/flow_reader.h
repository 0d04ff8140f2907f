// One flow: holds its first pieces until a protocol recognises them, then feeds that deframer.
#pragma once

#include "core/protocol/protocol_list.h"
#include "recorder/flows/deframer.h"

namespace wiretape {

class FlowReader {
 public:
  FlowReader(const ProtocolList& protocols, Transport transport, Flow flow)
      : protocols_(protocols), transport_(transport), flow_(std::move(flow)) {}
  FlowReader(const FlowReader&) = delete;

  void Receive(const Piece& piece);
  void Finish(std::optional<int> closed_by);

  Flow& flow() { return flow_; }
  bool recognized() const { return deframer_ != nullptr; }

  // Pieces that no protocol claimed. Complete after Finish.
  uint64_t skipped() const { return skipped_; }

 private:
  struct HeldPiece {
    int side;
    Buffer bytes;
    uint64_t missing;
    int64_t time_ns;
  };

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
