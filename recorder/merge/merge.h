// The second pass of a merge: one run of records from several captures.
#pragma once

#include <memory>
#include <span>

#include "core/base/function_ref.h"
#include "core/base/result.h"
#include "core/record/record.h"
#include "recorder/merge/survey.h"

namespace wiretape {

// Writes the records in the order of their aligned times, except that each input keeps its own
// order and nothing is received before it is sent. A message that several inputs hold is written
// once, as its sender's capture has it. Its copies are looked for up to 15 seconds or 96 MiB ahead.
// `inputs` must yield what they yielded for the survey, from the start. The records keep the
// numbers that they had in their inputs. Returns how many copies were dropped, or the first error
// of an input or of `write`.
Result<uint64_t> Merge(std::span<const std::unique_ptr<RecordSource>> inputs, const Survey& survey,
                       FunctionRef<Status(const Record&)> write);

}  // namespace wiretape
