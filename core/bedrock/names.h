// The names of data keys and flags. They are for people only: never decode by key.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace wiretape::bedrock {

// Empty for an unknown key.
std::string_view KeyName(uint32_t key);

// By number. The key `flags` holds the first 64, and `flags_2` the rest.
std::span<const std::string_view> FlagNames();

}  // namespace wiretape::bedrock
