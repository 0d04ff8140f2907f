// A Link to and from its FlatBuffers table.
#pragma once

#include <memory>

#include "core/record/record.h"
#include "core/trace/trace_generated.h"

namespace wiretape {

// Adds the link's table to the builder. `read_as` is not stored.
flatbuffers::Offset<stored::Link> StoreLink(flatbuffers::FlatBufferBuilder& builder,
                                            const Link& link);

// Null if the table is missing, or has a string over kMaxNameBytes.
std::shared_ptr<const Link> LoadLink(const stored::Link* table);

// Whether LoadLink would give an equal link. It allocates nothing.
bool Describes(const stored::Link& table, const Link& link);

}  // namespace wiretape
