// A run of records that is split into statements ahead of its turn, on another thread.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "conformance/diff/splitter.h"
#include "core/base/function_ref.h"
#include "core/base/workers.h"
#include "core/record/record_source.h"

namespace wiretape::diff {

// It is used over and over: Read, then ForEachRecord.
class Batch {
 public:
  // The splitter must outlive it, and is busy from Read until Wait returns.
  Batch(Splitter& splitter, Workers& workers) : splitter_(splitter), workers_(workers) {}

  // Replaces its records with up to `most_records` new ones, and starts to split them.
  Status Read(RecordSource& source, size_t most_records);

  // Returns once the records are split.
  void Wait();

  // Waits, and visits each record with its statements. The visitor may move from the record.
  void ForEachRecord(FunctionRef<void(OwnedRecord&, std::span<const StatementFields>)> visit);

  // Whether its splitting is worth a thread.
  bool is_large() const;
  // Whether the source has no record after these.
  bool is_last() const { return is_last_; }

 private:
  // A StatementFields whose spans are kept as places, since the fields move as they grow.
  struct Kept {
    size_t record;
    StatementFields statement;
    size_t first_shared;
    size_t first_own;
  };

  void Split();
  void Keep(size_t record, const StatementFields& statement);

  Splitter& splitter_;
  Workers& workers_;
  std::vector<OwnedRecord> records_;
  bool is_last_ = false;
  std::vector<Kept> kept_;
  std::vector<Field> fields_;
  std::vector<StatementFields> of_one_record_;
  Job splitting_;
};

}  // namespace wiretape::diff
