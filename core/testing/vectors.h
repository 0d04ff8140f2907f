// What the codecs' tests share.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/bytes.h"
#include "core/codec/codec.h"
#include "core/value/difference.h"
#include "core/value/json.h"
#include "core/value/value.h"

namespace wiretape {

// Parses JSON that the test knows to be valid.
Value Json(std::string_view text);

// Fails the test if the file is missing or empty.
std::vector<Value> ReadJsonLines(const std::string& path);

// The path of a file that belongs to another project, if WIRETAPE_EXTERNAL_VECTORS is set.
std::optional<std::string> ExternalVector(std::string_view path);

// The bytes of the member "hex".
Buffer HexOf(const Value& vector);

// The first difference in words, or "" if there is none.
std::string Differs(const Value& expected, const Value& actual, Members members = Members::kAll);

// The message decoded and encoded again, in hex.
std::string Reencoded(const Codec& codec, Context context, ByteView bytes);

// Checks what each outcome promises: kOk gives the same bytes, through the struct and through JSON,
// and the same JSON with an Inspection as without. Any other outcome names its cause.
Outcome CheckRoundTrip(const Codec& codec, Context context, ByteView bytes);

// CheckRoundTrip on seeded cuts, changes and extensions of the message.
void CheckMutations(const Codec& codec, Context context, ByteView bytes);

}  // namespace wiretape
