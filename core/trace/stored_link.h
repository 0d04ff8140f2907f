// A Link to and from its FlatBuffers table.
#pragma once

#include <memory>

#include "core/record/record.h"
#include "core/trace/trace_generated.h"

namespace wiretape {

flatbuffers::Offset<stored::Link> StoreLink(flatbuffers::FlatBufferBuilder& builder,
                                            const Link& link);

// Null if the table is missing, or has a string over kMaxNameBytes.
std::shared_ptr<const Link> LoadLink(const stored::Link* table);

bool Describes(const stored::Link& table, const Link& link);

}  // namespace wiretape
