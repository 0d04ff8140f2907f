#include "recorder/network/tcp_stream.h"

#include <algorithm>

#include "core/base/bytes.h"
#include "core/record/record.h"

namespace wiretape {
namespace {

constexpr int64_t kLongestRetransmission = 120 * kSecond;
constexpr size_t kOverheadPerSegment = 128;  // So that the limit holds for tiny segments too.

}  // namespace

void TcpStream::Add(const Segment& segment, Receiver& receiver) {
  const bool syn = (segment.flags & Segment::kSyn) != 0;
  const uint32_t sequence = segment.sequence + (syn ? 1 : 0);
  const auto size = static_cast<int64_t>(segment.payload.size() + segment.uncaptured);
  const bool fin = (segment.flags & Segment::kFin) != 0;
  // A bare segment may be a keep-alive, whose number is one too low.
  if (!origin_ && (syn || fin || size > 0)) origin_ = sequence;
  if (!origin_ || (size == 0 && !fin)) return;

  // Sequence numbers wrap, so of the offsets that this one may mean, take the nearest to next_.
  const auto ahead = static_cast<int32_t>(sequence - *origin_ - static_cast<uint32_t>(next_));
  const int64_t offset = next_ + ahead;
  // A FIN takes a sequence number, so a repeat of it can seem to lie further on.
  if (!fin_) sent_ = std::max(sent_, offset + size);
  if (fin && !fin_) fin_ = offset + size;

  if (offset <= next_) {
    const int64_t before = next_;
    Deliver(offset, segment.payload, receiver);
    if (next_ > before) stalled_since_ns_ = segment.time_ns;
  } else if (!segment.payload.empty()) {
    if (waiting_.empty()) stalled_since_ns_ = segment.time_ns;
    Buffer& held = waiting_[offset];
    if (segment.payload.size() > held.size()) {
      if (held.empty()) waiting_bytes_ += kOverheadPerSegment;
      waiting_bytes_ += segment.payload.size() - held.size();
      Append(held, segment.payload.subspan(held.size()));
    }
  }
  DeliverWaiting(receiver);
  while (!waiting_.empty() &&
         (waiting_bytes_ > kMaxWaitingBytes ||
          Elapsed(stalled_since_ns_, segment.time_ns) > kLongestRetransmission)) {
    SkipTo(waiting_.begin()->first, receiver);
  }
}

void TcpStream::Flush(Receiver& receiver) {
  while (!waiting_.empty()) SkipTo(waiting_.begin()->first, receiver);
  if (sent_ > next_) SkipTo(sent_, receiver);
}

void TcpStream::Deliver(int64_t offset, ByteView bytes, Receiver& receiver) {
  const auto repeated = static_cast<size_t>(next_ - offset);
  if (repeated >= bytes.size()) return;
  next_ = offset + std::ssize(bytes);
  receiver.OnBytes(bytes.subspan(repeated));
}

void TcpStream::DeliverWaiting(Receiver& receiver) {
  while (!waiting_.empty() && waiting_.begin()->first <= next_) {
    const auto node = waiting_.extract(waiting_.begin());
    waiting_bytes_ -= node.mapped().size() + kOverheadPerSegment;
    Deliver(node.key(), node.mapped(), receiver);
  }
}

void TcpStream::SkipTo(int64_t offset, Receiver& receiver) {
  receiver.OnHole(offset - next_);
  next_ = offset;
  DeliverWaiting(receiver);
}

}  // namespace wiretape
