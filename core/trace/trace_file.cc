#include "core/trace/trace_file.h"

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "core/base/bytes.h"
#include "core/record/part_words.h"

namespace wiretape {

namespace {

// Far enough to reach the second block of a file whose start is damaged.
constexpr size_t kSearchedBytes = 2 * kMiB;

// The number of a record of the first block that has an intact header.
std::optional<uint64_t> FindRecordNumber(ByteView bytes) {
  size_t mark = AsText(bytes).find(kSyncMark);
  while (mark != std::string_view::npos) {
    if (const std::optional<BlockHeader> block = BlockHeader::Decode(bytes.subspan(mark))) {
      // An index has the number that comes after the last record.
      const bool follows_records = block->type == BlockType::kIndex && mark > FileHeader::kSize;
      return block->first_record - (follows_records && block->first_record > 0 ? 1 : 0);
    }
    mark = AsText(bytes).find(kSyncMark, mark + 1);
  }
  return std::nullopt;
}

}  // namespace

PartPlace PlaceOf(Input& input) {
  constexpr size_t kHeaderBytes = FileHeader::kSize + BlockHeader::kSize;
  const ByteView start = input.Peek(kHeaderBytes);
  PartPlace place{.first_record =
                      FindRecordNumber(start.first(std::min(start.size(), kHeaderBytes)))};
  if (const std::optional<FileHeader> header = FileHeader::Decode(start)) {
    place.recording = header->recording;
    place.part = header->part;
    place.has_header = true;
  }
  if (!place.first_record && !place.has_header)
    place.first_record = FindRecordNumber(input.Peek(kSearchedBytes));
  return place;
}

TraceFile::TraceFile(Input input, Workers& workers)
    : name_(input.name()), workers_(workers), reader_(std::in_place, std::move(input), workers) {}

Result<const Record*> TraceFile::Next() {
  while (true) {
    if (!announcements_.empty()) [[unlikely]] {
      announced_ = std::move(announcements_.front());
      announcements_.pop_front();
      made_ = announced_->view();
      return &made_;
    }
    const Result<const Record*> next = reader_->Next();
    if (!next) return next;
    if (*next != nullptr) {
      const Record* record = editor_ ? Renumbered(**next) : *next;
      if (record->link->id != NoLink().id)
        unused_link_id_ = std::max(unused_link_id_, record->link->id + 1);
      if (!record->is_stand_in()) next_number_ = record->number + 1;
      last_time_ns_ = record->time_ns;
      return record;
    }
    std::optional<Input> rest = reader_->TakeNextTrace();
    if (!rest) return nullptr;
    if (Status started = StartNext(std::move(*rest)); !started) return Forward(started);
  }
}

Status TraceFile::StartNext(Input rest) {
  if (reader_->header().recording != 0) last_header_ = reader_->header();
  const PartPlace next = PlaceOf(rest);
  const std::optional<uint64_t> next_record = reader_->next_record();
  const uint64_t offset = rest.offset();
  if (GoesOn(next)) {
    reader_.emplace(std::move(rest), workers_);
    reader_->ExpectFirstRecord(next_record);
    return {};
  }
  recordings_.insert(std::exchange(last_header_, {}).recording);
  if (next.recording != 0 && recordings_.contains(next.recording)) {
    return Fail(
        "{}: byte {}: part {} of a recording is out of order; join the parts in order, or give "
        "each as an input of its own",
        name_, offset, next.part);
  }
  reader_.emplace(std::move(rest), workers_);
  Announce(offset, next);
  return {};
}

bool TraceFile::GoesOn(const PartPlace& next) const {
  if (next.recording != 0 && last_header_.recording != 0)
    return next.recording == last_header_.recording && next.part > last_header_.part;
  if (next.has_header && reader_->has_header()) return false;
  // Where either header is damaged, only the records' numbers can tell.
  return next.first_record > 0U && next.first_record == reader_->next_record();
}

void TraceFile::Announce(uint64_t offset, const PartPlace& next) {
  ++traces_;
  editor_.emplace([first_id = unused_link_id_, place = traces_](Link& link) {
    link.id += first_id;
    link.key = fmt::format("{}.{}", place, link.key);
  });
  const auto announce = [&](RecordKind kind, const std::string& text) {
    announcements_.emplace_back(Record{
        .number = next_number_, .time_ns = last_time_ns_, .kind = kind, .payload = AsBytes(text)});
  };
  announce(RecordKind::kOpen, fmt::format("{} at byte {}", kAnotherTrace, offset));
  ++next_number_;
  if (next.part > 0) announce(RecordKind::kMidConnection, DescribeStartAtPart(next.part));
}

const Record* TraceFile::Renumbered(const Record& record) {
  made_ = editor_ ? editor_->Apply(record) : record;
  made_.number = next_number_;
  return &made_;
}

}  // namespace wiretape
