// Writes the text form of a trace. docs/json-lines.md is the specification.
#pragma once

#include "core/codec/codec.h"
#include "core/protocol/protocol_list.h"
#include "core/record/record.h"
#include "core/value/value.h"

namespace wiretape {

// Everything that JsonLinesReader needs to make the same record.
Value RecordToLine(const Record& record);

// The same, with what the codec makes of a message.
Value DecodedLine(const ProtocolList& protocols, const Record& record);

// Adds `message`, `status`, `fields` and what goes with them.
void AddInspection(const Inspection& inspection, Value& line);

}  // namespace wiretape
