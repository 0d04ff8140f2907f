// Variants of a message in which one field has a value that takes many bytes.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/codec/codec.h"

namespace wiretape {

// A canonical message, and a name that says which field was changed and how.
struct WideVariant {
  std::string name;  // Such as "wide-data.key-0".
  Buffer bytes;
};

// Varints and strings are where writers go wrong only on rare values: a negative number gets too
// many bytes, or a length counts characters. This gives each such field of the models those values.
// It takes no seed, so that no run can miss them. The models must be valid messages of one type.
std::vector<WideVariant> WideVariants(const Codec& codec, Context context,
                                      std::span<const Buffer> models);

}  // namespace wiretape
