#include "conformance/check/decode_ahead.h"

#include <array>
#include <condition_variable>
#include <future>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "core/protocol/record_decoder.h"

namespace wiretape {
namespace {

// Small enough to stay in the processor's cache, and large enough that handing over is rare.
constexpr size_t kBatchRecords = 1024;
constexpr size_t kBatchBytes = 128 * kKiB;
constexpr size_t kHugeBatchBytes = 4 * kBatchBytes;

// A few bytes may decode to many fields.
constexpr size_t kDecodedBatchBytes = 2 * kMiB;

// Enough to keep the rules busy while the reading thread decompresses a chunk.
constexpr size_t kBatches = 12;

// Records with all that they point to. It is aligned so that two threads never share a cache line.
class alignas(128) Batch {
 public:
  void Clear() {
    size_ = 0;
    links_.clear();
    held_links_ = {};
    arena_.Reset();
    bytes_ = 0;
  }

  void Add(const Record& record, const Codec* codec) {
    KeepAlive(*record.link);
    bytes_ += record.payload.size();
    const ByteView payload = arena_.Copy(record.payload);
    const bool decodes = record.is_message() && codec != nullptr;
    const Context context = record.context();
    if (size_ == records_.size()) records_.emplace_back();
    // Built in place, since copying what was just written stalls the processor.
    Decoded* decoded = new (&records_[size_]) Decoded{
        record, decodes ? codec->Decode(context, payload, arena_) : Message{.bytes = payload}};
    decoded->record.payload = payload;
    ++size_;
  }

  // Clear keeps the arena's memory for the next records. This gives it back.
  void Release() { arena_ = {}; }

  bool is_huge() const {
    return bytes_ > kHugeBatchBytes || arena_.used_bytes() > 2 * kDecodedBatchBytes;
  }
  bool is_full() const {
    return size_ == kBatchRecords || bytes_ >= kBatchBytes ||
           arena_.used_bytes() >= kDecodedBatchBytes;
  }

  void VisitAll(DecodedRecordVisitor visit) const {
    for (const auto& [record, message] : std::span(records_).first(size_)) visit(record, message);
  }

 private:
  struct Decoded {
    Record record;
    Message message;
  };

  // Copying a shared_ptr is an atomic operation, too slow to do for every record.
  void KeepAlive(const Link& link) {
    const Link*& held = held_links_[link.id % held_links_.size()];
    if (held == &link) return;
    held = &link;
    links_.push_back(link.shared_from_this());
  }

  std::vector<Decoded> records_;  // The first `size_` are in use.
  size_t size_ = 0;
  std::vector<std::shared_ptr<const Link>> links_;
  std::array<const Link*, 256> held_links_{};  // Some of `links_`, by the low bits of their ids.
  Arena arena_;
  size_t bytes_ = 0;
};

// A ring of batches that one thread fills and another empties.
class Ring {
 public:
  Batch& filling() { return batches_[filled_ % kBatches]; }

  // Hands over the batch, and waits for room. False if the ring was closed.
  bool HandOver() {
    // Several huge messages must not be in memory at once.
    Batch& passed = filling();
    const bool is_huge = passed.is_huge();
    const size_t most_waiting = is_huge ? 0 : kBatches - 1;
    std::unique_lock lock(mutex_);
    ++filled_;
    changed_.notify_one();
    changed_.wait(lock, [&] { return closed_ || filled_ - emptied_ <= most_waiting; });
    if (is_huge && !closed_) passed.Release();
    return !closed_;
  }

  // Visits each batch as it is handed over, until the ring is closed and empty.
  void VisitAll(DecodedRecordVisitor visit) {
    std::unique_lock lock(mutex_);
    while (true) {
      changed_.wait(lock, [&] { return closed_ || emptied_ < filled_; });
      if (emptied_ == filled_) return;
      lock.unlock();
      batches_[emptied_ % kBatches].VisitAll(visit);
      lock.lock();
      ++emptied_;
      changed_.notify_one();
    }
  }

  void Close() {
    const std::lock_guard lock(mutex_);
    closed_ = true;
    changed_.notify_one();
  }

 private:
  std::array<Batch, kBatches> batches_;
  std::mutex mutex_;
  std::condition_variable changed_;
  uint64_t filled_ = 0;
  uint64_t emptied_ = 0;
  bool closed_ = false;
};

// Closes the ring when it goes out of scope, so that neither thread waits for ever if the other
// runs out of memory.
using Closer = std::unique_ptr<Ring, decltype([](Ring* ring) { ring->Close(); })>;

}  // namespace

Status DecodeAhead(const ProtocolList& protocols, RecordSource& source,
                   DecodedRecordVisitor visit) {
  Ring ring;
  std::future<void> visiting;
  Closer closer(&ring);
  RecordDecoder codecs(protocols);
  Status read = ForEachRecord(source, [&](const Record& record) -> Status {
    ring.filling().Add(record, codecs.CodecOf(record));
    if (!ring.filling().is_full()) return {};
    // A small input never needs the thread.
    if (!visiting.valid()) {
      visiting = std::async(std::launch::async, [&] {
        const Closer own(&ring);
        ring.VisitAll(visit);
      });
    }
    if (!ring.HandOver()) return Fail("the rules have stopped");
    ring.filling().Clear();
    return {};
  });
  closer.reset();
  if (visiting.valid()) visiting.get();
  // The last batch never filled up, so it was not handed over.
  ring.filling().VisitAll(visit);
  return read;
}

}  // namespace wiretape
