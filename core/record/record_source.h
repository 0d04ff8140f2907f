// Anything that yields records in order: a trace, a capture, JSON Lines, a simulation.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/base/function_ref.h"
#include "core/base/result.h"
#include "core/record/record.h"
#include "core/record/totals.h"

namespace wiretape {

// Inclusive bounds on record numbers and times.
struct Window {
  uint64_t first_record = 0;
  uint64_t last_record = UINT64_MAX;
  int64_t first_time_ns = INT64_MIN;
  int64_t last_time_ns = INT64_MAX;
};

// A stream of records that is read once, from one thread. ForEachRecord is the usual loop.
class RecordSource {
 public:
  virtual ~RecordSource() = default;

  // Null after the last record. The record, its link and its payload last until the next call.
  // Damage is a record too; an error means that reading cannot go on.
  virtual Result<const Record*> Next() = 0;

  // Lets the source leave out records outside the window, if it can do so quickly. Call it first.
  virtual void Prefer(const Window& /*window*/) {}

  // The totals, if they are known without reading the records. Call it first.
  virtual std::optional<Totals> StoredTotals() { return std::nullopt; }

  // What the user should know about the input, once it has been read. Safe to print.
  virtual std::vector<std::string> Notes() const { return {}; }

  // What it passed over as not the game's, such as "3 UDP datagrams of DNS", once it
  // has been read. The notes say the same in sentences. What may be the game's is a gap instead.
  virtual std::vector<std::string> Skipped() const { return {}; }

  // From 0 to 1, if the size of the input is known.
  virtual std::optional<double> Progress() const { return std::nullopt; }
};

// A source that changes what another yields. It passes on everything but Next.
class RecordFilter : public RecordSource {
 public:
  explicit RecordFilter(std::unique_ptr<RecordSource> source) : source_(std::move(source)) {}

  void Prefer(const Window& window) override { source_->Prefer(window); }
  std::optional<Totals> StoredTotals() override { return source_->StoredTotals(); }
  std::vector<std::string> Notes() const override { return source_->Notes(); }
  std::vector<std::string> Skipped() const override { return source_->Skipped(); }
  std::optional<double> Progress() const override { return source_->Progress(); }

 protected:
  RecordSource& source() { return *source_; }

 private:
  std::unique_ptr<RecordSource> source_;
};

// Yields the records of a vector, which must outlive it, with their own numbers.
class VectorSource : public RecordSource {
 public:
  explicit VectorSource(std::span<const OwnedRecord> records) : rest_(records) {}

  Result<const Record*> Next() override {
    if (rest_.empty()) return nullptr;
    current_ = rest_.front().view();
    rest_ = rest_.subspan(1);
    return &current_;
  }

 private:
  std::span<const OwnedRecord> rest_;
  Record current_;
};

// Stops at the first error, the source's or `visit`'s. `visit` returns a Status or nothing.
template <typename Visit>
Status ForEachRecord(RecordSource& source, Visit visit) {
  while (true) {
    const Result<const Record*> record = source.Next();
    if (!record) return Forward(record);
    if (*record == nullptr) return {};
    if constexpr (std::is_void_v<decltype(visit(**record))>) {
      visit(**record);
    } else if (Status status = visit(**record); !status) {
      return status;
    }
  }
}

// Copies every record into memory, so it is for inputs that are known to be small.
inline Result<std::vector<OwnedRecord>> ReadAll(RecordSource& source) {
  std::vector<OwnedRecord> records;
  const Status read =
      ForEachRecord(source, [&](const Record& record) { records.emplace_back(record); });
  if (!read) return Forward(read);
  return records;
}

}  // namespace wiretape
