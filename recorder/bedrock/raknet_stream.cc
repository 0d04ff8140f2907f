#include "recorder/bedrock/raknet_stream.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "core/base/bytes.h"
#include "core/base/text.h"

namespace wiretape::bedrock {
namespace {

constexpr size_t kOverhead = 96;  // For each piece held, so that the limit holds for tiny ones too.

// A peer gives up on a connection sooner than this.
constexpr int64_t kLongestRetransmission = 30 * kSecond;

// How far one 24-bit counter is ahead of another; negative if behind.
int32_t Ahead(int64_t a, int64_t b) {
  return static_cast<int32_t>(static_cast<uint32_t>(a - b) << 8) >> 8;
}

}  // namespace

bool RakNetStream::IsRepeat(uint32_t reliable_index) {
  const int32_t ahead = Ahead(reliable_index, highest_.value_or(reliable_index - 1));
  if (ahead <= -kWindow) return true;
  // The window is a ring, so the bits that it moves over must forget their last round.
  for (int32_t back = 0; back < std::min(ahead, kWindow); ++back)
    seen_.reset((reliable_index - back) % kWindow);
  if (ahead > 0) highest_ = reliable_index;
  const bool repeat = seen_[reliable_index % kWindow];
  seen_.set(reliable_index % kWindow);
  return repeat;
}

void RakNetStream::Add(const Frame& frame, int64_t now_ns, Emit emit) {
  if (frame.reliable_index && IsRepeat(*frame.reliable_index)) return;
  if (!frame.split) {
    Order(frame, frame.body, now_ns, emit);
  } else if (const std::optional<Buffer> whole = Assemble(frame)) {
    Order(frame, *whole, now_ns, emit);
  }
  if (held_bytes_ > kMaxHeldBytes) Flush(emit);
}

void RakNetStream::Drop(std::map<uint16_t, Assembly>::iterator assembly) {
  for (const auto& [index, part] : assembly->second.parts) held_bytes_ -= part.size() + kOverhead;
  assemblies_.erase(assembly);
}

std::optional<Buffer> RakNetStream::Assemble(const Frame& frame) {
  // Ids are reused, so what is left of an older message must not join a new one.
  auto found = assemblies_.find(frame.split->id);
  if (found != assemblies_.end() &&
      (found->second.count != frame.split->count || found->second.order_index != frame.order_index))
    Drop(found);
  found = assemblies_.try_emplace(frame.split->id, Assembly{frame.split->count, frame.order_index})
              .first;
  std::map<uint32_t, Buffer>& parts = found->second.parts;
  const bool is_new = parts.try_emplace(frame.split->index, ToBuffer(frame.body)).second;
  if (is_new) held_bytes_ += frame.body.size() + kOverhead;
  if (parts.size() < frame.split->count) return std::nullopt;
  Buffer whole;
  whole.reserve(std::min(parts.size() * parts.begin()->second.size(), kMiB));
  for (const auto& [index, part] : parts) Append(whole, part);
  Drop(found);
  return whole;
}

void RakNetStream::Order(const Frame& frame, ByteView message, int64_t now_ns, Emit emit) {
  if (!frame.order_index) {
    emit(RecordKind::kMessage, message);
    return;
  }
  Channel& channel = channels_[frame.channel];
  if (frame.sequence_index) {
    // The sequence starts again with each ordered message, so the two are compared together.
    const std::pair position(*frame.order_index, *frame.sequence_index);
    if (position.first == channel.last_sequenced.first &&
        Ahead(position.second, channel.last_sequenced.second) <= 0)
      return;
    channel.last_sequenced = position;
    emit(RecordKind::kMessage, message);
    return;
  }
  if (!channel.next) channel.next = from_start_ ? 0 : *frame.order_index;
  const int32_t ahead = Ahead(*frame.order_index, *channel.next);
  if (ahead == 0 || channel.waiting.empty()) channel.stalled_since_ns = now_ns;
  if (ahead == 0) {
    ++*channel.next;
    emit(RecordKind::kMessage, message);
  } else if (ahead > 0) {
    const bool is_new =
        channel.waiting.try_emplace(*channel.next + ahead, ToBuffer(message)).second;
    if (is_new) held_bytes_ += message.size() + kOverhead;
  }
  const bool waited_too_long = Elapsed(channel.stalled_since_ns, now_ns) > kLongestRetransmission;
  Release(channel, /*skip_holes=*/waited_too_long, emit);
}

void RakNetStream::Release(Channel& channel, bool skip_holes, Emit emit) {
  while (!channel.waiting.empty() &&
         (skip_holes || channel.waiting.begin()->first == channel.next)) {
    const auto first = channel.waiting.extract(channel.waiting.begin());
    held_bytes_ -= first.mapped().size() + kOverhead;
    if (first.key() > channel.next) {
      emit(RecordKind::kGap,
           AsBytes("the capture lacks " + Count(first.key() - *channel.next, "ordered message")));
      while (!assemblies_.empty()) Drop(assemblies_.begin());
    }
    channel.next = first.key() + 1;
    emit(RecordKind::kMessage, first.mapped());
  }
}

void RakNetStream::Flush(Emit emit) {
  for (auto& [number, channel] : channels_) Release(channel, /*skip_holes=*/true, emit);
  while (!assemblies_.empty()) {
    // The end of a message that began before the capture is no loss.
    const std::optional<uint32_t> order = assemblies_.begin()->second.order_index;
    const std::optional<int64_t> next = channels_[0].next;
    if (!order || !next || Ahead(*order, *next) >= 0)
      emit(RecordKind::kGap, AsBytes("a split message is incomplete, or over the limit of 64 MiB"));
    Drop(assemblies_.begin());
  }
}

}  // namespace wiretape::bedrock
