// Reading a user's schema from its file.
#pragma once

#include <memory>
#include <string>

#include "core/base/result.h"
#include "core/protocol/protocol_list.h"

namespace wiretape::loaded {

// It takes UTF-8, or UTF-16 with a byte-order mark, with any line ends.
Result<std::shared_ptr<const SchemaFile>> ReadSchemaFile(const std::string& path);

// Reads it, and adds it to the list.
Status AddSchemaFile(ProtocolList& protocols, const std::string& path);

}  // namespace wiretape::loaded
