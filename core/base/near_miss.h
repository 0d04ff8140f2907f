// Suggests the name that a misspelt one was meant to be.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace wiretape {

// The end of an error message, such as `; did you mean "epoch"?`. It is empty unless a known name
// differs only in case, or by one slip of the keys, or by two in a long name.
std::string DidYouMean(std::string_view word, std::span<const std::string_view> known);

}  // namespace wiretape
