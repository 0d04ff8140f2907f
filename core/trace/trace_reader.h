// Reads a trace as a stream, through any damage.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "core/base/bytes.h"
#include "core/base/result.h"
#include "core/base/workers.h"
#include "core/io/input.h"
#include "core/record/record_source.h"
#include "core/trace/block.h"
#include "core/trace/chunk.h"
#include "core/trace/index.h"
#include "core/trace/read_ahead.h"

namespace wiretape {

// Judges the first bytes of a file. It is true also for a trace whose header is damaged or gone, if
// `start` reaches a block.
bool LooksLikeTrace(ByteView start);

// For a kDamage record: false if it is known to have cost only an index, a header or the like.
bool MayHaveLostRecords(const Record& damage);

// Yields every intact chunk, with the record numbers that it was written with. In place of what
// cannot be read comes one kDamage record that names the bytes and the records. The only errors are
// a failed read and a newer format. It ends where another trace starts; TraceFile reads on.
class TraceReader : public RecordSource {
 public:
  // The trace starts at the input's present offset. The workers decompress it, and must outlive it.
  explicit TraceReader(Input input, Workers& workers = Workers::OneThread());

  // Says what number the first record should have, or that this is not known. Otherwise the header
  // decides: 0, or not known for a later part. Call it before Next.
  void ExpectFirstRecord(std::optional<uint64_t> number);

  Result<const Record*> Next() override;
  void Prefer(const Window& window) override;
  std::optional<Totals> StoredTotals() override;
  std::optional<double> Progress() const override;

  // After the last record: the input, if another trace starts where this one ended.
  std::optional<Input> TakeNextTrace();

  // What has been read so far says these. The header is blank if it was damaged.
  const FileHeader& header() const { return header_; }
  bool has_header() const { return has_header_; }
  std::optional<uint64_t> next_record() const { return next_record_; }

  // See Input::Park.
  void Park() { input_.Park(); }

 private:
  struct Damage {
    uint64_t offset;
    std::string cause;
    bool may_hold_other_records = false;  // As a file of another format would.
  };

  Status ReadFileHeader();
  Status ReadBlock();
  Status LoadChunk(const BlockHeader& header, ByteView flatbuffer);
  void ReadEnd(const BlockHeader& header, uint64_t offset, ByteView flatbuffer);
  void SkipPastEnd();

  // Stops at the next sync mark or file magic after the present byte, or near the end of the input.
  void SkipToMark();
  Status RefuseNewer(uint16_t version) const;
  std::optional<TraceIndex> ReadIndex();

  // Damage that is not reported yet takes in whatever follows it. Returns that.
  Damage& NoteDamage(uint64_t offset, std::string cause);

  // Queues the kDamage record for all that was noted, now that the next good record is known.
  void ReportDamage(uint64_t resume_offset, std::optional<uint64_t> resume_record);

  Input input_;
  uint64_t start_offset_;
  FileHeader header_;
  bool has_header_ = false;
  ReadAhead read_ahead_;
  Buffer flatbuffer_;
  Chunk chunk_;
  std::span<const Record> unread_;
  std::optional<uint64_t> next_record_ = 0;  // Unknown at the start of a later part.
  int64_t last_time_ns_ = 0;
  uint64_t stop_offset_ = UINT64_MAX;  // Where the preferred window ends.
  bool started_ = false;
  bool ended_ = false;
  bool expects_first_record_ = false;
  bool precedes_another_trace_ = false;
  bool saw_index_ = false;
  bool is_whole_ = true;  // Else bytes may be missing, and offsets wrong.

  std::optional<Damage> damage_;         // Noted, but its end is not known yet.
  std::optional<Record> damage_record_;  // Due before the records in `unread_`.
  std::string damage_text_;
  Record reported_;  // The kDamage record that was yielded last.
};

}  // namespace wiretape
