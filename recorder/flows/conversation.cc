#include "recorder/flows/conversation.h"

#include <memory>
#include <optional>
#include <utility>

namespace wiretape {

Conversation::Conversation(const ProtocolList& protocols, Transport transport, Flow flow,
                           MemoryBudget& budget)
    : first_side_(flow.address(0)), reader_(protocols, transport, std::move(flow), budget) {
  if (transport == Transport::kUdp) return;
  TcpConnection::Receiver& receiver = *this;
  tcp_ = std::make_unique<TcpConnection>(receiver);
  tcp_account_.emplace(budget, [this] { FlushTcp(); });
}

bool Conversation::IsSupersededBy(const Segment& segment) const {
  return tcp_ != nullptr && tcp_->IsSupersededBy(SideOf(segment), segment);
}

std::optional<OwnedSegment> Conversation::SynOfSuccessor() const {
  return has_ended_ ? std::nullopt : tcp_->doubtful_syn();
}

void Conversation::Add(const Segment& segment) {
  last_seen_ns_ = segment.time_ns;
  const int side = SideOf(segment);
  reader_.flow().NoteHeard(side);
  if (tcp_ == nullptr) {
    reader_.Receive({.side = side, .bytes = segment.payload, .missing = segment.uncaptured});
    return;
  }
  tcp_->Add(side, segment);
  tcp_account_->Set(tcp_->held_bytes());
  if (tcp_->has_answered(side)) reader_.flow().NoteAnswer(side);
  if (tcp_->is_over()) End();
}

void Conversation::End() {
  if (has_ended_) return;
  has_ended_ = true;
  // What it still holds belongs to its own last moment, and not to that of the whole capture.
  RecordQueue& queue = reader_.flow().queue();
  const int64_t now_ns = queue.now_ns();
  queue.SetTime(last_seen_ns_);
  if (tcp_ != nullptr) FlushTcp();
  reader_.Finish(tcp_ != nullptr ? tcp_->closed_by() : std::nullopt);
  queue.SetTime(now_ns);
}

void Conversation::FlushTcp() {
  tcp_->Flush();
  tcp_account_->Set(tcp_->held_bytes());
}

void Conversation::OnBytes(int side, ByteView bytes, int64_t time_ns) {
  ReceiveAt(time_ns, {.side = side, .bytes = bytes});
}

void Conversation::OnHole(int side, uint64_t size, int64_t time_ns) {
  ReceiveAt(time_ns, {.side = side, .missing = size});
}

void Conversation::ReceiveAt(int64_t time_ns, const Piece& piece) {
  RecordQueue& queue = reader_.flow().queue();
  const int64_t now_ns = queue.now_ns();
  queue.SetTime(time_ns);
  reader_.Receive(piece);
  queue.SetTime(now_ns);
}

}  // namespace wiretape
