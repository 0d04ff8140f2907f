#include "conformance/check/decode_ahead.h"

#include <algorithm>
#include <array>
#include <memory>
#include <span>
#include <vector>

#include "conformance/check/codec_rules.h"
#include "core/protocol/record_decoder.h"

namespace wiretape {
namespace {

// Small enough to stay in the processor's cache, and large enough that handing over is rare.
constexpr size_t kBatchRecords = 256;
constexpr size_t kBatchBytes = 128 * kKiB;
constexpr size_t kHugeBatchBytes = 4 * kBatchBytes;

// A few bytes may decode to many fields. A batch that needs more than this is not decoded ahead.
constexpr size_t kDecodedBatchBytes = 4 * kMiB;

// Enough to keep every thread busy while the records' costs vary.
size_t BatchesFor(int threads) {
  constexpr size_t kMostBatches = 32;
  return threads == 1 ? 1 : std::min<size_t>(4 + 2 * threads, kMostBatches);
}

// Records with all that they point to. It is filled, decoded and visited by one thread at a time,
// and aligned so that two batches never share a cache line.
class alignas(128) Batch {
 public:
  void Add(const Record& record, const Codec* codec) {
    KeepAlive(*record.link);
    Record& copy = records_.emplace_back(record);
    copy.payload = payloads_.Copy(record.payload);
    codecs_.push_back(record.is_message() ? codec : nullptr);
    if (codec != nullptr && codec->traits().has_named_entities) has_named_entities_ = true;
  }

  bool is_full() const {
    return records_.size() == kBatchRecords || payloads_.used_bytes() >= kBatchBytes;
  }

  // Whether it must be visited before more is read. Several huge messages must not be in memory at
  // once. And a codec remembers only the latest names of entities that it has decoded, so which of
  // them a finding can give must not depend on how far ahead the decoding is.
  bool must_go_alone() const { return is_huge() || has_named_entities_; }

  void Decode() {
    ByteWriter scratch;
    decoded_.resize(std::max(decoded_.size(), records_.size()));
    for (size_t i = 0; i < records_.size(); ++i) {
      DecodeOne(i, decoded_[i], scratch);
      if (fields_.used_bytes() > kDecodedBatchBytes) {
        fields_ = {};
        return;
      }
    }
    is_decoded_ = true;
  }

  Status VisitAll(DecodedRecordVisitor visit) {
    if (!is_decoded_) return DecodeAndVisitEach(visit);
    for (const DecodedRecord& decoded : std::span(decoded_).first(records_.size())) {
      if (Status visited = visit(decoded); !visited) return visited;
    }
    return {};
  }

  // Keeps the memory of a usual batch for the next records.
  void Clear() {
    if (is_huge()) payloads_ = {};
    payloads_.Reset();
    fields_.Reset();
    records_.clear();
    codecs_.clear();
    links_.clear();
    held_links_ = {};
    has_named_entities_ = false;
    is_decoded_ = false;
  }

 private:
  bool is_huge() const { return payloads_.used_bytes() > kHugeBatchBytes; }

  void DecodeOne(size_t index, DecodedRecord& place, ByteWriter& scratch) {
    const Record& record = records_[index];
    const Codec* codec = codecs_[index];
    if (codec == nullptr) {
      place = {record, {.bytes = record.payload}};
      return;
    }
    const Context context = record.context();
    // Built in place, since copying what was just written stalls the processor.
    new (&place) DecodedRecord{record, codec->Decode(context, record.payload, fields_)};
    place.is_known_to_round_trip = RoundTrips(*codec, context, place.message, scratch);
  }

  Status DecodeAndVisitEach(DecodedRecordVisitor visit) {
    DecodedRecord decoded;
    ByteWriter scratch;
    Status visited;
    for (size_t i = 0; i < records_.size() && visited; ++i) {
      fields_.Reset();
      DecodeOne(i, decoded, scratch);
      visited = visit(decoded);
    }
    fields_ = {};
    return visited;
  }

  // Copying a shared_ptr is an atomic operation, too slow to do for every record.
  void KeepAlive(const Link& link) {
    const Link*& held = held_links_[link.id % held_links_.size()];
    if (held == &link) return;
    held = &link;
    links_.push_back(link.shared_from_this());
  }

  std::vector<Record> records_;
  std::vector<const Codec*> codecs_;  // One for each record. It is null if there is none to decode.
  Arena payloads_;
  std::vector<std::shared_ptr<const Link>> links_;
  std::array<const Link*, 256> held_links_{};  // Some of `links_`, by the low bits of their ids.
  bool has_named_entities_ = false;

  std::vector<DecodedRecord> decoded_;  // It may have more than there are records.
  Arena fields_;
  bool is_decoded_ = false;
};

// A ring of batches. Any number of them are decoded at once, and each is visited after the one
// before it.
class Pipeline {
 public:
  Pipeline(Workers& workers, DecodedRecordVisitor visit)
      : workers_(workers), visit_(visit), slots_(BatchesFor(workers.threads())) {}

  // Fails if the visitor has, which it learns some batches later.
  Status Add(const Record& record, const Codec* codec) {
    Batch& batch = slots_[filling_].batch;
    batch.Add(record, codec);
    return batch.is_full() ? HandOver() : Status();
  }

  // The last batch is not handed over, so a small input never needs another thread.
  Status Finish() {
    if (latest_ != nullptr) latest_->visiting.Wait();
    if (visited_) visited_ = slots_[filling_].batch.VisitAll(visit_);
    return visited_;
  }

 private:
  struct Slot {
    Batch batch;
    Status visited;  // As things stood after this batch.
    Job decoding;
    Job visiting;
  };

  Status HandOver() {
    Slot& slot = slots_[filling_];
    const bool goes_alone = slot.batch.must_go_alone();
    const auto visit = [this, &slot] {
      if (visited_) visited_ = slot.batch.VisitAll(visit_);
      slot.visited = visited_;
    };
    slot.decoding = workers_.Start([&slot] { slot.batch.Decode(); });
    const Job& before = latest_ != nullptr ? latest_->visiting : slot.decoding;
    slot.visiting = workers_.Start(visit, {&slot.decoding, &before});
    latest_ = &slot;

    if (!goes_alone) filling_ = (filling_ + 1) % slots_.size();
    Slot& next = slots_[filling_];
    next.visiting.Wait();
    next.batch.Clear();
    return next.visited;
  }

  Workers& workers_;
  DecodedRecordVisitor visit_;
  Status visited_;  // It belongs to whichever job is visiting.
  std::vector<Slot> slots_;
  size_t filling_ = 0;
  Slot* latest_ = nullptr;  // That which was handed over last.
};

}  // namespace

Status DecodeAhead(const ProtocolList& protocols, RecordSource& source, Workers& workers,
                   DecodedRecordVisitor visit) {
  Pipeline pipeline(workers, visit);
  RecordDecoder codecs(protocols);
  const Status read = ForEachRecord(
      source, [&](const Record& record) { return pipeline.Add(record, codecs.CodecOf(record)); });
  if (Status visited = pipeline.Finish(); !visited) return visited;
  return read;
}

}  // namespace wiretape
