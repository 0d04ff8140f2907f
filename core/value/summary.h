// Fields on one line, for people.
#pragma once

#include <string>

#include "core/value/value.h"

namespace wiretape {

// `key=value` for every member that is not blank. Floats are rounded, blobs give only their size,
// and long lists and strings are cut short. The result is safe to print.
std::string Summarize(const Value& fields);

// The same for a single value.
std::string SummarizeValue(const Value& value);

}  // namespace wiretape
