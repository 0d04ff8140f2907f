// A capture tool counts the packets that it drops, and does not note when.
#pragma once

#include <string_view>

#include "core/record/record.h"

namespace wiretape {

// The detail of the gap that reports them has these words. Traces hold it, so they must not change.
constexpr std::string_view kBeforeThis = "before this";

// Whether the loss may lie anywhere before its record.
inline bool IsUndated(const Record& record) {
  return record.kind == RecordKind::kGap && record.link->id == NoLink().id &&
         AsText(record.payload).contains(kBeforeThis);
}

}  // namespace wiretape
