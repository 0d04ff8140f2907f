#include "recorder/network/tcp_stream.h"

#include <algorithm>
#include <optional>

#include "core/base/bytes.h"
#include "core/record/record.h"

namespace wiretape {
namespace {

constexpr int64_t kLongestRetransmission = 120 * kSecond;
constexpr size_t kOverheadPerSegment = 128;  // So that the limit holds for tiny segments too.

}  // namespace

void TcpStream::Add(const Segment& segment, Receiver& receiver) {
  const bool syn = segment.has(Segment::kSyn);
  const bool fin = segment.has(Segment::kFin);
  const uint32_t sequence = segment.sequence + (syn ? 1 : 0);
  const auto size = static_cast<int64_t>(segment.size());
  // A bare segment may be a keep-alive, whose number is one too low.
  if (syn || fin || size > 0) StartAt(sequence);
  const std::optional<int64_t> offset = OffsetOf(sequence);
  if (!offset || (size == 0 && !fin)) return;

  // A FIN that has bytes beyond it is a stray, such as one of an earlier connection. It takes a
  // sequence number but is no byte, so an acknowledgement or a keep-alive may go one further.
  const int64_t end = *offset + size;
  if (fin_ && end > *fin_ + 1) fin_.reset();
  NoteSent(end, segment.time_ns);
  if (fin && !fin_ && sent_ <= end + 1) {
    fin_ = end;
    if (sent_ == *fin_ + 1) sent_ = *fin_;
  }
  if (*offset <= next_) {
    Deliver(*offset, segment.payload, segment.time_ns, receiver);
    DeliverWaiting(segment.time_ns, receiver);
  } else if (!segment.payload.empty()) {
    Hold(*offset, segment);
  }
  while (!waiting_.empty() &&
         (waiting_bytes_ > kMaxWaitingBytes ||
          Elapsed(waiting_.begin()->second.time_ns, segment.time_ns) > kLongestRetransmission)) {
    SkipHole(waiting_.begin()->first, receiver);
  }
}

void TcpStream::StartAt(uint32_t sequence) {
  if (!origin_) origin_ = sequence;
}

void TcpStream::NoteSent(int64_t offset, int64_t time_ns) {
  if (fin_ || offset <= sent_) return;
  if (sent_ <= next_) missing_since_ns_ = time_ns;
  sent_ = offset;
}

void TcpStream::FlushUpTo(int64_t offset, int64_t limit, Receiver& receiver) {
  const int64_t end = std::min(limit, sent_);
  while (next_ < std::min(offset, end)) SkipHole(end, receiver);
}

std::optional<int64_t> TcpStream::OffsetOf(uint32_t sequence) const {
  if (!origin_) return std::nullopt;
  return next_ + static_cast<int32_t>(sequence - *origin_ - static_cast<uint32_t>(next_));
}

void TcpStream::Hold(int64_t offset, const Segment& segment) {
  if (fin_ && offset >= sent_) return;
  const auto [place, is_new] = waiting_.try_emplace(offset, Waiting{segment.time_ns});
  if (is_new) waiting_bytes_ += kOverheadPerSegment;
  Buffer& held = place->second.bytes;
  if (segment.payload.size() <= held.size()) return;
  waiting_bytes_ += segment.payload.size() - held.size();
  Append(held, segment.payload.subspan(held.size()));
}

void TcpStream::Deliver(int64_t offset, ByteView bytes, int64_t time_ns, Receiver& receiver) {
  const auto repeated = static_cast<size_t>(next_ - offset);
  if (repeated >= bytes.size()) return;
  next_ = offset + std::ssize(bytes);
  missing_since_ns_ = std::max(missing_since_ns_, time_ns);
  receiver.OnBytes(bytes.subspan(repeated), time_ns);
}

void TcpStream::DeliverWaiting(int64_t earliest_ns, Receiver& receiver) {
  while (!waiting_.empty() && waiting_.begin()->first <= next_) {
    const auto node = waiting_.extract(waiting_.begin());
    const Waiting& waiting = node.mapped();
    waiting_bytes_ -= waiting.bytes.size() + kOverheadPerSegment;
    earliest_ns = std::max(earliest_ns, waiting.time_ns);
    Deliver(node.key(), waiting.bytes, earliest_ns, receiver);
  }
}

void TcpStream::SkipHole(int64_t limit, Receiver& receiver) {
  const int64_t end = waiting_.empty() ? limit : std::min(limit, waiting_.begin()->first);
  receiver.OnHole(end - next_, missing_since_ns_);
  next_ = end;
  DeliverWaiting(missing_since_ns_, receiver);
}

}  // namespace wiretape
