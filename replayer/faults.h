// Other ways in which the same traffic could have arrived.
#pragma once

#include <cstdint>
#include <memory>

#include "core/record/record_source.h"

namespace wiretape {

// Delays messages past those of other links and of the other delivery class, and loses sequenced
// ones. Each link's reliable order, and its events, stay as they are. Records keep their numbers.
// The same records and seed always give the same result.
std::unique_ptr<RecordSource> WithFaults(std::unique_ptr<RecordSource> source, uint64_t seed);

}  // namespace wiretape
