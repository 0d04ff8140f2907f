// Decodes records on one thread while another runs the rules. The result is the same as on one.
#pragma once

#include "core/base/function_ref.h"
#include "core/codec/message.h"
#include "core/protocol/protocol_list.h"
#include "core/record/record_source.h"

namespace wiretape {

// Both arguments last only for the call. For an event, or a protocol that is not in the list, the
// message has only its bytes.
using DecodedRecordVisitor = FunctionRef<void(const Record&, const Message&)>;

// The caller's thread reads and decodes. `visit` gets every record in order, one at a time but
// perhaps on another thread, and is done when this returns. If the source fails, `visit` still gets
// the records that came before the error.
Status DecodeAhead(const ProtocolList& protocols, RecordSource& source, DecodedRecordVisitor visit);

}  // namespace wiretape
