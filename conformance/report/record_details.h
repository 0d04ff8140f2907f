// The bytes and fields of the records that a page shows.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "core/protocol/protocol_list.h"
#include "core/record/reopen.h"

namespace wiretape {

// What the page shows when the reader picks a record.
struct RecordDetails {
  // Of a longer record, the page has the start and the fields that begin there.
  static constexpr size_t kMostBytesOfARecord = 4 * kKiB;

  std::string json;     // An object by record number. page/message.js describes its members.
  size_t left_out = 0;  // How many of the records asked for it lacks.
};

// Reads the input once, and describes as many of the records as fit in `most_bytes` of a page.
// `records` gives each one's rank. Those of the greatest are taken first, and among equals the
// earliest.
Result<RecordDetails> DetailRecords(const ProtocolList& protocols, Reopen reopen,
                                    const std::map<uint64_t, int>& records, size_t most_bytes);

// The JSON of a page's data, with the member "records" added, which is JSON already.
std::string WithRecords(std::string page, std::string_view records);

}  // namespace wiretape
