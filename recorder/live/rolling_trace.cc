#include "recorder/live/rolling_trace.h"

#include <algorithm>
#include <filesystem>
#include <memory>
#include <random>
#include <string>
#include <string_view>
#include <utility>

#include "core/base/bytes.h"
#include "core/base/result.h"
#include "core/base/text.h"
#include "core/io/descriptor.h"
#include "core/io/output.h"
#include "core/record/record.h"
#include "recorder/live/clock.h"

namespace wiretape {
namespace {

namespace fs = std::filesystem;

// A file overshoots by one chunk at most, and a budget is given up one file at a time.
constexpr uint64_t kChunksInAFile = 8;
constexpr uint64_t kFilesInABudget = 8;

std::string NumberedPath(const fs::path& path, uint64_t number) {
  return fs::path(path).replace_extension(
      fmt::format(".{:06}{}", number, path.extension().string()));
}

// The number after the highest that an earlier recording has left.
uint64_t FirstFreeNumber(const fs::path& path) {
  uint64_t free = 0;
  std::error_code error;
  fs::directory_iterator entry(fs::absolute(path, error).parent_path(), error);
  for (; !error && entry != fs::directory_iterator(); entry.increment(error)) {
    const std::string name = entry->path().filename();
    for (const std::string_view piece : Split(name, '.')) {
      const uint64_t number = ParseNumber<uint32_t>(piece).value_or(0);
      if (name == NumberedPath(path.filename(), number)) free = std::max(free, number + 1);
    }
  }
  return free;
}

// Never 0, which means that a file is no part of a rotated recording.
uint64_t NewRecordingId() {
  std::random_device random;
  return uint64_t{random()} << 32 | random() | 1;
}

}  // namespace

uint64_t Rotation::FileBytesWithin(uint64_t room) const {
  if (budget_bytes == 0 || room >= budget_bytes) return file_bytes;
  return std::clamp(room / kFilesInABudget, RollingTrace::kMinFileBytes, file_bytes);
}

Result<std::unique_ptr<RollingTrace>> RollingTrace::Create(const std::string& path,
                                                           Rotation rotation, Notices& notices) {
  if (rotation.is_on() && IsStandardOutput(path)) return Fail("standard output cannot be rotated");
  if (rotation.budget_bytes > 0 && rotation.file_bytes == 0)
    rotation.file_bytes = std::max(kMinFileBytes, rotation.budget_bytes / kFilesInABudget);
  if (rotation.file_bytes > 0 && rotation.file_bytes < kMinFileBytes)
    return Fail("a file must be allowed at least {} bytes", kMinFileBytes);
  if (rotation.budget_bytes > 0 && rotation.budget_bytes / 2 < rotation.file_bytes)
    return Fail("the budget must hold at least two files of {} bytes", rotation.file_bytes);

  std::unique_ptr<RollingTrace> trace(new RollingTrace(path, rotation, notices));
  TraceOptions& options = trace->options_;
  if (rotation.is_on()) {
    options.header.recording = NewRecordingId();
    trace->file_number_ = FirstFreeNumber(path);
  }
  if (trace->file_number_ > 0 && rotation.budget_bytes > 0)
    notices.Post("the files of an earlier recording are kept, and do not count towards the budget");
  Result<GrowingFile> file = trace->CreateNextFile();
  if (!file) return Forward(file);
  trace->Begin(std::move(*file));
  if (Status started = trace->writer_->Flush(); !started) return Forward(started);
  return trace;
}

Result<GrowingFile> RollingTrace::CreateNextFile() {
  if (!rotation_.is_on()) return GrowingFile::Create(path_);
  std::error_code ignored;
  while (fs::exists(NumberedPath(path_, file_number_), ignored)) ++file_number_;
  Result<GrowingFile> file = GrowingFile::Create(NumberedPath(path_, file_number_));
  if (file) ++file_number_;
  return file;
}

uint64_t RollingTrace::FileBytes() const {
  std::error_code error;
  const fs::space_info space = fs::space(file_->path(), error);
  return error ? rotation_.file_bytes : rotation_.FileBytesWithin(space.available + bytes_on_disk_);
}

void RollingTrace::Begin(GrowingFile file) {
  file_ = std::move(file);
  if (rotation_.file_bytes > 0)
    options_.chunk_bytes = std::min(TraceOptions().chunk_bytes, FileBytes() / kChunksInAFile);
  writer_.emplace(static_cast<ByteSink&>(*this), options_);
  begun_ns_ = SteadyClockNs();
}

Status RollingTrace::End() {
  const Status finished = writer_->Finish();
  if (rotation_.budget_bytes > 0) closed_.push_back({file_->path(), file_->size()});
  return finished;
}

void RollingTrace::RotateIfDue() {
  // A file that fills the disk by itself can be given up only once it has a successor.
  const bool fills_disk = rotation_.budget_bytes > 0 && file_->found_disk_full();
  const bool due = fills_disk || (rotation_.file_bytes > 0 && file_->size() >= FileBytes()) ||
                   (rotation_.file_ns > 0 && SteadyClockNs() - begun_ns_ >= rotation_.file_ns);
  if (!due || writer_->next_record() == options_.first_record) return;
  // If there can be no next file, this one goes on.
  Result<GrowingFile> next = CreateNextFile();
  if (!next) {
    notices_.PostUrgent(next.error().message);
    return;
  }
  if (const Status ended = End(); !ended) notices_.PostUrgent(ended.error().message);
  ++options_.header.part;
  options_.first_record = writer_->next_record();
  Begin(std::move(*next));
  CountOutcome(writer_->Flush());
}

void RollingTrace::Write(const Record& record) {
  if (writer_->buffered() == 0) RotateIfDue();
  last_time_ns_ = record.time_ns;
  RecordLoss();
  ++buffered_;
  CountOutcome(writer_->Write(record));
}

void RollingTrace::Flush() {
  RecordLoss();
  CountOutcome(writer_->Flush());
}

Status RollingTrace::Close() {
  Flush();
  // If that lost a chunk, the gap alone may still fit.
  Flush();
  if (Status ended = End(); !ended) return ended;
  return file_->Sync();
}

void RollingTrace::RecordLoss() {
  if (lost_without_gap_ == 0 || gap_buffered_) return;
  gap_buffered_ = true;
  const std::string text = Count(lost_without_gap_, "record") + " could not be written to the disk";
  CountOutcome(writer_->Write(
      {.time_ns = last_time_ns_, .kind = RecordKind::kGap, .payload = AsBytes(text)}));
}

void RollingTrace::CountOutcome(const Status& written) {
  if (writer_->buffered() > 0) return;
  if (!written) {
    notices_.PostUrgent(written.error().message + "; traffic is being lost from the recording");
    lost_ += buffered_;
    lost_without_gap_ += buffered_;
  } else if (gap_buffered_) {
    ++gaps_written_;
    lost_without_gap_ = 0;
  }
  buffered_ = 0;
  gap_buffered_ = false;
}

void RollingTrace::DeleteOldestFile() {
  // The user may have moved it away to keep it.
  if (unlink(closed_.front().path.c_str()) != 0 && errno != ENOENT)
    notices_.PostUrgent("an old file of the recording cannot be deleted: " + SystemError());
  bytes_on_disk_ -= closed_.front().size;
  closed_.pop_front();
}

bool RollingTrace::MakeRoomOnFullDisk() {
  if (closed_.empty() || !file_->found_disk_full()) return false;
  notices_.PostUrgent(
      "the disk is full before the budget is, so the oldest files are being deleted");
  DeleteOldestFile();
  return true;
}

Status RollingTrace::Write(ByteView bytes) {
  if (rotation_.budget_bytes > 0 && file_->size() + bytes.size() > rotation_.budget_bytes)
    return Fail("{}: would be over the budget by itself", Printable(file_->path()));
  while (!closed_.empty() && bytes_on_disk_ + bytes.size() > rotation_.budget_bytes)
    DeleteOldestFile();
  Status written = file_->Append(bytes);
  while (!written && MakeRoomOnFullDisk()) written = file_->Append(bytes);
  if (!written) return written;
  bytes_on_disk_ += bytes.size();
  bytes_written_ += bytes.size();
  return {};
}

}  // namespace wiretape
