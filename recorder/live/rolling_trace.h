// A trace that outlives a full disk, and may be rotated through files under a budget.
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "core/base/bytes.h"
#include "core/base/result.h"
#include "core/record/record.h"
#include "core/trace/trace_writer.h"
#include "recorder/live/growing_file.h"
#include "recorder/live/notices.h"

namespace wiretape {

// When a recording moves on to its next file. A limit of 0 is no limit. If any is set, the path
// "game.wtape" stands for game.000000.wtape, game.000001.wtape, and so on.
struct Rotation {
  uint64_t file_bytes = 0;
  int64_t file_ns = 0;
  uint64_t budget_bytes = 0;  // The oldest files of this recording are deleted to keep within it,
                              // and sooner if the disk is full.

  bool is_on() const { return file_bytes > 0 || file_ns > 0 || budget_bytes > 0; }

  // The size of a file if the disk has this much room for the whole recording. Where that is less
  // than the budget, files get smaller, so that there is always an old one to delete.
  uint64_t FileBytesWithin(uint64_t room) const;
};

// Records that cannot be written are counted, and a gap precedes the next ones that can. Trouble is
// posted to the notices, and recording goes on. It is not thread-safe.
class RollingTrace : ByteSink {
 public:
  static constexpr uint64_t kMinFileBytes = 4 * kKiB;

  // Starts the first file. Fails if it cannot be written, if a file is allowed fewer than
  // kMinFileBytes, or if the budget does not hold two files. The files of an earlier recording are
  // left alone. `notices` must outlive the trace.
  static Result<std::unique_ptr<RollingTrace>> Create(const std::string& path, Rotation rotation,
                                                      Notices& notices);

  // Adds the record to the chunk being built, which is written once it is full.
  void Write(const Record& record);

  // Writes the chunk being built, so that others can read it.
  void Flush();

  // Writes what is left and the index, and waits for the disk. Call it once, last.
  Status Close();

  // These count the whole recording, with the files that the budget has deleted.
  uint64_t lost() const { return lost_; }
  // The gaps that stand for those, with one that is yet to be written.
  uint64_t gaps() const { return gaps_written_ + (lost_without_gap_ > 0 ? 1 : 0); }
  uint64_t bytes_written() const { return bytes_written_; }
  uint32_t files() const { return options_.header.part + 1; }

 private:
  struct ClosedFile {
    std::string path;
    uint64_t size;
  };

  RollingTrace(std::string path, Rotation rotation, Notices& notices)
      : path_(std::move(path)), rotation_(rotation), notices_(notices) {}

  // Takes the TraceWriter's blocks, and first makes room for them within the budget.
  Status Write(ByteView bytes) override;
  void DeleteOldestFile();

  // After a failed write: deletes the oldest file if the disk is full. Returns whether it did.
  bool MakeRoomOnFullDisk();
  Result<GrowingFile> CreateNextFile();
  uint64_t FileBytes() const;
  void Begin(GrowingFile file);
  Status End();
  void RotateIfDue();

  // Buffers a gap, if records were lost and no gap says so yet.
  void RecordLoss();

  // Call it after each use of the writer. If that ended a chunk, this counts the chunk as written
  // or as lost.
  void CountOutcome(const Status& written);

  std::string path_;
  Rotation rotation_;
  Notices& notices_;
  TraceOptions options_;
  std::optional<GrowingFile> file_;
  std::optional<TraceWriter> writer_;
  int64_t begun_ns_ = 0;
  uint64_t file_number_ = 0;  // Of the next.
  std::deque<ClosedFile> closed_;
  uint64_t bytes_on_disk_ = 0;
  uint64_t bytes_written_ = 0;

  uint64_t buffered_ = 0;  // The caller's records in the chunk being built.
  bool gap_buffered_ = false;
  uint64_t lost_ = 0;
  uint64_t gaps_written_ = 0;
  uint64_t lost_without_gap_ = 0;
  int64_t last_time_ns_ = 0;
};

}  // namespace wiretape
