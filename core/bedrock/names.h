// The names of data keys and flags. They are for people only: never decode by key.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/value/value.h"

namespace wiretape::bedrock {

// Empty for an unknown key.
std::string_view KeyName(uint32_t key);

// The key's name and, if `word` is one of the words of flags, the names of those that are set.
Value LabelOf(uint32_t key, std::optional<int64_t> word);

}  // namespace wiretape::bedrock
