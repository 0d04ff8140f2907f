// Decrypts records, whether they come straight from a capture or from a trace recorded earlier.
#pragma once

#include "core/io/input.h"
#include "core/protocol/protocol_list.h"
#include "core/record/record_source.h"

namespace wiretape {

// A key in hex, of a size that some protocol takes. The error never repeats the text.
Result<Buffer> ParseKey(const ProtocolList& protocols, std::string_view hex);

// One key on each line; "#" starts a comment.
Result<std::vector<Buffer>> ReadKeys(const ProtocolList& protocols, Input input);

// Each link uses the key that fits it. What none fits stays encrypted, and gets a note. Records are
// numbered afresh.
std::unique_ptr<RecordSource> Decrypt(const ProtocolList& protocols,
                                      std::unique_ptr<RecordSource> source,
                                      std::vector<Buffer> keys);

}  // namespace wiretape
