#include "recorder/flows/flow_reader.h"

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "recorder/flows/recorder.h"

namespace wiretape {
namespace {

constexpr size_t kMaxHeldPieces = 64;
constexpr size_t kMaxHeldBytes = 256 * kKiB;

}  // namespace

void FlowReader::Receive(const Piece& piece) {
  if (deframer_ != nullptr) {
    deframer_->Receive(piece);
    return;
  }
  if (ignored_) {
    ++skipped_;
    return;
  }
  held_.push_back({piece.side, ToBuffer(piece.bytes), piece.missing, flow_.now_ns()});
  held_bytes_ += piece.bytes.size();
  const Recognition recognition = Recognize();
  const bool can_wait = held_.size() < kMaxHeldPieces && held_bytes_ < kMaxHeldBytes;
  if (recognition == Recognition::kYes || (recognition == Recognition::kMaybe && can_wait)) return;

  // The last piece may be a fresh start that the ones before it hid.
  const bool retry =
      held_.size() > 1 && transport_ == Transport::kUdp && recognition == Recognition::kNo;
  if (retry) held_.pop_back();
  Discard();
  ignored_ = recognition == Recognition::kNever || transport_ == Transport::kTcp;
  if (retry) Receive(piece);
}

Recognition FlowReader::Recognize() {
  std::vector<Piece> pieces;
  pieces.reserve(held_.size());
  for (const HeldPiece& held : held_) pieces.push_back({held.side, held.bytes, held.missing});

  Recognition best = Recognition::kNo;
  const std::string& wanted = flow_.hints().protocol;
  for (const Protocol& protocol : protocols_) {
    if (!wanted.empty() && wanted != protocol.name()) continue;
    const std::optional<Framing>& framing = RecorderOf(&protocol).framing;
    if (!framing || framing->transport != transport_) continue;
    best = std::max(best, framing->recognize(pieces, flow_));
    if (best != Recognition::kYes) continue;

    deframer_ = framing->make_deframer(flow_);
    for (size_t i = 0; i < pieces.size(); ++i) {
      flow_.queue().SetTime(held_[i].time_ns);
      deframer_->Receive(pieces[i]);
    }
    held_ = {};
    break;
  }
  return best;
}

void FlowReader::Discard() {
  skipped_ += held_.size();
  held_.clear();
  held_bytes_ = 0;
}

void FlowReader::Finish(std::optional<int> closed_by) {
  if (deframer_ != nullptr) deframer_->Finish(closed_by);
  Discard();
}

}  // namespace wiretape
