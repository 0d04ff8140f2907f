// Messages made from their layouts.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "core/base/random.h"
#include "core/codec/codec.h"

namespace wiretape {

// Which values the fields get.
enum class Variation {
  kRandom,          // Any of each type's values.
  kBoundary,        // The ends of each type's range.
  kQuantitiesOnly,  // Only what no implementation has a reason to refuse.

  // Values that the layout knows, so that each of its branches is reached. It is the only variation
  // that enters a layout which is taken on trust.
  kEveryBranch,
};

// What a protocol knows about its fields, and its layouts do not say.
struct GeneratorHints {
  std::span<const std::string_view> quantities;  // Integers of which every value is valid.
  std::string_view nested_message;               // In hex: one that a batch may hold.
  // A blob that other implementations parse, and a value of it in hex.
  std::string_view parsed_blob;
  std::string_view parsed_blob_value;

  // Fields that keep what a layout does not expect. They are left empty.
  std::span<const std::string_view> catch_alls;
};

// A canonical message of the type, which must have a layout. It starts from `model`, a valid
// message of that type, unless that is empty. Gives nothing if no attempt led to a valid message.
//
// The result depends only on the arguments. A published certificate relies on that, so any change
// to the order of the random draws calls for a new kSuiteVersion.
std::optional<Buffer> Generate(const Codec& codec, Context context, const MessageType& type,
                               const GeneratorHints& hints, Variation variation, Random& random,
                               ByteView model = {});

}  // namespace wiretape
