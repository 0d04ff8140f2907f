#include "recorder/raknet/raknet_stream.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "core/base/bytes.h"
#include "core/base/text.h"

namespace wiretape::raknet {
namespace {

constexpr size_t kOverhead = 96;  // For each piece held, so that the limit holds for tiny ones too.

// A peer gives up on a connection sooner than this.
constexpr int64_t kLongestRetransmission = 30 * kSecond;

}  // namespace

void RakNetStream::Add(const Frame& frame, int64_t now_ns, Emit emit) {
  if (!ledger_.AddFrame(frame)) return;
  if (!frame.split) {
    Order(frame, frame.body, now_ns, emit);
  } else if (const std::optional<Buffer> whole = Assemble(frame, now_ns)) {
    Order(frame, *whole, now_ns, emit);
  }
}

void RakNetStream::Drop(std::map<uint16_t, Assembly>::iterator assembly) {
  for (const auto& [index, part] : assembly->second.parts) held_bytes_ -= part.size() + kOverhead;
  assemblies_.erase(assembly);
}

std::optional<Buffer> RakNetStream::Assemble(const Frame& frame, int64_t now_ns) {
  // Ids are reused, so what is left of an older message must not join a new one.
  auto found = assemblies_.find(frame.split->id);
  if (found != assemblies_.end() &&
      (found->second.count != frame.split->count || found->second.order_index != frame.order_index))
    Drop(found);
  found = assemblies_.try_emplace(frame.split->id, Assembly{frame.split->count, frame.order_index})
              .first;
  found->second.last_part_ns = now_ns;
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
    emit(RecordKind::kMessage, message, now_ns);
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
    emit(RecordKind::kMessage, message, now_ns);
    return;
  }
  if (!channel.next) channel.next = from_start_ ? 0 : *frame.order_index;
  const int32_t ahead = Ahead(*frame.order_index, *channel.next);
  if (ahead == 0) {
    ++*channel.next;
    emit(RecordKind::kMessage, message, now_ns);
    Release(channel, now_ns, emit);
  } else if (ahead > 0) {
    const bool is_new =
        channel.waiting.try_emplace(*channel.next + ahead, Waiting{ToBuffer(message), now_ns})
            .second;
    if (is_new) held_bytes_ += message.size() + kOverhead;
  }
  while (!channel.waiting.empty() &&
         Elapsed(channel.waiting.begin()->second.time_ns, now_ns) > kLongestRetransmission) {
    SkipHole(channel, emit);
  }
}

void RakNetStream::Release(Channel& channel, int64_t earliest_ns, Emit emit) {
  while (!channel.waiting.empty() && channel.waiting.begin()->first == channel.next) {
    const auto first = channel.waiting.extract(channel.waiting.begin());
    const Waiting& waiting = first.mapped();
    held_bytes_ -= waiting.message.size() + kOverhead;
    channel.next = first.key() + 1;
    earliest_ns = std::max(earliest_ns, waiting.time_ns);
    emit(RecordKind::kMessage, waiting.message, earliest_ns);
  }
}

void RakNetStream::SkipHole(Channel& channel, Emit emit) {
  const int64_t index = channel.waiting.begin()->first;
  const int64_t time_ns = channel.waiting.begin()->second.time_ns;
  const int64_t lost = index - channel.next.value_or(index);
  has_emitted_gap_ = true;
  emit(RecordKind::kGap, AsBytes("the capture lacks " + Count(lost, "ordered message")), time_ns);
  // The parts of the lost messages must not make a second gap.
  for (auto next = assemblies_.begin(); next != assemblies_.end();) {
    const auto assembly = next;
    ++next;
    const std::optional<uint32_t> order = assembly->second.order_index;
    if (order && Ahead(*order, index) < 0) Drop(assembly);
  }
  channel.next = index;
  Release(channel, time_ns, emit);
}

void RakNetStream::Flush(Emit emit) {
  for (auto& [number, channel] : channels_) {
    while (!channel.waiting.empty()) SkipHole(channel, emit);
  }
  while (!assemblies_.empty()) {
    // The end of a message that began before the capture is no loss.
    const Assembly& assembly = assemblies_.begin()->second;
    const std::optional<int64_t> next = channels_[0].next;
    if (!assembly.order_index || !next || Ahead(*assembly.order_index, *next) >= 0) {
      has_emitted_gap_ = true;
      emit(RecordKind::kGap, AsBytes("a split message is incomplete, or over the limit of 48 MiB"),
           assembly.last_part_ns);
    }
    Drop(assemblies_.begin());
  }
}

void RakNetStream::ReportLackingDatagrams(Emit emit) {
  if (const auto loss = ledger_.TakeLoss(/*only_the_last=*/has_emitted_gap_)) {
    const std::string why = fmt::format(
        "the capture lacks {} that the other side acknowledged; supply a capture "
        "without drops (tcpdump -s 0 -B 65536)",
        Count(loss->datagrams, "datagram"));
    emit(RecordKind::kGap, AsBytes(why), loss->time_ns);
  }
  ledger_.Compact();
}

}  // namespace wiretape::raknet
