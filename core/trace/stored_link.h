// A Link to and from its FlatBuffers table.
#pragma once

#include <memory>

#include "core/record/record.h"
#include "core/trace/trace_generated.h"

namespace wiretape {

// Adds the link's table to the builder. `schema` is what StoreSchema made of its schema, if that is
// to be stored. `read_as` is not stored.
flatbuffers::Offset<stored::Link> StoreLink(flatbuffers::FlatBufferBuilder& builder,
                                            const Link& link,
                                            flatbuffers::Offset<stored::Schema> schema = {});
flatbuffers::Offset<stored::Schema> StoreSchema(flatbuffers::FlatBufferBuilder& builder,
                                                const SchemaFile& schema);

// Null if the text or the name is over its limit.
std::shared_ptr<const SchemaFile> LoadSchema(const stored::Schema& table);

// Null if the table is missing, or has a string over kMaxNameBytes.
std::shared_ptr<const Link> LoadLink(const stored::Link* table,
                                     std::shared_ptr<const SchemaFile> schema = nullptr);

// Whether LoadLink would give an equal link, but for its schema. It allocates nothing.
bool Describes(const stored::Link& table, const Link& link);

}  // namespace wiretape
