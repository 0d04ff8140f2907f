// Decrypts records, whether they come straight from a capture or from a trace recorded earlier.
#pragma once

#include "core/io/input.h"
#include "core/record/record_source.h"

namespace wiretape {

// 32 hex digits for Java, or 64 for Bedrock. The error never repeats the text.
Result<Buffer> ParseKey(std::string_view hex);

// One key on each line; "#" starts a comment.
Result<std::vector<Buffer>> ReadKeys(Input input);

// Each link uses the key that fits it. What none fits stays encrypted, and gets a note. Records are
// numbered afresh.
std::unique_ptr<RecordSource> Decrypt(std::unique_ptr<RecordSource> source,
                                      std::vector<Buffer> keys);

}  // namespace wiretape
