// Fields that depend on others, with the condition in words for `wiretape messages --bytes`.
#pragma once

#include <string_view>

namespace wiretape::nebula {

// The fields are there only if the condition holds. Otherwise JSON lacks them too.
template <typename Io>
[[gnu::always_inline]] inline void OnlyIf(Io& io, bool holds, std::string_view condition,
                                          auto describe) {
  if constexpr (requires { &Io::PrintConditional; }) {
    io.PrintConditional(condition, describe);
  } else if (holds) {
    describe();
  }
}

// The same, but JSON shows their defaults.
template <typename Io>
[[gnu::always_inline]] inline void When(Io& io, bool holds, std::string_view condition,
                                        auto describe) {
  if constexpr (requires { &Io::PrintConditional; }) {
    io.PrintConditional(condition, describe);
  } else {
    io.When(holds, describe);
  }
}

}  // namespace wiretape::nebula
