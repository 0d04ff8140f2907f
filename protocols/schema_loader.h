// Makes a protocol, with its part in every layer, of a user's schema.
#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "core/protocol/protocol_list.h"

namespace wiretape {

// A ProtocolList::SchemaLoader. A schema that extends a built-in protocol gives a copy of that one.
Result<Protocol> LoadSchema(std::shared_ptr<const SchemaFile> file, const std::string& path,
                            size_t max_bytes);

}  // namespace wiretape
