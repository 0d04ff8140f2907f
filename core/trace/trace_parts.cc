#include "core/trace/trace_parts.h"

#include <algorithm>
#include <deque>
#include <iterator>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "core/base/bytes.h"
#include "core/base/text.h"
#include "core/record/part_words.h"
#include "core/trace/trace_file.h"

namespace wiretape {
namespace {

struct Part {
  PartPlace place;
  std::string name;
  std::unique_ptr<TraceFile> file;
};

// The parts that have a place, by recording and by the number of their first record.
using PlacedParts = std::map<uint64_t, std::map<uint64_t, uint32_t>>;

// The number of a part that starts at this record, unless the parts around it leave no room.
std::optional<uint32_t> FreePartAt(uint64_t first_record,
                                   const std::map<uint64_t, uint32_t>& parts) {
  const auto next = parts.lower_bound(first_record);
  if (next != parts.end() && next->first == first_record) return std::nullopt;
  if (next == parts.begin()) {
    // Only the first part has record 0.
    const bool fits = first_record == 0 ? next->second == 1 : next->second > 0;
    return fits ? std::optional(next->second - 1) : std::nullopt;
  }
  const uint32_t part = std::prev(next)->second + 1;
  return next == parts.end() || part < next->second ? std::optional(part) : std::nullopt;
}

class Parts : public RecordSource {
 public:
  explicit Parts(std::deque<Part> parts) : parts_(std::move(parts)), count_(parts_.size()) {}

  Result<const Record*> Next() override {
    if (held_ != nullptr) {
      const Record* held = held_;
      held_ = nullptr;
      return WithFileName(held);
    }
    while (!parts_.empty()) {
      const Result<const Record*> next = parts_.front().file->Next();
      if (!next) return next;
      const uint32_t number = parts_.front().place.part;
      if (number > expected_) {
        // The missing parts are reported first, at the number and time of the record after them.
        held_ = *next;
        const uint32_t first_missing = expected_;
        expected_ = number;
        return StandIn(first_missing, number - 1);
      }
      if (*next != nullptr) return WithFileName(*next);
      if (Status finished = FinishPart(); !finished) return Forward(finished);
    }
    return nullptr;
  }

  void Prefer(const Window& window) override {
    for (const Part& part : parts_) {
      part.file->Prefer(window);
      part.file->reader().Park();
    }
  }

  std::optional<Totals> StoredTotals() override {
    const bool lacks_a_part = parts_.back().place.part - parts_.front().place.part >= parts_.size();
    if (lacks_a_part) return std::nullopt;
    Totals sum;
    for (const Part& part : parts_) {
      const std::optional<Totals> totals = part.file->StoredTotals();
      part.file->reader().Park();
      if (!totals) return std::nullopt;
      sum.Add(*totals);
    }
    return sum;
  }

  std::optional<double> Progress() const override {
    const double current = parts_.empty() ? 0 : parts_.front().file->Progress().value_or(0);
    return (static_cast<double>(count_ - parts_.size()) + current) / static_cast<double>(count_);
  }

 private:
  Status FinishPart() {
    const Part done = std::move(parts_.front());
    parts_.pop_front();
    if (parts_.empty()) return {};
    // A file may hold several parts.
    const TraceReader& reader = done.file->reader();
    expected_ = std::max(done.place.part, reader.header().part) + 1;
    const Part& next = parts_.front();
    if (done.file->has_shown_another_trace() || next.place.part < expected_) {
      return Fail(
          "{}: does not follow {}, which holds several traces; give the parts as they were written",
          next.name, done.name);
    }
    if (!next.place.has_header && next.place.part == expected_)
      next.file->reader().ExpectFirstRecord(reader.next_record());
    return {};
  }

  const Record* StandIn(uint32_t first_missing, uint32_t last_missing) {
    const bool is_start = parts_.size() == count_;
    text_ = is_start ? DescribeStartAtPart(last_missing + 1)
                     : DescribeMissingParts(first_missing, last_missing);
    made_ = {.number = held_ != nullptr ? held_->number : 0,
             .time_ns = held_ != nullptr ? held_->time_ns : 0,
             .kind = is_start ? RecordKind::kMidConnection : RecordKind::kDamage,
             .payload = AsBytes(text_)};
    return &made_;
  }

  // Damage is described by its offset, which means nothing without the file.
  const Record* WithFileName(const Record* record) {
    if (record->kind != RecordKind::kDamage || count_ == 1) [[likely]] {
      return record;
    }
    text_ = fmt::format("{}: {}", parts_.front().name, AsText(record->payload));
    made_ = record->With(RecordKind::kDamage, AsBytes(text_));
    return &made_;
  }

  std::deque<Part> parts_;  // Those not yet read to their end.
  size_t count_;
  uint32_t expected_ = 0;         // The number of the part that should come next.
  const Record* held_ = nullptr;  // Read, and due after the stand-in that was yielded last.
  Record made_;
  std::string text_;
};

}  // namespace

void PlaceDamagedParts(std::span<PartPlace> places) {
  PlacedParts placed;
  std::multimap<uint64_t, PartPlace*> damaged;
  for (PartPlace& place : places) {
    if (!place.first_record) continue;
    if (place.recording != 0) placed[place.recording][*place.first_record] = place.part;
    if (!place.has_header && place.recording == 0) damaged.emplace(*place.first_record, &place);
  }
  for (const auto& [first_record, place] : damaged) {
    for (auto& [recording, parts] : placed) {
      const std::optional<uint32_t> part = FreePartAt(first_record, parts);
      if (!part) continue;
      place->recording = recording;
      place->part = *part;
      parts[first_record] = *part;
      break;
    }
  }
}

Result<std::unique_ptr<RecordSource>> OpenParts(std::vector<Input> parts, Workers& workers) {
  std::vector<PartPlace> places;
  for (Input& input : parts) {
    places.push_back(PlaceOf(input));
    input.Park();
  }
  PlaceDamagedParts(places);
  std::map<uint32_t, size_t> by_number;
  for (size_t i = 0; i < parts.size(); ++i) {
    const auto [entry, added] = by_number.emplace(places[i].part, i);
    if (!added) {
      return Fail("{}: is the same part of the same recording as {}", parts[i].name(),
                  parts[entry->second].name());
    }
  }
  std::deque<Part> sorted;
  for (const auto& [number, i] : by_number) {
    std::string name = parts[i].name();
    auto file = std::make_unique<TraceFile>(std::move(parts[i]), workers);
    if (number > 0) file->reader().ExpectFirstRecord(std::nullopt);
    sorted.push_back({places[i], std::move(name), std::move(file)});
  }
  return std::make_unique<Parts>(std::move(sorted));
}

}  // namespace wiretape
