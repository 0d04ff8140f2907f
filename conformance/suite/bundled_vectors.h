// The vectors of corpora/, which are compiled into the program: messages that other implementations
// wrote, with what they meant by them.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "core/value/value.h"

namespace wiretape {

// One object for each line of the protocol's files, or none if it has no files. Each has "name",
// "message", "hex", the writer's version as "protocol", and maybe "dir" and "fields". They are
// parsed at the first call and last for ever. It is not thread-safe.
const std::vector<Value>& VectorsOf(std::string_view protocol);

}  // namespace wiretape
