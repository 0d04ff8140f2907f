// The files that one recording was rotated into, read as one trace.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/base/result.h"
#include "core/io/input.h"
#include "core/record/record_source.h"
#include "core/trace/trace_file.h"

namespace wiretape {

// Gives each file whose header is damaged the place in a recording that its records fit, if there
// is a free one.
void PlaceDamagedParts(std::span<PartPlace> places);

// Takes parts of one recording in any order, and keeps their record numbers and link ids. A start
// after the first part is a kMidConnection of NoLink, and a part missing in between is kDamage.
// There must be at least one part. It fails if one is given twice, and reading fails if a file
// holds more than the parts before the next file's. Only one is open at a time.
Result<std::unique_ptr<RecordSource>> OpenParts(std::vector<Input> parts,
                                                Workers& workers = Workers::OneThread());

}  // namespace wiretape
