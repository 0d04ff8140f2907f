// Cuts part of a trace out so that it can stand alone.
#pragma once

#include <cstdint>

#include "core/base/function_ref.h"
#include "core/protocol/protocol_list.h"
#include "core/protocol/selection.h"
#include "core/record/reopen.h"

namespace wiretape {

// How many records a slice holds because they were asked for, and how many came along with them.
struct SliceCounts {
  uint64_t selected = 0;
  uint64_t context = 0;
};

// Writes the selected records, with the earlier ones that give them their meaning: their links'
// greetings, and what created, moved and removed their entities. The slice is checked before it is
// written, and gets more context until it raises no finding that the whole does not. So the
// input is read at least three times. Records keep their order and their numbers, and their links
// are marked as sliced unless the slice is the whole input. It stops at the first error of the
// input or of `write`.
Result<SliceCounts> Slice(const ProtocolList& protocols, Reopen reopen, const Selection& selection,
                          FunctionRef<Status(const Record&)> write);

}  // namespace wiretape
