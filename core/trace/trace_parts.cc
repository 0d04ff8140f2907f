#include "core/trace/trace_parts.h"

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "core/base/bytes.h"
#include "core/base/text.h"
#include "core/trace/trace_reader.h"

namespace wiretape {
namespace {

FileHeader HeaderOf(Input& input) {
  return FileHeader::Decode(input.Peek(FileHeader::kSize)).value_or(FileHeader());
}

struct Part {
  uint32_t number;
  std::string name;
  std::unique_ptr<TraceReader> reader;
};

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
      const Result<const Record*> next = parts_.front().reader->Next();
      if (!next) return next;
      const uint32_t number = parts_.front().number;
      if (number > expected_) {
        // The missing parts are reported first, at the number and time of the record after them.
        held_ = *next;
        const uint32_t first_missing = expected_;
        expected_ = number;
        return StandIn(first_missing, number - 1);
      }
      if (*next != nullptr) return WithFileName(*next);
      expected_ = number + 1;
      parts_.pop_front();
    }
    return nullptr;
  }

  void Prefer(const Window& window) override {
    for (const Part& part : parts_) part.reader->Prefer(window);
  }

  std::optional<Totals> StoredTotals() override {
    const bool lacks_a_part = parts_.back().number - parts_.front().number >= parts_.size();
    if (lacks_a_part) return std::nullopt;
    Totals sum;
    for (const Part& part : parts_) {
      const std::optional<Totals> totals = part.reader->StoredTotals();
      if (!totals) return std::nullopt;
      sum.Add(*totals);
    }
    return sum;
  }

  std::optional<double> Progress() const override {
    const double current = parts_.empty() ? 0 : parts_.front().reader->Progress().value_or(0);
    return (static_cast<double>(count_ - parts_.size()) + current) / static_cast<double>(count_);
  }

 private:
  const Record* StandIn(uint32_t first_missing, uint32_t last_missing) {
    const bool is_start = parts_.size() == count_;
    text_ = is_start ? fmt::format("this is a recording from its part {} on", last_missing + 1)
                     : fmt::format("parts {} to {} of the recording are missing", first_missing,
                                   last_missing);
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

uint64_t RecordingOf(Input& input) { return HeaderOf(input).recording; }

Result<std::unique_ptr<RecordSource>> OpenParts(std::vector<Input> parts) {
  std::map<uint32_t, Input*> by_number;
  for (Input& input : parts) {
    const auto [entry, added] = by_number.emplace(HeaderOf(input).part, &input);
    if (!added) {
      return Fail("{}: is the same part of the same recording as {}", input.name(),
                  entry->second->name());
    }
  }
  std::deque<Part> sorted;
  for (const auto& [number, input] : by_number) {
    std::string name = input->name();
    sorted.push_back({number, std::move(name), std::make_unique<TraceReader>(std::move(*input))});
  }
  return std::make_unique<Parts>(std::move(sorted));
}

}  // namespace wiretape
