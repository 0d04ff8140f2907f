// The bytes and fields of the records that a page shows.
#pragma once

#include <map>

#include "conformance/report/timeline.h"
#include "core/protocol/protocol_list.h"
#include "core/record/reopen.h"

namespace wiretape {

struct RecordDetails {
  static constexpr size_t kMostBytesOfARecord = 4 * kKiB;

  std::string json;  // An object, by record number.
  size_t left_out = 0;
};

// As many of the records as fit in `most_bytes` of a page, the weightiest first.
Result<RecordDetails> DetailRecords(const ProtocolList& protocols, Reopen reopen,
                                    const std::map<uint64_t, Step::Weight>& records,
                                    size_t most_bytes);

}  // namespace wiretape
