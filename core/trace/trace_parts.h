// The files that one recording was rotated into, read as one trace.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/base/result.h"
#include "core/io/input.h"
#include "core/record/record_source.h"

namespace wiretape {

// The id that the file shares with the other parts; 0 if it is no part. Consumes nothing.
uint64_t RecordingOf(Input& input);

// Takes parts of one recording in any order, and keeps their record numbers and link ids. A start
// after the first part is a kMidConnection of NoLink, and a part missing in between is kDamage.
// There must be at least one part. It fails if one is given twice.
Result<std::unique_ptr<RecordSource>> OpenParts(std::vector<Input> parts);

}  // namespace wiretape
