#include "recorder/network/tcp_connection.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "core/base/bytes.h"
#include "core/record/record.h"

namespace wiretape {
namespace {

constexpr uint8_t kMaxWindowScale = 14;

// What a window is taken to be at most, unless the handshake shows its scale. Linux stops at 6 MiB.
constexpr int64_t kLargestUsualWindow = 16 * kMiB;

}  // namespace

void TcpConnection::Direction::OnBytes(ByteView bytes, int64_t time_ns) {
  receiver.OnBytes(side, bytes, time_ns);
}

void TcpConnection::Direction::OnHole(uint64_t size, int64_t time_ns) {
  receiver.OnHole(side, size, time_ns);
}

void TcpConnection::Direction::ConfirmLeap(uint32_t number, int64_t time_ns) {
  if (!leap) return;
  const uint32_t beyond = number - *leap;
  if (beyond == 0 || beyond > kLargestUsualWindow) return;
  stream.NoteSent(stream.OffsetOf(number).value_or(0), time_ns);
  leap.reset();
}

bool TcpConnection::IsSupersededBy(int side, const Segment& segment) const {
  const TcpStream& stream = directions_[side].stream;
  const bool is_plain_syn = segment.has(Segment::kSyn) && !segment.has(Segment::kAck);
  if (is_over_) {
    // A side that goes on after its reset never sent it: someone in between did.
    const bool goes_on = reset_by_ == side && !segment.has(Segment::kReset) && segment.size() > 0 &&
                         stream.OffsetOf(segment.sequence) >= stream.sent();
    return goes_on || is_plain_syn || IsForeignSyn(side, segment);
  }
  // A peer that is still connected ignores a SYN. So one counts only once its sender has gone on
  // from there, or the peer has accepted it.
  if (!doubtful_syn_ || is_plain_syn) return false;
  const Segment syn = doubtful_syn_->view();
  if (segment.from == syn.from) {
    return segment.sequence == syn.sequence + 1 &&
           stream.OffsetOf(segment.sequence) != stream.sent();
  }
  if (IsForeignSyn(side, segment)) return true;
  // A server with SYN cookies may answer a repeated SYN with another number than before.
  const bool may_be_second_answer = directions_[1 - side].stream.sent() == 0;
  const bool is_of_another =
      segment.has(Segment::kSyn) || !IsInWindow(side, segment.sequence) || may_be_second_answer;
  return segment.acknowledgement == syn.sequence + 1 && is_of_another;
}

bool TcpConnection::IsForeignSyn(int side, const Segment& segment) const {
  return segment.has(Segment::kSyn) && directions_[side].stream.IsNewConnection(segment.sequence);
}

void TcpConnection::Add(int side, const Segment& segment) {
  if (is_over_) return;
  ++segments_;
  if (IsForeignSyn(side, segment)) {
    doubtful_syn_.emplace(segment);
    return;
  }
  if (segment.has(Segment::kReset)) {
    AddReset(side, segment);
    return;
  }
  Direction& sender = directions_[side];
  sender.ConfirmLeap(segment.sequence, segment.time_ns);
  if (segment.has(Segment::kAck))
    directions_[1 - side].ConfirmLeap(segment.acknowledgement, segment.time_ns);
  if (IsALeap(side, segment.sequence)) {
    sender.leap = segment.sequence;
    return;
  }
  sender.was_heard = true;
  if (segment.has(Segment::kSyn)) {
    sender.stream.StartAt(segment.sequence + 1);
    sender.window_scale = std::min(segment.window_scale, kMaxWindowScale);
  }
  const int64_t acknowledged = TakeAcknowledgement(side, segment);

  if (segment.size() > 0 || segment.has(Segment::kFin)) {
    if (sender.early.empty() && HasReached(1 - side, acknowledged)) {
      sender.stream.Add(segment, sender);
    } else {
      HoldEarlySegment(sender, segment, acknowledged);
    }
  }
  ReadEarlySegments(segment.time_ns, /*reads_all=*/false);

  for (const int each : {side, 1 - side}) {
    if (!closed_by_ && directions_[each].stream.finished()) closed_by_ = each;
  }
  if (directions_[0].stream.finished() && directions_[1].stream.finished()) {
    Flush();
    is_over_ = true;
  }
}

std::optional<int> TcpConnection::closed_by() const {
  if (closed_by_ || !doubtful_reset_) return closed_by_;
  const bool went_on = directions_[doubtful_reset_->side].stream.sent() > doubtful_reset_->sent;
  return went_on ? std::nullopt : std::optional(doubtful_reset_->side);
}

void TcpConnection::HoldEarlySegment(Direction& sender, const Segment& segment,
                                     int64_t acknowledged) {
  sender.stream.StartAt(segment.sequence);
  const int64_t offset = sender.stream.OffsetOf(segment.sequence).value_or(0);
  const auto held =
      sender.early.emplace(offset, EarlySegment{OwnedSegment(segment), acknowledged, segments_});
  early_bytes_ += held->second.segment.cost();
}

int64_t TcpConnection::WindowFor(int side) const {
  const Direction& peer = directions_[1 - side];
  if (!peer.window) return kLargestUsualWindow;
  if (peer.window_scale) return int64_t{*peer.window} << *peer.window_scale;
  return std::min(int64_t{*peer.window} << kMaxWindowScale, kLargestUsualWindow);
}

bool TcpConnection::IsInWindow(int side, uint32_t sequence) const {
  const Direction& sender = directions_[side];
  const std::optional<int64_t> offset = sender.stream.OffsetOf(sequence);
  if (!offset) return true;
  const int64_t sent = std::max(sender.stream.sent(), sender.acknowledged);
  return *offset >= sent - WindowFor(side) && *offset <= sent + WindowFor(side);
}

bool TcpConnection::IsALeap(int side, uint32_t sequence) const {
  const Direction& sender = directions_[side];
  const int64_t sent = std::max(sender.stream.sent(), sender.acknowledged);
  const int64_t ahead = sender.stream.OffsetOf(sequence).value_or(0) - sent;
  return ahead > std::max(WindowFor(side), kLargestUsualWindow);
}

void TcpConnection::AddReset(int side, const Segment& segment) {
  if (!IsInWindow(side, segment.sequence)) return;
  const Direction& sender = directions_[side];
  const std::optional<int64_t> offset = sender.stream.OffsetOf(segment.sequence);
  // RFC 5961: only an exact number ends a connection at once. After any other in the window, the
  // peer asks again. The reset may also have been stored before the last bytes.
  const int64_t sent = sender.stream.sent();
  const bool is_exact = !offset || offset == sent || (sender.stream.fin() && offset == sent + 1);
  // One number more than the peer has sent may stand for its FIN.
  const int64_t acknowledged = TakeAcknowledgement(side, segment);
  if (!is_exact || sender.stream.next() < sent || !HasReached(1 - side, acknowledged - 1)) {
    doubtful_reset_ = {side, std::max(sent, offset.value_or(0))};
    return;
  }
  if (!closed_by_) closed_by_ = side;
  reset_by_ = side;
  Flush();
  is_over_ = true;
}

int64_t TcpConnection::TakeAcknowledgement(int side, const Segment& segment) {
  Direction& sender = directions_[side];
  Direction& peer = directions_[1 - side];
  const bool syn = segment.has(Segment::kSyn);
  if (!IsInWindow(side, segment.sequence)) return 0;
  sender.window = std::max(sender.window.value_or(0), segment.window);
  if (!segment.has(Segment::kAck)) return 0;
  if (syn) sender.has_answered = true;
  // Tools that make up captures leave the number at 0.
  if (segment.acknowledgement == 0) return 0;

  if (!sender.first_acknowledgement) {
    sender.first_acknowledgement = segment.acknowledgement;
    // The second or third segment of the handshake shows where the peer's stream starts.
    const bool is_in_handshake =
        sender.window_scale && (syn || sender.stream.OffsetOf(segment.sequence) == 0);
    if (is_in_handshake) {
      sender.has_answered = true;
      peer.stream.StartAt(segment.acknowledgement);
    }
  }
  if (segment.acknowledgement != sender.first_acknowledgement) sender.has_answered = true;

  const std::optional<int64_t> offset = peer.stream.OffsetOf(segment.acknowledgement);
  if (!offset || !peer.was_heard) return 0;
  const int64_t known = std::max(peer.stream.sent(), peer.acknowledged);
  if (*offset - known > std::max(WindowFor(1 - side), kLargestUsualWindow)) return 0;
  if (*offset > peer.acknowledged) {
    peer.acknowledged = *offset;
    peer.acknowledged_ns = segment.time_ns;
  }
  // One number more than was seen may stand for a FIN. Flush decides that.
  if (*offset > peer.stream.sent() + 1) peer.stream.NoteSent(*offset, segment.time_ns);
  return *offset;
}

bool TcpConnection::HasReached(int side, int64_t offset) const {
  const TcpStream& stream = directions_[side].stream;
  return offset <= stream.next() || stream.finished();
}

std::optional<int> TcpConnection::NextEarlySide(int64_t now_ns, bool reads_all) const {
  std::optional<int> overdue_side;
  uint64_t oldest = UINT64_MAX;
  for (const int side : {0, 1}) {
    if (directions_[side].early.empty()) continue;
    const EarlySegment& first = directions_[side].early.begin()->second;
    if (HasReached(1 - side, first.acknowledged)) return side;
    const bool is_overdue = segments_ - first.number > kReorderSegments &&
                            Elapsed(first.segment.view().time_ns, now_ns) > kReorderTime;
    if ((is_overdue || reads_all) && first.number < oldest) {
      overdue_side = side;
      oldest = first.number;
    }
  }
  return overdue_side;
}

void TcpConnection::ReadEarlySegments(int64_t now_ns, bool reads_all) {
  while (const std::optional<int> side = NextEarlySide(now_ns, reads_all)) {
    Direction& sender = directions_[*side];
    Direction& peer = directions_[1 - *side];
    const EarlySegment first = std::move(sender.early.extract(sender.early.begin()).mapped());
    early_bytes_ -= first.segment.cost();
    // What it acknowledges may itself be among the early segments, and is no hole then.
    const int64_t first_held = peer.early.empty() ? INT64_MAX : peer.early.begin()->first;
    peer.stream.FlushUpTo(first.acknowledged, std::min(peer.acknowledged, first_held), peer);
    sender.stream.Add(first.segment.view(), sender);
  }
}

void TcpConnection::Flush() {
  ReadEarlySegments(/*now_ns=*/0, /*reads_all=*/true);
  for (Direction& direction : directions_) {
    const bool may_have_finished = closed_by() || directions_[1 - direction.side].stream.fin();
    const bool is_one_more = direction.acknowledged == direction.stream.sent() + 1;
    if (is_one_more && !may_have_finished)
      direction.stream.NoteSent(direction.acknowledged, direction.acknowledged_ns);
    direction.stream.Flush(direction);
  }
}

size_t TcpConnection::held_bytes() const {
  return early_bytes_ + directions_[0].stream.waiting_bytes() +
         directions_[1].stream.waiting_bytes();
}

}  // namespace wiretape
