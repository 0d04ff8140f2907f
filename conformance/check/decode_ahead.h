// Decodes records on several threads, ahead of a visitor that needs them in order. The visitor gets
// the same with any number of threads.
#pragma once

#include "core/base/function_ref.h"
#include "core/base/workers.h"
#include "core/codec/message.h"
#include "core/protocol/protocol_list.h"
#include "core/record/record_source.h"

namespace wiretape {

// A record, with all that can be learnt of it without the records before it.
struct DecodedRecord {
  Record record;
  Message message;  // For an event, or a protocol that is not in the list, it has only its bytes.
  bool is_known_to_round_trip = false;  // See RoundTrips.
};

// The argument lasts only for the call. An error ends the reading.
using DecodedRecordVisitor = FunctionRef<Status(const DecodedRecord&)>;

// The caller's thread reads the source. `visit` gets every record in order, one at a time but on
// any thread, and is done when this returns. If the source fails, `visit` still gets the records
// that came before the error.
Status DecodeAhead(const ProtocolList& protocols, RecordSource& source, Workers& workers,
                   DecodedRecordVisitor visit);

}  // namespace wiretape
