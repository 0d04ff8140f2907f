// The release of wiretape itself.
#pragma once

#include <string_view>

namespace wiretape {

constexpr std::string_view kVersion = "0.2.0";

}  // namespace wiretape
