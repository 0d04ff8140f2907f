// The second pass of a merge: one run of records from several captures.
#pragma once

#include "core/base/function_ref.h"
#include "recorder/merge/survey.h"

namespace wiretape {

// Writes the records in the order of their aligned times, except that each input keeps its own
// order and nothing is received before it is sent. A message that several inputs hold is written
// once, as its sender's capture has it. Returns how many copies were dropped.
Result<uint64_t> Merge(std::span<const std::unique_ptr<RecordSource>> inputs, const Survey& survey,
                       FunctionRef<Status(const Record&)> write);

}  // namespace wiretape
