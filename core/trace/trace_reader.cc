#include "core/trace/trace_reader.h"

#include <algorithm>
#include <string_view>
#include <utility>
#include <vector>

namespace wiretape {
namespace {

bool WithinLimits(const BlockHeader& header) {
  return header.stored_size <= kMaxBlockBytes && header.plain_size <= kMaxBlockBytes &&
         header.record_count <= kMaxChunkRecords && header.first_record <= INT64_MAX;
}

}  // namespace

bool LooksLikeTrace(ByteView start) {
  const std::string_view text = AsText(start);
  return !text.empty() &&
         (kFileMagic.starts_with(text.substr(0, kFileMagic.size())) || text.contains(kSyncMark));
}

bool MayHaveLostRecords(const Record& damage) { return !damage.lost_no_records; }

TraceReader::TraceReader(Input input, Workers& workers)
    : input_(std::move(input)), start_offset_(input_.offset()), read_ahead_(workers) {}

void TraceReader::ExpectFirstRecord(std::optional<uint64_t> number) {
  if (started_) return;
  next_record_ = number;
  expects_first_record_ = true;
}

std::optional<Input> TraceReader::TakeNextTrace() {
  if (!std::exchange(precedes_another_trace_, false)) return std::nullopt;
  return std::move(input_);
}

Result<const Record*> TraceReader::Next() {
  while (true) {
    if (damage_record_) [[unlikely]] {
      reported_ = *damage_record_;
      damage_record_.reset();
      return &reported_;
    }
    if (!unread_.empty()) [[likely]] {
      const Record* record = &unread_.front();
      unread_ = unread_.subspan(1);
      return record;
    }
    if (ended_ || input_.offset() >= stop_offset_) {
      if (!damage_) return nullptr;
      ReportDamage(input_.offset(), saw_index_ ? next_record_ : std::nullopt);
      continue;
    }
    const Status read = started_ ? ReadBlock() : ReadFileHeader();
    started_ = true;
    if (!input_.status()) return Forward(input_.status());
    if (!read) return Forward(read);
  }
}

Status TraceReader::RefuseNewer(uint16_t version) const {
  if (version <= kFormatVersion) return {};
  return Fail("{}: is in trace format {}, and this wiretape reads up to format {}; use a newer one",
              input_.name(), version, kFormatVersion);
}

Status TraceReader::ReadFileHeader() {
  const std::optional<FileHeader> header = FileHeader::Decode(input_.Peek(FileHeader::kSize));
  if (!header) {
    NoteDamage(start_offset_, "the file header is damaged");
    return {};
  }
  input_.Skip(FileHeader::kSize);
  header_ = *header;
  has_header_ = true;
  if (header->part > 0 && !expects_first_record_) next_record_.reset();
  return RefuseNewer(header->version);
}

Status TraceReader::ReadBlock() {
  const uint64_t offset = input_.offset();
  const ByteView start = input_.Peek(BlockHeader::kSize);
  if (FileHeader::Decode(start)) {
    NoteDamage(offset, "the trace ends early, and another follows");
    precedes_another_trace_ = true;
    ended_ = true;
    return {};
  }
  if (start.size() < BlockHeader::kSize) {
    NoteDamage(offset, "the file ends early: it was cut, or is still being written");
    input_.Skip(start.size());
    ended_ = true;
    return {};
  }
  const std::optional<BlockHeader> header = BlockHeader::Decode(start);
  if (Status known = RefuseNewer(header ? header->version : 0); !known) return known;
  if (!header || !WithinLimits(*header)) {
    NoteDamage(offset, "a block header is damaged");
    SkipToMark();
    return {};
  }

  input_.Skip(BlockHeader::kSize);
  const ByteView body = input_.Peek(header->stored_size);
  if (body.size() < header->stored_size) {
    // The header may be the last of a torn write, with whole blocks after it.
    NoteDamage(offset, "the file ends early: it was cut, or is still being written");
    return {};
  }
  const Result<ByteView> flatbuffer =
      read_ahead_.Unpack(offset, *header, body.first(header->stored_size), flatbuffer_);
  if (!flatbuffer) {
    // Bytes may be missing from the body, so the next block is searched for from its start.
    NoteDamage(offset, "a block is damaged: " + flatbuffer.error().message);
    return {};
  }
  input_.Skip(header->stored_size);
  if (header->type == BlockType::kIndex) {
    ReadEnd(*header, offset, *flatbuffer);
    return {};
  }

  read_ahead_.Start(input_, stop_offset_);
  const Status read = LoadChunk(*header, *flatbuffer);
  if (!read) {
    NoteDamage(offset, "a block is damaged: " + read.error().message);
    return {};
  }
  ReportDamage(offset, header->first_record);
  unread_ = chunk_.records;
  next_record_ = header->first_record + header->record_count;
  if (!unread_.empty()) last_time_ns_ = unread_.back().time_ns;
  return {};
}

Status TraceReader::LoadChunk(const BlockHeader& header, ByteView flatbuffer) {
  if (header.type != BlockType::kChunk) return Fail("its type is unknown");
  if (header.first_record < next_record_.value_or(0)) return Fail("it repeats earlier records");
  return ReadChunk(flatbuffer, header.first_record, header.record_count, chunk_);
}

void TraceReader::ReadEnd(const BlockHeader& header, uint64_t offset, ByteView flatbuffer) {
  ReportDamage(offset, header.first_record);
  next_record_ = header.first_record;
  saw_index_ = true;

  const std::optional<Trailer> trailer = Trailer::Decode(input_.Peek(Trailer::kSize));
  if (!TraceIndex::Decode(flatbuffer)) {
    NoteDamage(offset, "the index is damaged");
  } else if (!trailer || (is_whole_ && trailer->index_offset != offset - start_offset_)) {
    NoteDamage(input_.offset(), "the trailer is cut or damaged");
  }
  if (trailer && !damage_) input_.Skip(Trailer::kSize);
  SkipPastEnd();
  ended_ = true;
}

// Consumes what follows the trailer, up to the next trace, so that damage is reported to its last
// byte.
void TraceReader::SkipPastEnd() {
  uint64_t unread = 0;  // Zeros in front of them are padding, and do not count.
  while (true) {
    const ByteView rest = input_.Peek(BlockHeader::kSize);
    if (rest.empty()) break;
    // A block means a trace whose header is damaged.
    precedes_another_trace_ = FileHeader::Decode(rest) || BlockHeader::Decode(rest);
    if (precedes_another_trace_) return;
    const uint64_t offset = input_.offset();
    Damage& damage = NoteDamage(offset, "there are bytes after the end of the trace");
    if (rest[0] == 0) {
      input_.Skip(std::min(AsText(rest).find_first_not_of('\0'), rest.size()));
      continue;
    }
    SkipToMark();
    unread += input_.offset() - offset;
    damage.may_hold_other_records = unread > FileHeader::kSize;
  }
  if (!input_.damage().empty()) NoteDamage(input_.offset(), input_.damage());
}

void TraceReader::SkipToMark() {
  input_.Skip(1);
  while (true) {
    const std::string_view text = AsText(input_.Peek(BlockHeader::kSize));
    if (text.size() < BlockHeader::kSize) return;
    const size_t sync_mark = text.find(kSyncMark);
    const size_t found = std::min(sync_mark, text.substr(0, sync_mark).find(kFileMagic));
    // The last bytes are kept, since they may be the start of a mark.
    input_.Skip(std::min(found, text.size() - (kSyncMark.size() - 1)));
    if (found != std::string_view::npos) return;
  }
}

TraceReader::Damage& TraceReader::NoteDamage(uint64_t offset, std::string cause) {
  is_whole_ = false;
  if (!damage_) damage_ = {offset, std::move(cause)};
  return *damage_;
}

void TraceReader::ReportDamage(uint64_t resume_offset, std::optional<uint64_t> resume_record) {
  const uint64_t first_lost = next_record_.value_or(resume_record.value_or(0));
  if (resume_record > first_lost) NoteDamage(resume_offset, "a block is missing");
  if (!damage_) return;

  std::string lost;
  bool lost_no_records = false;
  if (!resume_record) {
    lost = fmt::format("any records from {} on are lost", first_lost);
  } else if (*resume_record > first_lost) {
    lost = fmt::format("records {} to {} are lost", first_lost, *resume_record - 1);
  } else if (!next_record_) {
    lost = fmt::format("any records before {} are lost", first_lost);
  } else if (damage_->may_hold_other_records) {
    lost = "any records that they hold in another format are lost";
  } else {
    lost = "no record is lost";
    lost_no_records = true;
  }
  damage_text_ =
      fmt::format("bytes {} to {}: {}; {}", damage_->offset, resume_offset, damage_->cause, lost);
  damage_record_ = {.number = first_lost,
                    .time_ns = last_time_ns_,
                    .kind = RecordKind::kDamage,
                    .lost_no_records = lost_no_records,
                    .payload = AsBytes(damage_text_)};
  damage_.reset();
}

std::optional<TraceIndex> TraceReader::ReadIndex() {
  const uint64_t size = input_.size().value_or(0);
  if (started_ || start_offset_ > 0 || size < Trailer::kSize) return std::nullopt;
  const auto read = [&]() -> std::optional<TraceIndex> {
    const std::optional<FileHeader> file = FileHeader::Decode(input_.Peek(FileHeader::kSize));
    input_.Seek(size - Trailer::kSize);
    const std::optional<Trailer> trailer = Trailer::Decode(input_.Peek(Trailer::kSize));
    if (!file || file->version > kFormatVersion || !trailer || trailer->index_offset >= size) {
      return std::nullopt;
    }
    input_.Seek(trailer->index_offset);
    const std::optional<BlockHeader> header = BlockHeader::Decode(input_.Peek(BlockHeader::kSize));
    if (!header || header->type != BlockType::kIndex || !WithinLimits(*header)) return std::nullopt;
    input_.Skip(BlockHeader::kSize);
    const ByteView rest = input_.Peek(header->stored_size + Trailer::kSize + 1);
    if (rest.size() != header->stored_size + Trailer::kSize) return std::nullopt;
    const Result<ByteView> flatbuffer =
        BlockUnpacker().Unpack(*header, rest.first(header->stored_size), flatbuffer_);
    return flatbuffer ? TraceIndex::Decode(*flatbuffer) : std::nullopt;
  };
  std::optional<TraceIndex> index = read();
  input_.Seek(0);
  return index;
}

void TraceReader::Prefer(const Window& window) {
  const std::optional<TraceIndex> index = ReadIndex();
  if (!index) return;
  const std::vector<ChunkEntry>& chunks = index->chunks;
  const auto overlaps = [&](size_t i) {
    const ChunkEntry& chunk = chunks[i];
    const bool ends_before =
        i + 1 < chunks.size() && chunks[i + 1].first_record <= window.first_record;
    if (ends_before || chunk.first_record > window.last_record) return false;
    // A chunk of nothing but damage has no times.
    if (chunk.earliest_ns > chunk.latest_ns) return true;
    return chunk.earliest_ns <= window.last_time_ns && chunk.latest_ns >= window.first_time_ns;
  };
  size_t first = 0;
  size_t end = chunks.size();
  while (first < end && !overlaps(first)) ++first;
  while (first < end && !overlaps(end - 1)) --end;
  if (end < chunks.size()) stop_offset_ = chunks[end].offset;
  if (first == 0) return;
  ended_ = first == end;
  if (ended_) return;
  input_.Seek(chunks[first].offset);
  next_record_ = chunks[first].first_record;
  started_ = true;
}

std::optional<Totals> TraceReader::StoredTotals() {
  std::optional<TraceIndex> index = ReadIndex();
  return index ? std::optional(std::move(index->totals)) : std::nullopt;
}

std::optional<double> TraceReader::Progress() const { return input_.progress(); }

}  // namespace wiretape
