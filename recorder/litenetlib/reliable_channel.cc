#include "recorder/litenetlib/reliable_channel.h"

#include <algorithm>
#include <optional>

#include "core/base/bytes.h"
#include "core/base/text.h"

namespace wiretape::litenetlib {
namespace {

// A capture from several queues or interfaces can show an ack just before its data.
constexpr int64_t kCaptureJitter = 50 * kMillisecond;

constexpr size_t kMaxAssemblies = 4;

}  // namespace

ReliableChannel::ReliableChannel(bool from_start) : from_start_(from_start) {
  if (from_start) next_ = 0;
}

void ReliableChannel::Add(const LitePacket& packet, int64_t now_ns, Emit emit) {
  if (!next_) next_ = packet.sequence;
  int ahead = Ahead(packet.sequence, *next_);
  // A retransmission is never more than a window old. Anything older means that the capture missed
  // over half of all sequence numbers.
  if (ahead < -kSequenceCount / 8) ahead += kSequenceCount;
  if (ahead < 0) return;
  // The sender could not have got this far without acks for what lies a window behind.
  if (ahead > kWindowSize) Skip(ahead - kWindowSize, emit);

  ahead = Ahead(packet.sequence, *next_);
  if (ahead == 0) time_ns_ = now_ns;
  if (ahead == 0 && window_.empty()) {
    Deliver(packet.part, packet.payload, packet.cut, emit);
    Advance();
    return;
  }
  if (ahead < 0) return;
  window_.resize(std::max<size_t>(window_.size(), ahead + 1));
  Slot& slot = window_[ahead];
  if (!slot.received || slot.cut) {
    window_bytes_ += packet.payload.size() - slot.payload.size();
    slot = {.received = true,
            .cut = packet.cut,
            .received_ns = now_ns,
            .part = packet.part,
            .payload = ToBuffer(packet.payload)};
  }
  Release(emit);
}

void ReliableChannel::Acknowledge(const LitePacket& ack, int64_t now_ns) {
  if (!next_ || ack.payload.size() < kWindowSize / 8) return;
  const int window_start = Ahead(ack.sequence, *next_);
  for (int ahead = 0; ahead < std::min(window_start + kWindowSize, kWindowSize); ++ahead) {
    const int bit = (*next_ + ahead) % kWindowSize;
    // Everything before the ack's window has been received. Within it, the bitmap tells.
    const bool bit_is_set = (ack.payload[bit / 8] >> bit % 8 & 1) != 0;
    if (ahead >= window_start && !bit_is_set) continue;
    window_.resize(std::max<size_t>(window_.size(), ahead + 1));
    if (!window_[ahead].acknowledged_ns) window_[ahead].acknowledged_ns = now_ns;
  }
}

void ReliableChannel::SkipAcknowledgedHoles(int64_t now_ns, Emit emit) {
  while (!window_.empty() && window_.front().acknowledged_ns &&
         Elapsed(*window_.front().acknowledged_ns, now_ns) > kCaptureJitter) {
    Skip(1, emit);
  }
}

void ReliableChannel::Flush(Emit emit) {
  Skip(window_.size(), emit);
  if (skipped_ > 0) {
    emit(RecordKind::kGap,
         AsBytes("the capture lacks the last " + Count(skipped_, "reliable packet")),
         skipped_ns_.value_or(time_ns_));
  } else if (!assemblies_.empty()) {
    emit(RecordKind::kGap, AsBytes("the link ends inside a fragmented message"), time_ns_);
  }
  skipped_ = 0;
  skipped_ns_.reset();
  assemblies_.clear();
}

size_t ReliableChannel::held_bytes() const {
  size_t bytes = window_bytes_ + window_.size() * sizeof(Slot);
  for (const auto& [id, assembly] : assemblies_) bytes += assembly.bytes.capacity();
  return bytes;
}

void ReliableChannel::Advance() {
  next_ = (*next_ + 1) % kSequenceCount;
  if (window_.empty()) return;
  window_bytes_ -= window_.front().payload.size();
  window_.pop_front();
}

void ReliableChannel::Release(Emit emit) {
  while (!window_.empty() && window_.front().received) {
    DeliverFront(emit);
    Advance();
  }
}

void ReliableChannel::Skip(size_t count, Emit emit) {
  for (size_t i = 0; i < count; ++i) {
    if (window_.empty() || !window_.front().received) {
      if (!skipped_ns_ && !window_.empty()) skipped_ns_ = window_.front().acknowledged_ns;
      ++skipped_;
    } else {
      DeliverFront(emit);
    }
    Advance();
  }
  Release(emit);
}

void ReliableChannel::DeliverFront(Emit emit) {
  const Slot& slot = window_.front();
  time_ns_ = std::max(time_ns_, slot.received_ns);
  Deliver(slot.part, slot.payload, slot.cut, emit);
}

void ReliableChannel::Deliver(std::optional<Part> part, ByteView payload, bool cut, Emit emit) {
  if (skipped_ > 0) {
    // If the first packet seen was a retransmission, those after it were sent before the capture.
    const bool before_capture = !from_start_ && delivered_ == 1 && skipped_ < kWindowSize;
    emit(before_capture ? RecordKind::kMidConnection : RecordKind::kGap,
         AsBytes("the capture lacks " + Count(skipped_, "reliable packet")),
         std::min(skipped_ns_.value_or(time_ns_), time_ns_));
    skipped_ = 0;
    skipped_ns_.reset();
    assemblies_.clear();
  }
  ++delivered_;
  if (cut) {
    if (part) assemblies_.erase(part->message);
    emit(RecordKind::kCut, AsBytes("a reliable packet was captured in part"), time_ns_);
  } else if (part) {
    Assemble(*part, payload, emit);
  } else {
    emit(RecordKind::kMessage, payload, time_ns_);
  }
}

void ReliableChannel::Assemble(Part part, ByteView payload, Emit emit) {
  if (part.index == 0) {
    if (assemblies_.size() == kMaxAssemblies || assemblies_.contains(part.message)) {
      emit(RecordKind::kGap, AsBytes("a fragmented message was never finished"), time_ns_);
      assemblies_.clear();
    }
    assemblies_[part.message] = {};
  }
  // Without its start, it is the rest of a message whose loss is already recorded, or that began
  // before the capture.
  const auto found = assemblies_.find(part.message);
  if (found == assemblies_.end()) return;
  Assembly& assembly = found->second;
  const bool in_order = assembly.parts == part.index;
  Append(assembly.bytes, payload);
  ++assembly.parts;
  if (!in_order) {
    emit(RecordKind::kGap, AsBytes("the fragments of a message are out of order"), time_ns_);
  } else if (assembly.bytes.size() > kMaxRecordBytes) {
    emit(RecordKind::kGap, AsBytes("a fragmented message is over the limit of 16 MiB"), time_ns_);
  } else if (assembly.parts == part.count) {
    emit(RecordKind::kMessage, assembly.bytes, time_ns_);
  } else {
    return;  // More fragments are to come.
  }
  assemblies_.erase(found);
}

}  // namespace wiretape::litenetlib
