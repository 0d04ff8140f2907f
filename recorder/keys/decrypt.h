// Decrypts records, whether they come straight from a capture or from a trace recorded earlier.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "core/base/bytes.h"
#include "core/base/result.h"
#include "core/io/input.h"
#include "core/protocol/protocol_list.h"
#include "core/record/record_source.h"

namespace wiretape {

// Reads a key in hex, of a size that some protocol takes. The error never repeats the text.
Result<Buffer> ParseKey(const ProtocolList& protocols, std::string_view hex);

// Reads one key from each line; "#" starts a comment. A file without any key is an error.
Result<std::vector<Buffer>> ReadKeys(const ProtocolList& protocols, Input input);

// Yields the source's records with messages in place of the encrypted ones. Each link uses the key
// that fits it. A link that no key fits stays encrypted, and gets a note. Records are numbered
// afresh. `protocols` must outlive the result.
std::unique_ptr<RecordSource> Decrypt(const ProtocolList& protocols,
                                      std::unique_ptr<RecordSource> source,
                                      std::vector<Buffer> keys);

}  // namespace wiretape
