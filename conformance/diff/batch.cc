#include "conformance/diff/batch.h"

namespace wiretape::diff {
namespace {

constexpr size_t kBatchBytes = kMiB;
constexpr size_t kRecordsWorthAThread = 256;

}  // namespace

Status Batch::Read(RecordSource& source, size_t most_records) {
  records_.clear();
  size_t bytes = 0;
  while (!is_last_ && records_.size() < most_records && bytes < kBatchBytes) {
    const Result<const Record*> next = source.Next();
    if (!next) return Forward(next);
    is_last_ = *next == nullptr;
    if (is_last_) break;
    records_.emplace_back(**next);
    bytes += (*next)->payload.size();
  }
  Workers& workers = is_large() ? workers_ : Workers::OneThread();
  splitting_ = workers.Start([this] { Split(); });
  return {};
}

bool Batch::is_large() const { return records_.size() >= kRecordsWorthAThread; }

void Batch::Wait() { splitting_.Wait(); }

void Batch::Split() {
  kept_.clear();
  fields_.clear();
  for (size_t index = 0; index < records_.size(); ++index) {
    const Record record = records_[index].view();
    if (!record.is_message()) continue;
    splitter_.Split(record, [&](const StatementFields& statement) { Keep(index, statement); });
  }
}

// The statements of one message have the same shared fields, which are kept once.
void Batch::Keep(size_t record, const StatementFields& statement) {
  const bool is_of_same_message = !kept_.empty() && kept_.back().record == record &&
                                  kept_.back().statement.place.part == statement.place.part &&
                                  kept_.back().statement.shared.size() == statement.shared.size();
  const size_t first_shared = is_of_same_message ? kept_.back().first_shared : fields_.size();
  if (!is_of_same_message)
    fields_.insert(fields_.end(), statement.shared.begin(), statement.shared.end());
  kept_.push_back({record, statement, first_shared, fields_.size()});
  fields_.insert(fields_.end(), statement.own.begin(), statement.own.end());
}

void Batch::ForEachRecord(FunctionRef<void(OwnedRecord&, std::span<const StatementFields>)> visit) {
  Wait();
  auto kept = kept_.begin();
  for (size_t index = 0; index < records_.size(); ++index) {
    of_one_record_.clear();
    for (; kept != kept_.end() && kept->record == index; ++kept) {
      StatementFields& statement = of_one_record_.emplace_back(kept->statement);
      statement.shared = std::span(fields_).subspan(kept->first_shared, statement.shared.size());
      statement.own = std::span(fields_).subspan(kept->first_own, statement.own.size());
    }
    visit(records_[index], of_one_record_);
  }
}

}  // namespace wiretape::diff
