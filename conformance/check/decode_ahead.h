// Splits the work of `check` over two threads, so that the result cannot tell.
#pragma once

#include "core/codec/message.h"
#include "core/protocol/protocol_list.h"
#include "core/record/record_source.h"

namespace wiretape {

// The message is empty for an event.
using DecodedRecordVisitor = FunctionRef<void(const Record&, const Message&)>;

// The caller's thread reads and decodes. `visit` gets every record in order, one at a time but
// perhaps on another thread, and is done when this returns.
Status DecodeAhead(const ProtocolList& protocols, RecordSource& source, DecodedRecordVisitor visit);

}  // namespace wiretape
