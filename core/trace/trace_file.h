// A file that holds one trace, or several that were joined with `cat`.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <set>
#include <string>

#include "core/base/result.h"
#include "core/io/input.h"
#include "core/record/link_editor.h"
#include "core/record/record_source.h"
#include "core/trace/trace_reader.h"

namespace wiretape {

// Where a file stands in a recording.
struct PartPlace {
  uint64_t recording = 0;  // The id that the parts share; 0 if the file is no part.
  uint32_t part = 0;
  bool has_header = false;               // Else the two above are not known yet.
  std::optional<uint64_t> first_record;  // Of the first block that is intact.
};

// It takes any file, and consumes nothing.
PartPlace PlaceOf(Input& input);

// A later part of the same recording simply goes on. Any other trace is announced by a record for
// which starts_another_trace() holds, its records are numbered on from there, and its links are
// kept apart as Concatenate does. Reading fails at a part that should have come earlier.
class TraceFile : public RecordSource {
 public:
  explicit TraceFile(Input input, Workers& workers = Workers::OneThread());

  Result<const Record*> Next() override;
  void Prefer(const Window& window) override { reader_->Prefer(window); }
  std::optional<Totals> StoredTotals() override { return reader_->StoredTotals(); }
  std::optional<double> Progress() const override { return reader_->Progress(); }

  // The reader of the trace that is being read, or was read last.
  TraceReader& reader() { return *reader_; }

  bool has_shown_another_trace() const { return traces_ > 1; }

 private:
  // Moves on to the trace at the start of `rest`, and makes the records that announce it.
  Status StartNext(Input rest);
  bool GoesOn(const PartPlace& next) const;
  void Announce(uint64_t offset, const PartPlace& next);
  const Record* Renumbered(const Record& record);

  std::string name_;
  Workers& workers_;
  std::optional<TraceReader> reader_;  // There is always one.
  std::optional<LinkEditor> editor_;   // From the second trace on.
  FileHeader last_header_;             // Of the present recording, the last that was intact.
  std::set<uint64_t> recordings_;      // Those that have been left.
  std::deque<OwnedRecord> announcements_;
  std::optional<OwnedRecord> announced_;
  uint32_t traces_ = 1;
  uint32_t unused_link_id_ = 0;
  uint64_t next_number_ = 0;
  int64_t last_time_ns_ = 0;
  Record made_;
};

}  // namespace wiretape
